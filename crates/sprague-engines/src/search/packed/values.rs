//! The values that a walk has found.
//!
//! Positions of one word lie in one array, at the places of their hashes. Wider ones lie in the
//! order in which they were met, where those in use are close together, behind a small index.

use sprague_core::processor::prefetch;
use sprague_core::{Error, Meter, Result};

use crate::pages::prefer_large_pages;
use crate::search::Grundy;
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

impl<const W: usize> Slot<W> {
    #[inline]
    fn holds(self, key: &Key<W>) -> bool {
        { self.position }.iter().zip(&key.words).fold(0, |any, (a, b)| any | a ^ b) == 0
    }
}

#[derive(Default)]
pub(super) struct Values<const W: usize> {
    slots: Vec<Slot<W>>,
    /// The number of a slot from 1, with bits of its hash above; or 0.
    index: Vec<u32>,
    count: usize,
}

/// The place of a hash among so many, which are a power of two.
#[inline]
fn home<const W: usize>(key: &Key<W>, places: usize) -> usize {
    ((u128::from(key.hash) * places as u128) >> 64) as usize
}

/// The places to try, from the home on.
#[inline]
fn places<const W: usize>(key: &Key<W>, places: usize) -> impl Iterator<Item = usize> {
    (home(key, places)..).map(move |place| place & (places - 1))
}

impl<const W: usize> Values<W> {
    pub fn count(&self) -> usize {
        self.count
    }

    /// The positions that have a value.
    pub fn settled(&self) -> impl Iterator<Item = ([u64; W], Grundy)> {
        self.slots.iter().map(|slot| (slot.position, slot.value)).filter(|slot| slot.1 < OPEN)
    }

    /// The slot of a position, or else the empty place for it. There must be some places.
    #[inline]
    fn find(&self, key: &Key<W>) -> Result<usize, usize> {
        if W == 1 {
            for place in places(key, self.slots.len()) {
                match self.slots[place] {
                    Slot { value: UNKNOWN, .. } => return Err(place),
                    slot if slot.holds(key) => return Ok(place),
                    _ => {}
                }
            }
        }
        let numbers = (self.index.len() - 1) as u32;
        for place in places(key, self.index.len()) {
            let entry = self.index[place];
            let slot = ((entry & numbers) as usize).wrapping_sub(1);
            if entry == 0 {
                return Err(place);
            } else if entry ^ key.hash as u32 <= numbers && self.slots[slot].holds(key) {
                return Ok(slot);
            }
        }
        unreachable!("the places never end")
    }

    #[inline]
    pub fn prefetch(&self, key: &Key<W>) {
        if W > 1 {
            return self.index.get(home(key, self.index.len())).into_iter().for_each(prefetch);
        }
        let home = home(key, self.slots.len());
        // The next few slots may reach into another line.
        [home, home + 2].iter().filter_map(|&place| self.slots.get(place)).for_each(prefetch);
    }

    #[inline]
    pub fn get(&self, key: &Key<W>) -> Grundy {
        let slot = if self.count == 0 { None } else { self.find(key).ok() };
        slot.map_or(UNKNOWN, |slot| self.slots[slot].value)
    }

    /// A new position needs a call of [`reserve`](Self::reserve) first.
    #[inline]
    pub fn set(&mut self, key: &Key<W>, value: Grundy) {
        let new = Slot { position: key.words, value };
        match self.find(key) {
            Ok(slot) => return self.slots[slot].value = value,
            Err(place) if W == 1 => self.slots[place] = new,
            Err(place) => {
                self.slots.push(new);
                self.enter(key, place, self.count);
            }
        }
        self.count += 1;
    }

    #[inline]
    fn enter(&mut self, key: &Key<W>, place: usize, slot: usize) {
        self.index[place] = key.hash as u32 & !(self.index.len() - 1) as u32 | (slot as u32 + 1);
    }

    #[inline]
    pub fn reserve(&mut self, meter: &mut Meter, what: &str) -> Result<()> {
        match W {
            1 if 8 * self.count >= 5 * self.slots.len() => self.grow_slots(meter, what),
            2.. if self.count >= self.index.len() / 8 * 3 => self.grow_index(meter, what),
            _ => Ok(()),
        }
    }

    #[cold]
    fn grow_slots(&mut self, meter: &mut Meter, what: &str) -> Result<()> {
        let empty = Slot { position: [0; W], value: UNKNOWN };
        let mut larger =
            Self { slots: doubled(&self.slots, empty, meter, what)?, ..Self::default() };
        for batch in self.slots.chunks(BATCH) {
            meter.spend(4 * batch.len())?;
            for &Slot { position, value } in batch.iter().filter(|slot| { slot.value } != UNKNOWN) {
                larger.set(&Key::new(position), value);
            }
        }
        *self = larger;
        Ok(())
    }

    /// After an error the table is of no further use.
    #[cold]
    fn grow_index(&mut self, meter: &mut Meter, what: &str) -> Result<()> {
        if u32::try_from(self.index.len()).is_err() {
            return Err(Error::too_large(format!("{what} has too many positions to number")));
        }
        self.index = doubled(&self.index, 0, meter, what)?;
        meter.budget().reserve(&mut self.slots, self.index.len() / 8 * 3 - self.count, what)?;
        prefer_large_pages(self.slots.spare_capacity_mut());
        for slot in 0..self.count {
            meter.spend(6)?;
            let key = Key::new(self.slots[slot].position);
            let place = places(&key, self.index.len()).find(|&place| self.index[place] == 0);
            self.enter(&key, place.expect("the places never end"), slot);
        }
        Ok(())
    }
}

/// An empty array of twice the length.
fn doubled<T: Copy>(old: &[T], empty: T, meter: &mut Meter, what: &str) -> Result<Vec<T>> {
    let (mut new, length) = (Vec::new(), FIRST_SLOTS.max(2 * old.len()));
    meter.budget().reserve(&mut new, length, what)?;
    prefer_large_pages(new.spare_capacity_mut());
    while new.len() < length {
        meter.spend(BATCH.min(length))?;
        new.resize(length.min(new.len() + BATCH), empty);
    }
    Ok(new)
}
