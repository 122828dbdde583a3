//! Misère sums of tame games, which play as Nim does (Conway, On Numbers and Games).
//!
//! A sum is fickle if every part is. It is then lost on the value 1, and otherwise on 0.

use sprague_core::game::{Answer, Coverage, Found, Goal, Oracle, Tame};
use sprague_core::value::{Known, Trail};

use super::Planner;
use crate::{Outcome, Part, Result};

/// A part has few fickle options; this many are allowed for among those of the value wanted.
const FICKLE_ALLOWANCE: usize = 16;

impl Planner {
    /// How a sum adds in misère play, if every part is known to be tame.
    pub(crate) fn tame_sum(&mut self, parts: &[Part]) -> Answer<Tame> {
        let (mut sum, mut trail) = (Tame::NOTHING, Trail::default());
        for part in parts {
            match self
                .ask(part.game(), |solver, planner| solver.tame(part.game(), part, planner))?
            {
                Some(tame) => sum = sum.plus(&trail.take(tame)),
                None => return Ok(None),
            }
        }
        Ok(Some(trail.conclude(sum)))
    }

    /// The moves in the tame `part` that win misère play beside the tame `rest`.
    pub(super) fn tame_wins(
        &mut self,
        part: &Part,
        rest: &Tame,
        most: usize,
    ) -> Result<Known<Found>> {
        let mut goals = vec![Goal::Value(rest.value.clone())];
        goals.extend(rest.fickle.then_some(Goal::Fickle));
        let (mut wins, mut trail) =
            (Found { steps: Vec::new(), coverage: Coverage::All }, Trail::default());
        for goal in goals {
            let found =
                trail.take(self.moves_to(part, &goal, most.saturating_add(FICKLE_ALLOWANCE))?);
            if found.coverage == Coverage::Some {
                wins.coverage = Coverage::Some;
            }
            for step in found.steps {
                let after = self.tame_sum(&step.to)?.map(|option| trail.take(option).plus(rest));
                match after.map(|sum| sum.misere_outcome()) {
                    Some(Outcome::P) => wins.steps.push(step),
                    Some(_) => {}
                    None => wins.coverage = Coverage::Some,
                }
            }
        }
        Ok(trail.conclude(wins))
    }
}
