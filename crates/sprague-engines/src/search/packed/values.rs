//! The values that a walk has found: one array, in which a position seldom takes a second line of
//! the cache.

use sprague_core::processor::prefetch;
use sprague_core::{Meter, Result};

use crate::search::Grundy;
use crate::search::pages::prefer_large_pages;
use crate::search::transpositions::Key;

/// The value of a position that has none yet, and of one on the line of play.
pub(super) const UNKNOWN: Grundy = Grundy::MAX;
pub(super) const OPEN: Grundy = Grundy::MAX - 1;
const FIRST_SLOTS: usize = 1 << 8;
/// How many slots are written between looks at the budget.
const BATCH: usize = 1 << 14;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<const W: usize> {
    position: [u64; W],
    value: Grundy,
}

#[derive(Default)]
pub(super) struct Values<const W: usize> {
    slots: Vec<Slot<W>>,
    count: usize,
}

impl<const W: usize> Values<W> {
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    fn home(&self, key: &Key<W>) -> usize {
        ((u128::from(key.hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot of a position, or else the empty one where it belongs. There must be some slots.
    #[inline]
    fn place(&self, key: &Key<W>) -> usize {
        let mut place = self.home(key);
        loop {
            let Slot { position, value } = self.slots[place];
            let differences = position.iter().zip(&key.words).fold(0, |any, (a, b)| any | a ^ b);
            if differences == 0 || value == UNKNOWN {
                return place;
            }
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
    }

    #[inline]
    pub fn prefetch(&self, key: &Key<W>) {
        let home = self.home(key);
        // The next few slots may reach into another line.
        [home, home + 2].iter().filter_map(|&place| self.slots.get(place)).for_each(prefetch);
    }

    #[inline]
    pub fn get(&self, key: &Key<W>) -> Grundy {
        if self.slots.is_empty() { UNKNOWN } else { self.slots[self.place(key)].value }
    }

    /// A new position needs a call of [`reserve`](Self::reserve) first.
    #[inline]
    pub fn set(&mut self, key: &Key<W>, value: Grundy) {
        let place = self.place(key);
        self.count += usize::from(self.slots[place].value == UNKNOWN);
        self.slots[place] = Slot { position: key.words, value };
    }

    #[inline]
    pub fn reserve(&mut self, meter: &mut Meter, what: &str) -> Result<()> {
        if 8 * self.count < 5 * self.slots.len() { Ok(()) } else { self.grow(meter, what) }
    }

    #[cold]
    fn grow(&mut self, meter: &mut Meter, what: &str) -> Result<()> {
        let (mut larger, length) = (Self::default(), FIRST_SLOTS.max(2 * self.slots.len()));
        meter.budget().reserve(&mut larger.slots, length, what)?;
        prefer_large_pages(larger.slots.spare_capacity_mut());
        while larger.slots.len() < length {
            meter.spend(BATCH.min(length))?;
            let empty = Slot { position: [0; W], value: UNKNOWN };
            larger.slots.resize(length.min(larger.slots.len() + BATCH), empty);
        }
        for batch in self.slots.chunks(BATCH) {
            meter.spend(4 * batch.len())?;
            for &Slot { position, value } in batch.iter().filter(|slot| { slot.value } != UNKNOWN) {
                larger.set(&Key::new(position), value);
            }
        }
        *self = larger;
        Ok(())
    }

    /// The positions that have a value.
    pub fn settled(&self) -> impl Iterator<Item = ([u64; W], Grundy)> {
        self.slots.iter().map(|slot| (slot.position, slot.value)).filter(|slot| slot.1 < OPEN)
    }
}
