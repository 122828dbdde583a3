//! The two classes of values, rare and common (Gangolli and Plambeck).
//!
//! A heap is common when `value & mask` has an odd number of bits. In some games the parity of the
//! heap counts as one more bit (Beling). Either way the class of a split is the sum of the classes
//! of its parts, so a split of the common class has exactly one rare part.
//!
//! Dropping the lowest bit of the mask from a value gives its *index*: its rank within its class.
//! The index of a nim-sum is the nim-sum of the indices.

use serde::{Deserialize, Serialize};

use super::amounts::Amounts;
use super::digits::Digits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Classes {
    /// Never zero.
    pub mask: u32,
    /// Bit `p` is set if the classes are swapped at heaps of parity `p`. At most one is.
    pub swapped: u8,
}

impl Classes {
    #[inline(always)]
    fn swap(self, heap: u64) -> u32 {
        u32::from(self.swapped >> (heap % 2) & 1)
    }

    /// Whether `value` would make `heap` common.
    #[inline(always)]
    pub fn is_common(self, heap: u64, value: u32) -> bool {
        (value & self.mask).count_ones() & 1 != self.swap(heap)
    }

    /// Whether taking `amount` from a common heap leaves an option of the common class.
    pub fn survive_taking(self, amount: u64) -> bool {
        self.swapped == 0 || amount.is_multiple_of(2)
    }

    #[inline(always)]
    fn pivot(self) -> u32 {
        self.mask & self.mask.wrapping_neg()
    }

    #[inline(always)]
    pub fn index(self, value: u32) -> u32 {
        let below = self.pivot() - 1;
        value & below | value >> 1 & !below
    }

    /// The value with this index that would make `heap` rare.
    #[inline(always)]
    pub fn rare_value(self, heap: u64, index: u32) -> u32 {
        let spread = index + (index & !(self.pivot() - 1));
        if self.is_common(heap, spread) { spread | self.pivot() } else { spread }
    }

    /// The index of each heap from `start` on, or `rare` where it is not common. Its value must fit
    /// 16 bits.
    #[inline(always)]
    pub fn common_indices(self, (values, start): (&Digits, u64), rare: u16, indices: &mut [u16]) {
        indices.fill(0);
        for digit in 0..values.arrays().len().min(2) {
            let bytes = values.slice(digit, start..start + indices.len() as u64);
            for (value, &byte) in indices.iter_mut().zip(bytes) {
                *value |= u16::from(byte) << (8 * digit);
            }
        }
        let (mask, below) = (self.mask as u16, self.pivot() as u16 - 1);
        let (mut swap, alternates) = (self.swap(start) as u16, u16::from(self.swapped != 0));
        for value in indices {
            let bits = ((*value & mask).count_ones() as u16).wrapping_add(swap);
            *value = if bits & 1 == 1 { *value & below | *value >> 1 & !below } else { rare };
            swap = swap.wrapping_add(alternates);
        }
    }

    /// The values of the common heaps from `start` on, which have these indices.
    #[inline(always)]
    pub fn common_values(self, start: u64, indices: &[u16], values: &mut Vec<u16>) {
        let (mask, pivot) = (self.mask as u16, self.pivot() as u16);
        let (first_swap, alternates) = (self.swap(start) as u16, u16::from(self.swapped != 0));
        values.resize(indices.len(), 0);
        let mut swap = first_swap;
        for (value, &index) in values.iter_mut().zip(indices) {
            let spread = index.wrapping_add(index & !(pivot - 1));
            let bits = ((spread & mask).count_ones() as u16).wrapping_add(swap);
            *value = if bits & 1 == 0 { spread | pivot } else { spread };
            swap = swap.wrapping_add(alternates);
        }
    }
}

/// How often each value has occurred, at even heaps and at odd ones, from heap 1 on.
pub(super) struct Census {
    counts: Vec<[i64; 2]>,
    end: u64,
}

impl Census {
    pub fn new() -> Self {
        Self { counts: Vec::new(), end: 1 }
    }

    /// The classes with the fewest rare heaps among `values`, all below `bound`, and that number.
    pub fn best(&mut self, values: &Digits, bound: u64, amounts: &Amounts) -> (Classes, u64) {
        self.counts.resize(bound as usize, [0; 2]);
        for heap in self.end..values.end() {
            self.counts[values.value(heap) as usize][(heap % 2) as usize] += 1;
        }
        self.end = values.end();
        let excess = self.excess_of_rare_heaps();
        // The parts of a split and the whole must add up, parities included.
        let swaps = [Some(0), amounts.shared_parity().map(|parity| 2 >> parity)];
        let scores = swaps.into_iter().flatten().flat_map(|swapped| {
            (1..).zip(&excess[1..]).map(move |(mask, &[even, odd])| {
                let excess = [even + odd, odd - even, even - odd][usize::from(swapped)];
                (Classes { mask, swapped }, excess)
            })
        });
        let (classes, excess) = scores.min_by_key(|score| score.1).expect("the bound is above 1");
        (classes, (self.end - 1).saturating_add_signed(excess) / 2)
    }

    /// For every mask, the rare heaps less the common ones: a Walsh–Hadamard transform.
    fn excess_of_rare_heaps(&self) -> Vec<[i64; 2]> {
        let mut sums = self.counts.clone();
        for bit in 0..sums.len().ilog2() {
            for block in sums.chunks_mut(2 << bit) {
                let (clear, set) = block.split_at_mut(1 << bit);
                for (a, b) in clear.as_flattened_mut().iter_mut().zip(set.as_flattened_mut()) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }
        sums
    }
}
