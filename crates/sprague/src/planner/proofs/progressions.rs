//! The numbers that a condition keeps, as arithmetic progressions.

use std::ops::RangeInclusive;

use itertools::Itertools;
use sprague_prove::{Automaton, Comparison};

use crate::{Meter, Natural, Result};

/// The most places at which a set may break off or begin, along steps of its modulus.
const MAX_BREAKS: u32 = 1 << 16;

/// The heaps `first`, `first + step`, ..., `count` in all.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Progression {
    pub first: Natural,
    pub step: u64,
    pub count: Natural,
}

impl Progression {
    /// The terms up to `last`.
    pub fn between(first: &Natural, last: &Natural, step: u64) -> Self {
        let count = if first > last { Natural::ZERO } else { (last - first) / step + 1u8 };
        Self { first: first.clone(), step, count }
    }
}

/// The numbers of a range that a set has. `None` unless it mostly repeats with this step.
pub(super) fn of_numbers(
    set: &Automaton,
    range: &RangeInclusive<Natural>,
    step: u64,
    meter: &mut Meter,
) -> Result<Option<Vec<Progression>>> {
    let (from, to) = (range.start(), range.end());
    let apart = Automaton::linear(set.system(), &[1, -1], Comparison::Equal, &step.into(), meter)?;
    let shifted = set.spread(&[1], 2, meter)?.and(&apart, meter)?.exists(1, meter)?;
    let breaks = set.differing(&shifted, meter)?.within(std::slice::from_ref(range), meter)?;
    if breaks.count > MAX_BREAKS.into() {
        return Ok(None);
    }
    let openings = (0..step).map(|offset| from + offset).take_while(|first| first <= to);
    let firsts = openings.chain(breaks.iter().flatten()).map(|first| (&first % step, first));
    let firsts = firsts.sorted().dedup().collect_vec();
    let mut found = Vec::new();
    for (at, (residue, first)) in firsts.iter().enumerate() {
        meter.spend(4000 * (1 + to.as_words().len()))?;
        if set.accepts(std::slice::from_ref(first)) {
            let next = firsts.get(at + 1).filter(|(other, _)| other == residue);
            let last = next.map_or_else(|| to.clone(), |(_, next)| next - step);
            found.push(Progression::between(first, &last, step));
        }
    }
    Ok(Some(found))
}
