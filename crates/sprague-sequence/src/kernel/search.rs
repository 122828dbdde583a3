//! Searching the splits of a heap for one value, 64 splits at a time.

use std::ops::Range;

use sprague_core::Budget;
use sprague_core::processor::InstructionSet;

use super::amounts::Amounts;
use super::digits::Digits;
use super::history::{ExtendError, History};
use super::lanes::{LANES, Lanes, set_bits, with_lanes};

/// The ways to split `total` counters, each named by its smaller part.
#[derive(Clone, Copy)]
pub(super) struct Splits<'a> {
    pub smaller: &'a Digits,
    pub larger: &'a Digits,
    pub total: u64,
}

impl<'a> Splits<'a> {
    pub fn in_memory(history: &'a History, total: u64) -> Self {
        Self { smaller: history.first(), larger: &history.recent, total }
    }

    /// The first part for which one of the two heaps is not held.
    pub fn held_end(&self) -> u64 {
        self.smaller.end().min((self.total + 1).saturating_sub(self.larger.start()))
    }

    #[inline(always)]
    pub fn value(&self, part: u64) -> u32 {
        self.smaller.value(part) ^ self.larger.value(self.total - part)
    }

    /// One byte of the smaller heaps, and of the larger ones, which run the other way.
    #[inline(always)]
    pub fn bytes(&self, digit: usize, parts: Range<u64>) -> (&'a [u8], &'a [u8]) {
        let others = self.total + 1 - parts.end..self.total + 1 - parts.start;
        (self.smaller.slice(digit, parts), self.larger.slice(digit, others))
    }

    /// The least of `parts` whose split has this value.
    #[inline(always)]
    pub fn find<L: Lanes>(&self, parts: Range<u64>, value: u32) -> Option<u64> {
        if parts.end < parts.start + LANES as u64 {
            return parts.into_iter().find(|&part| self.value(part) == value);
        }
        let (smaller, larger) = self.bytes(0, parts.clone());
        let (wanted, last) = (L::splat(value as u8), smaller.len() - LANES);
        let mut at = 0;
        loop {
            let low_bytes = L::load_at(smaller, at).xor(L::load_at(larger, last - at).reversed());
            for lane in set_bits(low_bytes.equal_lanes(wanted)) {
                let part = parts.start + (at + lane) as u64;
                if self.value(part) == value {
                    return Some(part);
                }
            }
            if at == last {
                return None;
            }
            at = last.min(at + LANES);
        }
    }
}

/// Whether a split of `heap` into heaps that are in memory has this value.
#[inline(always)]
pub(super) fn held_split_has<L: Lanes>(
    history: &History,
    amounts: &Amounts,
    heap: u64,
    value: u32,
) -> bool {
    // One amount may have no such split at all, so the amounts take turns, ever deeper.
    let mut depth = 1..1 + 8 * LANES as u64;
    while depth.start <= heap / 2 {
        for total in amounts.totals(heap) {
            let splits = Splits::in_memory(history, total);
            let end = depth.end.min(amounts.parts_end(total)).min(splits.held_end());
            if splits.find::<L>(depth.start..end, value).is_some() {
                return true;
            }
        }
        depth = depth.end..depth.end.saturating_mul(4);
    }
    false
}

/// Whether any split of `heap` has this value.
pub(super) fn any_split_has(
    isa: InstructionSet,
    history: &History,
    amounts: &Amounts,
    (heap, value): (u64, u32),
    budget: &Budget,
) -> Result<bool, ExtendError> {
    const PARTS_AT_ONCE: u64 = 1 << 20;
    if with_lanes!(isa, L => held_split_has::<L>(history, amounts, heap, value)) {
        return Ok(true);
    }
    for total in amounts.totals(heap) {
        let mut start = Splits::in_memory(history, total).held_end().max(1);
        while start < amounts.parts_end(total) {
            budget.check()?;
            let end = amounts.parts_end(total).min(start + PARTS_AT_ONCE);
            let smaller = &history.copy(start..end)?;
            let larger = &history.copy(total + 1 - end..total + 1 - start)?;
            let splits = Splits { smaller, larger, total };
            if with_lanes!(isa, L => splits.find::<L>(start..end, value)).is_some() {
                return Ok(true);
            }
            start = end;
        }
    }
    Ok(false)
}
