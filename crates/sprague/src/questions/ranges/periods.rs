//! Losing heaps and sums of heaps, counted from a proved period of the values or the misère quotient.

use dashu_base::{DivRem, Gcd};
use itertools::Itertools;
use sprague_core::game::Oracle;
use sprague_core::value::bits::span;
use sprague_core::value::{Period, Trail};

use super::bounds::Axis;
use super::losing::{LIST, LosingReport, check_list};
use super::products::Tallies;
use super::sums::Tally;
use crate::catalogue::heap_lists::formulas::pairs;
use crate::planner::Planner;
use crate::planner::proofs::{Group, Order, Periodic, Progression};
use crate::{Convention, Limit, Meter, Methods, Natural, Result};

/// A range is left to a table if that has no more positions than this.
const LARGEST_TABLE: u64 = 1 << 24;
const STEPS_PER_HEAP: usize = 4;

/// A progression of heaps whose classes repeat after `length` terms.
struct Laps {
    heaps: Progression,
    length: u64,
}

impl Laps {
    /// The terms before the period starts, and the others.
    fn of(heaps: &Progression, periodic: &Periodic) -> impl Iterator<Item = Self> + use<> {
        let (Progression { first, step, count }, Period { start, length, .. }) =
            (heaps.clone(), periodic.period);
        let early = u64::try_from(&first).map_or(0, |it| start.saturating_sub(it).div_ceil(step));
        let early = Natural::from(early).min(count.clone());
        let later = Progression { first: &first + &early * step, step, count: count - &early };
        let parts = [
            (Progression { first, step, count: early }, start),
            (later, length / length.gcd(step)),
        ];
        parts.into_iter().filter(|(heaps, _)| !heaps.count.is_zero()).map(|(heaps, length)| Self {
            length: u64::try_from(&heaps.count).map_or(length, |count| count.min(length)),
            heaps,
        })
    }

    /// The terms of the first lap that the rules allow, by index and class.
    fn classes(&self, periodic: &Periodic) -> impl Iterator<Item = (u64, u32)> {
        let (first, _) = periodic.period.reduce(&self.heaps.first);
        let next = |heap: &u64| Some(periodic.reduced(heap + self.heaps.step));
        let terms = (0..self.length).zip(std::iter::successors(Some(first), next));
        terms.filter_map(|(index, heap)| Some((index, periodic.classes[heap as usize]?)))
    }

    fn add_to(&self, tallies: &mut Tallies, periodic: &Periodic, meter: &mut Meter) -> Result<()> {
        meter.spend(STEPS_PER_HEAP * self.length as usize + 200 * tallies.len())?;
        let Progression { first, step, count } = &self.heaps;
        let (laps, rest) = count.div_rem(self.length);
        // By class, and by whether the last lap reaches them: the terms, and their indices added up.
        let mut sums = vec![[(0u64, 0u128); 2]; tallies.len()];
        for (index, class) in self.classes(periodic) {
            let sum = &mut sums[class as usize][usize::from(index < rest)];
            *sum = (sum.0 + 1, sum.1 + u128::from(index));
        }
        for (tally, sums) in tallies.iter_mut().zip(sums) {
            for (laps, (terms, indices)) in [laps.clone(), &laps + 1u8].iter().zip(sums) {
                let indices = laps * indices + pairs(laps) * self.length * terms;
                tally.total += laps * terms * first + indices * step;
                tally.count += laps * terms;
            }
        }
        Ok(())
    }
}

impl LosingReport {
    /// For a cube with no condition. False if a table will do, or no period is proved soon.
    pub(super) fn by_period(&mut self, planner: &mut Planner, trail: &mut Trail) -> Result<bool> {
        let (space, options) = (self.space.clone(), planner.options());
        let (Axis { from, to, .. }, count) = (&space.axes[0], space.axes.len());
        let is_misere = options.convention == Convention::Misere;
        let axes = if is_misere { count as u32 } else { 1 };
        let table = u64::try_from(to).ok().and_then(|to| to.checked_pow(axes));
        if table.is_some_and(|table| table <= LARGEST_TABLE)
            || is_misere && options.methods != Methods::Best
            || space.is_sum() && self.positions.is_some()
        {
            return Ok(false);
        }
        let Some(known) = Periodic::of(&space.game, count, planner)? else { return Ok(false) };
        let meter = &mut Meter::new(&planner.budget().limited(Limit::PROOF));
        let (heaps, order) =
            (vec![Progression::between(from, to, 1)], Order::sorted_if(space.sorted));
        let kept = [vec![Group { heaps, count, order }]];
        self.count_periodic(&trail.take(known), &kept, meter).map(|()| true)
    }

    /// Counts the sums in these products. Only single heaps are listed.
    pub(super) fn count_periodic(
        &mut self,
        periodic: &Periodic,
        kept: &[Vec<Group>],
        meter: &mut Meter,
    ) -> Result<()> {
        let laps = |heaps: &[Progression]| {
            heaps.iter().flat_map(|heaps| Laps::of(heaps, periodic)).collect_vec()
        };
        let order = periodic.order();
        let tally = |heaps: &[Progression], meter: &mut Meter| {
            let (laps, mut tallies) = (laps(heaps), vec![Tally::default(); order]);
            let terms: u128 = laps.iter().map(|laps| u128::from(laps.length)).sum();
            meter.budget().afford(terms * STEPS_PER_HEAP as u128, Limit::PROOF)?;
            laps.iter().try_for_each(|laps| laps.add_to(&mut tallies, periodic, meter))?;
            Ok(tallies)
        };
        self.count_products(kept, periodic.sums(), tally, meter)?;
        let Some(positions) = &mut self.positions else { return Ok(()) };
        check_list(&self.count, 1, meter.budget())?;
        for laps in laps(&kept[0][0].heaps) {
            meter.spend(STEPS_PER_HEAP * laps.length as usize)?;
            let Progression { first, step, count } = &laps.heaps;
            for (index, _) in laps.classes(periodic).filter(|it| periodic.sums().is_losing(it.1)) {
                for lap in span(Natural::ZERO, (count - index - 1u8) / laps.length) {
                    meter.spend(60)?;
                    meter.budget().reserve(positions, 1, LIST)?;
                    positions.push(vec![first + (lap * laps.length + index) * step]);
                }
            }
        }
        positions.sort();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use crate::testing::options;
    use crate::{Basis, Bounds, Convention, Methods, Natural, count_losing, losing};

    /// Beyond the preperiod, a range counts as one that is whole periods lower.
    #[test]
    fn counts_agree_with_tables_of_small_heaps() {
        let far = Natural::from(12u8) << 200;
        let cases = [("S(2,4)", 6, 1), ("kayles", 72u8, 2), ("S(1,2)", 3, 4), ("S(2,4)", 6, 2)];
        for ((name, low, heaps), sorted) in cases.into_iter().cartesian_product([false, true]) {
            let [small, huge] = [Natural::ZERO, far.clone()].map(|by| {
                let (from, to) = (&by + low, by + (low + 6));
                let bounds = Bounds { from, to, heaps: Some(heaps), sorted, ..Bounds::default() };
                let ask = if heaps == 1 { losing } else { count_losing };
                let play = options(Methods::Best, Convention::Misere);
                ask(&crate::game(name).unwrap(), &bounds, &play).unwrap()
            });
            assert_eq!(huge.basis, Basis::Proved);
            assert!(huge.method.contains("quotient") && !small.count.is_zero(), "{}", huge.method);
            assert_eq!(huge.positions.map(|it| it.len()), small.positions.map(|it| it.len()));
            assert_eq!(huge.total, small.total + &small.count * &far * heaps, "{name}");
            assert_eq!((huge.count, huge.winning), (small.count, small.winning), "{name}");
        }
    }
}
