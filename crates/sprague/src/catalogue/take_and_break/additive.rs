//! Additive subtraction games, in which `a`, `b` or `a + b` counters are taken. The losing heaps
//! have a closed form, and every other value lies on a shift of them.
//! `docs/internals/proofs-heaps.md` has the proofs.

use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use crate::catalogue::bisect::least;
use crate::{AnyGame, Budget, Natural, Part, Result, Value};

/// The subtraction game of these ascending amounts, with the theorem if they are additive.
pub(super) fn with_additive_theorem(game: AnyGame, amounts: &[Natural]) -> AnyGame {
    match amounts {
        [a, b, sum] if a + b == *sum => {
            let theorem = Additive { a: a.clone(), b: b.clone() };
            game.with_theorem(move || theorem.clone())
        }
        _ => game,
    }
}

#[derive(Clone)]
struct Additive {
    a: Natural,
    b: Natural,
}

impl Additive {
    fn loses(&self, heap: &Natural, budget: &Budget) -> Result<bool> {
        let Self { a, b } = self;
        let (j, r) = (b / (a * 2u8), b % (a * 2u8));
        if r.is_zero() || r >= *a {
            let x = heap % (b + (j + u8::from(!r.is_zero())) * a * 2u8);
            return Ok(x < *b && x / a % 2u8 == 0);
        }
        let delta = b - j * a;
        let loser = |k: &Natural| k + k / a * a + k / &delta * b;
        let guess = heap * &delta / (&delta * 2u8 + b);
        let reaches =
            |k: &Natural| budget.spend(30 * k.as_words().len() as u64).map(|()| loser(k) >= *heap);
        Ok(loser(&least(Natural::ZERO..heap.clone(), guess, reaches)?) == *heap)
    }
}

impl Solver<AnyGame> for Additive {
    fn value(&mut self, _: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Value> {
        let (Some(heap), budget) = (at.heap(), oracle.budget()) else { return Ok(None) };
        let value = if self.loses(&heap, budget)? {
            0
        } else if self.loses(&(&heap - &self.a), budget)? {
            1
        } else {
            3 - u64::from(self.loses(&(heap + &self.b), budget)?)
        };
        Ok(Some(Known::proved(value.into(), "the closed form for additive subtraction games")))
    }
}
