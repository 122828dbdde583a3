//! The choice of method, which is reviewed as the sequence grows and affects only the speed.
//!
//! Reviews come at heaps that the values alone decide, and steps are charged by the costs on which
//! the choice rests. So the count is the same for any threads and any instruction set.

use sprague_core::{Budget, Result};

use super::classes::Census;
use super::dense::Dense;
use super::history::{ExtendError, History};
use super::sparse::{RareHeaps, Sparse};
use super::team::Team;
use super::{Config, SLICE, dense, sparse};

/// The values so far and the method that extends them.
pub(super) struct State {
    pub config: Config,
    pub history: History,
    /// `None` while the dense method is in use, which needs the whole history.
    pub sparse: Option<Sparse>,
    dense: Dense,
    census: Census,
    /// The heap of the last review, and the rare heaps that were known then.
    reviewed: (u64, usize),
    next_review: u64,
}

impl State {
    pub fn new(config: Config, history: History) -> Self {
        let next_review = config.thresholds.first_review.max(2 * config.amounts.most + 2);
        let reviewed = (history.len().max(next_review) / 2, 0);
        let dense = Dense::default();
        let census = Census::new();
        Self { config, history, sparse: None, dense, census, reviewed, next_review }
    }

    /// A state that goes on by the sparse method.
    pub fn with_rare_heaps(config: Config, history: History, rare: RareHeaps) -> Self {
        let reviewed = (history.len(), rare.heaps.len());
        Self { sparse: Some(Sparse::new(rare)), reviewed, ..Self::new(config, history) }
    }

    fn rare_count(&self) -> usize {
        self.sparse.as_ref().map_or(0, |sparse| sparse.rare.heaps.len())
    }

    fn sparse_cost(&self, rare_heaps: u64) -> u64 {
        let amounts = &self.config.amounts;
        let taps = rare_heaps * amounts.splitting.len() as u64 + amounts.shrinking.len() as u64;
        sparse::cost(taps, self.history.bound())
    }

    /// Roughly the cycles that the next heap takes.
    pub fn cost(&self) -> u64 {
        match self.sparse {
            Some(_) => self.sparse_cost(self.rare_count() as u64),
            None => dense::cost(&self.history, &self.config.amounts),
        }
    }

    /// The steps charged for the next heap. The factors are measured, so that a step takes about a
    /// nanosecond on two threads with AVX2.
    fn steps_per_heap(&self) -> u64 {
        match self.sparse {
            // The cost overstates a heap that has few taps.
            Some(_) => (self.cost() - 22) * 4 / 9,
            None => self.cost() * 5 / 9,
        }
    }

    /// The further steps charged for a rare heap that the sparse method meets.
    fn steps_per_rare_heap(&self) -> u64 {
        let dense = dense::cost(&self.history, &self.config.amounts);
        sparse::cost_of_rare_heap(self.cost(), dense) * 4 / 9
    }

    /// How many threads can gain time on the heaps before `end`.
    pub fn useful_threads(&self, end: u64) -> usize {
        // A meeting of the threads costs more in the dense method, but no part of it is serial.
        let least =
            self.config.thresholds.parallel_cost * if self.sparse.is_some() { 1 } else { 8 };
        let work = self.cost().saturating_mul(end - self.history.len());
        if self.cost() < least || (self.config.threads == 1 && work < least << 12) {
            return 1;
        }
        let wanted = if self.sparse.is_some() { 1 + self.cost() / least } else { u64::MAX };
        wanted.min(256) as usize
    }

    /// Appends the heaps before `end`. Its steps are charged at the end, so that a limit on them
    /// stops the next call, and not this one at a place that the threads decide.
    pub fn extend(
        &mut self,
        end: u64,
        team: &mut Team,
        budget: &Budget,
    ) -> Result<(), ExtendError> {
        let start = self.history.len();
        let first_price = self.steps_per_heap();
        let mut steps = 0;
        let mut outcome = Ok(());
        while self.history.len() < end && outcome.is_ok() {
            outcome = self.extend_slice(end, team, budget).map(|more| steps += more);
        }
        steps += (self.history.len() - start) * first_price.midpoint(self.steps_per_heap());
        _ = budget.spend(steps);
        outcome
    }

    /// Does the work between two looks at the budget, and gives the steps lost to a rare heap.
    fn extend_slice(
        &mut self,
        end: u64,
        team: &mut Team,
        budget: &Budget,
    ) -> Result<u64, ExtendError> {
        budget.check()?;
        let flooded = self.rare_count() >= self.reviewed.1 + 64 + self.reviewed.1 / 16;
        if self.history.len() >= self.next_review || flooded {
            self.review();
        }
        let method = self.sparse.as_ref().map_or(self.dense.bytes(), Sparse::bytes);
        budget.check_memory((self.history.bytes() + method).into(), "the sequence")?;
        let end = end.min(self.next_review);
        let slice = self.config.threads as u64 * (SLICE / self.cost()).max(8);
        let rare_before = self.rare_count();
        let Self { config, history, .. } = self;
        match &mut self.sparse {
            Some(sparse) => sparse.extend(config, team, history, end, budget)?,
            None => {
                let end = end.min(history.len() + slice);
                self.dense.extend(config.isa, team, history, &config.amounts, end);
            }
        }
        Ok(if self.rare_count() > rare_before { self.steps_per_rare_heap() } else { 0 })
    }

    /// Chooses the classes and the method for the heaps to come.
    fn review(&mut self) {
        let heap = self.history.len();
        let fits = self.sparse.is_some() && self.history.bound() <= sparse::LARGEST_BOUND;
        let quiet = fits && self.rare_count() == self.reviewed.1;
        if !quiet && self.history.is_whole() {
            self.choose_method();
        }
        self.sparse.iter_mut().for_each(Sparse::retune);
        self.reviewed = (heap, self.rare_count());
        self.next_review = heap + 1 + (heap / if quiet { 2 } else { 8 }).min(1 << 28);
    }

    fn choose_method(&mut self) {
        let (history, config) = (&self.history, &self.config);
        if history.bound() > sparse::LARGEST_BOUND {
            self.sparse = None;
            return;
        }
        let values = &history.recent;
        let (classes, rare_heaps) = self.census.best(values, history.bound(), &config.amounts);
        let lately = self.reviewed.0..history.len();
        let is_rare = |&heap: &u64| !classes.is_common(heap, values.value(heap));
        let rare_lately = lately.clone().filter(is_rare).count() as u64;
        let (steady, dense) = (self.sparse_cost(rare_heaps), dense::cost(history, &config.amounts));
        let lost = u128::from(sparse::cost_of_rare_heap(steady, dense)) * u128::from(rare_lately);
        let sparse = u128::from(steady) + lost / u128::from(lately.end - lately.start + 1);
        if sparse > dense.into() && !config.thresholds.always_sparse {
            self.sparse = None;
        } else if self.sparse.is_none() || rare_heaps < self.rare_count() as u64 {
            self.sparse = Some(Sparse::new(RareHeaps::among(values, classes)));
            self.dense = Dense::default();
        }
    }

    /// Makes room for the heaps before `end`. A sparse game forgets old heaps, to bound its memory.
    pub fn make_room(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let thresholds = self.config.thresholds;
        let kept = thresholds.recent + self.config.amounts.most;
        let more = end - self.history.len();
        let mut most = u64::MAX;
        if self.sparse.is_some() {
            if self.history.len() - self.history.recent.start() >= 2 * kept {
                self.history.shrink(thresholds.prefix, kept)?;
            }
            most = 2 * kept + thresholds.longest_batch();
        }
        self.history.recent.reserve(more, most, budget)
    }
}
