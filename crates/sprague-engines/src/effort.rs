//! The limits on a search whose size is not known beforehand.

use std::time::Duration;

use dashu_base::BitTest;
use sprague_core::text::shorten;
use sprague_core::{Budget, Error, Part, Result};

/// How long a blind search may run when the caller set no deadline.
const PATIENCE: Duration = Duration::from_secs(10);
/// Huge heaps are searched only if they reach few positions, as when every move divides.
const STEPS_FOR_HUGE_HEAPS: u64 = 300_000;

/// Whether a position has a number that no exhaustive search could count down from.
pub fn is_huge(part: &Part) -> bool {
    if let Some(inner) = part.inner_parts() {
        return inner.iter().any(is_huge);
    }
    part.numbers().is_some_and(|numbers| numbers.iter().any(|number| number.bit_len() > 28))
}

/// Counts the work and memory of one search, and ends it at a limit.
pub struct Effort {
    budget: Budget,
    steps: u64,
    /// The position that is too large, once the steps allowed for it are spent.
    huge: Option<Part>,
}

impl Effort {
    pub fn new(budget: &Budget, roots: &[Part]) -> Self {
        let huge = roots.iter().find(|part| !budget.has_deadline() && is_huge(part)).cloned();
        Self { budget: budget.or_timeout(PATIENCE), steps: 0, huge }
    }

    /// The budget, with the default deadline if it had none.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// Counts one option, in a search that holds `positions` in about `bytes`.
    pub fn step(&mut self, positions: usize, bytes: usize) -> Result<()> {
        self.steps += 1;
        if !self.steps.is_multiple_of(1024) {
            return Ok(());
        }
        if let Some(part) = self.huge.as_ref().filter(|_| self.steps > STEPS_FOR_HUGE_HEAPS) {
            let message = format!(
                "{} is too large to search, and no theorem in use gives what is needed of it (a sum needs its value)",
                shorten(part)
            );
            return Err(Error::too_large(message)
                .with_help("use smaller heaps, or search all the same with --timeout SECONDS"));
        }
        self.budget.report("positions", positions as u64, None, "");
        self.budget.check_memory(bytes as u128, "the search")?;
        self.budget.check().map_err(|error| error.context("the search was not finished"))
    }
}
