//! The values of a code, computed from its digits one heap at a time, and all kept.
//!
//! It has one shortcut. The class of a value is linear, so the parts of a split whose value is
//! common are of different classes, and going through the rare heaps finds every common option.
//! Other splits are then needed only while the least missing value is rare. That holds for every
//! mask, so a bad one can make the check slow but not wrong.

use sprague_core::{Error, Result};

pub(super) struct Replay {
    /// Each amount that can be taken, with its digit.
    pub moves: Vec<(usize, u8)>,
    /// The amounts that can leave two heaps.
    pub splits: Vec<usize>,
    pub mask: usize,
    /// If parity counts, an amount with the parity of all `splits`.
    pub parity: Option<usize>,
    pub values: Vec<u16>,
    pub rare: Vec<usize>,
    /// For each value, the last heap that had it among its options.
    seen: Vec<usize>,
}

impl Replay {
    pub fn new(moves: Vec<(usize, u8)>, mask: usize, with_parity: bool) -> Self {
        let splits: Vec<usize> = moves.iter().filter(|m| m.1 & 4 != 0).map(|m| m.0).collect();
        let parity = with_parity.then(|| splits.first().copied().unwrap_or(0));
        let (values, rare, seen) = (vec![0], Vec::new(), vec![0; 1 << 17]);
        Self { moves, splits, mask, parity, values, rare, seen }
    }

    /// The most that a move takes.
    pub fn last_place(&self) -> usize {
        self.moves.last().map_or(0, |last| last.0)
    }

    /// Only the parity of the heap matters.
    pub fn is_rare(&self, heap: usize, value: usize) -> bool {
        let extra = self.parity.map_or(0, |amount| heap + amount);
        ((value & self.mask).count_ones() as usize + extra).is_multiple_of(2)
    }

    /// Gives the steps that it took.
    pub fn add_heap(&mut self) -> Result<usize> {
        let heap = self.values.len();
        for &(amount, digit) in &self.moves {
            if (digit & 1 != 0 && amount == heap) || (digit & 2 != 0 && amount < heap) {
                self.seen[usize::from(self.values[heap - amount])] = heap;
            }
        }
        for total in self.splits.iter().map(|&amount| heap.saturating_sub(amount)) {
            for &part in self.rare.iter().take_while(|&&part| part < total) {
                self.seen[usize::from(self.values[part] ^ self.values[total - part])] = heap;
            }
        }
        let (mut least, mut part) = (0, 1);
        loop {
            while self.seen[least] == heap {
                least += 1;
            }
            if part > heap / 2 || !self.is_rare(heap, least) {
                break;
            }
            for total in self.splits.iter().map(|&amount| heap.saturating_sub(amount)) {
                for part in part..total.min(part + 16) {
                    self.seen[usize::from(self.values[part] ^ self.values[total - part])] = heap;
                }
            }
            part += 16;
        }
        if self.is_rare(heap, least) {
            self.rare.push(heap);
        }
        self.values.push(narrow(least)?);
        Ok(self.moves.len() + self.splits.len() * (self.rare.len() + part) + least)
    }
}

pub(super) fn narrow(value: usize) -> Result<u16> {
    u16::try_from(value)
        .map_err(|_| Error::too_large("the checker is limited to values below 2^16"))
}
