//! The choice of method, which is reviewed as the sequence grows and affects only the speed.
//!
//! Reviews come at heaps that the values alone decide, and steps are charged by the costs on which
//! the choice rests. So the count is the same for any threads and any instruction set.

use sprague_core::{Budget, Result};

use super::classes::Census;
use super::dense::Dense;
use super::history::{ExtendError, History};
use super::lanes::LANES;
use super::marks::Marker;
use super::sparse::{RareHeaps, Sparse, Way};
use super::team::Team;
use super::{Config, SLICE, dense};

/// The values so far and the method that extends them.
pub(super) struct State {
    pub config: Config,
    pub history: History,
    /// `None` while the dense method is in use, which needs the whole history.
    pub sparse: Option<Sparse>,
    /// Each value below that of a heap has a move that leaves at most one heap above this.
    pub depth: u64,
    dense: Dense,
    marker: Marker,
    census: Census,
    /// The heap of the last review, and the rare heaps that were known then.
    reviewed: (u64, usize),
    next_review: u64,
}

impl State {
    pub fn new(config: Config, history: History) -> Self {
        let next_review = config.thresholds.first_review.max(2 * config.amounts.most + 2);
        let reviewed = (history.len().max(next_review) / 2, 0);
        let (dense, marker, census) = (Dense::default(), Marker::default(), Census::new());
        let depth = history.len() / 2;
        Self { config, history, sparse: None, depth, dense, marker, census, reviewed, next_review }
    }

    /// A state that goes on by the sparse method.
    pub fn with_rare_heaps(config: Config, history: History, rare: RareHeaps) -> Self {
        let reviewed = (history.len(), rare.heaps.len());
        Self {
            sparse: Some(Sparse::new(rare, Way::Planes)),
            reviewed,
            ..Self::new(config, history)
        }
    }

    fn way(&self) -> Option<Way> {
        self.sparse.as_ref().map(Sparse::way)
    }

    fn rare_count(&self) -> usize {
        self.sparse.as_ref().map_or(0, |sparse| sparse.rare.heaps.len())
    }

    fn sparse_cost(&self, way: Way, rare_heaps: u64) -> u64 {
        let amounts = &self.config.amounts;
        let blurred = if way == Way::Planes { amounts.delays(LANES).len() } else { 0 };
        let loads = (amounts.splitting.len() - blurred) as u64;
        let taps = rare_heaps * loads + amounts.shrinking.len() as u64;
        way.cost(taps, self.history.bound())
    }

    /// Roughly the cycles that the next heap takes.
    pub fn cost(&self) -> u64 {
        match &self.sparse {
            Some(sparse) => self.sparse_cost(sparse.way(), self.rare_count() as u64),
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

    /// The further steps charged for a rare heap that the planes meet.
    fn steps_per_rare_heap(&self) -> u64 {
        let dense = dense::cost(&self.history, &self.config.amounts);
        Way::Planes.cost_of_rare_heap(self.cost(), dense) * 4 / 9
    }

    /// How many threads can gain time on the heaps before `end`.
    pub fn useful_threads(&self, end: u64) -> usize {
        // The threads meet less often on the planes.
        let on_planes = self.way() == Some(Way::Planes);
        let least = self.config.thresholds.parallel_cost * if on_planes { 1 } else { 8 };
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
        self.depth = self.depth.max(self.history.depth());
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
        // Only the planes stop at each rare heap, whatever the threads, and only they lose by it.
        let flooded = self.rare_count() >= self.reviewed.1 + 64 + self.reviewed.1 / 16;
        if self.history.len() >= self.next_review || flooded && self.way() == Some(Way::Planes) {
            self.review();
        }
        let method = self.sparse.as_ref().map_or(self.dense.bytes(), Sparse::bytes);
        budget.check_memory(
            (self.history.bytes() + self.marker.bytes() + method).into(),
            "the sequence",
        )?;
        let end = end.min(self.next_review);
        let slice = self.config.threads as u64 * (SLICE / self.cost()).max(8);
        let rare_before = self.rare_count();
        let Self { config, history, marker, .. } = self;
        match &mut self.sparse {
            Some(sparse) => sparse.extend(config, team, (history, marker), end, budget)?,
            None => {
                let end = end.min(history.len() + slice);
                self.dense.extend(config, team, (history, marker), end);
            }
        }
        let rolled_back = self.rare_count() > rare_before && self.way() == Some(Way::Planes);
        Ok(if rolled_back { self.steps_per_rare_heap() } else { 0 })
    }

    /// Chooses the classes and the method for the heaps to come.
    fn review(&mut self) {
        let heap = self.history.len();
        let fits = self.way().is_some_and(|way| way.fits(&self.config, &self.history, 0));
        let quiet = fits && self.rare_count() == self.reviewed.1;
        if !quiet && self.history.is_whole() {
            self.choose_method();
        } else if let Some(Sparse { rare, .. }) = &self.sparse {
            let lately = (self.rare_count() - self.reviewed.1) as u64;
            let best = self.best_way(rare.heaps.len() as u64, lately, rare.last());
            self.sparse.iter_mut().zip(best).for_each(|(sparse, (_, way))| sparse.turn_to(way));
        }
        if self.way() == Some(Way::Planes) {
            self.marker = Marker::default();
        }
        self.sparse.iter_mut().for_each(Sparse::retune);
        self.reviewed = (heap, self.rare_count());
        self.next_review = heap + 1 + (heap / if quiet { 2 } else { 8 }).min(1 << 28);
    }

    /// The cheapest way to take a sparse game, and its cost, if so many heaps were rare in all and
    /// so many since the last review.
    fn best_way(&self, rare_heaps: u64, lately: u64, last_rare: u64) -> Option<(u64, Way)> {
        let (history, config) = (&self.history, &self.config);
        let dense = dense::cost(history, &config.amounts);
        let cost = |way: Way| {
            let steady = self.sparse_cost(way, rare_heaps);
            let lost = u128::from(way.cost_of_rare_heap(steady, dense)) * u128::from(lately);
            let lost = lost / u128::from(history.len().saturating_sub(self.reviewed.0) + 1);
            let forced = config.thresholds.forced == Some(way);
            (if forced { 0 } else { steady.saturating_add(lost as u64) }, way)
        };
        let ways = [Way::Planes, Way::Probes].into_iter();
        ways.filter(|way| way.fits(config, history, last_rare)).map(cost).min_by_key(|way| way.0)
    }

    fn choose_method(&mut self) {
        let (history, config) = (&self.history, &self.config);
        if !Way::Probes.fits(config, history, 0) && !Way::Planes.fits(config, history, 0) {
            self.sparse = None;
            return;
        }
        let values = &history.recent;
        let (classes, rare_heaps) = self.census.best(values, history.bound(), &config.amounts);
        let is_rare = |&heap: &u64| !classes.is_common(heap, values.value(heap));
        let lately = (self.reviewed.0..history.len()).filter(is_rare).count() as u64;
        let dense = dense::cost(history, &config.amounts);
        let Some((_, way)) = self.best_way(rare_heaps, lately, 0).filter(|way| way.0 <= dense)
        else {
            self.sparse = None;
            return;
        };
        match &mut self.sparse {
            Some(sparse) if sparse.rare.heaps.len() as u64 <= rare_heaps => sparse.turn_to(way),
            sparse => *sparse = Some(Sparse::new(RareHeaps::among(values, classes), way)),
        }
        self.dense = Dense::default();
    }

    /// Makes room for the heaps before `end`. A sparse game forgets old heaps, to bound its memory.
    pub fn make_room(&mut self, end: u64, budget: &Budget) -> Result<()> {
        let thresholds = self.config.thresholds;
        // Probes need the partners of every rare heap at hand.
        let probing = self.sparse.as_ref().filter(|sparse| sparse.way() == Way::Probes);
        let reach = probing.map_or(0, |sparse| sparse.rare.last());
        let kept = thresholds.recent.max(reach) + self.config.amounts.most;
        let more = end - self.history.len();
        let mut most = u64::MAX;
        // Only the planes can go on once a rare heap's partners are forgotten.
        if self.sparse.is_some() && Way::Planes.fits(&self.config, &self.history, reach) {
            if self.history.len() - self.history.recent.start() >= 2 * kept {
                // Where rare heaps came late, witnesses lie deep.
                let deep = self.sparse.as_ref().map_or(0, |sparse| 2 * sparse.rare.last());
                self.history.shrink(deep.min(thresholds.recent).max(thresholds.prefix), kept)?;
            }
            most = 2 * kept + thresholds.longest_batch();
        }
        self.history.recent.reserve(more, most, budget)
    }
}
