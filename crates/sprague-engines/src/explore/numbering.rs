//! Numbers positions in the order in which they are met, and keeps a record for each.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{Index, IndexMut};

use hashbrown::{DefaultHashBuilder, HashTable};
use sprague_core::{Budget, Error, ErrorKind, Meter, Result};

/// The place of a position in a [`Numbering`]. It is below 2^31, which leaves a bit for a mark.
pub type Number = u32;

const WHAT: &str = "the list of positions";
const MAX_POSITIONS: usize = 1 << 31;
/// A table of more positions than this no longer fits the cache.
const CACHED_POSITIONS: usize = 1 << 15;
const STEPS_PER_CACHED_LOOK_UP: usize = 12;
const STEPS_PER_LOOK_UP: usize = 40;
const STEPS_PER_ENTRY: usize = 60;
const BYTES_PER_STEP: usize = 8;

/// Positions of type `K`, numbered from 0, each with a record `V` that indexing by its number gives.
///
/// Nothing depends on the hashes, so the order and the steps are the same on every run.
pub struct Numbering<K: Send + 'static, V: Send + 'static = ()> {
    entries: Vec<(K, V)>,
    /// Kept so that the index can grow without reading the positions again.
    hashes: Vec<u32>,
    index: HashTable<Number>,
    hasher: DefaultHashBuilder,
    /// The size of the positions, as far as hashing them shows it.
    hashed_bytes: usize,
}

impl<K: Send, V: Send> Default for Numbering<K, V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            hashes: Vec::new(),
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            hashed_bytes: 0,
        }
    }
}

impl<K: Send, V: Send> Numbering<K, V> {
    /// How many positions have been entered, which is also the next number.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether none has.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The position with this number.
    pub fn position(&self, number: Number) -> &K {
        &self.entries[number as usize].0
    }

    /// The positions and their records, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter().map(|(position, record)| (position, record))
    }

    /// The number of a position that has been entered. A walk uses [`look_up`](Self::look_up).
    pub fn find<Q: Hash + Eq + ?Sized>(&self, position: &Q) -> Option<Number>
    where
        K: Borrow<Q>,
    {
        self.probe(self.digest(position), position)
    }

    /// As [`find`](Self::find), counting the steps.
    #[inline]
    pub fn look_up<Q: Hash + Eq + ?Sized>(
        &self,
        position: &Q,
        meter: &mut Meter,
    ) -> Result<Option<Number>>
    where
        K: Borrow<Q>,
    {
        let digest = self.digest(position);
        meter.spend(self.steps(digest))?;
        Ok(self.probe(digest, position))
    }

    /// The number of a position, and whether it is new. A new one gets the default record.
    #[inline]
    pub fn enter<Q>(&mut self, position: &Q, meter: &mut Meter) -> Result<(Number, bool)>
    where
        K: Borrow<Q>,
        V: Default,
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
    {
        let digest = self.digest(position);
        meter.spend(self.steps(digest))?;
        if let Some(number) = self.probe(digest, position) {
            return Ok((number, false));
        }
        self.make_room(digest, meter)?;
        let number = self.len() as Number;
        self.entries.push((position.to_owned(), V::default()));
        self.hashes.push(digest.hash);
        self.hashed_bytes += digest.bytes;
        add_to_index(&mut self.index, &self.hashes, number);
        Ok((number, true))
    }

    #[inline]
    fn digest<Q: Hash + ?Sized>(&self, position: &Q) -> Digest {
        let mut hasher = MeasuringHasher { inner: self.hasher.build_hasher(), bytes: 0 };
        position.hash(&mut hasher);
        let hash = hasher.finish();
        Digest { hash: (hash ^ hash >> 32) as u32, bytes: hasher.bytes }
    }

    #[inline]
    fn probe<Q: Eq + ?Sized>(&self, digest: Digest, position: &Q) -> Option<Number>
    where
        K: Borrow<Q>,
    {
        let is_it = |&number: &Number| self.position(number).borrow() == position;
        self.index.find(spread(digest.hash), is_it).copied()
    }

    #[inline]
    fn steps(&self, digest: Digest) -> usize {
        let is_cached = self.len() <= CACHED_POSITIONS;
        let probe = if is_cached { STEPS_PER_CACHED_LOOK_UP } else { STEPS_PER_LOOK_UP };
        probe + digest.bytes / BYTES_PER_STEP
    }

    /// Does all that can fail before an entry is made, so that a failure leaves the table whole.
    fn make_room(&mut self, digest: Digest, meter: &mut Meter) -> Result<()> {
        meter.spend(STEPS_PER_ENTRY + digest.bytes / BYTES_PER_STEP)?;
        let (budget, count) = (meter.budget(), self.len());
        if count % 256 == 255 {
            budget.report("positions", count as u64, None, "");
        }
        // The counting allocator sees what the positions point to. Without it, this bounds them.
        let bytes = (size_of_val(&self.entries[..]) + self.hashed_bytes + digest.bytes) as u128;
        budget.check_memory(bytes, WHAT)?;
        budget.reserve(&mut self.entries, 1, WHAT)?;
        budget.reserve(&mut self.hashes, 1, WHAT)?;
        if count == self.index.capacity().min(MAX_POSITIONS) { self.grow(budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
        if self.len() == MAX_POSITIONS {
            return Err(Error::too_large("a search can number at most 2^31 positions"));
        }
        budget.check_room(2 * self.index.allocation_size() as u128, WHAT)?;
        let mut index = HashTable::new();
        index.try_reserve((2 * self.len()).max(14), |_| 0).map_err(|_| {
            Error::new(ErrorKind::Memory, format!("the system cannot give more memory for {WHAT}"))
        })?;
        for number in 0..self.len() as Number {
            if number % (1 << 16) == (1 << 16) - 1 {
                budget.check()?;
            }
            add_to_index(&mut index, &self.hashes, number);
        }
        self.index = index;
        Ok(())
    }
}

impl<K: Send, V: Send> Index<Number> for Numbering<K, V> {
    type Output = V;

    fn index(&self, number: Number) -> &V {
        &self.entries[number as usize].1
    }
}

impl<K: Send, V: Send> IndexMut<Number> for Numbering<K, V> {
    fn index_mut(&mut self, number: Number) -> &mut V {
        &mut self.entries[number as usize].1
    }
}

impl<K: Send + 'static, V: Send + 'static> Drop for Numbering<K, V> {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.entries));
    }
}

/// Drops a collection that may hold millions of allocations, which takes seconds. If the question
/// is cancelled or out of time, what is left goes to another thread, so the caller need not wait.
pub fn discard<I>(items: impl IntoIterator<IntoIter = I>)
where
    I: ExactSizeIterator + Send + 'static,
{
    const BATCH: usize = 1 << 14;
    let mut items = items.into_iter();
    while std::mem::needs_drop::<I::Item>() && items.len() > BATCH {
        let stop = Budget::current().check().err().map(|error| error.kind());
        if matches!(stop, Some(ErrorKind::Cancelled | ErrorKind::Time)) {
            // If no thread can start, the rest is dropped here.
            _ = std::thread::Builder::new().spawn(move || drop(items));
            return;
        }
        items.by_ref().take(BATCH).for_each(drop);
    }
}

#[derive(Clone, Copy)]
struct Digest {
    hash: u32,
    bytes: usize,
}

/// The index reads both the lowest and the highest bits of a hash.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

#[inline]
fn add_to_index(index: &mut HashTable<Number>, hashes: &[u32], number: Number) {
    let hash = |&number: &Number| spread(hashes[number as usize]);
    index.insert_unique(hash(&number), number, hash);
}

/// Counts the bytes that it hashes, which measures a position of any type.
struct MeasuringHasher<H> {
    inner: H,
    bytes: usize,
}

macro_rules! measure_integers {
    ($($write:ident: $integer:ty),+) => {$(
        #[inline]
        fn $write(&mut self, integer: $integer) {
            self.bytes += size_of::<$integer>();
            self.inner.$write(integer);
        }
    )+};
}

impl<H: Hasher> Hasher for MeasuringHasher<H> {
    #[inline]
    fn finish(&self) -> u64 {
        self.inner.finish()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len();
        self.inner.write(bytes);
    }

    measure_integers!(write_u8: u8, write_u32: u32, write_u64: u64, write_usize: usize);
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, mpsc};
    use std::thread::{self, ThreadId};

    use sprague_core::Limit;

    use super::*;

    /// Enters lists of `length` numbers until a limit stops that.
    fn fill(length: usize, budget: &Budget) -> (Numbering<Vec<u32>>, Error) {
        let (mut numbering, mut meter) = (Numbering::default(), Meter::new(budget));
        let error = (0..).find_map(|n| numbering.enter(&vec![n; length], &mut meter).err());
        (numbering, error.unwrap())
    }

    #[test]
    fn numbers_follow_the_order_of_meeting() {
        let (mut numbering, mut met) = (Numbering::<u16, u32>::default(), Vec::new());
        let (mut random, mut meter) = (fastrand::Rng::with_seed(1), Meter::new(&Budget::default()));
        for _ in 0..2000 {
            let position = random.u16(..700);
            let place = met.iter().position(|&other| other == position).map(|at| at as Number);
            assert_eq!(numbering.find(&position), place);
            let (number, is_new) = numbering.enter(&position, &mut meter).unwrap();
            assert_eq!((number, is_new), (place.unwrap_or(met.len() as Number), place.is_none()));
            met.extend(is_new.then_some(position));
            numbering[number] += 1;
        }
        assert!(numbering.iter().map(|(position, _)| position).eq(&met));
        assert_eq!(numbering.iter().map(|(_, visits)| visits).sum::<u32>(), 2000);
    }

    #[test]
    fn steps_are_the_same_on_every_run_and_grow_with_the_positions() {
        let reached = |length| {
            let (numbering, error) = fill(length, &Budget::default().capped(Limit::given(200_000)));
            assert_eq!(error.kind(), ErrorKind::Size);
            numbering.len()
        };
        assert_eq!(reached(1), reached(1));
        assert!(reached(1) > 10 * reached(4000));
    }

    #[test]
    fn long_positions_count_as_memory_and_a_full_table_stays_whole() {
        let (numbering, error) = fill(1000, &Budget::default().with_memory(1 << 20));
        assert_eq!(error.kind(), ErrorKind::Memory);
        assert!((200..=262).contains(&numbering.len()), "{}", numbering.len());
        for number in 0..numbering.len() as Number {
            assert_eq!(numbering.find(&vec![number; 1000]), Some(number));
        }
    }

    #[test]
    fn only_a_stopped_question_leaves_its_lists_to_another_thread() {
        struct Witness(mpsc::Sender<ThreadId>);
        impl Drop for Witness {
            fn drop(&mut self) {
                _ = self.0.send(thread::current().id());
            }
        }
        for is_cancelled in [false, true] {
            let flag = Arc::new(AtomicBool::new(is_cancelled));
            let _scope = Budget::default().with_cancel_flag(flag).enter();
            let (sender, receiver) = mpsc::channel();
            discard((0..20_000).map(|_| Witness(sender.clone())).collect::<Vec<_>>());
            assert_eq!(receiver.recv().unwrap() != thread::current().id(), is_cancelled);
        }
    }
}
