//! The values of saturated Nim and misère Nim, and a move to any smaller value.
//!
//! At the highest place where the value must change, units are taken from the heaps with the
//! largest digits there. One heap, the pivot, is then solved for, which settles all lower places.

use std::cmp::Reverse;

use itertools::Itertools;
use sprague_core::game::Coverage;
use sprague_core::value::Known;

use super::{Base, Saturation, Unsaturated};
use crate::catalogue::heap_lists::formulas::{Sieve, minus};
use crate::catalogue::heap_lists::moves::Heaps;
use crate::{Natural, Stop};

/// The least weight of moves that gives the values of the saturation on `heaps` heaps.
pub(super) fn least_weight(family: Unsaturated, base: &Base, heaps: usize) -> usize {
    let small = |radix: &Natural| usize::try_from(radix).unwrap_or(usize::MAX);
    let first = small(base.radix(0));
    let later = base.radices().iter().skip(1).map(small).max().unwrap_or(first);
    match family {
        Unsaturated::MisereNim => {
            let needed = heaps.saturating_sub(usize::from(first < 2 * heaps));
            heaps.min(later).max(needed.min(first - 1))
        }
        _ => heaps.min(first.max(later) - 1),
    }
}

/// The number whose digits are as large as can be, up to the place `order`.
fn full_digits(base: &Base, order: Option<usize>) -> Natural {
    order.map_or(Natural::ZERO, |order| base.unit(order + 1) - 1u8)
}

pub(super) fn value(family: Unsaturated, base: &Base, at: &[Natural]) -> Known<Natural> {
    match family {
        Unsaturated::MisereNim => {
            let value = base.sum(at.iter().chain([&full_digits(base, base.order(at))]));
            Known::proved(value, "Irie's formula for saturations of misère Nim")
        }
        _ => Known::proved(base.sum(at), "the sum of the heaps with no carry"),
    }
}

/// The heaps without the pivot, once they have given up what the pivot lacks of `units` at `place`.
pub(super) fn others_after(
    base: &Base,
    at: &[Natural],
    pivot: usize,
    place: usize,
    units: &Natural,
) -> Heaps {
    let mut others = at.to_vec();
    let unit = base.unit(place);
    let mut owed = minus(units, base.digit(&others.remove(pivot), place)).unwrap_or_default();
    let digits = others.iter().map(|heap| base.digit(heap, place)).enumerate();
    for (index, digit) in digits.sorted_by_key(|(_, digit)| Reverse(digit.clone())) {
        let paid = digit.min(owed.clone());
        others[index] -= &paid * &unit;
        owed -= paid;
    }
    others
}

/// The places of the heaps, by falling digit at `place`. A few pivots give enough moves.
pub(super) fn pivots(base: &Base, at: &[Natural], place: usize) -> impl Iterator<Item = usize> {
    const MOST: usize = 8;
    (0..at.len()).sorted_by_cached_key(|&index| Reverse(base.digit(&at[index], place))).take(MOST)
}

pub(super) fn propose(
    game: &Saturation,
    family: Unsaturated,
    at: &[Natural],
    target: &Natural,
    sieve: &mut Sieve<'_, '_>,
) -> Result<Coverage, Stop> {
    let (base, is_misere) = (&game.base, family == Unsaturated::MisereNim);
    let differing = base.highest_difference(&value(family, base, at).answer, target);
    let place =
        base.order(at).filter(|_| is_misere).map_or(differing, |order| order.max(differing));
    let digit = |number: &Natural| base.digit(number, place);
    let drop = base.digit_difference(&digit(&base.sum(at)), &digit(target), place);
    let one_less = base.digit_difference(&drop, &Natural::ONE, place);
    let drops = [drop, one_less, base.radix(place).clone()];
    for pivot in pivots(base, at, place) {
        for units in &drops[..if is_misere { 3 } else { 1 }] {
            let mut to = others_after(base, at, pivot, place, units);
            let order = base.order(to.iter().chain([&(target + 1u8)])).filter(|_| is_misere);
            let sum = base.difference(target, &full_digits(base, order));
            to.insert(pivot, base.difference(&sum, &base.sum(&to)));
            game.sift_if_legal(at, &to, sieve)?;
        }
    }
    Ok(if at.len() == 1 { Coverage::All } else { Coverage::Some })
}

/// A win in plain misère Nim leaves the nim-sum 0 or 1.
pub(super) fn propose_plain_misere_wins(
    game: &Saturation,
    at: &[Natural],
    sieve: &mut Sieve<'_, '_>,
) -> Result<Coverage, Stop> {
    let sum = at.iter().fold(Natural::ZERO, |sum, heap| sum ^ heap);
    for (place, left) in (0..at.len()).cartesian_product([Natural::ZERO, Natural::ONE]) {
        let mut to = at.to_vec();
        to[place] ^= &sum ^ left;
        game.sift_if_legal(at, &to, sieve)?;
    }
    Ok(Coverage::All)
}
