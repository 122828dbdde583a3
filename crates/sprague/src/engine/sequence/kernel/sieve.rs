//! The mex of many splits, when only a few values are still unseen.
//!
//! The sieve passes over the splits, round and round, watching for the eight least holes at once.
//! Each has a bit, set in one entry of a table for each nibble of a value, so a few byte shuffles
//! test 64 splits against all eight. A hole that is found gives its place to the next. The first
//! to last a whole round is the mex.

use std::ops::Range;

use super::lanes::{LANES, Lanes, set_bits};
use super::search::Splits;

/// The splits that are tested between two looks at the result.
pub(super) const STRETCH: usize = 8 * LANES;
/// The sieve tells apart the values below this.
pub(super) const WIDEST_BOUND: u64 = 1 << 16;

/// The two low bytes of both parts of some splits.
struct SplitBytes<'a> {
    low: (&'a [u8], &'a [u8]),
    /// A copy of `low` where the values have one byte.
    high: (&'a [u8], &'a [u8]),
}

impl<'a> SplitBytes<'a> {
    #[inline(always)]
    fn new(splits: Splits<'a>, parts: Range<u64>) -> Self {
        let high = usize::from(splits.smaller.arrays().len() > 1);
        Self { low: splits.bytes(0, parts.clone()), high: splits.bytes(high, parts) }
    }

    /// One of the pieces of `size` splits that cover these. The last overlaps the one before.
    #[inline(always)]
    fn piece(&self, number: usize, size: usize) -> Self {
        let last = self.low.0.len() - size;
        let (at, mirrored) = (last.min(number * size), last.saturating_sub(number * size));
        Self {
            low: (&self.low.0[at..][..size], &self.low.1[mirrored..][..size]),
            high: (&self.high.0[at..][..size], &self.high.1[mirrored..][..size]),
        }
    }
}

/// One byte of the values of 64 splits.
#[inline(always)]
fn nim_sums<L: Lanes>((smaller, larger): (&[u8], &[u8]), at: usize) -> L {
    L::load_at(smaller, at).xor(L::load_at(larger, larger.len() - LANES - at).reversed())
}

fn pieces(parts: &Range<u64>, size: usize) -> usize {
    ((parts.end - parts.start) as usize).div_ceil(size)
}

/// Marks the values of splits in `seen`, whose length is a power of two above them all.
#[inline(always)]
pub(super) fn mark<L: Lanes>(splits: Splits, parts: Range<u64>, seen: &mut [bool]) {
    if parts.end - parts.start < LANES as u64 || seen.len() as u64 > WIDEST_BOUND {
        return parts.for_each(|part| seen[splits.value(part) as usize] = true);
    }
    let (bytes, largest) = (SplitBytes::new(splits, parts.clone()), seen.len() - 1);
    let seen = &mut seen[..=largest];
    for number in 0..pieces(&parts, LANES) {
        let piece = bytes.piece(number, LANES);
        let (low, high) =
            (nim_sums::<L>(piece.low, 0).bytes(), nim_sums::<L>(piece.high, 0).bytes());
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

struct Sieve<L, const NIBBLES: usize> {
    tables: [L; NIBBLES],
    /// The hole in each place, or the bound of the values if there is none.
    holes: [usize; 8],
    /// When each will have been compared with every split, counted in stretches.
    deadlines: [usize; 8],
    /// Every hole below this value is watched or was found.
    next: usize,
}

impl<L: Lanes, const NIBBLES: usize> Sieve<L, NIBBLES> {
    /// Gives a place to the next hole.
    #[inline(always)]
    fn refill(&mut self, place: usize, seen: &[bool], deadline: usize) {
        let hole = next_hole::<L>(seen, self.next);
        let bit = L::splat(u8::from(hole < seen.len()) << place);
        let numbers = L::table([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        for (nibble, table) in self.tables.iter_mut().enumerate() {
            let others = table.and(L::splat(!(1 << place)));
            let entry = L::splat((hole >> (4 * nibble)) as u8 & 15);
            *table = numbers.if_equal(entry, others.or(bit), others);
        }
        (self.holes[place], self.deadlines[place]) = (hole, deadline);
        self.next = seen.len().min(hole + 1);
    }

    /// The places whose holes occur in a stretch.
    #[inline(always)]
    fn found_in(&self, stretch: &SplitBytes) -> u8 {
        let mut found = L::splat(0);
        for vector in 0..STRETCH / LANES {
            let low = nim_sums::<L>(stretch.low, vector * LANES);
            let mut bits = self.tables[0].look_up(low.low_nibbles());
            bits = bits.and(self.tables[1].look_up(low.high_nibbles()));
            if NIBBLES == 3 {
                bits = bits.and(self.tables[2].look_up(nim_sums(stretch.high, vector * LANES)));
            } else if NIBBLES == 4 {
                let high = nim_sums::<L>(stretch.high, vector * LANES);
                bits = bits.and(self.tables[2].look_up(high.low_nibbles()));
                bits = bits.and(self.tables[3].look_up(high.high_nibbles()));
            }
            found = found.or(bits);
        }
        if found.is_zero() {
            return 0;
        }
        let words: [u64; 8] = bytemuck::cast(found.bytes());
        let word = words.iter().fold(0, |all, word| all | word);
        [32, 16, 8].iter().fold(word, |word, half| word | word >> half) as u8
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

/// The mex of `seen` and of the `unmarked` splits. Each range of those fills at least a stretch,
/// and their values have at most so many nibbles.
#[inline(always)]
pub(super) fn sift<L: Lanes, const NIBBLES: usize>(
    unmarked: &[(Splits, Range<u64>)],
    seen: &[bool],
) -> u32 {
    if unmarked.is_empty() {
        return next_hole::<L>(seen, 0) as u32;
    }
    let round: usize = unmarked.iter().map(|(_, parts)| pieces(parts, STRETCH)).sum();
    let tables = [L::splat(0); NIBBLES];
    let mut sieve = Sieve { tables, holes: [0; 8], deadlines: [0; 8], next: 0 };
    for place in 0..8 {
        sieve.refill(place, seen, round);
    }
    let (mut time, mut least) = (0, 0);
    loop {
        for (splits, parts) in unmarked {
            let bytes = SplitBytes::new(*splits, parts.clone());
            for number in 0..pieces(parts, STRETCH) {
                if time == sieve.deadlines[least] || sieve.holes[least] == seen.len() {
                    return sieve.holes[least] as u32;
                }
                let found = sieve.found_in(&bytes.piece(number, STRETCH));
                time += 1;
                for place in set_bits(found.into()) {
                    sieve.refill(place % 8, seen, time + round);
                }
                if found >> least & 1 == 1 {
                    least = (0..8).min_by_key(|&place| sieve.holes[place]).unwrap_or(0);
                }
            }
        }
    }
}
