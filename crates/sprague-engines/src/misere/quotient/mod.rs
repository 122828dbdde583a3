//! Misère quotients, heap by heap (Plambeck 2005; Plambeck and Siegel 2008).
//!
//! Most heaps take a value that the quotient already has. For the others: find the least position
//! that the candidate judges wrongly, enlarge the candidate until that is right, reduce it, and
//! repeat. The least failure rises in every round, but the rounds end only if the quotient is
//! finite, and no test for that is known.
//!
//! A quotient may be *weighted*: only the heaps of some codes come in any number, and the others
//! have weights whose total is limited. That is often finite where the joint quotient is not. A heap
//! weighs at least 1 and as much as any of its options, so no move leaves the positions covered.
//!
//! Invariant: between calls, and after any error, the monoid is the verified quotient of the heaps
//! that it has values for.

mod contexts;
mod failure;
mod monoid;
mod recalibrate;
mod structure;

use sprague_core::value::Period;
use sprague_core::{Meter, Result};

use super::{Family, Heap, Heaps};
use contexts::Contexts;
use failure::Verifier;
pub use monoid::{Element, Monoid, Word};
use recalibrate::{recalibrate, with_weighted_heap};

pub struct Quotient {
    monoid: Monoid,
    verifier: Verifier,
    counter_period: u32,
    /// In a weighted quotient, the families whose heaps weigh nothing.
    free: Option<Vec<Family>>,
}

impl Default for Quotient {
    fn default() -> Self {
        Self::new(2)
    }
}

impl Quotient {
    /// The quotient of no heaps. It can grow only into those in which the powers of every element
    /// end with a period that divides `counter_period`, which is even.
    pub fn new(counter_period: u32) -> Self {
        Self {
            monoid: Monoid::trivial(0),
            verifier: Verifier::default(),
            counter_period,
            free: None,
        }
    }

    /// The quotient of no heaps, in which all but the `free` families have weights.
    pub fn weighted(free: Vec<Family>, most_weight: u32) -> Self {
        assert!(most_weight > 0, "the limit allows some heap");
        Self { monoid: Monoid::trivial(most_weight), free: Some(free), ..Self::default() }
    }

    fn weight(&self, heaps: &Heaps, heap: Heap, options: &[Element]) -> u32 {
        match &self.free {
            Some(free) if heaps.family_of(heap).is_none_or(|family| !free.contains(&family)) => {
                options.iter().map(|&option| self.monoid.weight(option)).fold(1, u32::max)
            }
            _ => 0,
        }
    }

    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    /// Takes in the heaps up to `last`.
    pub fn extend(&mut self, heaps: &Heaps, last: Heap, meter: &mut Meter) -> Result<()> {
        (self.monoid.heaps()..=last).try_for_each(|heap| self.add(heaps, heap, meter))
    }

    fn add(&mut self, heaps: &Heaps, heap: Heap, meter: &mut Meter) -> Result<()> {
        let options = self.monoid.option_values(heaps, heap, meter)?;
        if options.is_empty() {
            self.monoid.push_heap(Monoid::IDENTITY);
            return Ok(());
        }
        let winning = self.verifier.winning_contexts(&self.monoid, &options, meter)?;
        let weight = self.weight(heaps, heap, &options);
        let Some(mut candidate) = self.try_old_values(weight, &winning, meter)? else {
            return Ok(());
        };
        let mut floor = vec![heap];
        for round in 0.. {
            let failure = match Verifier::check_all(&candidate, heaps, &floor, meter)? {
                Ok(verifier) => {
                    (self.monoid, self.verifier) = (candidate, verifier);
                    break;
                }
                Err(failure) => failure,
            };
            assert!(round == 0 || failure > floor, "the least failure rises in every round");
            candidate = recalibrate(candidate, heaps, &failure, self.counter_period, meter)?;
            floor = failure;
            let detail = format!("round {}, candidate of order {}", round + 1, candidate.order());
            meter.budget().report("heaps", heap as u64, None, &detail);
        }
        Ok(())
    }

    /// Gives the next heap a value of the present quotient, if one is right. Otherwise returns a
    /// first candidate, with the value that is right for longest.
    fn try_old_values(
        &mut self,
        weight: u32,
        winning: &Contexts,
        meter: &mut Meter,
    ) -> Result<Option<Monoid>> {
        let mut best = (Word::new(), Monoid::IDENTITY);
        let mut excluded = Contexts::none(self.monoid.order());
        for value in self.monoid.elements() {
            if excluded.contains(value) || self.monoid.weight(value) != weight {
                continue;
            }
            let losing = Verifier::losing_contexts(&self.monoid, value, meter)?;
            if let Some(context) = losing.first_shared(winning) {
                // The heap has a winning move in this context, so no value that loses there fits.
                excluded.add_all(&Verifier::losing_contexts(&self.monoid, context, meter)?);
                continue;
            }
            self.monoid.push_heap(value);
            let checked = self.verifier.check_last(&self.monoid, winning, &losing, meter);
            let Some(failure) = checked.transpose() else { return Ok(None) };
            self.monoid.pop_heap();
            best = best.max((failure?, value));
        }
        if self.monoid.weight(best.1) != weight {
            return with_weighted_heap(&self.monoid, weight, meter).map(Some);
        }
        let mut candidate = self.monoid.clone();
        candidate.push_heap(best.1);
        Ok(Some(candidate))
    }

    /// The least period of a family's values, if the heaps taken in so far prove it. Then further
    /// heaps of the family leave the quotient as it is.
    ///
    /// Let a move take at most `k` counters and leave at most `m` heaps. From `m * (start +
    /// length) + k` on, the largest heap left by any move can be shortened by one period, so heaps
    /// a period apart have the same option values.
    pub fn period(&self, heaps: &Heaps, family: Family) -> Option<Period> {
        let (code, members) = (heaps.code(family), heaps.members(family));
        if !code.is_finite() || code.splits_unequally() {
            return None;
        }
        let last = members.partition_point(|&heap| heap < self.monoid.heaps()).checked_sub(1)?;
        let room =
            last.checked_sub(code.last_place() as usize)? / code.most_heaps().max(1) as usize;
        let backwards: Vec<Element> =
            members[1..=last].iter().rev().map(|&heap| self.monoid.value(heap)).collect();
        let agreements = agreements(&backwards);
        (1..room).find_map(|length| {
            let start = last - length - agreements[length] + 1;
            let period = Period { start: start as u64, length: length as u64, saltus: 0 };
            (start + length <= room).then_some(period)
        })
    }

    /// Takes in the heaps of a family, one by one, until it has that of size `last` or has proved a
    /// period. `after_heap` sees each quotient on the way.
    pub fn extend_family(
        &mut self,
        heaps: &mut Heaps,
        (family, last): (Family, usize),
        meter: &mut Meter,
        mut after_heap: impl FnMut(&Monoid),
    ) -> Result<Option<Period>> {
        let taken = heaps.members(family).partition_point(|&heap| heap < self.monoid.heaps());
        let mut next_look = 0;
        for size in taken..=last {
            // Looking ever more rarely keeps the cost of all the looks linear.
            if size >= next_look {
                next_look = size + size / 128;
                meter.spend(8 * size)?;
                meter.budget().report("heaps", size as u64, None, "");
                if let Some(period) = self.period(heaps, family) {
                    return Ok(Some(period));
                }
            }
            let heap = heaps.coded(family, size, meter)?;
            self.extend(heaps, heap, meter)?;
            after_heap(&self.monoid);
        }
        Ok(self.period(heaps, family))
    }
}

/// For each shift, how long `values` agree with themselves when so shifted: the Z algorithm.
fn agreements(values: &[Element]) -> Vec<usize> {
    let mut lengths = vec![0; values.len()];
    let mut window = 0..0;
    for shift in 1..values.len() {
        let known = window.contains(&shift).then(|| lengths[shift - window.start]);
        let mut length = known.map_or(0, |known: usize| known.min(window.end - shift));
        while values.get(shift + length) == Some(&values[length]) {
            length += 1;
        }
        lengths[shift] = length;
        if shift + length > window.end {
            window = shift..shift + length;
        }
    }
    lengths
}
