//! The periods, or the misère quotients, of a whole family of games.
//!
//! [`Survey::run`] does it all on local threads. To run the games elsewhere, take them from a
//! [`Ledger`], [`examine`](Survey::examine) each, and give the ledger the records.
//!
//! ```
//! use sprague::survey::{Ledger, Survey};
//!
//! let mut survey = Survey::new(["0.7?"]);
//! survey.to = Some(1000);
//! let options = sprague::Options::default();
//! let mut ledger = Ledger::new(&survey, &options)?;
//! let summary = survey.run(&mut ledger, &options, &mut |_| Ok(()))?;
//! assert_eq!((summary.games, summary.proved), (8, 6));
//! # Ok::<(), sprague::Error>(())
//! ```

mod family;
mod ledger;
mod record;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use sprague_core::files::noting_files;

use crate::questions::heading::keep_limit;
use crate::questions::misere::{QuotientSettings, quotient};
use crate::{Budget, Convention, Error, ErrorKind, Limit, Options, Result, game, period};
pub use ledger::Ledger;
pub use record::Record;
pub use summary::SurveySummary;

/// Which games to survey, and how far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Patterns such as `0.???`, `subtraction:max=10` or `mine.game:k=1..9`.
    pub families: Vec<String>,
    /// The last heap of each game.
    pub to: Option<u64>,
    /// The time for each game. Without it, a search for a period runs to heap `to`, and any other
    /// search to [`Limit::SURVEYED_GAME`].
    pub each: Option<Duration>,
}

impl Survey {
    /// A survey of these families.
    pub fn new(families: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { families: families.into_iter().map(Into::into).collect(), to: None, each: None }
    }

    /// Examines one game. A limit that ends its search, or a fault in its rules, goes into the
    /// record; only an end to the whole budget is an error.
    pub fn examine(&self, name: &str, options: &Options) -> Result<Record> {
        let is_bounded = self.to.is_some() && options.convention == Convention::Normal;
        let budget = options.budget.for_new_question();
        let budget = match self.each {
            Some(time) => budget.with_timeout_within(time),
            None if is_bounded => budget,
            None => budget.capped(Limit::SURVEYED_GAME),
        };
        let _scope = budget.enter();
        let own = Options { budget, checkpoint: None, certificate: None, ..options.clone() };
        let mut record = Record::new(name, self.to, options.convention);
        let (game, files) = noting_files(|| game(name));
        record.files = files;
        let examined = game.and_then(|game| match options.convention {
            Convention::Normal => {
                period(&game, self.to, &own).map(|report| record.note_period(report))
            }
            Convention::Misere => {
                let settings = QuotientSettings { to: self.to, ..QuotientSettings::default() };
                quotient(&game, &settings, &own).map(|report| record.note_quotient(report))
            }
        });
        match examined {
            Err(limit) if limit.is_limit() => record.stopped = Some(limit.message().to_owned()),
            Err(fault) => record.error = Some(fault.message().to_owned()),
            Ok(()) => {}
        }
        // A game that was cut short along with the survey must be examined again on resuming.
        if record.stopped.is_some() {
            options.budget.check()?;
        }
        Ok(record)
    }

    /// Examines the ledger's pending games on the threads of the budget, which share its memory.
    /// Each record goes to the ledger as soon as it is known, and to `finished` in the survey's order.
    pub fn run(
        &self,
        ledger: &mut Ledger,
        options: &Options,
        finished: &mut dyn FnMut(&Record) -> Result<()>,
    ) -> Result<SurveySummary> {
        let (pending, next) = (ledger.pending(), AtomicUsize::new(0));
        let threads = options.budget.threads().min(pending.len()).max(1);
        let share = options
            .budget
            .for_new_question()
            .with_threads(1)
            .with_memory(options.budget.memory() / threads as u64);
        let each = Options { budget: share.with_progress(|_| {}), ..options.clone() };
        let (sender, records) = mpsc::channel();
        let ran = std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads) {
                let pending = &pending;
                let next = &next;
                let each = &each;
                let work = move || {
                    let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                    for (place, name) in taken.map_while(|at| Some((at, pending.get(at)?))) {
                        let record = each.budget.check().and_then(|()| self.examine(name, each));
                        let failed = record.is_err();
                        if sender.send((place, record)).is_err() || failed {
                            break;
                        }
                    }
                };
                std::thread::Builder::new().spawn_scoped(scope, work).map_err(|cause| {
                    Error::new(ErrorKind::Memory, format!("cannot start a thread: {cause}"))
                })?;
            }
            collect(records, ledger, &options.budget, finished)
        });
        let stopped = keep_limit(ran)?.1;
        Ok(SurveySummary { stopped, ..ledger.summary() })
    }
}

/// Stores records until the workers are done. One worker's limit loses no other's record.
fn collect(
    records: mpsc::Receiver<(usize, Result<Record>)>,
    ledger: &mut Ledger,
    budget: &Budget,
    finished: &mut dyn FnMut(&Record) -> Result<()>,
) -> Result<()> {
    let mut ended = Ok(());
    let (mut waiting, mut next) = (BTreeMap::new(), 0);
    for (place, record) in records {
        match record {
            Ok(record) => {
                ledger.add(record.clone())?;
                waiting.insert(place, record);
                while let Some(record) = waiting.remove(&next) {
                    finished(&record)?;
                    next += 1;
                }
                let (done, all) = ledger.progress();
                budget.report("games", done as u64, Some(all as u64), "");
            }
            Err(limit) => ended = Err(limit),
        }
    }
    waiting.values().try_for_each(finished)?;
    ended
}
