//! The vector kernel for finite octal codes and Grundy's game.
//!
//! It has two exact methods. `dense` searches the splits of each heap. `sparse` applies when
//! most heaps fall in one of two `classes`, and takes a time for each heap that grows only with
//! the others. The manual has the whole design.

mod amounts;
mod classes;
mod dense;
mod digits;
mod history;
mod lanes;
mod marks;
mod saved;
mod search;
mod sparse;
mod state;
mod team;
#[cfg(test)]
pub(super) mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use sprague_core::code::Code;
use sprague_core::processor::InstructionSet;
use sprague_core::{Budget, Result};

use crate::Sink;
use amounts::Amounts;
use digits::Digits;
use history::{ExtendError, History};
use sparse::Way;
use state::State;
use team::Team;

/// Roughly the cycles between two looks at the budget.
const SLICE: u64 = 1 << 22;
/// No run comes near this heap, and sums of a few numbers below it cannot overflow.
pub(crate) const LAST_HEAP: u64 = 1 << 60;
/// The values that the sink gets at once.
const DELIVERY: u64 = 1 << 12;

/// The sizes at which the kernel changes its ways. Tests shrink them to reach every path.
#[derive(Clone, Copy, Debug)]
struct Thresholds {
    /// The first heap at which the sparse method is considered.
    first_review: u64,
    /// The way to take a sparse game, even where it is slower.
    forced: Option<Way>,
    /// The splits for each possible value from which the dense method learns its marks.
    learning_from: u64,
    /// The recent heaps that a sparse game always keeps in memory. It drops half at twice as many.
    recent: u64,
    /// The first heaps that it keeps.
    prefix: u64,
    /// The bytes that the planes may take for the heaps within reach.
    window_bytes: u64,
    /// The cycles that a heap must take for threads to pay.
    parallel_cost: u64,
}

impl Thresholds {
    const USUAL: Self = Self {
        first_review: 1 << 10,
        forced: None,
        learning_from: 4,
        recent: 1 << 23,
        prefix: 1 << 20,
        window_bytes: 40 << 20,
        parallel_cost: 200,
    };

    /// The most heaps that are computed before they are delivered.
    fn longest_batch(self) -> u64 {
        self.recent / 32
    }
}

/// What the methods need to know besides the values.
#[derive(Clone)]
struct Config {
    amounts: Amounts,
    isa: InstructionSet,
    thresholds: Thresholds,
    /// The threads that were asked for last.
    threads: usize,
    has_room_for_marks: bool,
    /// Whether the heaps are known to be common, having been verified before.
    repeating: bool,
}

impl Config {
    fn new(amounts: Amounts, isa: InstructionSet, thresholds: Thresholds) -> Self {
        Self { amounts, isa, thresholds, threads: 1, has_room_for_marks: true, repeating: false }
    }
}

/// The rare heaps of a sparse game. While this stays the same, each value follows from the
/// `last + Code::last_place()` before it, by one and the same rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sparseness {
    pub mask: u32,
    /// Whether the parity of a heap counts towards its class.
    pub with_parity: bool,
    /// How many heaps from 1 on are rare, and the last of them.
    pub count: u64,
    pub last: u64,
}

/// Computes the values of heaps 0, 1, 2, ... of one game.
#[derive(Deserialize)]
#[serde(try_from = "saved::Saved")]
pub struct Kernel {
    state: State,
    /// The heaps that the sink has accepted.
    delivered: u64,
    /// A second run from heap 0 that archives its values, and takes over when it has caught up.
    replay: Option<Box<State>>,
    team: Team,
}

impl Kernel {
    /// Whether the code is finite, and leaves at most two heaps and sometimes two.
    pub fn takes(code: &Code) -> bool {
        code.is_finite() && code.most_heaps() == 2
    }

    /// `code` must be one that the kernel [takes](Kernel::takes).
    pub fn new(code: &Code) -> Self {
        Self::with(code, InstructionSet::chosen(), Thresholds::USUAL)
    }

    fn with(code: &Code, isa: InstructionSet, thresholds: Thresholds) -> Self {
        let config = Config::new(Amounts::new(code), isa, thresholds);
        Self::from_state(State::new(config, History::new()))
    }

    fn from_state(state: State) -> Self {
        Self { delivered: state.history.len(), state, replay: None, team: Team::default() }
    }

    /// Heaps `0..len` are done.
    #[expect(
        clippy::len_without_is_empty,
        reason = "a count of heaps, which is never tested for none"
    )]
    pub fn len(&self) -> u64 {
        self.delivered
    }

    /// Computes heaps `len..end` and hands the verified values to `sink` in order, in runs.
    ///
    /// After an error the state is still whole, and a run that `sink` refused is offered again.
    pub fn advance(&mut self, end: u64, budget: &Budget, sink: Sink<'_>) -> Result<()> {
        while self.delivered < end {
            self.step(end, budget, sink)?;
        }
        Ok(())
    }

    /// Does a few milliseconds of the work of [`Kernel::advance`].
    pub fn step(&mut self, end: u64, budget: &Budget, sink: Sink<'_>) -> Result<()> {
        let wanted = self.delivered < end && self.delivered == self.state.history.len();
        let outcome = if wanted { self.compute(end, budget) } else { Ok(()) };
        let end = end.min(self.state.history.len());
        let mut values = Vec::new();
        while self.delivered < end {
            let stop = end.min(self.delivered + DELIVERY);
            self.read(self.delivered..stop, &mut values);
            sink(&values)?;
            self.delivered = stop;
        }
        outcome
    }

    /// The finished heaps whose values are still in memory.
    pub fn held(&self) -> Range<u64> {
        self.state.history.recent.start()..self.delivered
    }

    /// Replaces the contents of `values` by those of `heaps`, which must be held.
    pub fn read(&self, heaps: Range<u64>, values: &mut Vec<u32>) {
        self.state.config.isa.run(
            #[inline(always)]
            || self.state.history.recent.read(heaps, values),
        );
    }

    /// The rare heaps so far, if the game is sparse. Its values then fit 16 bits.
    pub fn sparseness(&self) -> Option<Sparseness> {
        let rare = &self.state.sparse.as_ref()?.rare;
        (self.state.history.bound() <= sparse::LARGEST_BOUND).then(|| Sparseness {
            mask: rare.classes.mask,
            with_parity: rare.classes.swapped != 0,
            count: rare.heaps.len() as u64,
            last: rare.last(),
        })
    }

    /// A bound on the smaller part of every split that the values rest on, rare heaps included. It is
    /// rounded up, so that it does not depend on the threads.
    pub fn depth(&self) -> u64 {
        self.state.depth.max(self.sparseness().map_or(0, |rare| rare.last)).next_power_of_two()
    }

    /// Tells the budget's listener how far the work has come.
    pub fn report(&self, budget: &Budget, total: Option<u64>, stage: &str) {
        let rare = self.sparseness().map_or("rare heaps keep coming".to_owned(), |rare| {
            format!("{} rare heaps, the last at {}", rare.count, rare.last)
        });
        match &self.replay {
            Some(replay) => {
                let detail = "going over old heaps again, to settle one that may be rare";
                budget.report("heaps", replay.history.len(), Some(self.delivered), detail);
            }
            None => {
                let power = if self.state.sparse.is_some() { 1 } else { 2 };
                budget.report_growing("heaps", (self.delivered, total), power, &(rare + stage));
            }
        }
    }

    /// A second kernel that goes over old ground, beginning with `values` at heap `start`.
    ///
    /// It takes every later heap to be common and verifies nothing, so its values hold only as far
    /// as this kernel's do. `values` must come after the last rare heap, and be more in number than
    /// [`Sparseness`] says that a value depends on, and at least 512.
    pub fn repeat_from(&self, start: u64, values: &[u16]) -> Option<Self> {
        let rare = self.state.sparse.as_ref()?.rare.clone();
        let bound = self.state.history.bound();
        let mut recent = Digits::starting_at(start);
        if values.iter().any(|&value| u64::from(value) >= bound) {
            return None;
        }
        values.iter().for_each(|&value| recent.push(value.into()));
        let history = History::from_parts(Digits::starting_at(0), recent, bound);
        let config = Config { repeating: true, threads: 1, ..self.state.config.clone() };
        let state = State::with_rare_heaps(config, history, rare);
        Some(Self { delivered: start, ..Self::from_state(state) })
    }

    /// Does a few milliseconds of work towards `end`. Every value held must have been delivered.
    fn compute(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let (state, end) = match &mut self.replay {
            Some(replay) => (&mut **replay, self.delivered),
            None => (&mut self.state, end),
        };
        let most_threads = marks::most_threads(budget);
        state.config.has_room_for_marks = most_threads > 0;
        let threads = match state.useful_threads(end).min(most_threads.max(1)) {
            1 => 1,
            useful => useful.min(budget.threads()),
        };
        if threads != state.config.threads {
            state.config.threads = threads;
            self.team = Team::new(threads);
        }
        // A limit on steps stops the work between batches, so under one the threads may not size them.
        let slices = 32 * if budget.counts_steps() { 2 } else { threads as u64 };
        // The cost of a heap holds only for heaps of about that size.
        let heaps = (slices * SLICE / state.cost()).min(1024 + state.history.len() / 2);
        let end =
            end.min(state.history.len() + heaps.clamp(1, state.config.thresholds.longest_batch()));
        state.make_room(end, budget)?;
        let outcome = state.extend(end, &mut self.team, budget);
        if let Some(replay) = self.replay.take_if(|replay| replay.history.len() == self.delivered) {
            self.state = *replay;
        }
        match outcome {
            Ok(()) => Ok(()),
            Err(ExtendError::Failed(error)) => Err(error),
            Err(ExtendError::Forgotten) => {
                let config = self.state.config.clone();
                self.replay = Some(Box::new(State::new(config, History::archived())));
                Ok(())
            }
        }
    }
}
