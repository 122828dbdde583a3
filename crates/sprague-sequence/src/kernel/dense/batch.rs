//! Heaps that are worked out side by side, and the options that lead from one to another.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::sieve::Idle;
use crate::kernel::amounts::Amounts;
use crate::kernel::history::History;
use crate::kernel::team::SpinWait;

const PENDING: u64 = u64::MAX;
const GIVEN_UP: u64 = u64::MAX - 1;

/// The values of the heaps that follow a history. They must be fewer than the heaps in it.
pub(super) struct Batch<'a> {
    history: &'a History,
    amounts: &'a Amounts,
    values: Vec<AtomicU64>,
    started: AtomicU64,
}

impl<'a> Batch<'a> {
    pub fn new(history: &'a History, amounts: &'a Amounts, heaps: u64) -> Self {
        let values = (0..heaps).map(|_| PENDING.into()).collect();
        Self { history, amounts, values, started: 0.into() }
    }

    /// Hands out the heaps in order, since each may wait for those before it.
    pub fn next_turn(&self) -> Option<Turn<'_>> {
        let number = self.started.fetch_add(1, Relaxed);
        let heap = (number < self.values.len() as u64).then(|| self.history.len() + number)?;
        let shrinking = self.amounts.shrinking.first().copied().unwrap_or(u64::MAX);
        let nearest = shrinking.min(self.amounts.splitting[0] + 1);
        let (next, end) = (self.history.len(), (heap + 1).saturating_sub(nearest));
        Some(Turn { batch: self, heap, awaited: next..end, outcome: GIVEN_UP, spin: None })
    }

    /// The values up to the first that raises the bound, which those after it have not allowed for.
    pub fn finish(self) -> Vec<u32> {
        let mut values = Vec::new();
        for value in self.values.into_iter().map(AtomicU64::into_inner) {
            values.push(value as u32);
            if value >= self.history.bound() {
                break;
            }
        }
        values
    }

    fn slot(&self, heap: u64) -> &AtomicU64 {
        &self.values[(heap - self.history.len()) as usize]
    }
}

/// One heap of a batch. It reports when it is dropped, so that not even a panic leaves others waiting.
pub(super) struct Turn<'a> {
    batch: &'a Batch<'a>,
    pub heap: u64,
    /// The heaps of the batch that a move may leave, and that are not yet marked.
    awaited: std::ops::Range<u64>,
    outcome: u64,
    spin: Option<SpinWait>,
}

impl Turn<'_> {
    /// Marks the options that leave a finished heap of the batch, and tells whether that is all.
    pub fn mark_finished(&mut self, seen: &mut [bool], idle: Idle) -> bool {
        let Batch { history, amounts, .. } = self.batch;
        while !self.awaited.is_empty() {
            let (value, taken) =
                (self.batch.slot(self.awaited.start).load(Relaxed), self.heap - self.awaited.start);
            if value == PENDING {
                if idle == Idle::Yes {
                    self.spin.get_or_insert_with(SpinWait::new).wait(std::thread::yield_now);
                }
                return false;
            }
            // After a value that raises the bound, nothing that is found here will be kept.
            if value < history.bound() {
                seen[value as usize] |= amounts.shrinking.binary_search(&taken).is_ok();
                for amount in amounts.splitting.iter().take_while(|&&amount| amount < taken) {
                    seen[value as usize ^ history.recent.value(taken - amount) as usize] = true;
                }
            }
            self.awaited.start += 1;
        }
        true
    }

    pub fn finish(mut self, value: u32) {
        self.outcome = value.into();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.batch.slot(self.heap).store(self.outcome, Relaxed);
    }
}
