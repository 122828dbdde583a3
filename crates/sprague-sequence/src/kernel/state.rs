//! The choice of method, which is reviewed as the sequence grows and affects only the speed.

use sprague_core::{Budget, Result};

use super::classes::Census;
use super::dense::Dense;
use super::history::{Halt, History};
use super::sparse::{RareHeaps, Sparse};
use super::team::Team;
use super::{SLICE, Setting, dense, sparse};

/// The values so far and the method that extends them.
pub(super) struct State {
    pub setting: Setting,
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
    pub fn new(setting: Setting, history: History) -> Self {
        let next_review = setting.limits.first_review.max(2 * setting.amounts.most + 2);
        let reviewed = (history.len().max(next_review) / 2, 0);
        let (dense, census) = (Dense::default(), Census::new());
        Self { setting, history, sparse: None, dense, census, reviewed, next_review }
    }

    /// A state that goes on by the sparse method.
    pub fn with_rare_heaps(setting: Setting, history: History, rare: RareHeaps) -> Self {
        let reviewed = (history.len(), rare.heaps.len());
        Self { sparse: Some(Sparse::new(rare)), reviewed, ..Self::new(setting, history) }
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
    pub fn cost(&self) -> u64 {
        match self.sparse {
            Some(_) => self.sparse_cost(self.rare_count() as u64),
            None => dense::cost(&self.history, &self.setting.amounts),
        }
    }

    /// How many threads can gain time on the heaps before `end`.
    pub fn useful_threads(&self, end: u64) -> usize {
        // A meeting of the threads costs more in the dense method, but no part of it is serial.
        let least = self.setting.limits.parallel_cost * if self.sparse.is_some() { 1 } else { 8 };
        let work = self.cost().saturating_mul(end - self.history.len());
        if self.cost() < least || (self.setting.threads == 1 && work < least << 12) {
            return 1;
        }
        let wanted = if self.sparse.is_some() { 1 + self.cost() / least } else { u64::MAX };
        wanted.min(256) as usize
    }

    pub fn extend(&mut self, end: u64, team: &mut Team, budget: &Budget) -> Result<(), Halt> {
        while self.history.len() < end {
            budget.check()?;
            let flooded = self.rare_count() >= self.reviewed.1 + 64 + self.reviewed.1 / 16;
            if self.history.len() >= self.next_review || flooded {
                self.review();
            }
            let method = self.sparse.as_ref().map_or(self.dense.bytes(), Sparse::bytes);
            let bytes = self.history.bytes() + method;
            budget.check_memory(bytes.into(), "the sequence")?;
            let slice = self.setting.threads as u64 * (SLICE / self.cost()).max(8);
            let (setting, history) = (&self.setting, &mut self.history);
            let (isa, amounts) = (setting.isa, &setting.amounts);
            let stop = end.min(self.next_review).min(history.len() + slice);
            match &mut self.sparse {
                Some(sparse) => sparse.extend(setting, team, history, end, budget)?,
                None => self.dense.extend(isa, team, history, amounts, stop),
            }
        }
        Ok(())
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
            self.dense = Dense::default();
        }
    }

    /// Bounds the memory of a sparse game.
    pub fn forget_old_heaps(&mut self) -> Result<()> {
        let (limits, recent) = (self.setting.limits, &self.history.recent);
        let kept = limits.recent + self.setting.amounts.most;
        if self.sparse.is_some() && recent.end() - recent.start() >= 2 * kept {
            self.history.shrink(limits.prefix, kept)?;
        }
        Ok(())
    }
}
