//! Many games in parallel. Each has a seed that depends only on its number, so threads change nothing.

use std::sync::atomic::{AtomicU64, Ordering};

use sprague_core::{Budget, Error, Result};

use super::run::too_many_rounds;
use super::{Plan, Process, Report, Run};
use crate::{in_parallel, require};

/// How a strategy is to be measured.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trials {
    /// The number of games; 10 by default.
    pub count: u32,
    /// The seed of all offers, and of the strategies' own choices.
    pub seed: u64,
    /// The most rounds that one game may last; 10^9 by default.
    pub max_rounds: u64,
    /// The limits of memory, time and threads. Fewer games run at once if memory is short.
    pub budget: Budget,
}

impl Default for Trials {
    fn default() -> Self {
        Self { count: 10, seed: 0, max_rounds: 1_000_000_000, budget: Budget::default() }
    }
}

impl Trials {
    /// Refuses a plan that is known not to fit the limits.
    pub(super) fn admit(&self, plan: &Plan) -> Result<()> {
        self.budget.check_memory(plan.bytes as u128, "one game")?;
        if plan.rounds > self.max_rounds as f64 {
            return Err(too_many_rounds(format!(
                "the strategy `{}` needs some {:.0e} rounds, over the limit of {}",
                plan.name(),
                plan.rounds,
                self.max_rounds
            )));
        }
        Ok(())
    }
}

/// Plays the trials, and reports the rounds that they took beside the published bounds.
pub fn measure(process: &Process, plan: &Plan, trials: &Trials) -> Result<Report> {
    require(trials.count > 0, || "there must be at least one trial".to_owned())?;
    trials.admit(plan)?;
    let budget = &trials.budget;
    budget.check_room(u128::from(trials.count) * 32, "the list of trials")?;
    let done = AtomicU64::new(0);
    let play = |index: usize| {
        let mut run = Run::new(process, plan, trials, index as u32)?;
        let total = Some(u64::from(trials.count));
        while !run.advance(1 << 20)? {
            let detail = format!("round {}", run.rounds());
            budget.report("trials", done.load(Ordering::Relaxed), total, &detail);
        }
        budget.report("trials", done.fetch_add(1, Ordering::Relaxed) + 1, total, "");
        Ok::<_, Error>(run.rounds())
    };
    let rounds = in_parallel(trials.count as usize, plan.bytes, budget, play)?;
    Ok(Report::measured(process, plan, trials.seed, rounds))
}
