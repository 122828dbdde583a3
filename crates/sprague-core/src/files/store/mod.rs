//! The files that long work is kept in: checkpoints and surveys. One run at a time holds each.
//!
//! A save is written beside the file, flushed to disk and renamed over it, so the file is always
//! one whole save. What is in a save belongs to its kind.

mod kind;
mod lock;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::write::{fill, inherit, resolve};
use crate::{Error, Result};
pub use kind::Stored;
use lock::{Lock, Locking};

const LOCK: &str = "lock";
const DRAFT: &str = "draft";
const PREVIOUS: &str = "previous";

/// The other files that go with the stored file `name`.
pub fn companions(name: &Path) -> [PathBuf; 3] {
    let path = resolve(name).unwrap_or_else(|_| name.to_owned());
    [LOCK, DRAFT, PREVIOUS].map(|ending| path.with_added_extension(ending))
}

/// A file that this run alone may write.
#[derive(Debug)]
pub struct Store {
    /// As the user gave it, and with symbolic links resolved.
    name: PathBuf,
    path: PathBuf,
    kind: Stored,
    lock: Lock,
}

impl Store {
    /// Takes the file, which need not exist yet. One of another kind of ours is refused here; a
    /// foreign one is left to the reader, which can tell it from a damaged one.
    pub fn open(name: &Path, kind: Stored) -> Result<Self> {
        Self::open_with(name, kind, Locking::SYSTEM)
    }

    fn open_with(name: &Path, kind: Stored, locking: Locking) -> Result<Self> {
        if fs::metadata(name).is_ok_and(|found| !found.is_file()) {
            return Err(Error::input(format!("{} is not a regular file", name.display())));
        }
        let found = Stored::at(name)?;
        if ![kind, Stored::Nothing, Stored::Foreign].contains(&found) {
            return Err(kind.refusal(name, found));
        }
        let failed = |cause| write_failure(name, kind, cause);
        let path = resolve(name).map_err(failed)?;
        match Lock::take(path.with_added_extension(LOCK), locking).map_err(failed)? {
            Some(lock) => Ok(Self { name: name.to_owned(), path, kind, lock }),
            None => Err(Error::input(format!("another run is using {}", name.display()))
                .with_help("stop it, or name another file")),
        }
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the save before the latest is kept, for work on heaps. A search's tables are too large
    /// to keep twice.
    pub fn previous(&self) -> PathBuf {
        self.path.with_added_extension(PREVIOUS)
    }

    /// The refusal of a file that is not ours.
    pub fn foreign(&self) -> Error {
        self.kind.refusal(&self.name, Stored::Foreign)
    }

    /// Replaces the file with what `write` produces.
    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.replace(write).map_err(|cause| {
            write_failure(&self.name, self.kind, cause).with_help(
                "any earlier save in it is whole; run again once the file can be written",
            )
        })
    }

    /// Adds to the end of the file.
    pub fn append(&self, bytes: &[u8]) -> Result<()> {
        self.change(|mut file| file.write_all(bytes))
    }

    /// Cuts off the end of the file.
    pub fn truncate(&self, length: u64) -> Result<()> {
        self.change(|_| File::options().write(true).open(&self.path)?.set_len(length))
    }

    fn change(&self, change: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
        let open = |()| File::options().append(true).create(true).open(&self.path);
        let changed = self.lock.check().and_then(open).and_then(change);
        changed.map_err(|cause| write_failure(&self.name, self.kind, cause))
    }

    /// The draft has a fixed name, so that runs killed while saving leave at most one behind.
    fn replace(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let (path, draft) = (&self.path, self.path.with_added_extension(DRAFT));
        self.lock.check()?;
        let _ = fs::remove_file(&draft);
        let file = File::create_new(&draft)?;
        let written = inherit(&file, path).and_then(|()| fill(&file, write));
        if let Err(cause) = written.and_then(|()| file.sync_all()) {
            let _ = fs::remove_file(&draft);
            return Err(cause);
        }
        self.lock.check()?;
        // The rest is done where the system allows: a spare save, and flushing the folder's entry.
        if self.kind == Stored::HeapCheckpoint && fs::metadata(path).is_ok_and(|old| old.len() > 0)
        {
            let _ = fs::remove_file(self.previous());
            let _ = fs::hard_link(path, self.previous());
        }
        fs::rename(&draft, path)?;
        if let Some(folder) = path.parent() {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

fn write_failure(name: &Path, kind: Stored, cause: io::Error) -> Error {
    Error::io(if kind == Stored::Survey { "write" } else { "write the checkpoint" }, name, cause)
}
