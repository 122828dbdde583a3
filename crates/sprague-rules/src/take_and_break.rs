//! Games on heaps whose moves take some counters and may break what is left.

use sprague_core::text::word_list;
use sprague_core::value::bits::span;
use sprague_core::{AnyGame, Flow, Game, Moves, Natural, Shape};

use sprague_core::code::Code;

/// The game that a [`Code`] describes.
pub struct TakeAndBreak(Code);

impl TakeAndBreak {
    /// The game, marked with its code so that the planner brings the sequence engine to it.
    pub fn game(code: Code) -> AnyGame {
        AnyGame::new(Self(code.clone())).with_code(code)
    }

    /// Offers every way to add `count` more heaps, in ascending order and `rest` in all, to `left`.
    fn splits(
        &self,
        heap: &Natural,
        (rest, count): (Natural, u32),
        left: &mut Vec<Natural>,
        moves: &mut Moves<'_, Natural>,
    ) -> Flow {
        let least = left.last().cloned().unwrap_or(Natural::ONE);
        if count == 1 {
            if rest >= least && !(self.0.splits_unequally() && rest == least) {
                left.push(rest);
                moves.to_sum(left, || label(heap, left))?;
                left.pop();
            }
            return Ok(());
        }
        for next in span(least, &rest / count) {
            let rest = &rest - &next;
            left.push(next);
            self.splits(heap, (rest, count - 1), left, moves)?;
            left.pop();
        }
        Ok(())
    }
}

impl Game for TakeAndBreak {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        let takes = self.0.partial_takes().take_while(|&(amount, _)| Natural::from(amount) < *heap);
        for (amount, digit) in takes {
            for count in (1..=3).filter(|&count| digit.leaves(count)) {
                self.splits(heap, (heap - amount, count), &mut Vec::new(), moves)?;
            }
        }
        if self.0.big_digit(heap).leaves(0) {
            moves.to_sum(&[], || label(heap, &[]))?;
        }
        Ok(())
    }

    fn allows(&self, heap: &Natural, to: &[Natural]) -> Option<bool> {
        let left: Vec<&Natural> = to.iter().filter(|part| !part.is_zero()).collect();
        let total: Natural = to.iter().sum();
        let tie = self.0.splits_unequally() && matches!(left[..], [a, b] if a == b);
        let fits = total <= *heap && left.len() <= 3 && !tie;
        Some(fits && self.0.big_digit(&(heap - total)).leaves(left.len() as u32))
    }

    fn name(&self) -> String {
        self.0.to_string()
    }

    fn describe(&self) -> String {
        format!("the code {}: {}", self.0, self.0.in_words())
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}

/// A subtraction game whose amounts are too large for a [`Code`].
pub struct LargeSubtraction {
    /// Ascending, and none zero.
    pub amounts: Vec<Natural>,
}

impl Game for LargeSubtraction {
    type Position = Natural;

    fn moves(&self, heap: &Natural, moves: &mut Moves<'_, Natural>) -> Flow {
        for amount in self.amounts.iter().take_while(|&amount| amount <= heap) {
            moves.to(heap - amount, || label(heap, &[heap - amount]))?;
        }
        Ok(())
    }

    fn shape(&self) -> Shape {
        Shape::Heap
    }
}

/// Names the move that turns `heap` into the heaps `left`.
pub fn label(heap: &Natural, left: &[Natural]) -> String {
    let taken = heap - left.iter().sum::<Natural>();
    let left = word_list(left.iter().filter(|part| !part.is_zero()), "and");
    match (taken.is_zero(), left.is_empty()) {
        (true, _) => format!("split into {left}"),
        (false, true) => format!("take {taken}, leaving nothing"),
        (false, false) => format!("take {taken}, leaving {left}"),
    }
}

/// Offers the move from `heap` to the heaps `left` in any game that amounts to a code.
pub fn offer_heaps<G: Game>(
    game: &G,
    heap: &Natural,
    mut left: Vec<Natural>,
    moves: &mut Moves<'_, G::Position>,
) -> Flow {
    left.retain(|part| !part.is_zero());
    left.sort();
    let parts = left.iter().map(|part| game.position(std::slice::from_ref(part)));
    moves.to_sum(&parts.collect::<Result<Vec<_>, _>>()?, || label(heap, &left))
}
