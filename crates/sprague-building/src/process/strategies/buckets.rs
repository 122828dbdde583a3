//! A set of vertices with small integer keys, from which one of least key is drawn at random.
//!
//! Each key has a list. A vertex that changes its key leaves a stale entry behind, which is dropped
//! when a draw meets it. So a change touches one word at random, and every operation takes constant
//! amortised time.

use fastrand::Rng;
use sprague_core::processor::prefetch_index;

use super::NONE;
use crate::Vertex;

#[derive(Default)]
struct Bucket {
    entries: Vec<Vertex>,
    /// The entries before this index are in random order.
    shuffled: usize,
    /// The vertices that have this key now.
    count: usize,
}

pub(super) struct Buckets {
    buckets: Vec<Bucket>,
    keys: Vec<u32>,
    /// The least key in use, unless the set is empty.
    least: usize,
    len: u32,
}

impl Buckets {
    /// The empty set, with room for the vertices below `n`.
    pub fn empty(n: u32) -> Self {
        Self { buckets: Vec::new(), keys: vec![NONE; n as usize], least: 0, len: 0 }
    }

    /// The vertices below `n`, all with key 0. Offers treat all vertices alike, so at the start any
    /// order is as good as a random one.
    pub fn full(n: u32) -> Self {
        let all = Bucket { entries: (0..n).collect(), shuffled: n as usize, count: n as usize };
        Self { buckets: vec![all], keys: vec![0; n as usize], least: 0, len: n }
    }

    pub fn len(&self) -> u32 {
        self.len
    }

    pub fn count(&self, key: u32) -> usize {
        self.buckets.get(key as usize).map_or(0, |bucket| bucket.count)
    }

    pub fn key(&self, vertex: Vertex) -> Option<u32> {
        Some(self.keys[vertex as usize]).filter(|&key| key != NONE)
    }

    pub fn prefetch(&self, vertex: Vertex) {
        prefetch_index(&self.keys, vertex as usize);
    }

    /// Inserts `vertex`, or changes its key.
    pub fn set(&mut self, vertex: Vertex, key: u32) {
        if self.keys[vertex as usize] == key {
            return;
        }
        let index = key as usize;
        if self.buckets.len() <= index {
            self.buckets.resize_with(index + 1, Bucket::default);
        }
        self.buckets[index].entries.push(vertex);
        self.buckets[index].count += 1;
        self.least = if self.len == 0 { index } else { self.least.min(index) };
        self.len += 1;
        self.remove(vertex);
        self.keys[vertex as usize] = key;
    }

    /// Adds one to the key of `vertex`, if it is in the set.
    pub fn raise(&mut self, vertex: Vertex) {
        if let Some(key) = self.key(vertex) {
            self.set(vertex, key + 1);
        }
    }

    /// Takes `vertex` out, if it is in the set.
    pub fn remove(&mut self, vertex: Vertex) {
        let Some(key) = self.key(vertex) else { return };
        self.keys[vertex as usize] = NONE;
        self.buckets[key as usize].count -= 1;
        self.len -= 1;
        while self.len > 0 && self.buckets[self.least].count == 0 {
            self.buckets[self.least] = Bucket::default();
            self.least += 1;
        }
    }

    /// A random vertex of least key among those that `accept` allows, for a caller who will change
    /// its key or remove it: until then, the same one comes again. `accept` also gets the keys.
    pub fn next(
        &mut self,
        rng: &mut Rng,
        accept: impl Fn(Vertex, &[u32]) -> bool,
    ) -> Option<Vertex> {
        const AHEAD: usize = 16;
        for (key, bucket) in self.buckets.iter_mut().enumerate().skip(self.least) {
            let entries = &mut bucket.entries;
            for index in bucket.shuffled..entries.len() {
                entries.swap(index, rng.u32(..=index as u32) as usize);
            }
            let found = (0..entries.len()).rev().find_map(|index| {
                prefetch_index(&self.keys, entries[index.saturating_sub(AHEAD)] as usize);
                let vertex = entries[index];
                if self.keys[vertex as usize] as usize != key {
                    entries.swap_remove(index);
                    return None;
                }
                accept(vertex, &self.keys).then_some(vertex)
            });
            bucket.shuffled = entries.len();
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Some vertices that [`Self::next`] is about to give.
    pub fn coming(&self) -> impl Iterator<Item = Vertex> {
        let entries = self.buckets.get(self.least).map_or(&[][..], |bucket| &bucket.entries);
        entries.iter().rev().skip(4).take(3).copied()
    }

    /// A vertex other than those in `except`, drawn afresh and uniformly. All keys must be 0.
    pub fn any(&mut self, rng: &mut Rng, except: &[Vertex]) -> Option<Vertex> {
        let excepted = except.iter().filter(|&&vertex| self.key(vertex).is_some()).count();
        let bucket = self.buckets.first_mut().filter(|bucket| bucket.count > excepted)?;
        // Clearing out in bulk is much quicker than meeting the stale entries one by one.
        if bucket.entries.len() > bucket.count + bucket.count / 4 {
            bucket.entries.retain(|&vertex| self.keys[vertex as usize] == 0);
        }
        let draws = std::iter::repeat_with(|| {
            bucket.entries[rng.u32(..bucket.entries.len() as u32) as usize]
        });
        draws
            .into_iter()
            .find(|&vertex| self.keys[vertex as usize] == 0 && !except.contains(&vertex))
    }
}
