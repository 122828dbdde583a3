//! The kinds of file that sprague reads back, told apart by how they start.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Error, Result};

const BYTES_LOOKED_AT: u64 = 256;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    /// Nothing: the file is missing or empty, or is a device.
    Nothing,
    /// Saved work on a sequence of values.
    HeapCheckpoint,
    /// The saved tables of searches.
    BoardCheckpoint,
    /// The lines of a survey.
    Survey,
    /// A proof of any format.
    Certificate,
    /// Anything else.
    Foreign,
}

impl Stored {
    /// The bytes with which sprague starts such a file, in every version.
    pub const fn signature(self) -> &'static [u8] {
        match self {
            Self::HeapCheckpoint => b"sprague-progress",
            Self::BoardCheckpoint => b"sprague search checkpoint, version ",
            Self::Survey => br#"{"format":"sprague-survey""#,
            Self::Certificate => br#"{"format":"sprague-"#,
            Self::Nothing | Self::Foreign => b"",
        }
    }

    /// The kind of the file at `path`.
    pub fn at(path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path)
                .and_then(|file| file.take(BYTES_LOOKED_AT).read_to_end(&mut start))
                .map_err(|cause| Error::io("read", path, cause))?;
        }
        Ok(Self::of(&start))
    }

    /// The kind of the file that starts so.
    pub fn of(start: &[u8]) -> Self {
        if start.is_empty() {
            return Self::Nothing;
        }
        // A survey that was killed within its first line must not pass for a certificate.
        let is_torn = Self::Survey.signature().starts_with(start);
        if is_torn && start.starts_with(Self::Certificate.signature()) {
            return Self::Survey;
        }
        // An editor may have spaced JSON out, or given it a byte-order mark.
        let text = encoding_rs::UTF_8.decode(start).0;
        let json: String = text.split_whitespace().collect();
        let fits = |kind: &Self| {
            start.starts_with(kind.signature()) || json.as_bytes().starts_with(kind.signature())
        };
        [Self::HeapCheckpoint, Self::BoardCheckpoint, Self::Survey, Self::Certificate]
            .into_iter()
            .find(fits)
            .unwrap_or(Self::Foreign)
    }

    /// Refuses a file that holds something of another kind.
    pub fn expect_at(self, path: &Path) -> Result<()> {
        match Self::at(path)? {
            found if found == self || found == Self::Nothing => Ok(()),
            found => Err(self.refusal(path, found)),
        }
    }

    pub(super) fn refusal(self, path: &Path, found: Self) -> Error {
        let name = path.display();
        Error::input(match found {
            Self::Foreign => format!("{name} exists and is not {self}"),
            _ => format!("{name} is {found}, and not {self}"),
        })
        .with_help("it was left as it is; name another file")
    }
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Nothing => "empty",
            Self::HeapCheckpoint => "a checkpoint that holds work on heaps",
            Self::BoardCheckpoint => "a checkpoint that holds the search of a board",
            Self::Survey => "the file of a survey",
            Self::Certificate => "a certificate",
            Self::Foreign => "a file of another program",
        })
    }
}
