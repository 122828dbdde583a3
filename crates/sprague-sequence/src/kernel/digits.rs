//! A run of values, stored as one array for each of their bytes.
//!
//! A search compares 64 low bytes at once and reads the others only on a match. A new array is
//! added when the first value needs it, so values widen from 8 to 32 bits without being copied.

use std::ops::Range;

use sprague_core::{Budget, Result};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Digits {
    /// The heap of the first value.
    start: u64,
    /// The least significant byte first. There is at least one, and all are equally long.
    arrays: Vec<Vec<u8>>,
}

impl Digits {
    pub fn starting_at(start: u64) -> Self {
        Self { start, arrays: vec![Vec::new()] }
    }

    /// `None` unless there are one to four arrays of one length.
    pub fn from_arrays(start: u64, arrays: Vec<Vec<u8>>) -> Option<Self> {
        let length = arrays.first()?.len();
        start.checked_add(length as u64)?;
        let sound = arrays.len() <= 4 && arrays.iter().all(|array| array.len() == length);
        sound.then_some(Self { start, arrays })
    }

    pub fn start(&self) -> u64 {
        self.start
    }

    pub fn end(&self) -> u64 {
        self.start + self.arrays[0].len() as u64
    }

    pub fn arrays(&self) -> &[Vec<u8>] {
        &self.arrays
    }

    pub fn bytes(&self) -> u64 {
        self.arrays.iter().map(|array| array.len() as u64).sum()
    }

    /// Where `heap` is in each array.
    #[inline(always)]
    pub fn offset(&self, heap: u64) -> usize {
        (heap - self.start) as usize
    }

    /// One byte of the values of `heaps`.
    #[inline(always)]
    pub fn slice(&self, digit: usize, heaps: Range<u64>) -> &[u8] {
        &self.arrays[digit][self.offset(heaps.start)..self.offset(heaps.end)]
    }

    #[inline(always)]
    pub fn value(&self, heap: u64) -> u32 {
        let at = self.offset(heap);
        match &self.arrays[..] {
            [low] => u32::from(low[at]),
            [low, high] => u32::from(low[at]) | u32::from(high[at]) << 8,
            wide => wide.iter().rev().fold(0, |value, array| value << 8 | u32::from(array[at])),
        }
    }

    /// Replaces the contents of `values` by those of `heaps`.
    #[inline(always)]
    pub fn read(&self, heaps: Range<u64>, values: &mut Vec<u32>) {
        values.clear();
        values.resize((heaps.end - heaps.start) as usize, 0);
        for digit in 0..self.arrays.len() {
            for (value, &byte) in values.iter_mut().zip(self.slice(digit, heaps.clone())) {
                *value |= u32::from(byte) << (8 * digit);
            }
        }
    }

    /// Makes room for `more` heaps, with nothing to spare beyond `most` in all.
    pub fn reserve(&mut self, more: u64, most: u64, budget: &Budget) -> Result<()> {
        for array in &mut self.arrays {
            budget.reserve(array, more as usize, "the sequence")?;
            let useful = most.max(array.len() as u64 + more);
            array.shrink_to(usize::try_from(useful).unwrap_or(usize::MAX));
        }
        Ok(())
    }

    /// Makes room for values up to `largest`.
    pub fn widen(&mut self, largest: u32) {
        while u64::from(largest) >> (8 * self.arrays.len()) != 0 {
            self.arrays.push(vec![0; self.arrays[0].len()]);
        }
    }

    pub fn into_arrays(self) -> Vec<Vec<u8>> {
        self.arrays
    }

    pub fn push(&mut self, value: u32) {
        self.widen(value);
        for (array, byte) in self.arrays.iter_mut().zip(value.to_le_bytes()) {
            array.push(byte);
        }
    }

    /// Appends values that are no wider than those already held.
    #[inline(always)]
    pub fn extend(&mut self, values: &[u16]) {
        for (digit, array) in self.arrays.iter_mut().enumerate() {
            let old = array.len();
            array.resize(old + values.len(), 0);
            for (byte, &value) in array[old..].iter_mut().zip(values) {
                *byte = value.unbounded_shr(8 * digit as u32) as u8;
            }
        }
    }

    pub fn copy(&self, heaps: Range<u64>) -> Self {
        let copy = |digit| self.slice(digit, heaps.clone()).to_vec();
        Self { start: heaps.start, arrays: (0..self.arrays.len()).map(copy).collect() }
    }

    /// Drops the heaps from `end` on.
    pub fn truncate(&mut self, end: u64) {
        let kept = self.offset(end);
        self.arrays.iter_mut().for_each(|array| array.truncate(kept));
    }

    /// Drops the heaps before `start`.
    pub fn drop_before(&mut self, start: u64) {
        let dropped = self.offset(start);
        self.arrays.iter_mut().for_each(|array| drop(array.drain(..dropped)));
        self.start = start;
    }
}
