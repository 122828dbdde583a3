//! What one request may cost.

use std::io::{self, Write};
use std::time::Duration;

use bytesize::ByteSize;
use serde::Serialize;
use sprague::{Error, Result};

use crate::flags::Flags;

pub const LARGEST_QUESTION: usize = 256 << 10;
pub const LARGEST_ANSWER: usize = 64 << 20;
/// Further questions wait for a thread.
pub const MAX_AT_ONCE: usize = 32;

pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub threads: usize,
}

impl Limits {
    pub fn of(flags: &Flags) -> Self {
        Self {
            time: flags.timeout.unwrap_or(Duration::from_secs(10)),
            memory: flags.memory.unwrap_or(256 << 20),
            threads: flags.threads.unwrap_or(1),
        }
    }
}

/// A report as JSON, unless that is over [`LARGEST_ANSWER`].
pub fn encode(report: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = Bounded(Vec::new());
    serde_json::to_writer(&mut json, report).map_err(|_| {
        let limit = ByteSize(LARGEST_ANSWER as u64);
        Error::too_large(format!("the answer is over the server's limit of {limit}"))
            .with_help("ask for a smaller range, or use the command line")
    })?;
    Ok(json.0)
}

struct Bounded(Vec<u8>);

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > LARGEST_ANSWER {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
