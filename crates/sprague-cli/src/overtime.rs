//! Holds `--timeout` and Ctrl-C while a result is drawn and written.
//!
//! Work that was stopped still has a result to show, so the output gets a moment more.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use sprague::{Budget, Error, ErrorKind, Result};

const GRACE: Duration = Duration::from_millis(500);
/// How long after that the output may take to notice, and to remove its unfinished file.
const TIDYING: Duration = Duration::from_millis(250);
const WATCH_EVERY: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Overtime {
    budget: Budget,
    started: Instant,
    grace: Duration,
    /// When the output first saw that it should stop.
    since: Arc<OnceLock<Instant>>,
}

impl Overtime {
    pub fn new(budget: &Budget) -> Self {
        let budget = budget.clone();
        Self { budget, started: Instant::now(), grace: GRACE, since: Arc::default() }
    }

    /// For the file that saves a stopped run. Hours of work are not lost to save seconds.
    pub fn for_saving(&self) -> Self {
        Self { grace: GRACE.max(self.started.elapsed() / 10), ..self.clone() }
    }

    fn check(&self, extra: Duration) -> Result<()> {
        match self.budget.check() {
            Err(stop)
                if matches!(stop.kind(), ErrorKind::Cancelled | ErrorKind::Time)
                    && self.since.get_or_init(Instant::now).elapsed() > self.grace + extra =>
            {
                Err(stop.context("the result was not written in full"))
            }
            _ => Ok(()),
        }
    }

    /// Runs `write` on a buffered stream that fails once the time is up.
    pub fn write(
        &self,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, Checked { out, overtime: self });
        write(&mut out).and_then(|()| out.flush())
    }

    /// The limit behind a failed [`write`](Self::write), or else the failure itself.
    pub fn explain(&self, failure: Error) -> Error {
        self.check(Duration::ZERO).err().unwrap_or(failure)
    }

    /// Runs `work`, and ends the process if that outlasts the time without a write that could fail:
    /// while it draws, say, or waits for a full pipe.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        let (working, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let watchdog = move || {
                while ended.recv_timeout(WATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                    if let Err(stop) = self.check(TIDYING) {
                        std::process::exit(crate::complain(&stop).into());
                    }
                }
            };
            // Where the system has no thread to spare, the writes still hold the limit.
            let _ = std::thread::Builder::new().stack_size(1 << 17).spawn_scoped(scope, watchdog);
            let _working = working;
            work()
        })
    }
}

struct Checked<'a> {
    out: &'a mut dyn Write,
    overtime: &'a Overtime,
}

impl Write for Checked<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.overtime.check(Duration::ZERO).map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
