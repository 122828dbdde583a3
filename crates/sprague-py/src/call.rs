//! One call into the engines: its options, and running it without the GIL.
//!
//! The work runs on a thread of its own. The calling thread wakes often to let Python handle Ctrl-C
//! and to pass on progress, since only it may do either.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use sprague::{Budget, Convention, Error, Methods, Options, Progress};

use crate::convert::{Integer, raise};

const WAKE: Duration = Duration::from_millis(100);
/// How long interrupted work may take to stop. Only the user's own code can outlast it.
const GRACE: Duration = Duration::from_millis(700);
/// The user's Python code runs on this stack too.
const STACK_BYTES: usize = 64 << 20;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings {
    misere: bool,
    plain: bool,
    shortcuts: bool,
    conjectures: bool,
    max_moves: usize,
    value_only: bool,
    remoteness: bool,
    seed: u64,
    threads: Option<usize>,
    memory: Option<Size>,
    timeout: Option<f64>,
    checkpoint: Option<PathBuf>,
    certificate: Option<PathBuf>,
}

#[derive(FromPyObject)]
enum Size {
    Text(String),
    Bytes(Integer),
}

#[pyclass(frozen, module = "sprague._native")]
pub struct Call {
    pub options: Options,
    cancel: Arc<AtomicBool>,
    latest: Arc<Mutex<Option<Progress>>>,
    listener: Option<Py<PyAny>>,
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| raise(Error::input(format!("{seconds} is not a number of seconds"))))
}

impl Settings {
    fn options(self, mut budget: Budget) -> PyResult<Options> {
        if let Some(threads) = self.threads {
            budget = budget.with_threads(threads);
        }
        match self.memory {
            Some(Size::Text(text)) => {
                budget = budget.with_memory(sprague_core::text::byte_size(&text).map_err(raise)?)
            }
            Some(Size::Bytes(bytes)) => budget = budget.with_memory(bytes.small()?),
            None => {}
        }
        if let Some(seconds) = self.timeout {
            budget = budget.with_timeout(duration(seconds)?);
        }
        let mut options = Options::default();
        options.convention = if self.misere { Convention::Misere } else { Convention::Normal };
        options.methods = match (self.plain, self.shortcuts) {
            (true, _) => Methods::Plain,
            (false, false) => Methods::NoShortcuts,
            (false, true) => Methods::Best,
        };
        (options.conjectures, options.remoteness) = (self.conjectures, self.remoteness);
        (options.max_moves, options.value_only) = (self.max_moves, self.value_only);
        (options.checkpoint, options.certificate) = (self.checkpoint, self.certificate);
        (options.seed, options.budget) = (self.seed, budget);
        Ok(options)
    }
}

#[pymethods]
impl Call {
    #[new]
    fn new(settings: Settings, listener: Option<Py<PyAny>>) -> PyResult<Self> {
        let (cancel, latest) = (Arc::<AtomicBool>::default(), Arc::<Mutex<_>>::default());
        let mut budget = Budget::default().with_cancel_flag(Arc::clone(&cancel));
        if listener.is_some() {
            let latest = Arc::clone(&latest);
            budget = budget.with_progress(move |progress| {
                if let Ok(mut latest) = latest.try_lock() {
                    *latest = Some(progress.clone());
                }
            });
        }
        Ok(Self { options: settings.options(budget)?, cancel, latest, listener })
    }

    /// Stops the work from another thread, as Ctrl-C would.
    fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

impl Call {
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options) -> sprague::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (sender, receiver) = mpsc::channel();
        let mut options = self.options.clone();
        options.budget = options.budget.for_new_question();
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let _scope = options.budget.enter();
            // Nobody listens once the call has been abandoned.
            let _ = sender.send(work(&options));
        })?;
        let mut receiver = receiver;
        let mut wait = |time| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time))
        };
        loop {
            match wait(WAKE) {
                Ok(result) => return result.map_err(raise),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the engine failed"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(interruption) = py.check_signals().and_then(|()| self.show_progress(py)) {
                self.cancel();
                // A checkpoint that is being saved is worth the wait.
                drop(wait(if self.options.checkpoint.is_some() { 100 * GRACE } else { GRACE }));
                return Err(interruption);
            }
        }
    }

    fn show_progress(&self, py: Python<'_>) -> PyResult<()> {
        let latest = self.latest.lock().ok().and_then(|mut latest| latest.take());
        if let (Some(listener), Some(Progress { unit, done, total, detail, .. })) =
            (&self.listener, latest)
        {
            listener.call1(py, (unit, done, total, detail))?;
        }
        Ok(())
    }
}
