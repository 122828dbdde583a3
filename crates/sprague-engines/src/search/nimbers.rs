//! A second copy of the nimbers whose keys fit one word, in a word each.
//!
//! Most lookups want a value, and most entries of the transposition table only rule some out. This
//! table is a small fraction of its size, so it stays in the cache far longer. A key is multiplied
//! by an odd number, which loses nothing. The top bits give its place, and the others are stored.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use sprague_core::processor::prefetch;
use sprague_core::{Meter, Result};

use super::Grundy;
use crate::pages::zeroed;

/// The bits of an entry that hold the nimber plus one. A place has at least as many.
const VALUE_BITS: u32 = 8;

/// The key as one word, if it fits.
#[inline(always)]
pub(super) fn short<const W: usize>(key: &[u64; W]) -> Option<u64> {
    key[1..].iter().all(|&word| word == 0).then_some(key[0])
}

pub(super) struct Nimbers {
    entries: Vec<AtomicU64>,
    shift: u32,
    filled: AtomicU64,
    /// The most bytes that it may come to take.
    most_bytes: u64,
}

impl Nimbers {
    /// The largest table within `bytes`, or the smallest of all.
    pub fn new(bytes: u64, most_bytes: u64, meter: &mut Meter) -> Result<Self> {
        let bits = (bytes / 8).max(1 << VALUE_BITS).ilog2();
        let entries = zeroed(1 << bits, AtomicU64::default, meter)?;
        Ok(Self { entries, shift: 64 - bits, filled: AtomicU64::new(0), most_bytes })
    }

    pub fn count_filled(&self, slots: u64) {
        self.filled.fetch_add(slots, Relaxed);
    }

    fn doubled_bytes(&self) -> u64 {
        2 * size_of_val(&self.entries[..]) as u64
    }

    pub fn is_crowded(&self) -> bool {
        self.doubled_bytes() <= self.most_bytes
            && 2 * self.filled.load(Relaxed) > self.entries.len() as u64
    }

    /// Doubles the table, or stops its growth for good if that would take more than `room` bytes.
    pub fn grow_if_crowded(&mut self, room: u64, meter: &mut Meter) -> Result<()> {
        if self.is_crowded() && self.doubled_bytes() > room {
            self.most_bytes = 0;
        } else if self.is_crowded() {
            let mut larger = Self::new(self.doubled_bytes(), self.most_bytes, meter)?;
            for (place, entry) in self.entries.iter().enumerate() {
                let entry = entry.load(Relaxed);
                let next_bit = (entry >> (larger.shift + VALUE_BITS) & 1) as usize;
                *larger.entries[2 * place + next_bit].get_mut() = entry;
            }
            larger.count_filled(*self.filled.get_mut());
            *self = larger;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { entries: &self.entries, shift: self.shift }
    }
}

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    entries: &'a [AtomicU64],
    shift: u32,
}

impl<'a> View<'a> {
    /// The key's slot, and its entry without the nimber.
    #[inline(always)]
    fn find(self, key: u64) -> (&'a AtomicU64, u64) {
        let mixed = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (&self.entries[(mixed >> self.shift) as usize], mixed << VALUE_BITS)
    }

    #[inline(always)]
    pub fn prefetch(self, key: u64) {
        prefetch(self.find(key).0);
    }

    #[inline(always)]
    pub fn get(self, key: u64) -> Option<Grundy> {
        let (slot, tag) = self.find(key);
        let nimber = (slot.load(Relaxed) ^ tag).wrapping_sub(1);
        (nimber < (1 << VALUE_BITS) - 1).then_some(nimber as Grundy)
    }

    /// Stores a nimber in place of any other. True if that took an empty slot.
    pub fn put(self, key: u64, nimber: Grundy) -> bool {
        let (slot, tag) = self.find(key);
        let Some(plus_one) = u8::try_from(nimber).ok().and_then(|it| it.checked_add(1)) else {
            return false;
        };
        let was_empty = slot.load(Relaxed) == 0;
        slot.store(tag | u64::from(plus_one), Relaxed);
        was_empty
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use sprague_core::Budget;

    use super::*;

    #[test]
    fn a_key_gives_its_own_nimber_or_none_while_the_table_grows() {
        let meter = &mut Meter::new(&Budget::default());
        let mut table = Nimbers::new(0, 1 << 16, meter).unwrap();
        // These keys differ only in their low bits, or only in their high bits.
        let keys = (0..3000u64).flat_map(|key| [key, key.reverse_bits() | 1 << 20]);
        let mut stored = HashMap::new();
        for (key, nimber) in keys.clone().zip((0..300).cycle()).step_by(3) {
            table.count_filled(table.view().put(key, nimber).into());
            stored.insert(key, nimber);
            table.grow_if_crowded(u64::MAX, meter).unwrap();
            assert_eq!(table.view().get(key), (nimber < 255).then_some(nimber));
        }
        assert!(table.entries.len() >= 2048);
        let found = keys.filter_map(|key| Some((key, table.view().get(key)?)));
        let found = found.inspect(|(key, nimber)| assert_eq!(stored.get(key), Some(nimber)));
        assert!(found.count() > 1000);
    }

    #[test]
    fn it_stops_growing_where_there_is_no_room() {
        let meter = &mut Meter::new(&Budget::default());
        let mut table = Nimbers::new(0, 1 << 16, meter).unwrap();
        table.count_filled(200);
        assert!(table.is_crowded());
        table.grow_if_crowded(4000, meter).unwrap();
        assert!(!table.is_crowded() && table.entries.len() == 256);
    }
}
