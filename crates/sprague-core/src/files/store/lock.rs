//! Keeps other runs away from a file, by means of a second file.
//!
//! The system's lock on that file ends however the process does. Some cluster file systems have no
//! such locks, so the holder also signs the file, and counts the seconds in it. A count that stands
//! still is that of a dead run. A run that was only paused finds another's signature when it wakes,
//! and writes no more.

use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, io, thread};

/// How a signature starts, with the system's lock and without it.
const LOCKED: &str = "sprague lock ";
const LEASED: &str = "sprague lease ";

#[derive(Clone, Copy)]
pub(super) struct Locking {
    pub try_lock: fn(&File) -> Result<(), TryLockError>,
    /// The time between counts.
    pub beat: Duration,
    /// How many beats a run may miss before it is taken for dead.
    pub max_missed_beats: u32,
}

impl Locking {
    pub const SYSTEM: Self =
        Self { try_lock: File::try_lock, beat: Duration::from_secs(1), max_missed_beats: 10 };
}

#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    file: Arc<File>,
    signature: String,
    /// Dropping this ends the count.
    _counting: Sender<()>,
}

impl Lock {
    /// None if a living run holds it.
    pub fn take(path: PathBuf, locking: Locking) -> io::Result<Option<Self>> {
        loop {
            let (file, is_new) = open(&path)?;
            let is_locked = match (locking.try_lock)(&file) {
                Ok(()) if is_deleted(&file) => continue,
                Ok(()) => true,
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(_)) => false,
            };
            let found = read(&path);
            if !found.is_empty() && !is_signed(&found) {
                return Err(io::Error::other(format!("{} is in the way", path.display())));
            }
            let must_watch = !is_new && (!is_locked || found.starts_with(LEASED));
            if must_watch && changes(&path, &found, locking) {
                if path.exists() {
                    return Ok(None);
                }
                continue;
            }
            let lock = Self::sign(path, file, is_locked, locking.beat)?;
            if must_watch {
                // Of several runs that waited together, the last to sign goes on.
                thread::sleep(locking.beat);
            }
            return Ok(lock.check().is_ok().then_some(lock));
        }
    }

    fn sign(path: PathBuf, file: File, is_locked: bool, beat: Duration) -> io::Result<Self> {
        let run = RandomState::new().hash_one(std::process::id());
        let signature = format!("{}{run:016x}", if is_locked { LOCKED } else { LEASED });
        let (file, (_counting, ended)) = (Arc::new(file), mpsc::channel());
        let lock = Self {
            path: path.clone(),
            file: file.clone(),
            signature: signature.clone(),
            _counting,
        };
        write_count(&file, &signature, 0)?;
        thread::Builder::new().spawn(move || {
            let mut count = 0;
            while ended.recv_timeout(beat) == Err(RecvTimeoutError::Timeout)
                && !is_taken_over(&path, &signature)
            {
                count += 1;
                let _ = write_count(&file, &signature, count);
            }
        })?;
        Ok(lock)
    }

    /// Fails if another run has taken this one for dead.
    pub fn check(&self) -> io::Result<()> {
        match is_taken_over(&self.path, &self.signature) {
            true => Err(io::Error::other("another run has taken it over")),
            false => Ok(()),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Only on Unix can the next run tell that the file which it has locked was removed.
        if self.check().is_ok() && (cfg!(unix) || self.signature.starts_with(LEASED)) {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.unlock();
    }
}

/// The file, and whether this call made it.
fn open(path: &Path) -> io::Result<(File, bool)> {
    match File::create_new(path) {
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            Ok((File::options().write(true).create(true).truncate(false).open(path)?, false))
        }
        made => Ok((made?, true)),
    }
}

/// Opening the file afresh gets past the caches of a network file system.
fn read(path: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    String::from_utf8_lossy(&start).into_owned()
}

/// Every line has one length, so each covers the last.
fn write_count(mut file: &File, signature: &str, count: u64) -> io::Result<()> {
    file.rewind()?;
    file.write_all(format!("{signature:32}{count:20}\n").as_bytes())?;
    // Other machines must see a lease at once.
    if signature.starts_with(LEASED) { file.sync_data() } else { Ok(()) }
}

fn changes(path: &Path, found: &str, locking: Locking) -> bool {
    (0..locking.max_missed_beats).any(|_| {
        thread::sleep(locking.beat);
        read(path) != found
    })
}

fn is_signed(text: &str) -> bool {
    text.starts_with(LOCKED) || text.starts_with(LEASED)
}

/// A lease that is gone may have been taken over and given up since.
fn is_taken_over(path: &Path, signature: &str) -> bool {
    let found = read(path);
    !found.starts_with(signature)
        && (is_signed(&found) || signature.starts_with(LEASED) && !path.exists())
}

/// Whether the run that held this lock file removed it after it was opened here.
#[cfg(unix)]
fn is_deleted(file: &File) -> bool {
    file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) == 0)
}

#[cfg(not(unix))]
fn is_deleted(_: &File) -> bool {
    false
}
