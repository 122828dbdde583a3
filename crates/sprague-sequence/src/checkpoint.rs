//! Saves long work in a file, so that it can go on after any kind of stop.
//!
//! A file that cannot be resumed is refused and left alone. The manual describes the format.

use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sprague_core::files::{Store, Stored};
use sprague_core::{Budget, Error, Result};

const MAGIC: &[u8] = Stored::HeapCheckpoint.signature();
/// The body of every earlier version is one of this version too.
const VERSION: u32 = 2;
/// The magic, the version and the length of the body.
const HEADER: usize = MAGIC.len() + 4 + 8;
const CHECKSUM: usize = 4;

/// The time between saves grows with the run, within these limits.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(250);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);

/// Runs `step` on `work` until it gives an answer. With a `path`, the work starts from the save
/// there, and is saved at intervals, at the end, and when a limit or a signal stops it.
///
/// `task` says in words what the work is. It tells this work's saves from all others.
pub fn run<Work: Serialize + DeserializeOwned, Answer>(
    path: Option<&Path>,
    task: &str,
    work: &mut Work,
    mut step: impl FnMut(&mut Work) -> Result<Option<Answer>>,
) -> Result<Answer> {
    let mut checkpoint = path.map(|path| Checkpoint::open(path, task, work)).transpose()?;
    loop {
        let outcome = match step(work) {
            Err(error) if !error.is_limit() => return Err(error),
            outcome => outcome.transpose(),
        };
        let due = |checkpoint: &&mut Checkpoint| Instant::now() >= checkpoint.next_save;
        if let Some(checkpoint) = checkpoint.as_mut().filter(|it| outcome.is_some() || due(it)) {
            checkpoint.save(work)?;
        }
        if let Some(outcome) = outcome {
            return outcome;
        }
    }
}

struct Checkpoint<'a> {
    store: Store,
    task: &'a str,
    opened: Instant,
    next_save: Instant,
}

impl<'a> Checkpoint<'a> {
    /// Replaces `work` by the save, if there is one.
    fn open<Work>(name: &Path, task: &'a str, work: &mut Work) -> Result<Self>
    where
        Work: Serialize + DeserializeOwned,
    {
        let (store, opened) = (Store::open(name, Stored::HeapCheckpoint)?, Instant::now());
        let mut checkpoint = Self { store, task, opened, next_save: opened + SHORTEST_INTERVAL };
        // The file's bytes and the work that they hold are in memory together.
        let size = std::fs::metadata(checkpoint.store.path()).map_or(0, |file| file.len());
        Budget::current().check_room(2 * u128::from(size), "reading the checkpoint")?;
        match read(checkpoint.store.path()).map_err(|cause| Error::io("read", name, cause))? {
            bytes if bytes.is_empty() && name.exists() && checkpoint.has_previous() => {
                return Err(checkpoint.refusal(&Fault::Damaged("it is empty")));
            }
            bytes if bytes.is_empty() => {
                // The save before a file that was removed is still good, and would soon be replaced.
                let previous = read(&checkpoint.store.previous()).unwrap_or_default();
                decode(&previous, task).into_iter().for_each(|saved| *work = saved);
                // Saving at once shows whether saving works.
                checkpoint.save(work)?;
            }
            bytes => *work = decode(&bytes, task).map_err(|fault| checkpoint.refusal(&fault))?,
        }
        Ok(checkpoint)
    }

    fn has_previous(&self) -> bool {
        self.store.previous().is_file()
    }

    fn refusal(&self, fault: &Fault) -> Error {
        let (name, previous) = (self.store.name().display(), self.store.previous());
        let help = match fault {
            Fault::Damaged(_) if self.has_previous() => {
                format!("the save before it is {}; copy that over it to go on", previous.display())
            }
            Fault::Version(_) => "resume it with the sprague that wrote it".to_owned(),
            _ => "it was left as it is; name another file to start afresh".to_owned(),
        };
        let message = match fault {
            Fault::Foreign => return self.store.foreign(),
            Fault::Damaged(how) => format!("the checkpoint {name} is damaged: {how}"),
            Fault::Version(version) => {
                format!(
                    "the checkpoint {name} has version {version}, and {VERSION} is the last known"
                )
            }
            Fault::Task(task) => {
                format!("the checkpoint {name} holds {task}, and not {}", self.task)
            }
        };
        Error::input(message).with_help(help)
    }

    fn save(&mut self, work: &impl Serialize) -> Result<()> {
        let (began, bytes) = (Instant::now(), encode(self.task, work));
        self.store.save(|file| file.write_all(&bytes))?;
        let interval = (self.opened.elapsed() / 4).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        // However slow the disk, saving takes at most a tenth of the time.
        self.next_save = Instant::now() + interval.max(9 * began.elapsed());
        Ok(())
    }
}

/// Why a file cannot be resumed.
#[derive(Debug, PartialEq, Eq)]
enum Fault {
    Foreign,
    Version(u32),
    Damaged(&'static str),
    Task(String),
}

fn encode(task: &str, work: &impl Serialize) -> Vec<u8> {
    let header = [MAGIC, &VERSION.to_le_bytes(), &[0; 8]].concat();
    let mut bytes = postcard::to_extend(&(task, work), header).expect("all lengths are known");
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn decode<Work: DeserializeOwned>(bytes: &[u8], task: &str) -> Result<Work, Fault> {
    const CUT_SHORT: Fault = Fault::Damaged("it is cut short");
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err(Fault::Foreign);
    }
    let (contents, checksum) = bytes.split_last_chunk::<CHECKSUM>().ok_or(CUT_SHORT)?;
    let (version, rest) =
        contents.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk).ok_or(CUT_SHORT)?;
    let (length, body) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    if (body.len() as u64) < u64::from_le_bytes(*length) {
        return Err(CUT_SHORT);
    }
    if crc32fast::hash(contents) != u32::from_le_bytes(*checksum) {
        return Err(Fault::Damaged("its checksum is wrong"));
    }
    if !(1..=VERSION).contains(&u32::from_le_bytes(*version)) {
        return Err(Fault::Version(u32::from_le_bytes(*version)));
    }
    let unsound = |_| Fault::Damaged("its parts contradict each other");
    match postcard::take_from_bytes::<&str>(body).map_err(unsound)? {
        (found, _) if found != task => Err(Fault::Task(sprague_core::text::shorten(found))),
        (_, work) => postcard::from_bytes(work).map_err(unsound),
    }
}

/// The whole of a checkpoint, the start of any other file, or nothing if there is no file.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(bytes),
        file => file?,
    };
    (&file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == MAGIC {
        (&file).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use sprague_core::ErrorKind;

    /// Counts on to `end`, where a limit stops it.
    fn count(path: &Path, task: &str, end: u64) -> (u64, Error) {
        let (mut number, mut steps) = (0u64, 0);
        let stopped = run::<_, ()>(Some(path), task, &mut number, |number| {
            if *number == end {
                return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
            }
            (*number, steps) = (*number + 1, steps + 1);
            Ok(None)
        });
        (steps, stopped.unwrap_err())
    }

    #[test]
    fn work_resumes_from_its_own_save_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        assert_eq!(count(&path, "counting", 10).0, 10);
        assert_eq!(count(&path, "counting", 15).0, 5);
        let saved = fs::read(&path).unwrap();
        let (steps, error) = count(&path, "sleeping", 20);
        assert!(steps == 0 && error.message().ends_with("holds counting, and not sleeping"));
        assert_eq!(fs::read(&path).unwrap(), saved);
        fs::write(&path, "").unwrap();
        assert!(
            count(&path, "counting", 15).1.help().is_some_and(|help| help.contains(".previous"))
        );
        fs::remove_file(&path).unwrap();
        assert_eq!(count(&path, "counting", 15).0, 5);
        fs::remove_file(&path).unwrap();
        assert_eq!(count(&path, "sleeping", 15).0, 15);
    }

    #[test]
    fn every_truncation_and_every_flipped_bit_is_refused() {
        let bytes = encode("counting", &vec![7u64; 20]);
        let read = |bytes: &[u8]| decode::<Vec<u64>>(bytes, "counting");
        assert_eq!(read(&bytes), Ok(vec![7; 20]));
        for length in 1..bytes.len() {
            assert_eq!(read(&bytes[..length]), Err(Fault::Damaged("it is cut short")));
        }
        for bit in 0..8 * bytes.len() {
            let mut flipped = bytes.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(matches!(read(&flipped), Err(Fault::Damaged(_) | Fault::Foreign)), "{bit}");
        }
    }

    #[test]
    fn a_later_version_is_named() {
        let mut bytes = encode("counting", &7u64);
        bytes.truncate(bytes.len() - CHECKSUM);
        bytes[MAGIC.len()] = 3;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        assert_eq!(decode::<u64>(&bytes, "counting"), Err(Fault::Version(3)));
    }

    #[test]
    fn a_second_run_is_turned_away_until_the_first_ends() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("run");
        let first = Checkpoint::open(&path, "counting", &mut 3u64).unwrap();
        assert!(count(&path, "counting", 10).1.message().starts_with("another run is using"));
        drop(first);
        assert_eq!(count(&path, "counting", 10).0, 7);
    }
}
