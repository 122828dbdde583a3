//! The method for the start of every game, and for games whose rare heaps keep coming.
//!
//! Marking the first splits of a heap leaves a few holes among the small values. A sieve then
//! passes over the other splits, round and round, watching for the eight least holes at once.
//! A hole that is found gives its place to the next. The first to last a whole round is the mex.

use std::ops::Range;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::amounts::Amounts;
use super::history::History;
use super::lanes::{Isa, LANES, Lanes, set_bits, with_lanes};
use super::search::Splits;

/// The splits that are marked one by one, for each value that there could be.
const MARKS_PER_VALUE: u64 = 2;

/// Roughly the cycles that the next heap takes.
pub(super) fn cost(history: &History, amounts: &Amounts) -> u64 {
    let vectors = amounts.splitting.len() as u64 * history.len() / 2 / LANES as u64;
    let per_vector = if history.bound() <= 256 { 2 } else { 6 };
    200 + vectors * per_vector + 5 * history.bound() + amounts.shrinking.len() as u64
}

/// Appends the heaps before `end`.
pub(super) fn extend(isa: Isa, history: &mut History, amounts: &Amounts, end: u64) {
    let mut seen = Vec::new();
    for heap in history.len()..end {
        history.push(known_mex(isa, history, amounts, heap, &mut seen));
    }
}

/// The same on the threads of the current pool. Each heap of a batch first ignores the others;
/// the few whose mex then turns out to be an option through one of those are done again.
pub(super) fn extend_in_parallel(isa: Isa, history: &mut History, amounts: &Amounts, end: u64) {
    let (mut seen, mut guesses) = (Vec::new(), Vec::new());
    while history.len() < end {
        let start = history.len();
        let batch = (64 * rayon::current_num_threads() as u64).min(start / 8 + 1).min(end - start);
        let guess = |seen: &mut Vec<bool>, offset: usize| {
            known_mex(isa, history, amounts, start + offset as u64, seen)
        };
        let offsets = (0..batch as usize).into_par_iter().with_max_len(2);
        offsets.map_init(Vec::new, guess).collect_into_vec(&mut guesses);
        for (heap, &guess) in (start..).zip(&guesses) {
            let refuted =
                with_lanes!(isa, L => is_late_option::<L>(history, amounts, start..heap, guess));
            let value =
                if refuted { known_mex(isa, history, amounts, heap, &mut seen) } else { guess };
            history.push(value);
        }
    }
}

/// Whether the heap after the `late` ones has an option of this value that leaves one of them.
#[inline(always)]
fn is_late_option<L: Lanes>(
    history: &History,
    amounts: &Amounts,
    late: Range<u64>,
    value: u32,
) -> bool {
    for total in amounts.totals(late.end) {
        // Earlier splits cannot have the value, so the range may grow to a whole vector.
        let late_parts_end = (total + 1).saturating_sub(late.start).max(1 + LANES as u64);
        let parts = 1..late_parts_end.min(amounts.parts_end(total));
        if Splits::in_memory(history, total).find::<L>(parts, value).is_some() {
            return true;
        }
    }
    amounts.single_heaps(late.end).any(|left| history.recent.value(left) == value)
}

/// The mex of those options of `heap` that leave only heaps of `history`.
fn known_mex(
    isa: Isa,
    history: &History,
    amounts: &Amounts,
    heap: u64,
    seen: &mut Vec<bool>,
) -> u32 {
    seen.clear();
    seen.resize(history.bound() as usize, false);
    for left in amounts.single_heaps(heap).filter(|&left| left < history.len()) {
        seen[history.recent.value(left) as usize] = true;
    }
    let marks = MARKS_PER_VALUE * history.bound() / amounts.splitting.len() as u64;
    let mut unmarked = SmallVec::<[_; 4]>::new();
    for total in amounts.totals(heap) {
        let splits = Splits::in_memory(history, total);
        let end = amounts.parts_end(total);
        let start = (total + 1).saturating_sub(history.len()).clamp(1, end);
        let middle = if start + marks + LANES as u64 <= end { start + marks } else { end };
        if start < middle {
            with_lanes!(isa, L => mark::<L>(splits, start..middle, seen));
        }
        if middle < end {
            unmarked.push((splits, middle..end));
        }
    }
    match history.bound() {
        ..=256 => with_lanes!(isa, L => sift::<L, 2>(&unmarked, seen)),
        257..=4096 => with_lanes!(isa, L => sift::<L, 3>(&unmarked, seen)),
        _ => with_lanes!(isa, L => sift::<L, 4>(&unmarked, seen)),
    }
}

/// Splits of one total, and the bytes of their values, a vector at a time.
struct Stretch<'a> {
    low: (&'a [u8], &'a [u8]),
    high: (&'a [u8], &'a [u8]),
}

impl<'a> Stretch<'a> {
    #[inline(always)]
    fn new(splits: Splits<'a>, parts: Range<u64>) -> Self {
        let high = usize::from(splits.smaller.arrays().len() > 1);
        Self { low: splits.bytes(0, parts.clone()), high: splits.bytes(high, parts) }
    }

    /// Where the vector with this number starts. The last one overlaps the one before.
    #[inline(always)]
    fn offset(&self, vector: usize) -> usize {
        (vector * LANES).min(self.low.0.len() - LANES)
    }

    #[inline(always)]
    fn xor<L: Lanes>((smaller, larger): (&[u8], &[u8]), at: usize) -> L {
        L::load_at(smaller, at).xor(L::load_at(larger, larger.len() - LANES - at).reversed())
    }
}

fn vectors(parts: &Range<u64>) -> usize {
    ((parts.end - parts.start) as usize).div_ceil(LANES)
}

#[inline(always)]
fn mark<L: Lanes>(splits: Splits, parts: Range<u64>, seen: &mut [bool]) {
    if parts.end - parts.start < LANES as u64 || seen.len() > 1 << 16 {
        return parts.for_each(|part| seen[splits.value(part) as usize] = true);
    }
    let (stretch, largest) = (Stretch::new(splits, parts.clone()), seen.len() - 1);
    let seen = &mut seen[..=largest];
    for vector in 0..vectors(&parts) {
        let at = stretch.offset(vector);
        let low = Stretch::xor::<L>(stretch.low, at).bytes();
        let high = Stretch::xor::<L>(stretch.high, at).bytes();
        let mut values = [0; LANES];
        for lane in 0..LANES {
            values[lane] = u16::from_le_bytes([low[lane], high[lane]]);
        }
        // Reading the values back from memory is faster than extracting them from registers.
        for &value in std::hint::black_box(&values) {
            seen[usize::from(value) & largest] = true;
        }
    }
}

/// A value that no split has had so far.
#[derive(Clone, Copy)]
struct Hole {
    value: usize,
    /// Its bit in the tables of the sieve.
    bit: u8,
    /// The time at which it will have been compared with every split.
    deadline: usize,
}

/// Recognises up to eight holes: each has a bit, set in one entry of the table for each nibble.
struct Sieve<L, const NIBBLES: usize> {
    tables: [L; NIBBLES],
    /// Ascending.
    holes: [Hole; 8],
    watched: usize,
    /// Every hole below this value is watched.
    next: usize,
}

impl<L: Lanes, const NIBBLES: usize> Sieve<L, NIBBLES> {
    #[inline(always)]
    fn toggle(&mut self, hole: Hole) {
        let numbers = L::table([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        for nibble in 0..NIBBLES {
            let entry = L::splat((hole.value >> (4 * nibble)) as u8 & 15);
            let change = numbers.if_equal(entry, L::splat(hole.bit), L::splat(0));
            self.tables[nibble] = self.tables[nibble].xor(change);
        }
    }

    /// Replaces the holes that have been seen by the next ones.
    #[inline(always)]
    fn refill(&mut self, seen: &[bool], deadline: usize) {
        let (mut kept, mut taken) = (0, 0u8);
        for place in 0..self.watched {
            let hole = self.holes[place];
            if seen[hole.value] {
                self.toggle(hole);
            } else {
                self.holes[kept] = hole;
                (kept, taken) = (kept + 1, taken | hole.bit);
            }
        }
        while kept < 8 {
            self.next = next_hole::<L>(seen, self.next);
            if self.next == seen.len() {
                break;
            }
            let hole = Hole { value: self.next, bit: 1 << taken.trailing_ones(), deadline };
            self.toggle(hole);
            self.holes[kept] = hole;
            (kept, taken, self.next) = (kept + 1, taken | hole.bit, self.next + 1);
        }
        self.watched = kept;
    }

    /// Non-zero in the lanes whose split may be a watched hole.
    #[inline(always)]
    fn matches(&self, stretch: &Stretch, at: usize) -> L {
        let low = Stretch::xor::<L>(stretch.low, at);
        let mut bits = self.tables[0].look_up(low.low_nibbles());
        bits = bits.and(self.tables[1].look_up(low.high_nibbles()));
        if NIBBLES == 3 {
            bits = bits.and(self.tables[2].look_up(Stretch::xor(stretch.high, at)));
        } else if NIBBLES == 4 {
            let high = Stretch::xor::<L>(stretch.high, at);
            bits = bits.and(self.tables[2].look_up(high.low_nibbles()));
            bits = bits.and(self.tables[3].look_up(high.high_nibbles()));
        }
        bits
    }
}

/// The least value from `start` on that has not been seen.
#[inline(always)]
fn next_hole<L: Lanes>(seen: &[bool], mut start: usize) -> usize {
    while start + LANES <= seen.len() {
        let holes = L::load_at(bytemuck::cast_slice(seen), start).equal_lanes(L::splat(0));
        if holes != 0 {
            return start + holes.trailing_zeros() as usize;
        }
        start += LANES;
    }
    (start..seen.len()).find(|&value| !seen[value]).unwrap_or(seen.len())
}

/// The mex of `seen` and the `unmarked` splits, of which each range fills at least one vector.
#[inline(always)]
fn sift<L: Lanes, const NIBBLES: usize>(
    unmarked: &[(Splits, Range<u64>)],
    seen: &mut [bool],
) -> u32 {
    let round: usize = unmarked.iter().map(|(_, parts)| vectors(parts)).sum();
    let holes = [Hole { value: 0, bit: 0, deadline: 0 }; 8];
    let mut sieve = Sieve { tables: [L::splat(0); NIBBLES], holes, watched: 0, next: 0 };
    // Time is counted in vectors.
    let mut time = 0;
    sieve.refill(seen, round);
    for (splits, parts) in unmarked.iter().cycle() {
        let stretch = Stretch::new(*splits, parts.clone());
        let (began, ends) = (time, time + vectors(parts));
        while time < ends {
            if sieve.watched == 0 || sieve.holes[0].deadline <= time {
                return next_hole::<L>(seen, 0) as u32;
            }
            let pause = ends.min(sieve.holes[0].deadline);
            while time < pause {
                let at = stretch.offset(time - began);
                let matches = sieve.matches(&stretch, at);
                time += 1;
                if !matches.is_zero() {
                    for lane in set_bits(!matches.equal_lanes(L::splat(0))) {
                        seen[splits.value(parts.start + (at + lane) as u64) as usize] = true;
                    }
                    sieve.refill(seen, time + round);
                    break;
                }
            }
        }
    }
    next_hole::<L>(seen, 0) as u32
}
