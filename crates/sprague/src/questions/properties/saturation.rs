//! Whether a game has the values of the saturation on its own positions, and the least weight of
//! moves that gives those values.

use sprague_core::game::Oracle;

use super::heap_box::{Cell, HeapBox};
use super::{Property, Study};
use crate::catalogue::deduction::Deduction;
use crate::catalogue::many_heaps::saturation::Base;
use crate::{Basis, Budget, Limit, Meter, Natural, Result};

/// The saturation on a box, found one position at a time.
struct Saturated<'a> {
    base: &'a Base,
    side: u64,
    /// For each vector of amounts, as its place in the box: its weight if it is a move, else 0.
    weights: Vec<Option<usize>>,
    /// The positions so far, with their places in the box and their values.
    done: Vec<(&'a [u64], usize, usize)>,
    /// The least weight that keeps the values so far.
    least_weight: usize,
    meter: Meter,
}

impl<'a> Saturated<'a> {
    fn new(base: &'a Base, region: &HeapBox, budget: &Budget) -> Self {
        let side = region.to + 1;
        let meter = Meter::new(&budget.limited(Limit::SEARCH));
        let weights = vec![None; side.pow(region.heaps as u32) as usize];
        Self { base, side, weights, done: Vec::new(), least_weight: 1, meter }
    }

    /// The value of the next position, all of whose options came before.
    fn add(&mut self, heaps: &'a [u64]) -> Result<usize> {
        let place = heaps.iter().fold(0, |place, heap| place * self.side + heap) as usize;
        self.meter.spend(4 * self.done.len())?;
        // For each value, the lightest move to it.
        let mut lightest = vec![usize::MAX; self.done.len() + 1];
        for &(option, option_place, value) in &self.done {
            if option.iter().zip(heaps).any(|(after, before)| after > before) {
                continue;
            }
            let weight = *self.weights[place - option_place].get_or_insert_with(|| {
                let taken = heaps.iter().zip(option).map(|(before, after)| before - after);
                let taken: Vec<Natural> =
                    taken.filter(|&taken| taken > 0).map(Natural::from).collect();
                if self.base.saturates(&taken) { taken.len() } else { 0 }
            });
            if weight > 0 {
                lightest[value] = lightest[value].min(weight);
            }
        }
        let needed = lightest.into_iter().take_while(|&weight| weight != usize::MAX);
        self.least_weight = needed.clone().fold(self.least_weight, usize::max);
        let value = needed.count();
        self.done.push((heaps, place, value));
        Ok(value)
    }
}

impl Study {
    pub(super) fn saturation(
        &mut self,
        region: &HeapBox,
        base: Option<Base>,
    ) -> Result<Vec<Property>> {
        let theory = region.game.theory();
        let own_base = theory.and_then(|theory| theory.base()).map(Base::new).transpose()?;
        let is_saturation = own_base.is_some();
        let base = base.or(own_base).unwrap_or_else(Base::binary);
        let everywhere = format!("{}, in base {base}", region.everywhere());
        let trusted = theory.filter(|_| self.allows_theorems());
        let least = trusted.and_then(|theory| theory.least_weight(base.radices(), region.heaps));
        let is_saturated =
            trusted.and_then(|theory| theory.is_saturated(base.radices(), region.heaps));
        let proved =
            is_saturated.map(|holds| Property::proved("saturated", holds, everywhere.clone()));
        let weight = least
            .map(|least| Property::number("least-weight", least.into(), everywhere, Basis::Proved));
        if is_saturated == Some(true) && weight.is_some() {
            return Ok(proved.into_iter().chain(weight).collect());
        }
        let needs_weight = is_saturation && weight.is_none();
        let (checked, weight_seen) = self.saturation_on_box(region, &base, needs_weight)?;
        let saturated = proved.filter(|_| checked.holds == Some(true)).unwrap_or(checked);
        Ok([saturated].into_iter().chain(weight.or(weight_seen)).collect())
    }

    /// The least weight is given too if the whole box was seen, which `to_the_end` insists on.
    fn saturation_on_box(
        &mut self,
        region: &HeapBox,
        base: &Base,
        to_the_end: bool,
    ) -> Result<(Property, Option<Property>)> {
        let cells = region.cells(self.planner.budget())?;
        let mut saturated = Saturated::new(base, region, self.planner.budget());
        let (mut deduction, mut failure) = (Deduction::open(&mut self.planner), None);
        for Cell { numbers, parts } in &cells {
            let wanted = saturated.add(numbers)?;
            if failure.is_some() {
                continue;
            }
            let value = deduction.nimber(parts)?;
            if *value.size() != wanted.into() {
                let reason = format!(
                    "its value is {value}, and the saturation in base {base} gives {wanted}"
                );
                failure = Some((region.write(parts), reason));
                if !to_the_end {
                    break;
                }
            }
        }
        let range = format!("{}, in base {base}", region.range());
        let weight = (to_the_end || failure.is_none()).then(|| {
            Property::number(
                "least-weight",
                saturated.least_weight.into(),
                range.clone(),
                Basis::Computed,
            )
        });
        Ok((Property::checked("saturated", range, failure, deduction.conclude(()).basis), weight))
    }
}
