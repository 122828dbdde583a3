//! The Silver Dollar game without the dollar. The gaps, read from the right, are the steps of
//! Staircase Nim: a slide moves empty squares from one gap to the gap on its right.

use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::Known;
use sprague_core::value::bits::span;

use super::staircase::{descents, odd_steps};
use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::{Heaps, takings};
use crate::catalogue::losses::{DISTINCT, Losses};
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Result, Shape, Value};

const METHOD: &str = "Nim on every second gap";

pub(super) const SILVER_DOLLAR: Entry = Entry {
    name: "silver-dollar",
    title: "The Silver Dollar game without the dollar",
    rules: "slide one coin left along squares numbered from 0, never onto or over another",
    proved: &[
        "The value is the nim-sum of every second gap, starting with the gap to the left of \
               the last coin.",
    ],
    citation: "de Bruijn, in Conway, On Numbers and Games, 1976",
    examples: &["silver-dollar(2, 5, 7, 11)", "silver-dollar(1, 4, 8)"],
    build: |_| Ok(AnyGame::new(SilverDollar).with_theorem(|| Gaps)),
    losses,
    ..Entry::BLANK
};

fn losses(_: &AnyGame, count: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let gap = |coin: usize| match coin {
        0 => "s[0]".to_owned(),
        _ => format!("(s[{coin}] - s[{}] - 1)", coin - 1),
    };
    let gaps = (0..count).rev().step_by(2).map(gap).format(" xor ");
    let lost = format!("any(({gaps}) == 0 for s in [sorted(h)])");
    Losses::when(lost).only(DISTINCT).in_normal_play(play, METHOD)
}

/// The empty squares just left of one of the ascending `coins`.
fn gap(coins: &[Natural], coin: usize) -> Natural {
    coins[..coin].last().map_or(coins[coin].clone(), |left| &coins[coin] - left - 1u8)
}

fn steps(coins: &[Natural]) -> Heaps {
    (0..coins.len()).rev().map(|coin| gap(coins, coin)).collect()
}

fn slide(coins: &[Natural], coin: usize, by: &Natural, moves: &mut Moves<'_, Heaps>) -> Flow {
    let mut to = coins.to_vec();
    to[coin] -= by;
    moves.to(to, || format!("slide from {} to {}", coins[coin], &coins[coin] - by))
}

struct SilverDollar;

impl Game for SilverDollar {
    type Position = Heaps;

    fn moves(&self, coins: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        for coin in 0..coins.len() {
            span(Natural::ONE, gap(coins, coin))
                .try_for_each(|by| slide(coins, coin, &by, moves))?;
        }
        Ok(())
    }

    fn allows(&self, coins: &Heaps, to: &[Heaps]) -> Option<bool> {
        Some(
            matches!(takings(coins, to).as_deref(), Some([(coin, by)]) if *by <= gap(coins, *coin)),
        )
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }

    fn is_symmetric(&self) -> bool {
        true
    }

    fn position(&self, squares: &[Natural]) -> Result<Heaps> {
        match squares.iter().duplicates().next() {
            Some(square) => {
                Err(Error::input(format!("two coins are on square {}", shorten(square))))
            }
            None => Ok(squares.iter().cloned().sorted().collect()),
        }
    }
}

struct Gaps;

impl Solver<SilverDollar> for Gaps {
    fn value(&mut self, _: &SilverDollar, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(Known::proved(odd_steps(&steps(at)).into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        _: &SilverDollar,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let mut wanted = descents(&steps(at), target.size()).into_iter();
        Known::proved(Coverage::All, METHOD)
            .listing(wanted.try_for_each(|(step, by)| slide(at, at.len() - 1 - step, &by, moves)))
    }
}
