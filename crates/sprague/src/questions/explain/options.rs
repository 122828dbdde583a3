//! The outcome and the value of each option, and the replies from a losing position.

use sprague_core::game::{Answer, Goal, Oracle};
use sprague_core::value::Known;

use super::{ExplainedMove, Explainer};
use crate::planner::Planner;
use crate::questions::solve::solve_with;
use crate::{Convention, Error, MoveKind, Outcome, PlayedMove, Result, Sum};

/// Whether a move of this kind to a position with this outcome wins.
pub(super) fn wins(kind: MoveKind, left: Outcome) -> bool {
    left == if kind == MoveKind::CarryOn { Outcome::N } else { Outcome::P }
}

pub(super) fn outcome(planner: &mut Planner, sum: &Sum) -> Result<Known<Outcome>> {
    let convention = planner.options().convention;
    match sum.entailed {
        true => planner.entailed_outcome(&sum.parts, convention),
        false => planner.outcome(&sum.parts, convention),
    }
}

/// The reply of a mirror strategy, if one wins the position from which a move was made.
fn mirror_reply(planner: &mut Planner, before: &Sum, after: &Sum) -> Answer<PlayedMove> {
    let ([from], [to]) = (&before.parts[..], &after.parts[..]) else { return Ok(None) };
    let reply = planner.mirror_reply(from, to)?;
    Ok(reply.map(|known| known.map(|step| PlayedMove::new(after, 0, &step))))
}

fn winning_move(planner: &mut Planner, sum: &Sum) -> Result<Known<Option<PlayedMove>>> {
    // A lone part needs no value, which may be far dearer. With cycles the move must make progress.
    if let ([part], false) = (&sum.parts[..], sum.entailed || planner.cycles().is_used()) {
        let goal = match planner.options().convention {
            Convention::Normal => Goal::Value(0.into()),
            Convention::Misere => Goal::MisereWin,
        };
        let found = planner.moves_to(part, &goal, 1)?;
        return Ok(found.map(|found| found.steps.first().map(|step| PlayedMove::new(sum, 0, step))));
    }
    let solution = solve_with(planner, sum)?;
    solution.stopped.filter(|_| solution.winning_moves.is_empty()).map_or(Ok(()), Err)?;
    Ok(Known::new(solution.winning_moves.into_iter().next(), solution.basis, solution.method))
}

impl Explainer<'_> {
    /// The moves with what can be had of each, and the first limit that left something out.
    pub(super) fn options(
        &mut self,
        moves: Vec<PlayedMove>,
    ) -> Result<(Vec<ExplainedMove>, Option<Error>)> {
        let blank = |played| ExplainedMove { played, grundy: None, outcome: None, reply: None };
        let mut options: Vec<_> = moves.into_iter().map(blank).collect();
        let Self { planner, trail, solution, sum, .. } = self;
        let mut may_mirror = solution.outcome == Outcome::P;
        let outcomes = planner.attempt(|planner| {
            for option in &mut options {
                let left = &option.played.position;
                if may_mirror && let Some(reply) = mirror_reply(planner, sum, left)? {
                    (option.outcome, option.reply) = (Some(Outcome::N), Some(trail.take(reply)));
                    continue;
                }
                may_mirror = false;
                option.outcome = Some(trail.take(outcome(planner, left)?));
                if solution.outcome == Outcome::P && option.outcome == Some(Outcome::N) {
                    option.reply = trail.take(winning_move(planner, left)?);
                }
            }
            Ok(())
        })?;
        let values = planner.attempt(|planner| {
            let has_value = |option: &&mut ExplainedMove| {
                solution.grundy.is_some() && !option.played.position.entailed
            };
            options.iter_mut().filter(has_value).try_for_each(|option| {
                option.grundy = Some(trail.take(planner.value(&option.played.position.parts)?));
                Ok(())
            })
        })?;
        let omitted = outcomes.map_err(|limit| limit.context("some options are not solved"));
        let values = values.map_err(|limit| limit.context("some options have no value"));
        Ok((options, omitted.and(values).err()))
    }
}
