//! One heap of a subtraction game with a pass.
//!
//! The values with and without the pass depend only on the last `max(S)` of them, so a window that
//! recurs proves a period. For {2, 4n, 4n + 2} a formula serves, for any `n`.

use hashbrown::HashMap;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::{Known, Period, mex};
use sprague_sequence::repeats::repeats;

use super::{Barred, Pass, Stage};
use crate::catalogue::take_and_break::subtraction_amounts;
use crate::catalogue::take_and_break::two_and_fours::{FORMULA, by_formula};
use crate::{AnyGame, Budget, Limit, Meter, Natural, Result, Value};

/// The most heaps that are computed in search of a period.
const MAX_HEAPS: usize = 1 << 24;

/// The values of a subtraction game, without and with the pass, as far as they are computed.
pub(crate) struct PassValues {
    pub amounts: Vec<usize>,
    barred: Barred,
    pub values: Vec<[u32; 2]>,
    /// A period of both values together, once it is proved.
    pub period: Option<Period>,
}

impl PassValues {
    /// `None` if an amount is too large for a table.
    pub fn new(amounts: &[Natural], barred: Barred) -> Option<Self> {
        let small = |amount| usize::try_from(amount).ok().filter(|&amount| amount <= MAX_HEAPS / 4);
        let amounts = amounts.iter().map(small).collect::<Option<_>>()?;
        Some(Self { amounts, barred, values: Vec::new(), period: None })
    }

    /// The largest amount.
    pub fn reach(&self) -> usize {
        self.amounts.last().copied().unwrap_or(0)
    }

    /// Computes the first `count` heaps.
    pub fn extend(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let more = count.saturating_sub(self.values.len());
        budget.reserve(&mut self.values, more, "the table")?;
        let mut meter = Meter::new(&budget.limited(Limit::SEARCH));
        for heap in self.values.len()..count {
            let report = |budget: &Budget| budget.report("heaps", heap as u64, None, "");
            meter.advance(10 + 4 * self.amounts.len(), report)?;
            let options = self.amounts.iter().map_while(|&amount| heap.checked_sub(amount));
            let values = |side: usize| options.clone().map(move |left| (left, side));
            let value = |(left, side): (usize, usize)| u64::from(self.values[left][side]);
            let plain = mex(values(0).map(value));
            let may_pass = heap >= if self.barred == Barred::Empty { 1 } else { self.amounts[0] };
            let with_pass = mex(values(1).map(value).chain(may_pass.then_some(plain)));
            self.values.push([plain as u32, with_pass as u32]);
        }
        Ok(())
    }

    /// Computes heaps until there are `count`, or a period is proved, or the search gives up.
    pub fn search(&mut self, count: usize, budget: &Budget) -> Result<()> {
        while self.period.is_none() && self.values.len() < count.min(MAX_HEAPS) {
            let length = (2 * self.values.len()).max(256);
            self.extend(length, budget)?;
            budget.check_room(8 * length as u128, "the search for a period")?;
            let mut found = repeats(length, length / 2, |heap| self.values[heap]);
            let proved =
                found.find(|(period, start)| start + period + self.reach() as u64 <= length as u64);
            let period = proved.map(|(length, start)| Period { start, length, saltus: 0 });
            drop(found);
            self.period = period;
        }
        Ok(())
    }

    /// The least period of the values with the pass, which may be less than that of both.
    pub(super) fn period_with_pass(&mut self, budget: &Budget) -> Answer<Period> {
        self.search(usize::MAX, budget)?;
        let Some(both) = self.period else { return Ok(None) };
        let (start, length) = (both.start as usize, both.length as usize);
        let value = |heap: usize| {
            self.values[if heap < start { heap } else { start + (heap - start) % length }][1]
        };
        let mut least = length;
        for step in (1..length).filter(|step| length % step == 0) {
            budget.spend(length as u64)?;
            if (start..start + length).all(|heap| value(heap) == value(heap + step)) {
                least = step;
                break;
            }
        }
        let last_odd = (0..start).rfind(|&heap| value(heap) != value(heap + least));
        let period = Period {
            start: last_odd.map_or(0, |heap| heap as u64 + 1),
            length: least as u64,
            saltus: 0,
        };
        Ok(Some(Known::proved(
            period,
            "max(S) values in a row that recur, with and without the pass",
        )))
    }

    fn value_with_pass(&mut self, heap: &Natural, budget: &Budget) -> Answer<Value> {
        let index = usize::try_from(heap).unwrap_or(usize::MAX);
        self.search(index.saturating_add(1), budget)?;
        let value = |[_, with_pass]: [u32; 2]| u64::from(with_pass).into();
        Ok(match (self.values.get(index), self.period) {
            (Some(&both), _) => {
                Some(Known::computed(value(both), "a table of the heaps with a pass"))
            }
            (None, Some(period)) => {
                let both = self.values[period.reduce(heap).0 as usize];
                Some(Known::proved(value(both), format!("{period}, with the pass")))
            }
            (None, None) => None,
        })
    }
}

#[derive(Default)]
pub(super) struct OneHeap(HashMap<AnyGame, Option<PassValues>>);

impl Solver<Pass> for OneHeap {
    fn value(
        &mut self,
        &Pass(barred): &Pass,
        at: &Stage,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        let [part] = at.parts() else { return Ok(None) };
        let Some((amounts, heap)) = subtraction_amounts(part.game()).zip(part.heap()) else {
            return Ok(None);
        };
        if let Some([plain, with_pass]) = by_formula(&amounts, &heap) {
            // An odd heap is never emptied, so there such a pass is a Nim heap of 1.
            let value =
                if barred == Barred::Empty && &heap % 2u8 == 1 { plain ^ 1 } else { with_pass };
            return Ok(Some(Known::proved(value.into(), FORMULA)));
        }
        match self.0.entry(part.game().clone()).or_insert_with(|| PassValues::new(&amounts, barred))
        {
            Some(table) => table.value_with_pass(&heap, oracle.budget()),
            None => Ok(None),
        }
    }
}
