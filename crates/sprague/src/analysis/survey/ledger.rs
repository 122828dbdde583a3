//! Which games of a survey are done, in memory and in a file of JSON lines.
//!
//! The file only grows, a whole line at a time, so a kill can at worst tear its last line. That
//! line is cut off on resuming, and its game is examined again.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Record, Survey, SurveySummary, family};
use crate::{Convention, Error, Options, Result, game};

/// How many games are tried in checking that a family names any.
const TRIED_FIRST: usize = 1000;

/// The games of a survey, and the records of those that are done.
#[derive(Debug)]
pub struct Ledger {
    games: Vec<String>,
    /// Has a key for every game.
    records: HashMap<String, Option<Record>>,
    done: usize,
    resumed: usize,
    question: (Option<u64>, Convention),
    file: Option<(PathBuf, File)>,
}

impl Ledger {
    /// A ledger in memory, with nothing done.
    pub fn new(survey: &Survey, options: &Options) -> Result<Self> {
        if survey.to.is_some_and(|to| to > 1 << 53) {
            return Err(Error::too_large("a survey is limited to heaps below 2^53"));
        }
        let games = family::expand(&survey.families)?;
        // Some members may be no game, as `S(0,1)` is not; if all fail, the pattern is at fault.
        if games.iter().take(TRIED_FIRST).all(|name| game(name).is_err()) {
            game(games.first().map_or("", String::as_str))?;
        }
        let records = games.iter().map(|name| (name.clone(), None)).collect();
        Ok(Self {
            games,
            records,
            done: 0,
            resumed: 0,
            question: (survey.to, options.convention),
            file: None,
        })
    }

    /// A ledger kept in a file, which resumes from what the file holds. Lines about other games
    /// stay as they are. The file is locked until the ledger is dropped.
    pub fn open(path: &Path, survey: &Survey, options: &Options) -> Result<Self> {
        let mut ledger = Self::new(survey, options)?;
        let fail = |cause| Error::io("use", path, cause);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(fail)?;
        let mut bytes = Vec::new();
        if file.metadata().map_err(fail)?.is_file() {
            lock(&file).and_then(|()| file.read_to_end(&mut bytes)).map_err(fail)?;
        }
        let whole = ledger.read(&bytes).map_err(|error| {
            error.context(path.display()).with_help("the file is unchanged; name another with -o")
        })?;
        if whole < bytes.len() {
            file.set_len(whole as u64).map_err(fail)?;
        } else if bytes.last().is_some_and(|&last| last != b'\n') {
            writeln!(file).map_err(fail)?;
        }
        ledger.resumed = ledger.done;
        ledger.file = Some((path.to_owned(), file));
        Ok(ledger)
    }

    /// Takes in the lines of a file, and gives its length without a torn last line.
    fn read(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut whole = 0;
        let goes_on = |&byte: &u8, &next: &u8| byte != b'\n' && (byte != b'\r' || next == b'\n');
        for (number, line) in (1..).zip(bytes.chunk_by(goes_on)) {
            let text = String::from_utf8_lossy(line);
            let text = text.trim_start_matches('\u{feff}').trim();
            let is_ours = text.starts_with(Record::OPENING) || Record::OPENING.starts_with(text);
            let is_torn = is_ours
                && !matches!(line.last(), Some(b'\n' | b'\r'))
                && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err();
            if is_torn {
                break;
            }
            if !text.is_empty() {
                let added = text.parse().and_then(|record| self.add(record));
                added.map_err(|error| error.context(format!("line {number}")))?;
            }
            whole += line.len();
        }
        Ok(whole)
    }

    /// The games that have no record yet, in order.
    pub fn pending(&self) -> Vec<String> {
        self.games.iter().filter(|name| self.records[*name].is_none()).cloned().collect()
    }

    /// Stores a record. A second one for the same game is dropped, so work may safely be repeated.
    pub fn add(&mut self, record: Record) -> Result<()> {
        if (record.to, record.convention) != self.question {
            let to = record.to.map_or("no --to".to_owned(), |to| format!("--to {to}"));
            let play = if record.convention == Convention::Misere { "misère" } else { "normal" };
            return Err(Error::input(format!(
                "this record is from another survey, of {play} play with {to}"
            )));
        }
        let Some(slot @ None) = self.records.get_mut(&record.game) else { return Ok(()) };
        if let Some((path, file)) = &mut self.file {
            file.write_all(format!("{record}\n").as_bytes())
                .map_err(|cause| Error::io("write", path, cause))?;
        }
        *slot = Some(record);
        self.done += 1;
        Ok(())
    }

    /// The records so far, in the order of the games.
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.games.iter().filter_map(|name| self.records[name].as_ref())
    }

    /// What the records so far come to.
    pub fn summary(&self) -> SurveySummary {
        SurveySummary::new(self.games.len(), self.resumed, self.records().collect())
    }

    pub(super) fn progress(&self) -> (usize, usize) {
        (self.done, self.games.len())
    }
}

fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another survey is writing to it")),
        // Some cluster file systems have no locks, and are worth using all the same.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
