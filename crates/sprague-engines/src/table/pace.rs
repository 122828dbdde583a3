//! Watches the budget while a table is filled, and reports progress.

use std::time::{Duration, Instant};

use sprague_core::{Budget, Error, Result};

/// A table that nobody asked for by its size is given this long before its pace is judged.
const PATIENCE: Duration = Duration::from_secs(4);
/// It is then finished only if it looks like taking no longer than this.
const LONGEST_TABLE: Duration = Duration::from_secs(60);

pub struct Pace {
    budget: Budget,
    total: u64,
    /// When the work began, if it is to be given up once it proves slow.
    started: Option<Instant>,
    ticks: u32,
}

impl Pace {
    /// For a table whose size the user chose.
    pub fn new(budget: &Budget, total: u128) -> Self {
        let total = u64::try_from(total).unwrap_or(u64::MAX);
        Self { budget: budget.clone(), total, started: None, ticks: 0 }
    }

    /// For a table that only serves to solve one position.
    pub(super) fn impatient(budget: &Budget, total: u128) -> Self {
        Self { started: (!budget.has_deadline()).then(Instant::now), ..Self::new(budget, total) }
    }

    pub(super) fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Checks on every so many calls, for steps that are quick.
    pub fn tick(&mut self, done: u64) -> Result<()> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(64) { self.check(done) } else { Ok(()) }
    }

    pub fn check(&self, done: u64) -> Result<()> {
        let total = self.total;
        let so_far = |error: Error| error.context(format!("after {done} of {total} positions"));
        self.budget.report("positions", done, Some(total), "");
        self.budget.check().map_err(so_far)?;
        let spent = self.started.map(|started| started.elapsed()).filter(|spent| *spent > PATIENCE);
        let left =
            |spent: Duration| spent.as_secs_f64() * (total as f64 / done.max(1) as f64 - 1.0);
        if spent.is_some_and(|spent| left(spent) > LONGEST_TABLE.as_secs_f64()) {
            let error = Error::too_large("the table would take minutes or more");
            return Err(so_far(error).with_help("compute it all the same with --timeout SECONDS"));
        }
        Ok(())
    }
}
