//! Values of codes that never split a heap: subtraction sets and all-but sets.
//!
//! The amounts that may be taken form runs. From one heap to the next, each run gains an option at
//! one end and loses one at the other, so a count of each value among the options is kept up to
//! date in two steps a run, however long the runs are.

use sprague_core::code::Code;
use sprague_core::value::mex_of_bits;
use sprague_core::{Budget, Error, Meter, Result};

use crate::Sink;

pub(super) struct Subtracting {
    code: Code,
    /// The first amount of each run that leaves a heap, and the first after it.
    runs: Vec<(u64, u64)>,
    /// The latest values, at their heap modulo a power of two.
    recent: Vec<u32>,
    counts: Vec<u32>,
    /// One bit for each value whose count is not zero.
    present: Vec<u64>,
    /// No value below this is missing.
    floor: usize,
    len: u64,
}

impl Subtracting {
    pub fn new(code: &Code) -> Self {
        let mut runs: Vec<(u64, u64)> = Vec::new();
        let beyond = code.last_place() + 1;
        for (amount, _) in code.partial_takes().take_while(|&(amount, _)| amount <= beyond) {
            let end = if amount == beyond { u64::MAX } else { amount + 1 };
            match runs.last_mut() {
                Some(run) if run.1 == amount => run.1 = end,
                _ => runs.push((amount, end)),
            }
        }
        let recent = vec![0; (beyond as usize + 1).next_power_of_two()];
        let (counts, present) = (vec![0; 64], vec![0]);
        Self { code: code.clone(), runs, recent, counts, present, floor: 0, len: 0 }
    }

    pub fn advance(&mut self, end: u64, budget: &Budget, sink: Sink<'_>) -> Result<()> {
        let batch = (1 << 16) / (self.runs.len() as u64 + 1) + 1;
        let mut meter = Meter::new(budget);
        while self.len < end {
            let heaps = batch.min(end - self.len) as usize;
            meter.spend(heaps * (8 + 2 * self.runs.len()))?;
            if self.counts.len() > 1 << 31 {
                return Err(Error::too_large("the values pass 2^31, the limit of this engine"));
            }
            // Values that rise with the heap double the counts when they reach their end.
            if self.floor + heaps + 2 > self.counts.len() {
                budget.check_room(self.counts.len() as u128 * 5, "the count of each value")?;
            }
            let run: Vec<u32> = (0..heaps).map(|_| self.next()).collect();
            sink(&run)?;
        }
        Ok(())
    }

    fn next(&mut self) -> u32 {
        let (heap, wrap) = (self.len, self.recent.len() as u64 - 1);
        for index in 0..self.runs.len() {
            let (first, after) = self.runs[index];
            if heap > first {
                self.add(self.recent[((heap - first) & wrap) as usize] as usize);
            }
            if heap > after {
                self.remove(self.recent[((heap - after) & wrap) as usize] as usize);
            }
        }
        let takes_all = self.code.digit(heap).leaves(0);
        if takes_all {
            self.add(0);
        }
        let full = self.floor / 64;
        self.floor = mex_of_bits(full, self.present[full..].iter().copied());
        let value = self.floor as u32;
        // The whole-heap move stays available for ever only where its digit recurs.
        if takes_all && heap <= self.code.last_place() {
            self.remove(0);
        }
        if value as usize + 2 > self.counts.len() {
            self.counts.resize(2 * self.counts.len(), 0);
            self.present.resize(self.counts.len() / 64, 0);
        }
        self.recent[(heap & wrap) as usize] = value;
        self.len += 1;
        value
    }

    fn add(&mut self, value: usize) {
        self.counts[value] = self.counts[value].saturating_add(1);
        self.present[value / 64] |= 1 << (value % 64);
    }

    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.present[value / 64] &= !(1 << (value % 64));
            self.floor = self.floor.min(value);
        }
    }
}
