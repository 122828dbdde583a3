//! A walk over the positions that can be reached, with their cells in a hash table. It serves
//! huge heaps that reach few positions, coordinates that are sets, and questions too small to be
//! worth compiling.

use hashbrown::HashMap;
use sprague_core::game::Oracle;
use sprague_core::table::cell::{Cell, Mode, OPEN, UNKNOWN};
use sprague_core::value::{Basis, Known};
use sprague_core::{ErrorKind, Game, Limit, Meter};
use sprague_rules::language::{Datum, RuleGame, Target};

use super::evaluate::Evaluator;
use super::growth::{Growth, total};
use super::no_answer::NoAnswer;
use crate::search::{SavedValues, Setup};

const METHOD: &str = "mex over the reachable positions";
const SEARCH: &str = "the search";
/// For hashing and copying a position, beside a step for each of its words.
const STEPS_PER_VISIT: usize = 200;

pub(super) struct Sparse {
    evaluator: Evaluator,
    cells: HashMap<Target, Cell>,
    saved: Option<SavedValues>,
}

/// Whether the cells may be saved, which leaves out what they rest on.
fn is_exact(evaluator: &Evaluator) -> bool {
    evaluator.trail.conclude(()).basis <= Basis::Proved
}

impl Sparse {
    pub fn new(rules: &RuleGame, mode: Mode) -> Self {
        Self { evaluator: Evaluator::new(rules, mode), cells: HashMap::new(), saved: None }
    }

    /// How many options it has looked at in all.
    pub fn options(&self) -> u64 {
        self.evaluator.options
    }

    /// The cell of a position, unless [`options`](Self::options) passes `max_options`.
    pub fn cell(
        &mut self,
        root: &Target,
        growth: &Growth,
        max_options: u64,
        oracle: &mut dyn Oracle,
    ) -> Result<Known<Cell>, NoAnswer> {
        // A walk that may give way to another engine is too short to be worth saving.
        if self.saved.is_none() && max_options == u64::MAX {
            let Evaluator { rules, mode, .. } = &self.evaluator;
            let identity =
                || format!("{mode:?}\n{}\n{}", rules.name(), rules.program().source.text());
            let setup = Setup::new(oracle.options(), mode.convention);
            self.saved = SavedValues::resume(&setup, identity, &mut self.cells)?;
        }
        let walked = match self.cells.contains_key(root) {
            true => Ok(()),
            false => self.walk(root, growth, max_options, oracle),
        };
        if let Some(saved) = self.saved.as_mut().filter(|_| is_exact(&self.evaluator)) {
            saved.finish(&self.cells, walked.is_err())?;
        }
        match &walked {
            Ok(()) => {}
            // The next engine needs the room.
            Err(NoAnswer::Failed(error)) if error.kind() == ErrorKind::Memory => {
                (self.cells, self.saved) = (HashMap::new(), None);
            }
            Err(_) => self.cells.retain(|_, cell| *cell != OPEN),
        }
        walked?;
        let mut trail = self.evaluator.trail.clone();
        trail.take(Known::computed((), METHOD));
        Ok(trail.conclude(self.cells[root]))
    }

    fn walk(
        &mut self,
        root: &Target,
        growth: &Growth,
        max_options: u64,
        oracle: &mut dyn Oracle,
    ) -> Result<(), NoAnswer> {
        let mut meter = Meter::new(&oracle.budget().limited(Limit::SEARCH));
        let (mut stack, mut watch) = (vec![root.clone()], growth.watch(root));
        let mut next_report = 0;
        while let Some(top) = stack.last() {
            if self.options() >= next_report {
                next_report = self.options() + 1024;
                meter.budget().report("positions", self.cells.len() as u64, None, "");
                if let Some(saved) = self.saved.as_mut().filter(|_| is_exact(&self.evaluator)) {
                    saved.tick(&self.cells)?;
                }
            }
            if watch.visit(top, stack.len(), meter.spent()) {
                return Err(NoAnswer::Endless);
            }
            match self.settle(top, max_options, &mut meter, oracle) {
                Ok(true) => drop(stack.pop()),
                Ok(false) => self.push_missing(&mut stack, &meter)?,
                // The horizon may well leave out the huge position that has the fault.
                Err(NoAnswer::Failed(error))
                    if watch.is_beyond()
                        && matches!(error.kind(), ErrorKind::Input | ErrorKind::Size) =>
                {
                    return Err(NoAnswer::Endless);
                }
                Err(NoAnswer::Failed(error)) if error.kind() == ErrorKind::Time => {
                    return Err(error.context("the search was not finished").into());
                }
                Err(other) => return Err(other),
            }
        }
        Ok(())
    }

    fn push_missing(&mut self, stack: &mut Vec<Target>, meter: &Meter) -> Result<(), NoAnswer> {
        // The smallest go on top: theirs are usually the options that the others share.
        let missing = self.evaluator.missing.drain(..);
        let mut missing: Vec<_> = missing.map(|target| (total(&target.1), target)).collect();
        missing.sort_unstable();
        missing.dedup();
        meter.budget().reserve(stack, missing.len(), SEARCH)?;
        for (_, target) in missing.into_iter().rev() {
            // It has no value, so it is on the line that led here.
            if self.cells.contains_key(&target) {
                return Err(NoAnswer::Endless);
            }
            stack.push(target);
        }
        Ok(())
    }

    /// Finds the cell of a position, unless some of its options are missing.
    fn settle(
        &mut self,
        at: &Target,
        max_options: u64,
        meter: &mut Meter,
        oracle: &mut dyn Oracle,
    ) -> Result<bool, NoAnswer> {
        let Self { evaluator, cells, .. } = self;
        let words: usize = at.1.iter().map(Datum::weight).sum();
        meter.spend(STEPS_PER_VISIT + words)?;
        if cells.get(at).is_some_and(|&cell| cell != OPEN) {
            return Ok(true);
        }
        meter.budget().reserve_entry(cells, SEARCH)?;
        cells.insert(at.clone(), OPEN);
        let earlier = evaluator.options;
        let lookup = |option: &Target| cells.get(option).copied().unwrap_or(UNKNOWN);
        let cell = evaluator.evaluate(at, meter, oracle, max_options, lookup)?;
        *cells.get_mut(at).expect("it was just put in") = cell.max(OPEN);
        meter.spend(words * (evaluator.options - earlier) as usize)?;
        Ok(cell != UNKNOWN)
    }
}
