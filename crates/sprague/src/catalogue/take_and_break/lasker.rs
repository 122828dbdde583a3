//! Lasker's Nim, whose values are the heap sizes with 4k - 1 and 4k exchanged.

use sprague_core::code::Code;
use sprague_core::game::{Answer, AnySolver, Coverage, Goal, Oracle, Solver};
use sprague_core::value::bits::{submasks, without_top_bit};
use sprague_core::value::{Known, Period};
use sprague_rules::take_and_break::{TakeAndBreak, offer_heaps};

use crate::catalogue::Entry;
use crate::{AnyGame, Moves, Natural, Part, Value};

const METHOD: &str = "Sprague's formula for Lasker's Nim";

pub(super) const LASKER: Entry = Entry {
    name: "lasker",
    aliases: &["laskers-nim", "lasker-nim"],
    title: "Lasker's Nim",
    rules: "take any number of counters from one heap, or split a heap in two (the code 4.333...)",
    proved: &[
        "A heap of n > 0 has the value n + 1 if n mod 4 = 3, n - 1 if n mod 4 = 0, and otherwise n.",
    ],
    citation: "Lasker, Brettspiele der Völker, 1931; Sprague, Über mathematische Kampfspiele, 1935",
    examples: &["lasker(2, 5, 7)", "lasker(15)"],
    build: |_| Ok(TakeAndBreak::game(code())),
    ..Entry::BLANK
};

fn code() -> Code {
    Code::from_digits(&[4], &[3])
}

pub(super) fn theorem_for(given: &Code) -> Option<AnySolver> {
    (*given == code()).then(|| Box::new(LaskerValues) as AnySolver)
}

/// The value of a heap, and equally the heap of a value.
fn exchange(n: &Natural) -> Natural {
    match n % 4u8 {
        0 if !n.is_zero() => n - 1u8,
        3 => n + 1u8,
        _ => n.clone(),
    }
}

/// The splits of `heap` into two heaps whose values have the nim-sum `target`.
///
/// The two values add up to within 2 of the heap, which fixes the bits that they share. The bits of
/// `target` may then be shared out in any way, and only the lowest two decide whether the heaps add
/// up, so a choice of those that fails is dropped whole.
fn splits<'a>(heap: &'a Natural, target: &'a Natural) -> impl Iterator<Item = Vec<Natural>> + 'a {
    let totals =
        (0..5u8).map(move |excess| heap + excess).filter(move |total| *total >= target + 2u8);
    let doubled =
        totals.map(move |total| total - target - 2u8).filter(|doubled| doubled % 2u8 == 0);
    let commons =
        doubled.map(|doubled| doubled >> 1).filter(move |common| (common & target).is_zero());
    commons.flat_map(move |common| {
        let free = without_top_bit(target);
        submasks(&free & Natural::from(3u8)).flat_map(move |low| {
            let common = common.clone();
            submasks(&free >> 2 << 2)
                .map(move |high| &common + &low + high)
                .filter(|value| !value.is_zero())
                .map(move |value| vec![exchange(&value), exchange(&(value ^ target))])
                .take_while(move |left| &left[0] + &left[1] == *heap)
        })
    })
}

struct LaskerValues;

impl Solver<AnyGame> for LaskerValues {
    fn value(&mut self, _: &AnyGame, at: &Part, _: &mut dyn Oracle) -> Answer<Value> {
        Ok(at.heap().map(|heap| Known::proved(exchange(&heap).into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        game: &AnyGame,
        at: &Part,
        goal: &Goal,
        _: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        let (Goal::Value(target), Some(heap)) = (goal, at.heap()) else { return Ok(None) };
        let take = Some(exchange(target.size())).filter(|left| *left < heap).map(|left| vec![left]);
        let mut options = take.into_iter().chain(splits(&heap, target.size()));
        let listed = options.try_for_each(|left| offer_heaps(game, &heap, left, moves));
        Known::proved(Coverage::All, METHOD).listing(listed)
    }

    fn period(&mut self, _: &AnyGame, _: &mut dyn Oracle) -> Answer<Period> {
        Ok(Some(Known::proved(Period { start: 1, length: 4, saltus: 4 }, METHOD)))
    }
}
