//! Misère Grundy values, from the outcomes of sums.

use sprague_core::game::Oracle;
use sprague_core::value::{Known, Trail};

use super::Planner;
use crate::{AnyGame, Convention, Error, Outcome, Part, Result, Stop, Value};

impl Planner {
    /// The misère Grundy value: the one Nim heap beside which `parts` lose misère play.
    pub(super) fn misere_value(
        &mut self,
        parts: &[Part],
        nim: &AnyGame,
        trail: &mut Trail,
    ) -> Result<Value> {
        if let Some(tame) = self.tame_sum(parts)? {
            let tame = trail.take(tame);
            return Ok((tame.value ^ u64::from(tame.fickle).into()).into());
        }
        let mut size = 0;
        loop {
            let sum = [parts, &[nim.at_numbers(&[size])?]].concat();
            let Known { answer, basis, .. } = self.outcome(&sum, Convention::Misere)?;
            // Each size may be settled by another method, and a list of them all would say nothing.
            let method = "the Nim heap beside which each position loses misère play";
            match trail.take(Known::new(answer, basis, method)) {
                Outcome::P => return Ok(size.into()),
                Outcome::N if size.is_power_of_two() && self.has_fewer_moves(parts, size)? => {
                    // A mex is at most the number of options, so these moves are not ordinary ones.
                    let heap = itertools::join(parts, " + ");
                    return Err(Error::input(format!(
                        "{heap} has no misère value: misère theory does not cover entailing or \
                     carry-on moves"
                    )));
                }
                Outcome::N => size += 1,
                Outcome::D => {
                    let heap = itertools::join(parts, " + ");
                    return Err(Error::input(format!(
                        "{heap} can be drawn, so it has no misère value"
                    )));
                }
            }
        }
    }

    fn has_fewer_moves(&self, parts: &[Part], than: u64) -> Result<bool> {
        let mut count = 0;
        for part in parts {
            part.each_move(self.budget(), |_| {
                count += 1;
                if count < than { Ok(()) } else { Err(Stop::Enough) }
            })?;
        }
        Ok(count < than)
    }
}
