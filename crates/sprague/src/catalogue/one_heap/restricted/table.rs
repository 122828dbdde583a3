//! The values under any rule, heap after heap. The options of a heap are one range, so its mex
//! needs no pass over them.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::text::shorten;
use sprague_core::value::Known;

use super::fractal::Regular;
use super::{Bound, Restricted, STEPS_PER_EVALUATION};
use crate::catalogue::heap_lists::moves::offer_heap;
use crate::{Budget, Error, Limit, Moves, Natural, Result, Value};

const METHOD: &str = "mex over ranges, heap by heap";
const MAX_HEAPS: usize = 1 << 28;
const BATCH: usize = 1024;
const VALUES: &str = "the table of values";

#[derive(Default)]
pub(super) struct RangeTable {
    values: Vec<u32>,
    /// For Maximum Nim, a tree of minima whose leaves are one past the last heap of each value.
    latest: Vec<u32>,
    /// For Minimum Nim, the mex of the heaps up to each.
    running_mex: Vec<u32>,
}

impl RangeTable {
    fn note_latest(&mut self, heap: usize) {
        let mut node = self.latest.len() / 2 + self.values[heap] as usize;
        self.latest[node] = heap as u32 + 1;
        while node > 1 {
            node /= 2;
            self.latest[node] = self.latest[2 * node].min(self.latest[2 * node + 1]);
        }
    }

    /// The least value that no heap from `first` on has.
    fn mex_from(&mut self, first: u32, budget: &Budget) -> Result<u32> {
        if self.latest.get(1).is_none_or(|&earliest| earliest > first) {
            self.latest = budget.zeroed((2 * self.latest.len()).max(2) as u128, VALUES)?;
            for heap in 0..self.values.len() {
                if heap.is_multiple_of(BATCH) {
                    budget.spend(10 * BATCH as u64)?;
                }
                self.note_latest(heap);
            }
        }
        let mut node = 1;
        let leaves = self.latest.len() / 2;
        while node < leaves {
            node = 2 * node + usize::from(self.latest[2 * node] > first);
        }
        Ok((node - leaves) as u32)
    }

    fn push_next(&mut self, game: &Restricted, budget: &Budget) -> Result<()> {
        let heap = self.values.len();
        let border = heap - usize::try_from(game.f(&heap.into(), budget)?).expect("f(n) <= n");
        if game.bound == Bound::Most {
            let value = self.mex_from(border as u32, budget)?;
            self.values.push(value);
            self.note_latest(heap);
        } else {
            let value = self.running_mex[..border].last().copied().unwrap_or(0);
            self.values.push(value);
            self.running_mex.push(self.running_mex.last().map_or(1, |&mex| mex.max(value + 1)));
        }
        Ok(())
    }

    /// Extends the table to `heap`, and gives it as an index.
    fn reach(&mut self, game: &Restricted, heap: &Natural, budget: &Budget) -> Result<usize> {
        let Some(last) = usize::try_from(heap).ok().filter(|&last| last <= MAX_HEAPS) else {
            let reason = Regular::of(game, budget)?.err().map(|reason| format!(", and {reason}"));
            return Err(Error::too_large(format!(
                "heap {} is over the limit of 2^28 for a table{}",
                shorten(heap),
                reason.unwrap_or_default()
            )));
        };
        let more = (last + 1).saturating_sub(self.values.len());
        budget.reserve(&mut self.values, more, VALUES)?;
        if game.bound == Bound::Least {
            budget.reserve(&mut self.running_mex, more, VALUES)?;
        }
        let budget = budget.limited(Limit::TABLE);
        while self.values.len() <= last {
            if self.values.len().is_multiple_of(BATCH) {
                budget.spend(BATCH as u64 * STEPS_PER_EVALUATION)?;
                budget.report("heaps", self.values.len() as u64, Some(last as u64), "");
            }
            self.push_next(game, &budget)?;
        }
        Ok(last)
    }
}

impl Solver<Restricted> for RangeTable {
    fn value(&mut self, game: &Restricted, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        let heap = self.reach(game, at, oracle.budget())?;
        Ok(Some(Known::computed(u64::from(self.values[heap]).into(), METHOD)))
    }

    fn moves_to(
        &mut self,
        game: &Restricted,
        at: &Natural,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Natural>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let (heap, options) =
            (self.reach(game, at, oracle.budget())?, game.options(at, oracle.budget())?);
        let hits =
            (0..heap).rev().filter(|&left| target.to_u64() == Some(self.values[left].into()));
        let mut hits = hits.map(Natural::from).filter(|left| options.contains(left));
        Known::computed(Coverage::All, METHOD)
            .listing(hits.try_for_each(|left| offer_heap(at, left, moves)))
    }
}
