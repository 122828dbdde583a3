//! Counts the work of filling a table, and says how far it has come.

use sprague_core::{Budget, Error, Meter, Result};

const STEPS_PER_REPORT: u64 = 1 << 20;

pub(super) struct Filling {
    pub meter: Meter,
    /// The positions that are done.
    pub done: u64,
    total: u64,
    next_report: u64,
    /// Whether to give up once the rest is forecast to pass the limit on tables.
    is_forecast: bool,
}

impl Filling {
    /// For a table whose size the user chose.
    pub fn requested(budget: &Budget, total: u128) -> Self {
        let total = u64::try_from(total).unwrap_or(u64::MAX);
        Self { meter: Meter::new(budget), done: 0, total, next_report: 0, is_forecast: false }
    }

    /// For a table that only serves to solve one position.
    pub fn for_position(budget: &Budget, total: u128) -> Self {
        Self { is_forecast: true, ..Self::requested(budget, total) }
    }

    pub fn budget(&self) -> &Budget {
        self.meter.budget()
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.meter.spend(steps).map_err(|error| self.explain(error))?;
        // The interpreter polls the meter too, so its polls cannot time these.
        if self.meter.spent() < self.next_report { Ok(()) } else { self.report() }
    }

    #[cold]
    fn report(&mut self) -> Result<()> {
        self.next_report = self.meter.spent() + STEPS_PER_REPORT;
        self.budget().report("positions", self.done, Some(self.total), "");
        if self.is_forecast {
            self.meter.forecast(self.done, self.total).map_err(|error| self.explain(error))?;
        }
        Ok(())
    }

    /// Says how far the table had come.
    #[cold]
    pub fn explain(&self, error: Error) -> Error {
        if self.total <= 1 {
            return error;
        }
        error.context(format!("after {} of {} positions", self.done, self.total))
    }
}
