//! Subtraction games in which a move may take more than the heap holds.

use sprague_core::code::{Code, Digit};
use sprague_rules::take_and_break::{TakeAndBreak, label};

use super::additive::{self, End, with_additive_theorem};
use super::subtraction::places;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Flow, Game, Moves, Natural, Shape};

pub(super) const SINK_SUBTRACTION: Entry = Entry {
    name: "sink-subtraction",
    aliases: &["sink"],
    title: "Sink subtraction",
    rules: "take from one heap any amount that is in S, or the whole heap if it holds no more than \
            such an amount",
    parameters: &[Parameter {
        key: "S",
        meaning: "the amounts that may be taken",
        presence: Presence::Required,
    }],
    proved: &[
        "For S = {a, b, a + b}, heap t + 1 has the value 0, 1 or 2 if t - a - b, t or t - a loses \
         the ordinary subtraction game, and otherwise 3. The two games have the same period.",
    ],
    citation: "arXiv:2601.18715, 2026",
    examples: &["sink-subtraction:S=2,5,7(40)", "sink-subtraction:S=2,4,7(40)"],
    build: |arguments| {
        let amounts = arguments.set("S", 1)?;
        let game = match places(&amounts) {
            Some(places) => TakeAndBreak::game(code(&places)),
            None => AnyGame::new(LargeSink(amounts.clone())),
        };
        Ok(with_additive_theorem(game, &amounts, End::Sink))
    },
    losses: |game, count, play, _| {
        let places = game.code().into_iter().flat_map(Code::places);
        let small = places.filter(|it| it.1 == Digit::SUBTRACT).map(|(amount, _)| amount.into());
        let amounts = game.rules::<LargeSink>().map_or_else(|| small.collect(), |it| it.0.clone());
        additive::losses(&amounts, End::Sink, count, play)
    },
    ..Entry::BLANK
};

/// Any heap up to the last of the ascending amounts may be taken whole.
fn code(amounts: &[u64]) -> Code {
    let mut digits = vec![1; amounts.last().map_or(0, |&last| last as usize) + 1];
    amounts.iter().for_each(|&amount| digits[amount as usize] = 3);
    digits[0] = 0;
    Code::from_digits(&digits, &[])
}

/// The ascending amounts, which are too large for a code.
struct LargeSink(Vec<Natural>);

impl Game for LargeSink {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        for amount in self.0.iter().filter(|_| !heap.is_zero()) {
            if amount >= heap {
                return moves.to_sum(&[], || label(heap, &[]));
            }
            moves.to(heap - amount, || label(heap, &[heap - amount]))?;
        }
        Ok(())
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}
