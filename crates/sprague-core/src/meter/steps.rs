//! Counts steps against limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Budget, Limit};
use crate::Result;

/// The steps that a [`Meter`] gathers before it consults the budget; under a millisecond.
const STEPS_PER_POLL: u64 = 1 << 18;

/// The steps spent under one limit, within those around it.
#[derive(Debug)]
pub(super) struct Allowance {
    limit: Limit,
    /// The limit's steps, scaled.
    allowed: u64,
    spent: AtomicU64,
    outer: Option<Arc<Allowance>>,
}

impl Allowance {
    fn left(&self) -> Option<u64> {
        self.allowed.checked_sub(self.spent.load(Ordering::Relaxed))
    }
}

impl Budget {
    /// This budget with a default limit, for open-ended work. A time that the user allowed stands
    /// in its place, and so does the limit of any work that this is part of.
    #[must_use]
    pub fn limited(&self, limit: Limit) -> Self {
        if self.is_lifted() || self.allowance.is_some() { self.clone() } else { self.capped(limit) }
    }

    /// This budget with a limit that nothing lifts, for an attempt that has a fallback.
    #[must_use]
    pub fn capped(&self, limit: Limit) -> Self {
        let outer = self.allowance.clone();
        let allowance = Allowance { limit, allowed: limit.allowed(), spent: 0.into(), outer };
        Self { allowance: Some(Arc::new(allowance)), ..self.clone() }
    }

    /// Whether a limit on steps is in force. The work under one must count the same on every run,
    /// so threads that race may not share it.
    pub fn counts_steps(&self) -> bool {
        self.allowance.is_some()
    }

    /// The steps spent under the innermost limit, on the scale of its [`steps`](Limit::steps).
    pub fn spent(&self) -> u64 {
        let spent = |it: &Allowance| it.limit.unscaled(it.spent.load(Ordering::Relaxed));
        self.allowance.as_deref().map_or(0, spent)
    }

    /// Counts a batch of steps, and then does as [`check`](Self::check). Tight loops use a [`Meter`].
    pub fn spend(&self, steps: u64) -> Result<()> {
        self.charge(steps);
        self.check()
    }

    /// Refuses at once work that is known to pass a default limit, unless the user allowed a time.
    pub fn afford(&self, steps: u128, limit: Limit) -> Result<()> {
        Limit::check_scale()?;
        let fits = steps <= limit.allowed().into() || self.is_lifted();
        if fits { Ok(()) } else { Err(limit.foreseen()) }
    }

    /// Counts steps without failing; the next check sees them.
    pub(crate) fn charge(&self, steps: u64) {
        for allowance in self.allowances() {
            let add = |spent: u64| Some(spent.saturating_add(steps));
            _ = allowance.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        }
    }

    pub(super) fn check_steps(&self) -> Result<()> {
        Limit::check_scale()?;
        let outermost = self.allowances().filter(|allowance| allowance.left().is_none()).last();
        outermost.map_or(Ok(()), |allowance| Err(allowance.limit.reached()))
    }

    fn steps_left(&self) -> u64 {
        self.allowances().map(|allowance| allowance.left().unwrap_or(0)).min().unwrap_or(u64::MAX)
    }

    fn allowances(&self) -> impl Iterator<Item = &Allowance> {
        std::iter::successors(self.allowance.as_deref(), |allowance| allowance.outer.as_deref())
    }
}

/// Counts the work of one loop on one thread, and consults the budget only now and then.
#[derive(Debug)]
pub struct Meter {
    budget: Budget,
    spent: u64,
    /// How much of that the budget knows of.
    charged: u64,
    next_poll: u64,
    held: usize,
}

impl Meter {
    /// A meter that has counted nothing.
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), spent: 0, charged: 0, next_poll: 0, held: 0 }
    }

    /// The budget that it counts against.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The steps that it has counted.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Counts steps, and fails soon after any limit is reached.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.advance(steps, |_| ())
    }

    /// As [`spend`](Self::spend), calling `report` whenever the budget is consulted.
    #[inline]
    pub fn advance(&mut self, steps: usize, report: impl FnOnce(&Budget)) -> Result<()> {
        self.spent += steps as u64;
        if self.spent < self.next_poll {
            return Ok(());
        }
        report(&self.budget);
        self.poll()
    }

    #[cold]
    fn poll(&mut self) -> Result<()> {
        self.settle();
        self.budget.check()?;
        self.next_poll = self.spent + STEPS_PER_POLL.min(self.budget.steps_left());
        Ok(())
    }

    fn settle(&mut self) {
        self.budget.charge(self.spent - self.charged);
        self.charged = self.spent;
    }

    /// Gives up on a table of `total` entries if, at the cost of the first `done`, the rest would
    /// pass [`Limit::TABLE`].
    pub fn forecast(&self, done: u64, total: u64) -> Result<()> {
        if self.spent <= Limit::FORECAST.allowed() {
            return Ok(());
        }
        let rest = u128::from(self.spent) * u128::from(total.saturating_sub(done));
        self.budget.afford(rest / u128::from(done.max(1)), Limit::TABLE)
    }

    /// Runs `work` for at most `steps`, and gives `None` if they are not enough.
    pub fn attempt<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.settle();
        let short = self.budget.capped(Limit::given(steps));
        let whole = std::mem::replace(&mut self.budget, short);
        self.next_poll = 0;
        let result = work(self);
        self.settle();
        let ran_out = std::mem::replace(&mut self.budget, whole).spent() > steps;
        match result {
            Err(error) if ran_out && error.kind() == crate::ErrorKind::Size => {
                self.budget.check().map(|()| None)
            }
            other => other.map(Some),
        }
    }

    /// Counts memory that stays in use. A program with no
    /// [`CountingAllocator`](super::CountingAllocator) knows of no other.
    pub fn hold(&mut self, bytes: usize, what: &str) -> Result<()> {
        self.check_room(bytes, what)?;
        self.held += bytes;
        Ok(())
    }

    /// Gives back memory that was held.
    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    /// Fails unless `bytes` fit beside the memory that is held.
    pub fn check_room(&self, bytes: usize, what: &str) -> Result<()> {
        self.budget.check_beside(self.held as u128, bytes as u128, what)
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.settle();
    }
}
