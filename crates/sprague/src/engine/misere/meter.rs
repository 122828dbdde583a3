//! Counts work and memory against the budget. Steps do not depend on the machine or its load, so a
//! limit on them gives the same result on every run.

use crate::{Budget, Error, ErrorKind, Result};

/// Steps between looks at the clock. A step is about one look-up in a table.
const STEPS_PER_CHECK: u64 = 1 << 18;

pub(crate) struct Meter {
    budget: Budget,
    spent: u64,
    most: u64,
    next_check: u64,
    held: usize,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), spent: 0, most: u64::MAX, next_check: 0, held: 0 }
    }

    pub fn with_most_steps(self, most: u64) -> Self {
        Self { most, ..self }
    }

    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.spent += steps as u64;
        if self.spent < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<()> {
        if self.spent > self.most {
            return Err(Error::too_large(format!("the limit of {} steps was reached", self.most))
                .with_help("allow more with --max-steps N"));
        }
        self.budget.check()?;
        self.next_check = (self.spent + STEPS_PER_CHECK).min(self.most);
        Ok(())
    }

    /// Counts memory that stays in use.
    pub fn hold(&mut self, bytes: usize, what: &str) -> Result<()> {
        self.check_room(bytes, what)?;
        self.held += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: usize) {
        self.held -= bytes;
    }

    /// Fails unless `bytes` fit beside the memory that is held.
    pub fn check_room(&self, bytes: usize, what: &str) -> Result<()> {
        self.budget.check_memory(self.held as u128 + bytes as u128, what)
    }

    /// Runs `work` for at most `steps`, and gives `None` if they are not enough.
    pub fn attempt<T>(
        &mut self,
        steps: u64,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (most, allowed) = (self.most, self.spent.saturating_add(steps));
        (self.most, self.next_check) = (most.min(allowed), 0);
        let result = work(self);
        self.most = most;
        match result {
            Err(error) if error.kind() == ErrorKind::Size && self.spent > allowed => Ok(None),
            other => other.map(Some),
        }
    }
}
