//! The vector kernel for finite octal codes and Grundy's game.
//!
//! It has two exact methods. [`dense`] searches the splits of each heap. [`sparse`] applies when
//! nearly all heaps fall in one of two [`classes`], and takes a time for each heap that does not
//! grow. The kernel reviews its choice of method and of classes as the sequence grows; that choice
//! affects only the speed. `docs/kernel.md` has the whole design.

mod amounts;
mod classes;
mod dense;
mod digits;
mod history;
mod lanes;
mod search;
mod sieve;
mod sparse;
#[cfg(test)]
mod tests;

use rayon::{ThreadPool, ThreadPoolBuilder};

use self::amounts::Amounts;
use self::classes::Census;
use self::history::{Halt, History};
use self::lanes::Isa;
use self::sparse::{RareHeaps, Sparse};
use crate::rules::code::Code;
use crate::{Budget, Result};

/// Roughly the cycles between two looks at the budget.
const SLICE: u64 = 1 << 22;
/// The values that the sink gets at once.
const DELIVERY: u64 = 1 << 12;

/// The sizes at which the kernel changes its ways. Tests shrink them to reach every path.
#[derive(Clone, Copy, Debug)]
struct Limits {
    /// The first heap at which the sparse method is considered.
    first_review: u64,
    /// Whether to take the sparse method even where it is slower.
    always_sparse: bool,
    /// The recent heaps that a sparse game always keeps in memory. It drops half at twice as many.
    recent: u64,
    /// The first heaps that it keeps.
    prefix: u64,
    /// The bytes that the planes may take for the heaps within reach.
    window_bytes: u64,
    /// The cycles that a heap must take for threads to pay.
    parallel_cost: u64,
}

impl Limits {
    const USUAL: Self = Self {
        first_review: 1 << 10,
        always_sparse: false,
        recent: 1 << 23,
        prefix: 1 << 20,
        window_bytes: 40 << 20,
        parallel_cost: 200,
    };
}

/// What the methods need to know besides the values.
#[derive(Clone)]
struct Setting {
    amounts: Amounts,
    isa: Isa,
    limits: Limits,
    /// Above 1 only within a thread pool of that size.
    threads: usize,
    /// Whether the heaps are known to be common, having been verified before.
    repeating: bool,
}

/// Computes the values of heaps 0, 1, 2, ... of one game.
pub(crate) struct Kernel {
    state: State,
    /// The heaps that the sink has accepted.
    delivered: u64,
    /// A second run from heap 0 that archives its values, and takes over when it has caught up.
    replay: Option<Box<State>>,
    pool: Option<ThreadPool>,
}

impl Kernel {
    /// `code` must be finite, and leave at most two heaps and sometimes two.
    pub fn new(code: &Code) -> Self {
        Self::with(code, Isa::chosen(), Limits::USUAL)
    }

    fn with(code: &Code, isa: Isa, limits: Limits) -> Self {
        let amounts = Amounts::new(code);
        let setting = Setting { amounts, isa, limits, threads: 1, repeating: false };
        Self::from_state(State::new(setting, History::new()))
    }

    fn from_state(state: State) -> Self {
        Self { delivered: state.history.len(), state, replay: None, pool: None }
    }

    /// Heaps `0..len` are done.
    pub fn len(&self) -> u64 {
        self.delivered
    }

    /// Computes heaps `len..end` and hands the verified values to `sink` in order, in runs.
    ///
    /// After an error the state is still whole, and a run that `sink` refused is offered again.
    pub fn advance(
        &mut self,
        end: u64,
        budget: &Budget,
        sink: &mut dyn FnMut(&[u32]) -> Result<()>,
    ) -> Result<()> {
        let (mut values, mut outcome) = (Vec::new(), Ok(()));
        loop {
            while self.delivered < end.min(self.state.history.len()) {
                let stop = end.min(self.state.history.len()).min(self.delivered + DELIVERY);
                self.state.setting.isa.run(
                    #[inline(always)]
                    || self.state.history.recent.read(self.delivered..stop, &mut values),
                );
                sink(&values)?;
                self.delivered = stop;
            }
            if self.delivered >= end || outcome.is_err() {
                return outcome;
            }
            outcome = self.compute(end, budget);
        }
    }

    /// Does a few milliseconds of work towards `end`. Every value held must have been delivered.
    fn compute(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let (state, end) = match &mut self.replay {
            Some(replay) => (&mut **replay, self.delivered),
            None => (&mut self.state, end),
        };
        state.forget_old_heaps()?;
        let threads = if state.gains_from_threads(end) { budget.threads().min(256) } else { 1 };
        if threads > 1 && self.pool.as_ref().is_none_or(|p| p.current_num_threads() != threads) {
            // Where threads cannot be had, one does the work.
            self.pool = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        }
        let pool = self.pool.as_ref().filter(|_| threads > 1);
        state.setting.threads = pool.map_or(1, ThreadPool::current_num_threads);
        let heaps = 32 * SLICE * state.setting.threads as u64 / state.cost();
        let end = end.min(state.history.len() + heaps.clamp(1, state.setting.limits.recent / 32));
        let outcome = match pool {
            Some(pool) => pool.install(|| state.extend(end, budget)),
            None => state.extend(end, budget),
        };
        if let Some(replay) = self.replay.take_if(|replay| replay.history.len() == self.delivered) {
            self.state = *replay;
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(Halt::Failed(error)) => Err(error),
            Err(Halt::Forgotten) => {
                let setting = self.state.setting.clone();
                self.replay = Some(Box::new(State::new(setting, History::archived())));
                Ok(())
            }
        }
    }
}

/// The values so far and the method that extends them.
struct State {
    setting: Setting,
    history: History,
    /// `None` while the dense method is in use, which needs the whole history.
    sparse: Option<Sparse>,
    census: Census,
    /// The heap of the last review, and the rare heaps that were known then.
    reviewed: (u64, usize),
    next_review: u64,
}

impl State {
    fn new(setting: Setting, history: History) -> Self {
        let next_review = setting.limits.first_review.max(2 * setting.amounts.most + 2);
        let reviewed = (history.len().max(next_review) / 2, 0);
        Self { setting, history, sparse: None, census: Census::new(), reviewed, next_review }
    }

    fn rare_count(&self) -> usize {
        self.sparse.as_ref().map_or(0, |sparse| sparse.rare.heaps.len())
    }

    fn sparse_cost(&self, rare_heaps: u64) -> u64 {
        let amounts = &self.setting.amounts;
        let taps = rare_heaps * amounts.splitting.len() as u64 + amounts.shrinking.len() as u64;
        sparse::cost(taps, self.history.bound())
    }

    /// Roughly the cycles that the next heap takes.
    fn cost(&self) -> u64 {
        match self.sparse {
            Some(_) => self.sparse_cost(self.rare_count() as u64),
            None => dense::cost(&self.history, &self.setting.amounts),
        }
    }

    fn gains_from_threads(&self, end: u64) -> bool {
        let least = self.setting.limits.parallel_cost * if self.sparse.is_some() { 1 } else { 8 };
        let work = self.cost().saturating_mul(end - self.history.len());
        self.cost() >= least && (self.setting.threads > 1 || work >= least << 12)
    }

    fn extend(&mut self, end: u64, budget: &Budget) -> Result<(), Halt> {
        while self.history.len() < end {
            budget.check()?;
            let flooded = self.rare_count() >= self.reviewed.1 + 64 + self.reviewed.1 / 16;
            if self.history.len() >= self.next_review || flooded {
                self.review();
            }
            let bytes = self.history.bytes() + self.sparse.as_ref().map_or(0, Sparse::bytes);
            budget.check_memory(bytes.into(), "the sequence")?;
            let slice = SLICE * self.setting.threads as u64 / self.cost();
            let (setting, history) = (&self.setting, &mut self.history);
            let (isa, amounts) = (setting.isa, &setting.amounts);
            let stop = end.min(self.next_review).min(history.len() + slice.max(1));
            match &mut self.sparse {
                Some(sparse) => sparse.extend(setting, history, end, budget)?,
                None if setting.threads > 1 => {
                    dense::extend_in_parallel(isa, history, amounts, stop);
                }
                None => dense::extend(isa, history, amounts, stop),
            }
        }
        Ok(())
    }

    /// Chooses the classes and the method for the heaps to come.
    fn review(&mut self) {
        let heap = self.history.len();
        let quiet = self.sparse.is_some() && self.rare_count() == self.reviewed.1;
        if !quiet && self.history.is_whole() {
            self.choose_method();
        }
        self.sparse.iter_mut().for_each(Sparse::retune);
        self.reviewed = (heap, self.rare_count());
        self.next_review = heap + 1 + (heap / if quiet { 2 } else { 8 }).min(1 << 28);
    }

    fn choose_method(&mut self) {
        let (history, setting) = (&self.history, &self.setting);
        if history.bound() > sparse::LARGEST_BOUND {
            self.sparse = None;
            return;
        }
        let values = &history.recent;
        let (classes, rare_heaps) = self.census.best(values, history.bound(), &setting.amounts);
        let lately = self.reviewed.0..history.len();
        let is_rare = |&heap: &u64| !classes.is_common(heap, values.value(heap));
        let rare_lately = lately.clone().filter(is_rare).count() as u64;
        let (steady, dense) =
            (self.sparse_cost(rare_heaps), dense::cost(history, &setting.amounts));
        let lost = u128::from(sparse::cost_of_rare_heap(steady, dense)) * u128::from(rare_lately);
        let sparse = u128::from(steady) + lost / u128::from(lately.end - lately.start + 1);
        if sparse > dense.into() && !setting.limits.always_sparse {
            self.sparse = None;
        } else if self.sparse.is_none() || rare_heaps < self.rare_count() as u64 {
            self.sparse = Some(Sparse::new(RareHeaps::among(values, classes)));
        }
    }

    /// Bounds the memory of a sparse game.
    fn forget_old_heaps(&mut self) -> Result<()> {
        let (limits, recent) = (self.setting.limits, &self.history.recent);
        let kept = limits.recent + self.setting.amounts.most;
        if self.sparse.is_some() && recent.end() - recent.start() >= 2 * kept {
            self.history.shrink(limits.prefix, kept)?;
        }
        Ok(())
    }
}
