//! The values computed so far: all of them at first, and later only a prefix and the most recent.
//!
//! Reading a heap that is no longer held is never guessed at. It fails with [`ExtendError::Forgotten`],
//! and the kernel then computes the sequence again into a history that has an [`Archive`].

use std::fs::File;
use std::io;
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;

use sprague_core::{Error, Result};

use super::digits::Digits;

/// Why a computation stopped short.
#[derive(Debug)]
pub(super) enum ExtendError {
    /// It needs values that were dropped.
    Forgotten,
    Failed(Error),
}

impl From<Error> for ExtendError {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct History {
    /// The first heaps, once `recent` no longer starts with them.
    prefix: Digits,
    pub recent: Digits,
    /// A power of two above every value, and so above every option. At least 16: one whole plane.
    bound: u64,
    archive: Option<Archive>,
}

impl History {
    pub fn new() -> Self {
        Self::from_parts(Digits::starting_at(0), Digits::starting_at(0), 16)
    }

    /// A history that moves old values to disk instead of dropping them.
    pub fn archived() -> Self {
        Self { archive: Some(Archive::default()), ..Self::new() }
    }

    pub fn from_parts(prefix: Digits, mut recent: Digits, bound: u64) -> Self {
        recent.widen((bound - 1) as u32);
        Self { prefix, recent, bound, archive: None }
    }

    pub fn len(&self) -> u64 {
        self.recent.end()
    }

    pub fn bound(&self) -> u64 {
        self.bound
    }

    pub fn bytes(&self) -> u64 {
        self.prefix.bytes() + self.recent.bytes()
    }

    /// Whether every value is in memory.
    pub fn is_whole(&self) -> bool {
        self.recent.start() == 0
    }

    /// No split that it can be searched for has a smaller part above this.
    pub fn depth(&self) -> u64 {
        if self.is_whole() || self.archive.is_some() { self.len() / 2 } else { self.prefix.end() }
    }

    /// The heaps from 0 that are in memory.
    pub fn first(&self) -> &Digits {
        if self.is_whole() { &self.recent } else { &self.prefix }
    }

    pub fn push(&mut self, value: u32) {
        self.bound = self.bound.max((u64::from(value) + 1).next_power_of_two());
        self.recent.push(value);
    }

    pub fn value(&self, heap: u64) -> Result<u32, ExtendError> {
        if heap >= self.recent.start() {
            return Ok(self.recent.value(heap));
        }
        Ok(self.copy(heap..heap + 1)?.value(heap))
    }

    /// The values of `heaps`, from wherever they are.
    pub fn copy(&self, heaps: Range<u64>) -> Result<Digits, ExtendError> {
        let held = self.recent.start();
        if heaps.start >= held {
            return Ok(self.recent.copy(heaps));
        }
        if heaps.end <= self.prefix.end() {
            return Ok(self.prefix.copy(heaps));
        }
        let archive = self.archive.as_ref().ok_or(ExtendError::Forgotten)?;
        let mut arrays = Vec::new();
        for digit in 0..self.recent.arrays().len() {
            let old = archive.read(digit, heaps.start..heaps.end.min(held));
            let mut array = old.map_err(|cause| archive_error("read", cause))?;
            array.extend(self.recent.slice(digit, held..heaps.end.max(held)));
            arrays.push(array);
        }
        Ok(Digits::from_arrays(heaps.start, arrays).expect("every array holds the same heaps"))
    }

    /// Keeps in memory only the `first` heaps and the `last` ones.
    pub fn shrink(&mut self, first: u64, last: u64) -> Result<()> {
        let start = self.len() - last;
        if let Some(archive) = &mut self.archive {
            archive.write(&self.recent, start).map_err(|cause| archive_error("write", cause))?;
        }
        if self.is_whole() {
            self.prefix = self.recent.copy(0..first);
        }
        self.recent.drop_before(start);
        Ok(())
    }
}

/// Old values in unnamed temporary files, one file for each of their bytes.
#[derive(Default)]
struct Archive {
    files: Vec<File>,
}

impl Archive {
    /// Stores the heaps of `digits` before `end`.
    fn write(&mut self, digits: &Digits, end: u64) -> io::Result<()> {
        for digit in 0..digits.arrays().len() {
            if digit == self.files.len() {
                self.files.push(tempfile::tempfile()?);
            }
            self.files[digit].seek(SeekFrom::Start(digits.start()))?;
            self.files[digit].write_all(digits.slice(digit, digits.start()..end))?;
        }
        Ok(())
    }

    fn read(&self, digit: usize, heaps: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (heaps.end - heaps.start) as usize];
        if let Some(mut file) = self.files.get(digit) {
            file.seek(SeekFrom::Start(heaps.start))?;
            file.read_exact(&mut bytes)?;
        }
        Ok(bytes)
    }
}

fn archive_error(action: &str, cause: io::Error) -> Error {
    Error::io(&format!("{action} the values of old heaps in"), &std::env::temp_dir(), cause)
        .with_help("set TMPDIR to a directory with room for two bytes a heap")
}
