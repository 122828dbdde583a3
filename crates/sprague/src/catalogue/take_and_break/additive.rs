//! Additive subtraction games, in which `a`, `b` or `a + b` counters are taken. The losing heaps
//! have a closed form, and every other value lies on a shift of them.
//! `docs/internals/proofs-heaps.md` has the proofs.

use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use crate::catalogue::bisect::least;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Budget, Natural, Part, Result, Value};

pub(super) const ADDITIVE: Entry = Entry {
    name: "additive-subtraction",
    aliases: &["additive"],
    title: "Additive subtraction game",
    rules: "take a, b or a + b counters from one heap",
    parameters: &[
        Parameter { key: "a", meaning: "the least amount", presence: Presence::Required },
        Parameter { key: "b", meaning: "the middle amount", presence: Presence::Required },
    ],
    proved: &[
        "Write b = 2ja + r with r < 2a. If 0 < r < a, the losing heaps are k + a (k div a) + \
         b (k div (b - ja)) for k = 0, 1, 2, ...",
        "Otherwise n loses if x < b and x div a is even, where x = n mod (b + 2a ceil(b / 2a)).",
        "Any other heap n has the value 1 if n - a loses, 2 if n + b loses, and otherwise 3.",
    ],
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982; Larsson and Manabe, Additive \
               subtraction games, 2026",
    examples: &["additive-subtraction:a=3:b=7(50)", "additive-subtraction:a=3:b=10(50)"],
    build: |arguments| {
        let (a, b) = (arguments.number("a", 1)?, arguments.number("b", 1)?);
        if a >= b {
            return Err(arguments.fault("b", "it must be larger than a"));
        }
        super::subtraction::SUBTRACTION.game(&[("S".to_owned(), format!("{a} {b} {}", &a + &b))])
    },
    ..Entry::BLANK
};

/// The subtraction game of these ascending amounts, with the theorem if they are additive.
pub(crate) fn with_additive_theorem(game: AnyGame, amounts: &[Natural]) -> AnyGame {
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
