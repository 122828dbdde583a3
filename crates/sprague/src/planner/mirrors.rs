//! The moves of mirror strategies: the one that starts a strategy, and the replies that keep it up.

use sprague_core::game::{Answer, Solver, Step, visit_moves};
use sprague_core::value::Known;

use super::Planner;
use crate::{AnyGame, Convention, Methods, Part, Result, Stop, Value};

/// The part whose value is being found, with a move from it that starts a mirror strategy.
pub(super) type Opening = Option<(Part, Option<Known<Step>>)>;

impl Planner {
    fn may_mirror(&self, part: &Part) -> bool {
        (self.options.methods, self.options.convention) == (Methods::Best, Convention::Normal)
            && part.game().is_searched()
    }

    /// The value of a part, and any move that starts a mirror strategy. That move still gives the
    /// winner where the value is out of reach.
    pub fn value_and_opening(
        &mut self,
        part: &Part,
    ) -> (Result<Known<Value>>, Option<Known<Step>>) {
        let wanted = self.may_mirror(part).then(|| (part.clone(), None));
        let outer = std::mem::replace(&mut self.opening, wanted);
        let value = self.part_value(part);
        (value, std::mem::replace(&mut self.opening, outer).and_then(|(_, opening)| opening))
    }

    /// Asks a solver for that move just before it is asked for the value, so that no search is
    /// opened for the move alone.
    pub(super) fn seek_opening(
        &mut self,
        solver: &mut dyn Solver<AnyGame>,
        part: &Part,
    ) -> Result<()> {
        if matches!(&self.opening, Some((wanted, None)) if wanted == part) {
            let found = self.mirror_move(solver, part, None)?;
            self.opening = Some((part.clone(), found));
        }
        Ok(())
    }

    /// The image of the move from `before` to `after`, if a mirror strategy wins `before`.
    pub fn mirror_reply(&mut self, before: &Part, after: &Part) -> Answer<Step> {
        if !self.may_mirror(before) || before.game() != after.game() {
            return Ok(None);
        }
        let game = before.game();
        let found = self.ask(game, |solver, planner| {
            let reply = planner.mirror_move(solver, after, Some(before))?;
            if reply.is_some() || solver.is_search() {
                return Ok(reply.map(|known| known.map(Some)));
            }
            // No search is opened for a position that needs none.
            Ok(solver.value(game, before, planner)?.map(|known| known.map(|_| None)))
        })?;
        Ok(found.and_then(|known| Some(Known::new(known.answer?, known.basis, known.method))))
    }

    fn mirror_move(
        &mut self,
        solver: &mut dyn Solver<AnyGame>,
        at: &Part,
        before: Option<&Part>,
    ) -> Answer<Step> {
        let (budget, mut answer, mut step) = (self.options.budget.clone(), Ok(None), None);
        let list = |moves: &mut crate::Moves<'_, Part>| {
            answer = solver.mirror_move(at.game(), at, before, self, moves);
            Ok(())
        };
        visit_moves(&budget, list, |option| {
            step = Some(option.keep());
            Err(Stop::Enough)
        })?;
        Ok(answer?.zip(step).map(|(known, step)| known.map(|_| step)))
    }
}
