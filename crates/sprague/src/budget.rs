//! What one call may spend: memory, time and threads, with cancelling and progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use crate::{Error, ErrorKind, Result};

/// How far a long computation has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// What is being counted, in the plural: "heaps", "positions".
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are in all, if that is known.
    pub total: Option<u64>,
    /// The work of reaching a count grows as this power of it: 1 if every unit costs the same.
    pub power: u8,
    /// Anything else worth showing; may be empty.
    pub detail: String,
}

type Listener = Arc<dyn Fn(&Progress) + Send + Sync>;

/// The limits under which an engine runs. Clones share the deadline and the cancellation flag.
///
/// ```
/// use std::time::Duration;
///
/// let budget = sprague::Budget::default().with_memory(1 << 20).with_timeout(Duration::ZERO);
/// assert!(budget.check().unwrap_err().is_limit());
/// ```
#[derive(Clone)]
pub struct Budget {
    memory: u64,
    deadline: Option<(Instant, Duration)>,
    threads: Option<usize>,
    cancelled: Arc<AtomicBool>,
    listener: Option<Listener>,
}

impl Default for Budget {
    /// 4 GiB, no deadline, and a thread for every core.
    fn default() -> Self {
        Self {
            memory: 4 << 30,
            deadline: None,
            threads: None,
            cancelled: Arc::default(),
            listener: None,
        }
    }
}

impl Budget {
    /// Allows this many bytes.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Allows this much time, counted from now.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        let timeout = timeout.min(Duration::from_secs(u64::from(u32::MAX)));
        Self { deadline: Some((Instant::now() + timeout, timeout)), ..self }
    }

    /// Allows this many threads, and at least one.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads.max(1)), ..self }
    }

    /// Stops the work soon after `flag` is set.
    #[must_use]
    pub fn with_cancel_flag(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: flag, ..self }
    }

    /// Calls `listener` now and then during long work, from any thread.
    #[must_use]
    pub fn with_progress(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// The bytes allowed.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// The threads allowed.
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    /// Fails if the work was cancelled or its time is up. It reads the clock, so call it about
    /// once a millisecond.
    pub fn check(&self) -> Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(Error::new(ErrorKind::Cancelled, "interrupted"));
        }
        match self.deadline {
            Some((deadline, allowed)) if Instant::now() >= deadline => {
                let message = format!("the time limit of {} s was reached", allowed.as_secs_f64());
                Err(Error::new(ErrorKind::Time, message)
                    .with_help("allow more time with --timeout SECONDS"))
            }
            _ => Ok(()),
        }
    }

    /// Fails if `what` ("the table"), which needs `bytes` in all, does not fit the memory allowed.
    pub fn check_memory(&self, bytes: u128, what: &str) -> Result<()> {
        if bytes <= u128::from(self.memory) {
            return Ok(());
        }
        let needed = u64::try_from(bytes)
            .map_or("more than 16 EiB".to_owned(), |bytes| ByteSize(bytes).to_string());
        let limit = ByteSize(self.memory).to_string();
        let message = match needed == limit {
            true => format!("{what} needs more than the memory limit of {limit}"),
            false => format!("{what} needs {needed}, over the memory limit of {limit}"),
        };
        Err(Error::new(ErrorKind::Memory, message).with_help("allow more with --memory SIZE"))
    }

    /// Tells the listener, if there is one, how far the work has come.
    pub fn report(&self, unit: &'static str, done: u64, total: Option<u64>, detail: &str) {
        self.report_growing(unit, (done, total), 1, detail);
    }

    /// The same, for work that grows as a power of the count.
    pub(crate) fn report_growing(
        &self,
        unit: &'static str,
        (done, total): (u64, Option<u64>),
        power: u8,
        detail: &str,
    ) {
        if let Some(listener) = &self.listener {
            listener(&Progress { unit, done, total, power, detail: detail.to_owned() });
        }
    }

    /// Whether a deadline is set.
    pub(crate) fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// This budget with a default time limit, for open-ended work. A deadline already set stands.
    pub(crate) fn or_timeout(&self, timeout: Duration) -> Self {
        if self.has_deadline() { self.clone() } else { self.clone().with_timeout(timeout) }
    }

    /// This budget cut to at most `timeout` from now, for an attempt that has a fallback.
    pub(crate) fn at_most(&self, timeout: Duration) -> Self {
        let cut = self.clone().with_timeout(timeout);
        if self.has_deadline() && self.deadline < cut.deadline { self.clone() } else { cut }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("memory", &self.memory)
            .field("deadline", &self.deadline)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
