//! Subtract a square. No formula is known, so the engines answer.

use dashu_base::SquareRoot;
use sprague_core::value::bits::span;
use sprague_engines::table::with_rules;

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::lowered::{offer_heap, taken};
use crate::{AnyGame, Flow, Game, Moves, Natural, Shape};

pub(super) const SUBTRACT_A_SQUARE: Entry = Entry {
    name: "subtract-a-square",
    aliases: &["take-a-square"],
    title: "Subtract a square",
    rules: "take from one heap a positive square number of counters",
    open: &["A formula for the losing heaps, and how dense they are."],
    citation: "Golomb, A mathematical investigation of games of take-away, 1966",
    examples: &["subtract-a-square(29)"],
    build: |_| Ok(with_rules(AnyGame::new(Squares), RULES)),
    ..Entry::BLANK
};

const RULES: &str = "game squares(n): move n - k^2 for k in 1..isqrt(n)";

struct Squares;

impl Game for Squares {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        span(Natural::ONE, heap.sqrt())
            .try_for_each(|root| offer_heap(heap, heap - root.sqr(), moves))
    }

    fn allows(&self, heap: &Natural, to: &[Natural]) -> Option<bool> {
        Some(taken(heap, to).is_some_and(|amount| amount.sqrt().sqr() == amount))
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}
