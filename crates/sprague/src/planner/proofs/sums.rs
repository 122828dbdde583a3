//! The value of a sum in normal play, from the automaton of the values of its parts.

use itertools::Itertools;
use sprague_prove::{Automaton, Comparison, System};

use super::widened;
use crate::{Error, Meter, Natural, Result};

/// Outside base 2, nim-sums are listed, for values below this.
const LISTED_VALUES: u32 = 32;

/// The triples of two values and their nim-sum, for all that `values` can give.
pub(super) fn nim_sums(values: &Automaton, meter: &mut Meter) -> Result<Automaton> {
    let system = values.system();
    if *system == System::Base(2) {
        let step = |state, column: &[u8]| state | usize::from(column[0] ^ column[1] ^ column[2]);
        return Automaton::from_function(system, 3, step, |state| state == 0, meter);
    }
    let mut unlisted =
        (1..values.tracks()).try_fold(values.clone(), |set, _| set.exists(0, meter))?;
    let (single, mut bound) = (Automaton::all(system, 1, meter)?, 0u32);
    while !unlisted.is_empty() {
        if bound == LISTED_VALUES {
            return Err(Error::too_large(format!("the values are too large to add in {system}")));
        }
        unlisted = unlisted.minus(&single.fix(&[(0, bound.into())], meter)?, meter)?;
        bound += 1;
    }
    let (all, listed) = (Automaton::all(system, 3, meter)?, 0..bound.next_power_of_two());
    let mut sums = all.not(meter)?;
    for (a, b) in listed.clone().cartesian_product(listed) {
        let triple = [a, b, a ^ b].map(Natural::from).into_iter().enumerate().collect_vec();
        sums = sums.or(&all.fix(&triple, meter)?, meter)?;
    }
    Ok(sums)
}

/// The relation between `count` positions, one after another, and their value together.
pub(super) fn of_parts(values: &Automaton, count: usize, meter: &mut Meter) -> Result<Automaton> {
    let width = values.tracks() - 1;
    if count == 0 {
        return Automaton::linear(values.system(), &[1], Comparison::Equal, &0.into(), meter);
    } else if count == 1 {
        return Ok(values.clone());
    }
    // The value of some parts, one more part, and the value of them all.
    let (own, tracks) = (width + 2, width + 3);
    let part = values.spread(&(1..=width).chain([own]).collect_vec(), tracks, meter)?;
    let adding = nim_sums(values, meter)?.spread(&[0, own, width + 1], tracks, meter)?;
    let adding = adding.and(&part, meter)?.exists(own, meter)?;
    let mut sum = values.clone();
    for value in (1..count).map(|parts| parts * width) {
        let tracks = value + width + 2;
        let step = adding.spread(&Vec::from_iter(value..tracks), tracks, meter)?;
        sum = widened(&sum, tracks, meter)?.and(&step, meter)?.exists(value, meter)?;
    }
    Ok(sum)
}
