//! Euclid's game, under both conventions for its end.
//!
//! While the larger heap holds the smaller `j >= 1` times, the value is `j` or `j - 1`. So only
//! three options can have a given value: two quotients, and the bare remainder.

use std::iter::successors;

use dashu_base::DivRem;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;
use sprague_core::value::bits::span;

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::{Heaps, offer_size, takings};
use crate::catalogue::losses::Losses;
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Result, Shape, Value};

pub(super) const EUCLID: Entry = Entry {
    name: "euclid",
    aliases: &["euclids-game"],
    title: "Euclid's game",
    rules: "take from the larger of two heaps a positive multiple of the smaller; play ends when \
            a heap is empty",
    proved: &[
        "With q0, q1, ... the quotients of Euclid's algorithm, and i the largest index with \
               q0 = ... = q(i-1) <= qi, the value is q0 - (i mod 2).",
    ],
    citation: "Cole and Davie, A game based on the Euclidean algorithm, 1969; Cairns, Ho and \
               Lengyel, The Sprague-Grundy function of the real game Euclid, 2011",
    examples: &["euclid(15, 52)", "euclid(34, 21)"],
    build: |_| Ok(game(0)),
    losses,
    ..Entry::BLANK
};

pub(super) const POSITIVE_EUCLID: Entry = Entry {
    name: "positive-euclid",
    aliases: &["grossman-euclid"],
    title: "Euclid's game on positive heaps",
    rules: "take from the larger of two heaps a positive multiple of the smaller, leaving at \
            least one counter",
    proved: &["The heaps a <= b have the value floor(b/a - a/b)."],
    citation: "Grossman, A nim-type game, 1997; Nivasch, The Sprague-Grundy function of the game \
               Euclid, 2006",
    examples: &["positive-euclid(7, 25)", "positive-euclid(34, 21)"],
    build: |_| Ok(game(1)),
    losses,
    ..Entry::BLANK
};

fn game(least: u8) -> AnyGame {
    AnyGame::new(Euclid { least }).with_theorem(|| Quotients)
}

/// The value is 0 where the ratio of the heaps is below the golden ratio.
fn losses(game: &AnyGame, _: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let Some(game) = game.rules::<Euclid>() else { return Ok(None) };
    let near = "h[0] <= floor(h[1] * phi) and h[1] <= floor(h[0] * phi)";
    let losses = match game.least {
        0 => Losses::when(format!("min(h) == 0 or h[0] != h[1] and {near}")),
        _ => Losses::when(near).only("min(h) > 0"),
    };
    Ok((play == Convention::Normal).then(|| game.proved(losses)))
}

struct Euclid {
    /// The least size of a heap: 0 or 1.
    least: u8,
}

/// The place of the larger heap, then the smaller heap and the larger.
fn ordered(heaps: &[Natural]) -> (usize, &Natural, &Natural) {
    let larger = usize::from(heaps[0] <= heaps[1]);
    (larger, &heaps[1 - larger], &heaps[larger])
}

impl Euclid {
    fn offer_left(&self, from: &Heaps, left: Natural, moves: &mut Moves<'_, Heaps>) -> Flow {
        let (place, small, large) = ordered(from);
        if left >= *large || left < Natural::from(self.least) {
            return Ok(());
        }
        if small == large {
            offer_size(from, 0, left.clone(), moves)?;
        }
        offer_size(from, place, left, moves)
    }

    fn value(&self, first: &Natural, second: &Natural) -> Natural {
        let (small, large) = (first.min(second), first.max(second));
        if small.is_zero() {
            return Natural::ZERO;
        }
        if self.least == 1 {
            return (large.sqr() - small.sqr()) / (small * large);
        }
        let divide = |large: &Natural, small: &Natural| (small.clone(), large.div_rem(small));
        let steps = successors(Some(divide(large, small)), |(divisor, (_, rest))| {
            (!rest.is_zero()).then(|| divide(divisor, rest))
        });
        let leading = large / small;
        let mut index = 0;
        for (_, (quotient, _)) in steps.skip(1) {
            index += usize::from(quotient >= leading);
            if quotient != leading {
                break;
            }
        }
        leading - index % 2
    }

    fn proved<T>(&self, answer: T) -> Known<T> {
        let methods = ["the quotients of Euclid's algorithm", "Nivasch's formula for Euclid"];
        Known::proved(answer, methods[usize::from(self.least)])
    }
}

impl Game for Euclid {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        let (_, small, large) = ordered(from);
        if small.is_zero() {
            return Ok(());
        }
        span(Natural::ONE, large / small)
            .try_for_each(|times| self.offer_left(from, large - times * small, moves))
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        let taken = takings(from, to);
        let Some([(place, amount)]) = taken.as_deref() else { return Some(false) };
        let other = &from[1 - place];
        Some(!other.is_zero() && (amount % other).is_zero() && amount + self.least <= from[*place])
    }

    fn shape(&self) -> Shape {
        Shape::Coordinates(2)
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn validate(&self, heaps: &Heaps) -> Result<()> {
        if *ordered(heaps).1 < Natural::from(self.least) {
            return Err(Error::input("both heaps of positive-euclid must hold a counter")
                .with_help("`euclid` is the game that ends at an empty heap"));
        }
        Ok(())
    }
}

struct Quotients;

impl Solver<Euclid> for Quotients {
    fn value(&mut self, game: &Euclid, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(game.proved(game.value(&at[0], &at[1]).into())))
    }

    fn moves_to(
        &mut self,
        game: &Euclid,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let (_, small, large) = ordered(at);
        let (Goal::Value(target), false) = (goal, small.is_zero()) else { return Ok(None) };
        let listed = [target.size() + 1u8, target.size().clone(), Natural::ZERO]
            .into_iter()
            .map(|quotient| quotient * small + large % small)
            .filter(|left| game.value(small, left) == *target.size())
            .try_for_each(|left| game.offer_left(at, left, moves));
        game.proved(Coverage::All).listing(listed)
    }
}
