//! Closed forms for a game on a list of heaps, and the solver that they make.
//!
//! A family only proposes legal options. Its own formula then judges each of them, so a move is
//! never more doubtful than the formula, however it was found.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;

use super::moves::{Heaps, label};
use crate::{AnyGame, Basis, Convention, Flow, Game, Moves, Natural, Outcome, Stop, Value};

const STEPS_PER_PROPOSAL: u64 = 50;

/// What is known of a game in closed form. `None` means that no formula covers the position.
#[allow(unused_variables)]
pub trait Formulas: Game<Position = Heaps> + Sized {
    /// The words for a move, as the rules give them.
    fn label(&self, from: &[Natural], to: &[Natural]) -> String {
        label(from, to)
    }

    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        None
    }

    /// Whether the player to move loses. In normal play a proved value makes this needless.
    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        None
    }

    fn remoteness(&self, at: &[Natural], convention: Convention) -> Option<Known<Natural>> {
        None
    }

    /// Hands the sieve some legal options, and says whether they include all that it wants.
    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop>;

    /// The game with its formulas attached.
    fn into_game(self) -> AnyGame {
        with_formulas::<Self>(AnyGame::new(self))
    }
}

/// Attaches the formulas to a game that was made from a `G`.
pub fn with_formulas<G: Formulas>(game: AnyGame) -> AnyGame {
    game.with_theorem::<G, _>(|| ByFormulas)
}

/// Offers those of the proposed options that meet a goal.
pub struct Sieve<'a, 'm> {
    label: &'a dyn Fn(&[Natural]) -> String,
    /// The value wanted, or `None` for a win in misère play.
    pub target: Option<&'a Natural>,
    judge: &'a dyn Fn(&[Natural]) -> bool,
    moves: &'a mut Moves<'m, Heaps>,
    /// How many options have been offered.
    pub found: usize,
}

impl Sieve<'_, '_> {
    /// Whether a position meets the goal.
    pub fn wants(&self, to: &[Natural]) -> bool {
        (self.judge)(to)
    }

    /// Offers the legal option `to`, if it meets the goal.
    pub fn sift(&mut self, to: &[Natural]) -> Flow {
        self.check()?;
        if self.wants(to) {
            self.found += 1;
            self.moves.to(to.to_vec(), || (self.label)(to))?;
        }
        Ok(())
    }

    /// Counts one proposal, and fails once a limit is reached.
    pub fn check(&self) -> Flow {
        Ok(self.moves.budget().spend(STEPS_PER_PROPOSAL)?)
    }
}

/// Whether `at` has the value `target`, or else whether it is lost in misère play.
fn meets(game: &impl Formulas, at: &[Natural], target: Option<&Natural>) -> Option<Known<bool>> {
    let Some(target) = target else { return game.is_lost(at, Convention::Misere) };
    match game.value(at).map(|value| value.map(|value| value == *target)) {
        Some(known) if known.basis != Basis::Conjectured => Some(known),
        doubtful if target.is_zero() => game.is_lost(at, Convention::Normal).or(doubtful),
        doubtful => doubtful,
    }
}

struct ByFormulas;

impl<G: Formulas> Solver<G> for ByFormulas {
    fn value(&mut self, game: &G, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        let lost = || game.is_lost(at, Convention::Normal).filter(|lost| lost.answer);
        let value = game.value(at).or_else(|| Some(lost()?.map(|_| Natural::ZERO)));
        Ok(value.map(|value| value.map(Value::from)))
    }

    fn outcome(
        &mut self,
        game: &G,
        at: &Heaps,
        convention: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        let target = (convention == Convention::Normal).then_some(Natural::ZERO);
        Ok(meets(game, at, target.as_ref()).map(|lost| lost.map(Outcome::losing_if)))
    }

    fn remoteness(
        &mut self,
        game: &G,
        at: &Heaps,
        convention: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Natural> {
        Ok(game.remoteness(at, convention))
    }

    fn moves_to(
        &mut self,
        game: &G,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let target = match goal {
            Goal::Value(target) => Some(target.size()),
            Goal::MisereWin => None,
            _ => return Ok(None),
        };
        let Some(met) = meets(game, at, target) else { return Ok(None) };
        if met.answer {
            // No move keeps the value, and none leads from a loss to a loss.
            return Ok(Some(met.map(|_| Coverage::All)));
        }
        let basis = met.basis;
        let judge = |to: &[Natural]| {
            meets(game, to, target).is_some_and(|met| met.answer && met.basis <= basis)
        };
        let label = |to: &[Natural]| game.label(at, to);
        match game.propose(at, &mut Sieve { label: &label, target, judge: &judge, moves, found: 0 })
        {
            Ok(coverage) => Ok(Some(met.map(|_| coverage))),
            Err(stop) => met.map(|_| Coverage::Some).listing(Err(stop)),
        }
    }
}

/// The last number from `low` to `high` that passes `test`, which `low` passes and which passes
/// every number below one that it passes.
pub fn last_passing(
    mut low: Natural,
    mut high: Natural,
    mut test: impl FnMut(&Natural) -> bool,
) -> Natural {
    while low < high {
        let middle = (&low + &high + 1u8) >> 1;
        if test(&middle) {
            low = middle;
        } else {
            high = middle - 1u8;
        }
    }
    low
}

/// `a - b`, unless that is negative.
pub fn minus(a: &Natural, b: impl Into<Natural>) -> Option<Natural> {
    let b = b.into();
    (*a >= b).then(|| a - b)
}

/// The number of pairs among `n` things.
pub fn pairs(n: &Natural) -> Natural {
    (n * n - n) >> 1
}

/// The block that holds `value`, where block `d` is the `d` numbers from `pairs(d)` on.
pub fn block_of(value: &Natural) -> Natural {
    ((value * 8u8 + 1u8).nth_root(2) + 1u8) >> 1
}

/// The "short" value of Jenkyns and Mayberry, which cycles through a block as `least` grows.
/// `None` for a "long" position, where `least` is too small for it.
pub fn short_value(least: &Natural, block: &Natural) -> Option<Natural> {
    let start = pairs(block);
    minus(least, &start + 1u8).map(|beyond| start + beyond % block)
}

/// The largest `least` up to `bound` that gives this short value.
pub fn least_for_short(value: &Natural, bound: &Natural) -> Option<Natural> {
    minus(bound, value + 1u8).map(|spare| bound - spare % block_of(value))
}

/// The smaller and the larger of two heaps.
pub fn ascending(at: &[Natural]) -> (&Natural, &Natural) {
    ((&at[0]).min(&at[1]), (&at[0]).max(&at[1]))
}
