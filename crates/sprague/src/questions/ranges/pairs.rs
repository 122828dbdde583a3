//! The losing positions of a range, where they are the consecutive terms of a sequence.

use std::ops::{Range, RangeInclusive};

use sprague_core::value::bits::span;
use sprague_prove::Automaton;

use super::losing::{LIST, LosingReport};
use crate::catalogue::heap_lists::formulas::last_passing;
use crate::catalogue::losses::Pairs;
use crate::{Meter, Natural, Result};

/// The indices of the terms that lie in a range.
fn indices(pairs: &Pairs, range: &RangeInclusive<Natural>) -> Range<Natural> {
    let below = |bound: &Natural| {
        let are_below =
            |count: &Natural| count.is_zero() || (pairs.terms)(&(count - 1u8))[0] < *bound;
        let mut most = Natural::ONE;
        while are_below(&most) {
            most <<= 1;
        }
        last_passing(Natural::ZERO, most, are_below)
    };
    below(range.start())..below(&(range.end() + 1u8))
}

impl LosingReport {
    pub(super) fn count_pairs(
        &mut self,
        pairs: &Pairs,
        kept: &Automaton,
        ranges: &[RangeInclusive<Natural>],
        meter: &mut Meter,
    ) -> Result<()> {
        // A bisection has a turn for each bit, and each turn multiplies.
        let words = ranges.iter().map(|range| 1 + range.end().as_words().len()).sum::<usize>();
        meter.spend(words.saturating_pow(3).saturating_mul(200))?;
        let (sorted, within) = (self.space.sorted, [0, 1].map(|at| indices(pairs, &ranges[at])));
        // The indices of the larger terms, with the axis that they are on.
        let runs = [1, 0].into_iter().take(if sorted { 1 } else { 2 }).map(|axis| {
            let (large, small) = (&within[axis], &within[1 - axis]);
            (
                large.start.clone().max(&small.start + 1u8)
                    ..large.end.clone().min(&small.end + 1u8),
                axis,
            )
        });
        let runs = Vec::from_iter(runs.filter(|(run, _)| !run.is_empty()));
        let others = pairs.others.iter().map(|pair| pair.map(Natural::from).to_vec());
        let others = Vec::from_iter(others.filter(|at| {
            (!sorted || at.is_sorted())
                && ranges.iter().zip(at).all(|(range, it)| range.contains(it))
        }));
        let mut tally: [Natural; 2] = [others.len().into(), others.iter().flatten().sum()];
        let sums = |index: &Natural| &(pairs.terms)(index)[1] + &(pairs.terms)(&(index - 1u8))[1];
        for (run, _) in &runs {
            tally[0] += &run.end - &run.start;
            tally[1] += sums(&run.end) - sums(&run.start);
        }
        let list = |meter: &mut Meter| {
            let mut positions = others;
            for (run, axis) in runs {
                for index in span(run.start, run.end - 1u8) {
                    meter.spend(100 * words)?;
                    let terms = [&index - 1u8, index].map(|index| (pairs.terms)(&index)[0].clone());
                    meter.budget().reserve(&mut positions, 1, LIST)?;
                    positions.push(vec![terms[1 - axis].clone(), terms[axis].clone()]);
                }
            }
            positions.sort();
            Ok(positions)
        };
        self.count_kept((tally, list), self.condition.is_some(), kept, ranges, meter)
    }
}
