//! The losing positions of a range, where a theorem tallies those of any box.

use std::ops::RangeInclusive;

use sprague_prove::Automaton;

use super::losing::{LIST, LosingReport, check_list};
use crate::catalogue::losses::Counter;
use crate::{Error, Meter, Natural, Result};

/// The most losing positions that are tested one by one for an order or a condition.
const MAX_TESTED: u32 = 1 << 16;

/// Halves a box with this tally until each losing position is alone.
fn members(
    counter: &mut Counter,
    whole: (Vec<RangeInclusive<Natural>>, [Natural; 2]),
    meter: &mut Meter,
) -> Result<Vec<Vec<Natural>>> {
    let (mut boxes, mut found) = (vec![whole], Vec::new());
    while let Some((mut low, [count, total])) = boxes.pop() {
        meter.spend(200 * low.len())?;
        meter.budget().reserve(&mut found, 1, LIST)?;
        match low.iter().position(|range| range.start() < range.end()) {
            _ if count.is_zero() => {}
            _ if count.is_one() && low.len() == 1 => found.push(vec![total]),
            None => found.push(low.iter().map(|range| range.start().clone()).collect()),
            Some(axis) => {
                let (mut high, (from, to)) = (low.clone(), low[axis].clone().into_inner());
                let middle: Natural = (&from + &to) >> 1;
                (high[axis], low[axis]) = (&middle + 1u8..=to, from..=middle);
                let tally = counter(&low, meter)?;
                boxes.push((high, [count - &tally[0], total - &tally[1]]));
                boxes.push((low, tally));
            }
        }
    }
    Ok(found)
}

impl LosingReport {
    /// `kept` has the positions that are in order and meet the condition.
    pub(super) fn count_boxes(
        &mut self,
        mut counter: Counter,
        kept: &Automaton,
        ranges: &[RangeInclusive<Natural>],
        meter: &mut Meter,
    ) -> Result<()> {
        let tally = counter(ranges, meter)?;
        let is_narrowed = self.condition.is_some() || self.space.sorted && ranges.len() > 1;
        let list =
            |meter: &mut Meter| members(&mut counter, (ranges.to_vec(), tally.clone()), meter);
        self.count_kept((tally.clone(), list), is_narrowed, kept, ranges, meter)
    }

    /// Takes the tally of some losing positions. They are listed only if that is asked for, or if
    /// they are narrowed to those that are kept.
    pub(super) fn count_kept(
        &mut self,
        (mut tally, list): ([Natural; 2], impl FnOnce(&mut Meter) -> Result<Vec<Vec<Natural>>>),
        is_narrowed: bool,
        kept: &Automaton,
        ranges: &[RangeInclusive<Natural>],
        meter: &mut Meter,
    ) -> Result<()> {
        if is_narrowed && tally[0] > MAX_TESTED.into() {
            return Err(Error::too_large(format!(
                "no automaton has the losing positions, and an order or a condition is tested on \
                 at most {MAX_TESTED} of them"
            )));
        }
        if is_narrowed || self.positions.is_some() {
            self.count = if is_narrowed { Natural::ZERO } else { tally[0].clone() };
            check_list(&tally[0], ranges.len(), meter.budget())?;
            let mut listed = list(meter)?;
            if is_narrowed {
                for number in listed.iter().flatten() {
                    meter.spend(4000 * (1 + number.as_words().len()))?;
                }
                listed.retain(|at| kept.accepts(at));
                tally = [listed.len().into(), listed.iter().flatten().sum()];
            }
            self.positions = self.positions.take().and(Some(listed));
        }
        self.winning = kept.within(ranges, meter)?.count - &tally[0];
        [self.count, self.total] = tally;
        Ok(())
    }
}
