//! i-Mark: subtract from a heap, or divide it exactly. The values are never periodic, but a heap
//! has so few options that a fast way to values is also a fast way to moves.

mod blocks;
mod convergence;
mod solved;
mod table;
#[cfg(test)]
mod tests;

use dashu_base::BitTest;
use sprague_core::game::{Answer, Oracle};

use crate::catalogue::heap_lists::moves::offer_heap;
use crate::catalogue::losses::Losses;
use crate::catalogue::stated::Stated;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Error, Flow, Game, Moves, Natural, Shape};

/// Below this many bits a table is as quick as anything, and serves a range of heaps better.
const TABLE_BITS: usize = 22;
/// The methods for huge heaps recurse once for each division.
const MAX_BITS: usize = 2048;

pub(super) const IMARK: Entry = Entry {
    name: "imark",
    aliases: &["i-mark"],
    title: "i-Mark",
    rules: "take from one heap an amount in S, or divide it exactly by a number in D",
    parameters: &[
        Parameter { key: "S", meaning: "the amounts to take", presence: Presence::Required },
        Parameter { key: "D", meaning: "the divisors, from 2 up", presence: Presence::Required },
    ],
    proved: &[
        "With S = {1, ..., t-1}, D = {d} and d mod t other than 1, the losing heaps are 0 mod t \
         below dt and 1 mod t from there on. In misère play they are 1 mod t.",
        "The values have closed forms for ({1}, {2}), for ({1, ..., t-1}, {d}) with d mod t = 1, \
         and for ({2}, {d}) with d odd.",
        "With one divisor, shared blocks give the exact value of a huge heap.",
        "With any divisors, a value is exact once all guesses at earlier values converge on it.",
    ],
    open: &["Which games converge.", "Whether the value 3 has bounded gaps in ({1}, {2, 3})."],
    citation: "Sopena, i-Mark: a new subtraction division game, 2016; Friman and Nivasch, Some \
               i-Mark games, 2021; Nivasch and Rubinstein, A convergence technique for the game \
               i-Mark, 2025",
    examples: &[
        "imark:S=1:D=2,3(36)",
        "imark:S=1:D=2(48)",
        "imark:S=1,2:D=2(40)",
        "imark:S=1,2:D=4(60)",
        "imark:S=2:D=5(50)",
    ],
    build: |arguments| {
        let game = IMark { amounts: arguments.set("S", 1)?, divisors: arguments.set("D", 2)? };
        Ok(AnyGame::new(game)
            .with_theorem(|| solved::SolvedCases)
            .with_theorem(blocks::SharedBlocks::default)
            .with_theorem(convergence::Convergence::default)
            .with_engine(table::HeapTable::default))
    },
    losses,
    ..Entry::BLANK
};

fn losses(
    game: &AnyGame,
    count: usize,
    play: Convention,
    oracle: &mut dyn Oracle,
) -> Answer<Losses> {
    let Some(game) = game.rules::<IMark>() else { return Ok(None) };
    if let Some(losses) = solved::losses(game, play).filter(|_| count == 1) {
        return Ok(Some(losses));
    } else if play == Convention::Misere {
        return Ok(None);
    } else if game.divisors.len() > 1 {
        return Err(Error::too_large(
            "no automaton was found, and with several divisors convergence gives one heap at a time",
        ));
    }
    let Some(mut rows) = blocks::BlockRows::new(game, oracle.budget())? else { return Ok(None) };
    let losses = Losses::by_values(count, Box::new(move |bound, meter| rows.census(bound, meter)));
    losses.in_normal_play(play, blocks::METHOD)
}

struct IMark {
    /// Ascending, and none zero.
    amounts: Vec<Natural>,
    /// Ascending, from 2 up.
    divisors: Vec<Natural>,
}

/// The numbers, with any that no table could reach made as large as possible.
fn small(numbers: &[Natural]) -> Vec<usize> {
    numbers.iter().map(|number| usize::try_from(number).unwrap_or(usize::MAX)).collect()
}

/// Whether a heap is for the methods that need no table.
fn is_beyond_table(heap: &Natural) -> bool {
    (TABLE_BITS + 1..=MAX_BITS).contains(&heap.bit_len())
}

impl IMark {
    /// The number of values that can occur.
    fn value_count(&self) -> usize {
        self.amounts.len() + self.divisors.len() + 1
    }

    /// The largest amount: the number of earlier values on which the next can depend.
    fn memory(&self) -> usize {
        self.amounts.last().and_then(|amount| amount.try_into().ok()).unwrap_or(usize::MAX)
    }
}

impl Game for IMark {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        for amount in self.amounts.iter().take_while(|&amount| amount <= heap) {
            offer_heap(heap, heap - amount, moves)?;
        }
        let mut divisors = self.divisors.iter().filter(|&d| d <= heap && (heap % d).is_zero());
        divisors
            .try_for_each(|d| moves.to(heap / d, || format!("divide by {d}, leaving {}", heap / d)))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        self.amounts.iter().try_for_each(|amount| rules.line(format!("move n - {amount}")))?;
        for divisor in &self.divisors {
            rules.line(format!("move n // {divisor} if n > 0 and n % {divisor} == 0"))?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}
