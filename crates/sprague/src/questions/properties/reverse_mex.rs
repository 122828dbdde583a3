//! The reverse-mex property of a subtraction game: each value is also the mex over the heaps that
//! can move to it. With a pass, the heap's own value without the pass joins them.

use sprague_core::game::Oracle;
use sprague_core::value::mex;

use super::{Property, Study};
use crate::compounds::pass::PassValues;
use crate::{Basis, Error, Limit, Meter, Natural, Result};

/// How far a period is sought, which settles the property for all heaps.
const HEAPS_FOR_PERIOD: usize = 1 << 20;

impl Study {
    pub(super) fn reverse_mex(
        &mut self,
        amounts: &[Natural],
        to: Option<u64>,
    ) -> Result<Vec<Property>> {
        let budget = self.planner.budget();
        let mut table = PassValues::new(amounts)
            .ok_or_else(|| Error::too_large("an amount is too large for a table"))?;
        if to.is_none() && self.allows_theorems() {
            table.search(HEAPS_FOR_PERIOD.max(16 * table.reach()), budget)?;
        }
        let last = match (to, table.period) {
            (Some(to), _) => usize::try_from(to).unwrap_or(usize::MAX),
            (None, Some(period)) => (period.start + period.length - 1) as usize,
            (None, None) => table.values.len().max(1000),
        };
        table.extend(last.saturating_add(table.reach() + 1), budget)?;
        let mut meter = Meter::new(&budget.limited(Limit::SEARCH));
        let sides = ["reverse-mex", "reverse-mex-with-pass"].into_iter().enumerate();
        sides.map(|(side, name)| check(&table, name, side, last, &mut meter)).collect()
    }
}

/// `side` is 0 without the pass and 1 with it.
fn check(
    table: &PassValues,
    name: &'static str,
    side: usize,
    last: usize,
    meter: &mut Meter,
) -> Result<Property> {
    let reverse = |heap: usize| {
        let above = table.amounts.iter().map(|amount| table.values[heap + amount][side]);
        mex(above.chain((side == 1).then(|| table.values[heap][0])).map(u64::from))
    };
    let mut failing = None;
    for heap in 0..=last {
        meter.spend(5 + 2 * table.amounts.len())?;
        if reverse(heap) != u64::from(table.values[heap][side]) {
            failing = Some((failing.map_or(heap, |(first, _)| first), heap));
        }
    }
    let failure = failing.map(|(first, latest)| {
        let later = match table.period {
            Some(period) if latest as u64 >= period.start => "it fails in every period".to_owned(),
            Some(_) => format!("it holds from heap {} on", latest + 1),
            None => format!("up to heap {last}, the last failure is at {latest}"),
        };
        let (value, mex) = (table.values[first][side], reverse(first));
        (first.to_string(), format!("its value is {value}, and the reverse mex is {mex}; {later}"))
    });
    Ok(match table.period {
        Some(_) => Property {
            basis: Basis::Proved,
            ..Property::checked(name, "one heap of any size".to_owned(), failure, Basis::Proved)
        },
        None => {
            Property::checked(name, format!("one heap of at most {last}"), failure, Basis::Computed)
        }
    })
}
