//! The flags that mean the same in every command.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use sprague::{Budget, Convention, GraphFormat, Methods, Natural, Options};

use crate::output::Format;

const MAX_THREADS: u64 = 1024;

#[derive(Args)]
pub struct Flags {
    /// The last player to move loses
    #[arg(long, global = true, alias = "misère", help_heading = "Play")]
    pub misere: bool,
    /// The format of a graph, such as edge-list or graphml [default: by its signature or extension]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Play")]
    pub graph_format: Option<GraphFormat>,

    /// Write JSON; short for --format json
    #[arg(long, global = true, conflicts_with = "format", help_heading = "Output")]
    pub json: bool,
    /// The format of the result [default: text, or by the extension of --output]
    #[arg(long, global = true, value_name = "F", ignore_case = true, help_heading = "Output")]
    pub format: Option<Format>,
    /// Write the result to this file, which only a whole result replaces
    #[arg(short, long, global = true, value_name = "FILE", help_heading = "Output")]
    pub output: Option<PathBuf>,
    /// List at most this many moves [default: 100, or 10000 in a file or as CSV]
    #[arg(long, global = true, value_name = "M", value_parser = count, help_heading = "Output")]
    pub max_moves: Option<u64>,
    /// Look for no winning moves
    #[arg(long, global = true, help_heading = "Output")]
    pub value_only: bool,

    /// Use exact engines only, with no theorem or period
    #[arg(long, global = true, help_heading = "Methods")]
    pub no_shortcuts: bool,
    /// Use only the plain reference solver
    #[arg(long, global = true, help_heading = "Methods")]
    pub plain: bool,
    /// Allow unproved formulas; the answer is labelled so
    #[arg(long, global = true, help_heading = "Methods")]
    pub conjectures: bool,
    /// The seed of anything random [default: 0]
    #[arg(long, global = true, value_name = "S", value_parser = count, help_heading = "Methods")]
    pub seed: Option<u64>,

    /// Use this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "T", value_parser = threads, help_heading = "Limits")]
    pub threads: Option<usize>,
    /// Use about this much memory at most, as in 500MB or 2GiB [default: 4GiB]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size, help_heading = "Limits")]
    pub memory: Option<u64>,
    /// Stop after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds, help_heading = "Limits")]
    pub timeout: Option<Duration>,
    /// Save long work in this file, and resume from it
    #[arg(long, global = true, value_name = "FILE", help_heading = "Limits")]
    pub checkpoint: Option<PathBuf>,
    /// Write a proof that `sprague verify` can check
    #[arg(long, global = true, value_name = "FILE", help_heading = "Output")]
    pub certificate: Option<PathBuf>,
}

impl Flags {
    /// The library's options. The clock of `--timeout` starts now.
    pub fn options(&self, mut budget: Budget) -> Options {
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads);
        }
        if let Some(bytes) = self.memory {
            budget = budget.with_memory(bytes);
        }
        if let Some(timeout) = self.timeout {
            budget = budget.with_timeout(timeout);
        }
        let mut options = Options::default();
        options.convention = if self.misere { Convention::Misere } else { Convention::Normal };
        options.methods = match (self.plain, self.no_shortcuts) {
            (true, _) => Methods::Plain,
            (false, true) => Methods::NoShortcuts,
            (false, false) => Methods::Best,
        };
        options.conjectures = self.conjectures;
        if let Some(most) = self.max_moves {
            options.max_moves = usize::try_from(most).unwrap_or(usize::MAX);
        }
        options.value_only = self.value_only;
        options.seed = self.seed.unwrap_or(options.seed);
        options.checkpoint = self.checkpoint.clone();
        options.certificate = self.certificate.clone();
        options.budget = budget;
        options
    }
}

/// Reads a flag that takes one number of any size.
pub fn natural(text: &str) -> Result<Natural, String> {
    sprague_core::text::single_number(text).map_err(|error| error.to_string())
}

/// Reads a flag that takes one number of 64 bits.
pub fn count(text: &str) -> Result<u64, String> {
    u64::try_from(natural(text)?).map_err(|_| "it is over the limit of 2^64-1".to_owned())
}

fn threads(text: &str) -> Result<usize, String> {
    match count(text)? {
        threads @ 1..=MAX_THREADS => Ok(threads as usize),
        _ => Err(format!("use from 1 to {MAX_THREADS} threads")),
    }
}

fn size(text: &str) -> Result<u64, String> {
    sprague_core::text::byte_size(text).map_err(|error| error.to_string())
}

/// Reads a flag that takes a time.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let whole = count(text).ok().map(|seconds| seconds as f64);
    let seconds = whole.or_else(|| text.trim().trim_end_matches('s').parse().ok());
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "write a number of seconds, such as 30 or 0.5".to_owned())
}
