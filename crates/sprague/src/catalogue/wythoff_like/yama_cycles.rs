//! The losing positions of Digraph Yama Nim on short cycles. The prover shows them in the test.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::Natural;

/// Stands for every heap from here up.
const MANY: u8 = u8::MAX;
/// No pattern tells apart the heaps that exceed the least by more, and in none do all others so.
pub(super) const NEAR: u8 = 6;

/// All heaps are lowered by the largest multiple of `step` that they allow. The position is lost if
/// some rotation then fits a pattern.
pub(super) struct Cycle {
    step: u8,
    patterns: &'static [&'static [RangeInclusive<u8>]],
}

static CYCLES: [Cycle; 2] = [
    Cycle { step: 3, patterns: &[&[0..=1, 0..=1, 0..=1], &[0..=0, 2..=3, 1..=MANY]] },
    Cycle {
        step: 1,
        patterns: &[
            &[0..=1, 0..=1, 0..=1, 0..=1],
            &[0..=0, 2..=MANY, 0..=0, 2..=MANY],
            &[0..=0, 0..=0, 2..=3, 1..=MANY],
            &[0..=0, 1..=1, 2..=3, 1..=2],
            &[0..=0, 1..=1, 3..=4, 2..=3],
            &[0..=0, 1..=1, 5..=6, 3..=MANY],
        ],
    },
];

impl Cycle {
    pub fn of_length(length: usize) -> Option<&'static Self> {
        CYCLES.iter().find(|cycle| cycle.patterns[0].len() == length)
    }

    /// The patterns in the rule language, for the heaps at these places of `h`.
    pub fn condition(&self, order: &[usize]) -> String {
        let (step, length) = (self.step, order.len());
        let fits = |(start, pattern): (usize, &&[RangeInclusive<u8>])| {
            let bounds = pattern.iter().enumerate().map(|(at, range)| {
                let heap = format!("h[{}] - {step} * k", order[(start + at) % length]);
                match *range.end() {
                    MANY => format!("{} <= {heap}", range.start()),
                    most => format!("{} <= {heap} <= {most}", range.start()),
                }
            });
            format!("any({} for k in [min(h) // {step}])", bounds.format(" and "))
        };
        (0..length).cartesian_product(self.patterns).map(fits).join(" or ")
    }

    /// The heaps are in the order of the arcs.
    pub fn is_lost(&self, heaps: &[&Natural]) -> bool {
        let floor = heaps.iter().min().map_or(Natural::ZERO, |&low| low / self.step * self.step);
        let rest: Vec<_> = heaps.iter().map(|&heap| u8::try_from(heap - &floor)).collect();
        (0..rest.len()).any(|start| {
            let turned = rest.iter().cycle().skip(start).map(|heap| heap.unwrap_or(MANY));
            self.patterns.iter().any(|pattern| {
                pattern.iter().zip(turned.clone()).all(|(range, heap)| range.contains(&heap))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_patterns_are_proved_for_every_size() {
        for cycle in &CYCLES {
            let length = cycle.patterns[0].len();
            let lost = cycle.condition(&Vec::from_iter(0..length));
            let arcs = (0..length).map(|tail| format!("{tail}-{}", (tail + 1) % length)).join(",");
            let game = crate::game(&format!("digraph-yama:arcs={arcs}")).unwrap();
            let claim = format!("P == ({lost})");
            let report = crate::prove(&game, Some(&claim), None, &Default::default()).unwrap();
            assert_eq!(report.proved, Some(true), "{report}");
        }
    }
}
