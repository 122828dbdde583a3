//! Moves that change the order of play, and positions in which a reply is entailed.
//!
//! In normal play the rest of a sum matters only through its value, even to a player who is held to
//! one part. Misère play has no such theory, so it is searched whole.

use sprague_core::game::{Coverage, Goal, Move, Oracle};
use sprague_core::value::{Known, Trail};

use super::{Planner, add};
use crate::{Convention, Error, MoveKind, Natural, Outcome, Part, Result, Value};

impl Planner {
    /// The outcome for a player who must move in the first of `parts`.
    pub fn entailed_outcome(
        &mut self,
        parts: &[Part],
        convention: Convention,
    ) -> Result<Known<Outcome>> {
        match convention {
            Convention::Normal => {
                Ok(self.reply_wins(parts, &Value::ZERO)?.map(|wins| Outcome::losing_if(!wins)))
            }
            Convention::Misere => {
                Ok(self.search(parts, true, convention, false)?.map(|(outcome, _)| outcome))
            }
        }
    }

    /// The length of best play for a player who must move in the first of `parts`.
    pub fn entailed_remoteness(
        &mut self,
        parts: &[Part],
        convention: Convention,
    ) -> Result<Known<Natural>> {
        Ok(self.search(parts, true, convention, true)?.map(|(_, length)| length.into()))
    }

    /// Whether a move of this kind wins, when `after` is all that it leaves.
    pub(super) fn wins_by_leaving(
        &mut self,
        kind: MoveKind,
        after: &[Part],
        convention: Convention,
    ) -> Result<Known<bool>> {
        let outcome = match kind {
            MoveKind::Entailing => self.entailed_outcome(after, convention)?,
            _ => self.outcome(after, convention)?,
        };
        let wanted = if kind == MoveKind::CarryOn { Outcome::N } else { Outcome::P };
        Ok(outcome.map(|outcome| outcome == wanted))
    }

    /// Whether a move wins normal play beside parts worth `rest`, which is a nimber or loony.
    pub(super) fn move_wins(
        &mut self,
        option: &Move<'_, Part>,
        rest: &Value,
    ) -> Result<Known<bool>> {
        Ok(match (option.kind, rest) {
            (MoveKind::Entailing, _) => self.reply_wins(option.to, rest)?.map(|wins| !wins),
            (kind, Value::Loony) => Trail::default().conclude(kind == MoveKind::CarryOn),
            (kind, _) if *rest == Value::ZERO => {
                self.wins_by_leaving(kind, option.to, Convention::Normal)?
            }
            (MoveKind::Ordinary, _) => self.value(option.to)?.map(|value| value == *rest),
            (MoveKind::CarryOn, _) => {
                let left = self.value(option.to)?;
                let outcome = add(&left.answer, rest)?.outcome();
                left.map(|_| outcome == Outcome::N)
            }
        })
    }

    /// Whether a player who must move in the first of `parts` wins them beside `rest`.
    fn reply_wins(&mut self, parts: &[Part], rest: &Value) -> Result<Known<bool>> {
        let mut trail = Trail::default();
        let Some((entailed, others)) = parts.split_first() else {
            return Ok(trail.conclude(false));
        };
        let rest = add(&trail.take(self.value(others)?), rest)?;
        let wins = trail.take(self.wins_beside(entailed, &rest)?);
        Ok(trail.conclude(wins))
    }

    fn wins_beside(&mut self, part: &Part, rest: &Value) -> Result<Known<bool>> {
        if let Value::Infinite(_) = rest {
            return Err(Error::input("no theory adds an entailed reply to a game with cycles"));
        }
        let game = part.game();
        if let Some(wins) =
            self.ask(game, |solver, planner| solver.wins_beside(game, part, rest, planner))?
        {
            return Ok(wins);
        }
        if let Some(target) = rest.nimber()
            && let Some(found) = self.solver_moves(part, &Goal::Value(target.clone()), 1)?
            && (found.answer.coverage == Coverage::All || !found.answer.steps.is_empty())
        {
            return Ok(found.map(|found| !found.steps.is_empty()));
        }
        self.walked(part, |walk, budget, lookup| walk.wins_beside(part, rest, budget, lookup))
    }
}
