//! The values of Fibonacci nim, one heap size at a time.
//!
//! Raising the bound only adds options, so one running mex fills a row, and a row is kept as the
//! few bounds at which its value rises. The table up to `n` costs `n^2 / 2` steps.

use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use super::FibonacciNim;
use crate::catalogue::heap_lists::moves::Heaps;
use crate::{Budget, Limit, Meter, Value};

/// Beyond this the table would take hours.
const LARGEST_HEAP: usize = 1 << 21;

#[derive(Default)]
pub(super) struct Rows {
    /// For each heap, the bounds at which the value changes, with the new values.
    rises: Vec<Vec<(u32, u32)>>,
    /// For each heap, its value under the bound with which the next row reaches it, and how many
    /// rises that has passed.
    reached: Vec<(u32, u32)>,
}

impl Rows {
    fn add_row(&mut self) {
        let heap = self.rises.len();
        let mut seen = vec![false; heap + 2];
        let mut value = 0;
        let mut rises = Vec::new();
        for (taken, left) in (1..).zip((0..heap).rev()) {
            let (option, passed) = &mut self.reached[left];
            while let Some(&(_, risen)) =
                self.rises[left].get(*passed as usize).filter(|(bound, _)| *bound <= 2 * taken)
            {
                (*option, *passed) = (risen, *passed + 1);
            }
            seen[*option as usize] = true;
            if seen[value] {
                value += seen[value..].iter().take_while(|&&seen| seen).count();
                rises.push((taken, value as u32));
            }
        }
        self.rises.push(rises);
        self.reached.push((0, 0));
    }
}

impl Solver<FibonacciNim> for Rows {
    fn value(&mut self, game: &FibonacciNim, at: &Heaps, oracle: &mut dyn Oracle) -> Answer<Value> {
        let heap = game.lone_heap(at).and_then(|place| usize::try_from(&at[place]).ok());
        let Some(heap) = heap.filter(|&heap| heap <= LARGEST_HEAP) else { return Ok(None) };
        let mut meter = Meter::new(&oracle.budget().limited(Limit::SEARCH));
        while self.rises.len() <= heap {
            let done = self.rises.len();
            let total = Some(heap as u64);
            let report =
                |budget: &Budget| budget.report_growing("heaps", (done as u64, total), 2, "");
            meter.advance(done, report)?;
            meter.budget().reserve(&mut self.rises, 1, "the table")?;
            self.add_row();
        }
        let bound = u32::try_from(&at[at.len() - 1]).unwrap_or(u32::MAX);
        let risen = self.rises[heap].iter().rfind(|(from, _)| *from <= bound);
        let value = risen.map_or(0, |&(_, value)| u64::from(value));
        Ok(Some(Known::computed(value.into(), "a table with a running mex for each heap")))
    }
}
