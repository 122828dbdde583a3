//! The one serial step: choosing the indices of 64 heaps that are options of each other.
//!
//! The sets of options through all earlier heaps are given. Where indices are small, a table adds
//! each heap's effect on the next ones as it is chosen. Where they are large, a tap within the
//! block seldom matters, so all 64 are guessed at once and the guesses that clash are mended.

use super::Tap;
use super::clashes::{Clashes, LowBytes};
use crate::kernel::lanes::{LANES, Lanes, set_bits};

/// The most planes whose sets fit the words of the table.
pub(super) const NARROW_PLANES: usize = 4;

/// The heaps that are chosen in scalar registers between two vector steps.
const GROUP: usize = 8;

/// The least index that does not fit a word.
const FULL: usize = 8 * NARROW_PLANES;
/// The bytes in a word of the table.
const WORD: usize = size_of::<u32>();

/// For each distance from `-GROUP` on, a word with the options that a heap gives the one so far on.
#[derive(Clone, Copy)]
#[repr(align(512))]
struct Effect([u8; WORD * (GROUP + LANES)]);

impl Effect {
    /// Gives the options that `heap` makes to the heaps of a group that are at least `GAP` later.
    #[inline(always)]
    fn add_to_group<const GAP: usize>(&self, heap: usize, options: &mut [u32; GROUP]) {
        for (later, set) in options.iter_mut().enumerate() {
            if later >= heap + GAP {
                *set |= u32::from_ne_bytes(self.0.as_chunks().0[GROUP + later - heap]);
            }
        }
    }
}

pub(super) struct BlockSolver {
    /// Those with a distance below 64, ascending.
    taps: Vec<Tap>,
    clashes: Clashes,
    /// That of a heap with each index. Empty if there are too many planes.
    effects: Vec<Effect>,
}

/// The heaps of a block, with those before it.
pub(super) struct Block<'a> {
    /// Every column up to the end of the block.
    pub indices: &'a mut [u16],
    /// Finds the index of the heap in a column the slow way, when its sets are full.
    pub overflow: &'a mut dyn FnMut(&[u16], usize) -> u16,
}

impl BlockSolver {
    /// For sets of `targets` planes, and heaps with indices in `sources` planes.
    pub fn new(taps: &[Tap], sources: usize, targets: usize) -> Self {
        let mut taps: Vec<_> = taps.iter().copied().filter(|tap| tap.distance < 64).collect();
        taps.sort_unstable();
        let effect = |index: usize| {
            let mut sets = [0; GROUP + LANES];
            for tap in &taps {
                let option = index as u32 ^ u32::from(tap.index);
                sets[GROUP + tap.distance as usize] |= 1u32.unbounded_shl(option);
            }
            Effect(bytemuck::cast_slice(&sets).try_into().expect("the sizes agree"))
        };
        let rows = if targets <= NARROW_PLANES { 8 * sources.max(NARROW_PLANES + 1) } else { 0 };
        let mut clashes = Clashes::default();
        taps.iter().for_each(|&tap| clashes.add(tap));
        Self { effects: (0..rows).map(effect).collect(), clashes, taps }
    }

    #[inline(always)]
    pub fn solve<L: Lanes>(&self, sets: &[[u8; LANES]], block: Block) {
        match self.taps.first().map_or(u64::MAX, |tap| tap.distance) {
            _ if self.effects.is_empty() => self.guess_and_mend::<L>(sets, block),
            ..2 => self.choose_in_turn::<L, 1>(sets, block),
            2..4 => self.choose_in_turn::<L, 2>(sets, block),
            _ => self.choose_in_turn::<L, 4>(sets, block),
        }
    }

    /// No tap is shorter than `GAP`, so that many heaps need not wait for one another.
    #[inline(always)]
    fn choose_in_turn<L: Lanes, const GAP: usize>(&self, sets: &[[u8; LANES]], mut block: Block) {
        let plane = |number: usize| sets.get(number).unwrap_or(&[u8::MAX; LANES]);
        let (a, b, c, d) = (plane(0), plane(1), plane(2), plane(3));
        let mut words = [0; LANES];
        for (lane, word) in words.iter_mut().enumerate() {
            *word = u32::from_le_bytes([a[lane], b[lane], c[lane], d[lane]]);
        }
        let (first, effects) = (block.indices.len() - LANES, &self.effects[..]);
        assert!(effects.len() > FULL);
        for start in (0..LANES).step_by(GROUP) {
            let given: [u32; GROUP] = *words[start..].first_chunk().expect("groups fill a block");
            // In one word the indices stay out of vectors, which would lengthen the chain.
            let (mut options, mut chosen) = (given, 0);
            for heap in 0..GROUP {
                let index = options[heap].trailing_ones();
                effects[index as usize].add_to_group::<GAP>(heap, &mut options);
                chosen |= u64::from(index) << (8 * heap);
            }
            let rows = if chosen & u64::from_ne_bytes([FULL as u8; GROUP]) == 0 {
                let chosen = chosen.to_le_bytes();
                block.indices[first + start..][..GROUP].copy_from_slice(&chosen.map(u16::from));
                chosen.map(|index| &effects[usize::from(index) % FULL])
            } else {
                let chosen = self.choose_with_overflow(given, first + start, &mut block);
                chosen.map(|index| &effects[index])
            };
            let vectors = bytemuck::cast_slice_mut::<u32, u8>(&mut words).as_chunks_mut().0;
            #[expect(clippy::needless_range_loop, reason = "the index gives the distance too")]
            for vector in WORD * (start + GROUP) / LANES..WORD {
                // The distance from the group's first heap to the vector's, which is at most 48.
                let distance = (vector * LANES / WORD - start).min(48);
                let mut options = L::load(&vectors[vector]);
                for (heap, row) in rows.iter().enumerate() {
                    options = options.or(L::load_at(&row.0, WORD * (GROUP + distance - heap)));
                }
                vectors[vector] = options.bytes();
            }
        }
    }

    /// The indices of the group at `column`, of which some are too large for a word.
    #[cold]
    fn choose_with_overflow(
        &self,
        mut options: [u32; GROUP],
        column: usize,
        block: &mut Block,
    ) -> [usize; GROUP] {
        std::array::from_fn(|heap| {
            block.indices[column + heap] = match options[heap] {
                u32::MAX => (block.overflow)(block.indices, column + heap),
                set => set.trailing_ones() as u16,
            };
            let index = usize::from(block.indices[column + heap]);
            self.effects[index].add_to_group::<1>(heap, &mut options);
            index
        })
    }

    #[inline(always)]
    fn guess_and_mend<L: Lanes>(&self, sets: &[[u8; LANES]], block: Block) {
        let first = block.indices.len() - LANES;
        let (guesses, full) = least_holes::<L>(sets);
        block.indices[first..].copy_from_slice(&guesses);
        // Low bytes are enough to compare: a false clash is mended to the same index.
        let mut low_bytes = [0; 3 * LANES];
        for lane in 0..LANES {
            low_bytes[LANES + lane] = guesses[lane] as u8;
        }
        let mut suspects = full | self.suspects::<L>(&low_bytes);
        while suspects != 0 {
            let lane = suspects.trailing_zeros() as usize;
            let index = self.mend::<L>(sets, &low_bytes, &block.indices[first..=first + lane]);
            let index = index.unwrap_or_else(|| (block.overflow)(block.indices, first + lane));
            block.indices[first + lane] = index;
            suspects = suspects & (suspects - 1) | self.clashes.after::<L>(&low_bytes, lane, index);
            low_bytes[LANES + lane] = index as u8;
        }
    }

    /// The lanes whose index a tap within the block may make an option.
    #[inline(always)]
    fn suspects<L: Lanes>(&self, low_bytes: &LowBytes) -> u64 {
        let (own, mut lanes) = (L::load_at(low_bytes, LANES), 0);
        for tap in &self.taps {
            let distance = tap.distance as usize % LANES;
            let options = L::load_at(low_bytes, LANES - distance).xor(L::splat(tap.index as u8));
            lanes |= options.equal_lanes(own) & u64::MAX << distance;
        }
        lanes
    }

    /// The index of the last of `heaps`, which holds its guess, unless that is beyond the sets.
    #[inline(always)]
    fn mend<L: Lanes>(
        &self,
        sets: &[[u8; LANES]],
        low_bytes: &LowBytes,
        heaps: &[u16],
    ) -> Option<u16> {
        let lane = heaps.len() - 1;
        for (word, planes) in sets.chunks(8).enumerate().skip(usize::from(heaps[lane] / 64)) {
            let holes = planes.iter().rev().fold(0, |all, set| all << 8 | u64::from(!set[lane]));
            for index in set_bits(holes).map(|bit| (64 * word + bit) as u16) {
                if !self.clashes.reach::<L>(low_bytes, heaps, index) {
                    return Some(index);
                }
            }
        }
        None
    }
}

/// The least index missing from each heap's sets, and the lanes in which none is.
#[inline(always)]
fn least_holes<L: Lanes>(sets: &[[u8; LANES]]) -> ([u16; LANES], u64) {
    let full = L::splat(u8::MAX);
    let (mut planes, mut bytes) = (L::splat(sets.len() as u8), full);
    for (plane, set) in sets.iter().enumerate().rev() {
        let set = L::load(set);
        planes = set.if_equal(full, planes, L::splat(plane as u8));
        bytes = set.if_equal(full, bytes, set);
    }
    let trailing_ones = L::table([0, 1, 0, 2, 0, 1, 0, 3, 0, 1, 0, 2, 0, 1, 0, 4]);
    let low = trailing_ones.look_up(bytes.low_nibbles());
    let high = trailing_ones.look_up(bytes.high_nibbles()).or(L::splat(4));
    let (planes, bits) = (planes.bytes(), low.if_equal(L::splat(4), high, low).bytes());
    let mut indices = [0; LANES];
    for lane in 0..LANES {
        indices[lane] = u16::from(planes[lane]) << 3 | u16::from(bits[lane]);
    }
    (indices, bytes.equal_lanes(full))
}
