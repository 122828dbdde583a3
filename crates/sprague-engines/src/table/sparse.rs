//! A walk over the positions that can be reached, with their cells in a hash table. It serves
//! huge heaps that reach few positions, coordinates that are sets, and questions too small to be
//! worth compiling.

use dashu_int::IBig;
use hashbrown::HashMap;
use sprague_core::game::Oracle;
use sprague_core::table::cell::{Cell, Mode, OPEN, UNKNOWN};
use sprague_core::value::Known;
use sprague_rules::language::{Datum, RuleGame, Target};

use super::evaluate::{Evaluator, total};
use super::halt::Halt;

const METHOD: &str = "mex over the reachable positions";

pub(super) struct Sparse {
    evaluator: Evaluator,
    cells: HashMap<Target, Cell>,
    /// About how much memory the cells take.
    bytes: usize,
}

fn bytes_of((_, values): &Target) -> usize {
    2 * size_of::<Target>() + 8 * values.iter().map(Datum::weight).sum::<usize>()
}

impl Sparse {
    pub fn new(rules: &RuleGame, mode: Mode) -> Self {
        Self { evaluator: Evaluator::new(rules, mode), cells: HashMap::new(), bytes: 0 }
    }

    /// How many options it has looked at in all.
    pub fn steps(&self) -> u64 {
        self.evaluator.steps
    }

    /// The cell of a position, unless a position's total passes `allowance` or
    /// [`steps`](Self::steps) passes `most_steps`.
    pub fn cell(
        &mut self,
        root: &Target,
        allowance: &IBig,
        most_steps: u64,
        oracle: &mut dyn Oracle,
        check: &dyn Fn(usize, usize) -> sprague_core::Result<()>,
    ) -> Result<Known<Cell>, Halt> {
        let mut stack = vec![root.clone()];
        let (mut stack_bytes, mut checked_at) = (bytes_of(root), self.steps());
        let mut step = |stack: &mut Vec<Target>| -> Result<(), Halt> {
            let top = stack.last().expect("the stack is not empty");
            if self.steps() > checked_at + 1024 {
                checked_at = self.steps();
                check(self.cells.len(), self.bytes + stack_bytes)?;
            }
            if self.settle(top, most_steps, oracle)? {
                stack_bytes -= bytes_of(top);
                stack.pop();
                return Ok(());
            }
            // The smallest go on top: theirs are usually the options that the others share.
            let mut missing: Vec<_> =
                self.evaluator.missing.drain(..).map(|t| (total(&t.1), t)).collect();
            missing.sort_unstable();
            missing.dedup();
            for (size, target) in missing.into_iter().rev() {
                if size > *allowance || self.cells.contains_key(&target) {
                    return Err(Halt::Endless);
                }
                stack_bytes += bytes_of(&target);
                stack.push(target);
            }
            Ok(())
        };
        let mut walked = Ok(());
        while walked.is_ok() && !stack.is_empty() {
            walked = step(&mut stack);
        }
        if let Err(halt) = walked {
            self.cells.retain(|_, cell| *cell != OPEN);
            return Err(halt);
        }
        let mut trail = self.evaluator.trail.clone();
        trail.take(Known::computed((), METHOD));
        Ok(trail.conclude(self.cells[root]))
    }

    /// Finds the cell of a position, unless some of its options are missing.
    fn settle(
        &mut self,
        at: &Target,
        most_steps: u64,
        oracle: &mut dyn Oracle,
    ) -> Result<bool, Halt> {
        let Self { evaluator, cells, bytes } = self;
        match cells.get(at) {
            Some(&cell) if cell != OPEN => return Ok(true),
            Some(_) => {}
            None => *bytes += bytes_of(at),
        }
        cells.insert(at.clone(), OPEN);
        let lookup = |option: &Target| cells.get(option).copied().unwrap_or(UNKNOWN);
        let cell = evaluator.evaluate(at, oracle, most_steps, lookup)?;
        cells.insert(at.clone(), cell.max(OPEN));
        Ok(cell != UNKNOWN)
    }
}
