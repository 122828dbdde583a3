//! Serial Nim. Emptying the first heap leads to the rest of the row, so the sizes 0, 1, 2, ... of
//! that heap take the rest's value first and then all the other values in order.

use std::cmp::Ordering;

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::Known;

use crate::catalogue::Entry;
use crate::catalogue::heap_lists::moves::{Heaps, lower_some, offer, offer_size, takings};
use crate::catalogue::losses::Losses;
use crate::catalogue::stated::Stated;
use crate::{AnyGame, Convention, Flow, Game, Moves, Natural, Shape, Value};

const METHOD: &str = "Levine's rule for Serial Nim";

pub(super) const SERIAL_NIM: Entry = Entry {
    name: "serial-nim",
    title: "Serial Nim",
    rules: "take any number of counters from the first heap in the row that is not empty",
    proved: &["A heap of a > 0 before a row of value v gives the value a - 1 if a <= v, and \
               otherwise a."],
    citation: "Levine, Fractal sequences and restricted Nim, 2006",
    examples: &["serial-nim(3, 3, 5)", "serial-nim(4, 1, 1, 6, 2)"],
    build: |_| Ok(AnyGame::new(SerialNim).with_theorem(|| FromTheRight)),
    losses,
    ..Entry::BLANK
};

fn first_occupied(heaps: &[Natural]) -> Option<usize> {
    heaps.iter().position(|heap| !heap.is_zero())
}

fn row_value(heaps: &[Natural]) -> Natural {
    let occupied = heaps.iter().filter(|heap| !heap.is_zero());
    occupied.rfold(Natural::ZERO, |rest, heap| heap - u8::from(*heap <= rest))
}

/// An empty heap keeps the outcome of the rest of the row, and one counter reverses it.
fn losses(_: &AnyGame, _: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    let lost = "any(all(h[j] <= 1 for j in 0..i - 1) and (i == len(h) or h[i] > 1) \
                and (sum(h[:i]) + (i < len(h))) % 2 == 0 for i in 0..len(h))";
    Losses::when(lost).in_normal_play(play, METHOD)
}

struct SerialNim;

impl Game for SerialNim {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        lower_some(from, first_occupied(from).as_slice(), |to| offer(from, to, moves))
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        let first = first_occupied(from);
        Some(matches!(takings(from, to).as_deref(), Some([(place, _)]) if Some(*place) == first))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        for place in 0..count {
            let (before, heap) = (rules.heaps[..place].to_vec(), rules.heaps[place].clone());
            let guards: String = before.iter().map(|heap| format!("if {heap} == 0 ")).collect();
            rules.change([(place, "t".to_owned())], format!("{guards}for t in 0..{heap} - 1"))?;
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        Shape::AnyLength
    }
}

struct FromTheRight;

impl Solver<SerialNim> for FromTheRight {
    fn value(&mut self, _: &SerialNim, at: &Heaps, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(Some(Known::proved(row_value(at).into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        _: &SerialNim,
        at: &Heaps,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let (Goal::Value(target), Some(first)) = (goal, first_occupied(at)) else {
            return Ok(None);
        };
        let left = match target.size().cmp(&row_value(&at[first + 1..])) {
            Ordering::Equal => Natural::ZERO,
            Ordering::Less => target.size() + 1u8,
            Ordering::Greater => target.size().clone(),
        };
        let listed = if left < at[first] { offer_size(at, first, left, moves) } else { Ok(()) };
        Known::proved(Coverage::All, METHOD).listing(listed)
    }
}
