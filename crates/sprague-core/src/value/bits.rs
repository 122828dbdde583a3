//! Walks over numbers of any size.

use std::iter::successors;

use dashu_base::BitTest;

use super::Natural;

/// The numbers from `first` to `last` inclusive.
pub fn span(first: Natural, last: Natural) -> impl Iterator<Item = Natural> {
    successors(Some(first), |n| Some(n + 1u8)).take_while(move |n| *n <= last)
}

/// The numbers that share no bit with `mask`, ascending and without end.
pub fn avoiding(mask: &Natural) -> impl Iterator<Item = Natural> {
    successors(Some(Natural::ZERO), move |n| Some((((n | mask) + 1u8) | mask) ^ mask))
}

/// The numbers whose bits all lie in `mask`, ascending.
pub fn submasks(mask: Natural) -> impl Iterator<Item = Natural> {
    let gaps = Natural::ones(mask.bit_len()) ^ &mask;
    successors(Some(Natural::ZERO), move |n| (*n != mask).then(|| (n + &gaps + 1u8) & &mask))
}

/// `number` without its highest bit.
pub fn without_top_bit(number: &Natural) -> Natural {
    number & Natural::ones(number.bit_len().saturating_sub(1))
}
