//! The transposition table: fixed in size, shared between threads, with whole keys.
//!
//! A slot is a state word and a key. The state holds what is known, the work that it took, and a
//! version that is odd during a write, so a reader never pairs one entry's key with another's value.
//! Losing an entry, to eviction or to a race, costs only time.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use sprague_core::processor::prefetch;
use sprague_core::{Meter, Result};

use super::knowledge::Knowledge;
use crate::pages::zeroed;

const WAYS: usize = 4;
const WORK_BITS: u32 = 6;
const WRITING: u64 = 1 << (Knowledge::BITS + WORK_BITS);
const VERSION: u64 = !(WRITING - 1);

/// A key with its hash.
#[derive(Clone, Copy)]
pub struct Key<const W: usize> {
    pub words: [u64; W],
    pub hash: u64,
}

impl<const W: usize> Key<W> {
    #[inline]
    pub fn new(words: [u64; W]) -> Self {
        let fold = |hash: u64, word: &u64| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            (product >> 64) as u64 ^ product as u64
        };
        let hash = words.iter().fold(0x243f_6a88_85a3_08d3, fold);
        Self { words, hash: hash.wrapping_mul(0xd6e8_feb8_6659_fd93) }
    }
}

impl<const W: usize> PartialEq for Key<W> {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && self.words == other.words
    }
}

#[derive(Clone, Copy)]
pub(super) struct Entry<const W: usize> {
    pub key: [u64; W],
    pub knowledge: Knowledge,
    /// The binary logarithm of the positions searched to learn it.
    pub work: u32,
}

struct Slot<const W: usize> {
    state: AtomicU64,
    key: [AtomicU64; W],
}

fn work(state: u64) -> u32 {
    (state >> Knowledge::BITS) as u32 & ((1 << WORK_BITS) - 1)
}

impl<const W: usize> Slot<W> {
    #[inline]
    fn holds(&self, key: &[u64; W]) -> bool {
        let differences =
            self.key.iter().zip(key).map(|(word, wanted)| word.load(Relaxed) ^ wanted);
        differences.fold(0, |any, difference| any | difference) == 0
    }

    /// Whether no write has begun since `state` was read.
    #[inline]
    fn is_still(&self, state: u64) -> bool {
        fence(Acquire);
        self.state.load(Relaxed) == state & !WRITING
    }

    fn read(&self) -> Option<Entry<W>> {
        let state = self.state.load(Acquire);
        let key = self.key.each_ref().map(|word| word.load(Relaxed));
        let entry = Entry { key, knowledge: Knowledge::from_bits(state), work: work(state) };
        (entry.knowledge != Knowledge::NONE && self.is_still(state)).then_some(entry)
    }

    /// Writes the entry, unless the slot has changed since `state` was read.
    fn write(&self, state: u64, entry: &Entry<W>) {
        let claim = || self.state.compare_exchange(state, state | WRITING, Acquire, Relaxed);
        if state & WRITING != 0 || claim().is_err() {
            return;
        }
        fence(Release);
        self.key.iter().zip(entry.key).for_each(|(word, new)| word.store(new, Relaxed));
        let version = (state & VERSION).wrapping_add(2 * WRITING);
        let work = u64::from(entry.work) << Knowledge::BITS;
        self.state.store(version | work | entry.knowledge.bits(), Release);
    }
}

#[repr(align(64))]
struct Bucket<const W: usize>([Slot<W>; WAYS]);

pub(super) struct TranspositionTable<const W: usize> {
    buckets: Vec<Bucket<W>>,
}

impl<const W: usize> TranspositionTable<W> {
    /// The largest table within `bytes`, which may have no slot at all.
    pub fn new(bytes: u64, meter: &mut Meter) -> Result<Self> {
        let count = usize::try_from(bytes).unwrap_or(usize::MAX) / size_of::<Bucket<W>>();
        let zero = |_| AtomicU64::new(0);
        let slot = |_| Slot { state: zero(0), key: std::array::from_fn(zero) };
        let buckets = zeroed(count, || Bucket(std::array::from_fn(slot)), meter)?;
        Ok(Self { buckets })
    }

    pub fn slots(&self) -> u64 {
        (self.buckets.len() * WAYS) as u64
    }

    #[inline]
    fn bucket(&self, key: &Key<W>) -> &[Slot<W>] {
        let index = (u128::from(key.hash) * self.buckets.len() as u128) >> 64;
        self.buckets.get(index as usize).map_or(&[], |bucket| &bucket.0)
    }

    /// Starts to load the key's bucket, so that the cache misses of several keys overlap.
    #[inline]
    pub fn prefetch(&self, key: &Key<W>) {
        self.bucket(key).iter().step_by(8usize.div_ceil(W + 1)).take(2).for_each(prefetch);
    }

    #[inline]
    pub fn get(&self, key: &Key<W>) -> Knowledge {
        // Hits are unpredictable, so this avoids branching on them.
        let bucket = self.bucket(key);
        let way = |way, (at, slot): (usize, &Slot<W>)| {
            select_unpredictable(slot.holds(&key.words), at, way)
        };
        let Some(slot) = bucket.get(bucket.iter().enumerate().rev().fold(0, way)) else {
            return Knowledge::NONE;
        };
        let state = slot.state.load(Acquire);
        let is_hit = slot.holds(&key.words) & slot.is_still(state);
        Knowledge::from_bits(select_unpredictable(is_hit, state, 0))
    }

    /// Adds to what is known of a key, in place of the bucket's cheapest entry if need be. True if
    /// that took an empty slot.
    pub fn put(&self, key: &Key<W>, knowledge: Knowledge, spent: u32) -> bool {
        let mut entry = Entry { key: key.words, knowledge, work: spent };
        let mut target: Option<(&Slot<W>, u64)> = None;
        for slot in self.bucket(key) {
            let state = slot.state.load(Acquire);
            if state == 0 || slot.holds(&key.words) {
                entry.knowledge = knowledge.and(Knowledge::from_bits(state));
                entry.work = spent.max(work(state));
                target = Some((slot, state));
                break;
            } else if target.is_none_or(|(_, cheapest)| work(state) <= work(cheapest)) {
                target = Some((slot, state));
            }
        }
        target.is_some_and(|(slot, state)| {
            slot.write(state, &entry);
            state == 0
        })
    }

    pub fn insert(&self, entry: &Entry<W>) -> bool {
        self.put(&Key::new(entry.key), entry.knowledge, entry.work)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<W>> {
        self.buckets.iter().flat_map(|bucket| &bucket.0).filter_map(Slot::read)
    }
}
