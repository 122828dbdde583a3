//! Verifies proposals: every value of the rare class below a proposal needs a *witness*, a move
//! that has it.
//!
//! Splits into two common heaps have such values, so small common heaps serve as taps, through the
//! same loop that made the proposals. Each plane of rare indices learns its own taps: when too many
//! holes are left, it finds the witnesses of one and keeps the one that promises most. The holes
//! that remain are searched for one by one.

#![expect(unsafe_code, reason = "reads the planes")]

use std::sync::atomic::{AtomicUsize, Ordering};

use super::planes::{TILE, TileSets};
use super::window::{Layout, Window};
use crate::kernel::amounts::Amounts;
use crate::kernel::classes::Classes;
use crate::kernel::history::History;
use crate::kernel::lanes::{LANES, Lanes, set_bits};
use crate::kernel::search::{Splits, held_split};

/// The longest distance of a tap that is learnt.
pub(super) const DEPTH: usize = 1 << 14;
const MAX_TAPS: usize = 4096;
/// The most witnesses that are compared before one is learnt.
const CANDIDATES: u64 = 32;
/// The holes above the allowance that are worth a new tap.
const EXCESS_FOR_NEW_TAP: usize = 12;

/// A run of proposals, which are in the window and at the end of the history.
pub(super) struct Proposals<'a> {
    pub history: &'a History,
    pub amounts: &'a Amounts,
    pub classes: Classes,
    pub window: &'a Window,
    /// The first heap and its column.
    pub start: u64,
    pub column: usize,
    /// For each heap, to a whole number of tiles, the values of the rare class below its own.
    pub needs: &'a [u16],
    /// For each tile, the most that a heap needs.
    pub greatest_needs: &'a [u16],
    /// How often each index has occurred lately.
    pub frequencies: &'a [u32],
    /// How many of the heaps no plane has doubted so far.
    pub undoubted: AtomicUsize,
}

/// Where a tap reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    distance: usize,
    plane: usize,
    /// Whether it splits, and so holds for every amount that does.
    splits: bool,
}

impl Source {
    /// Its offset in a window that can serve it.
    fn offset(self, window: &Window) -> Option<i32> {
        let (Self { distance, plane, splits }, shape) = (self, &window.planes.shape);
        let row = if splits { shape.blurred(plane) } else { plane };
        let fits = plane < shape.planes && distance + shape.longest_delay() <= window.reach();
        fits.then(|| window.planes.offset(row, distance))
    }
}

/// The taps that witness eight rare indices.
#[derive(Default)]
pub(super) struct Witnesses {
    target: usize,
    /// The taps with each shuffle.
    taps: [Vec<Source>; 8],
    /// The same as offsets in a window of this layout.
    offsets: [Vec<i32>; 8],
    layout: Option<Layout>,
    /// The holes met lately, beyond those that are cheaper to search for than to prevent.
    excess: usize,
    /// How often each index has been a hole lately, as a fading average.
    shortfalls: [u32; 8],
}

impl Witnesses {
    pub fn new(target: usize) -> Self {
        Self { target, ..Self::default() }
    }

    /// Works out the offsets for this window, and drops the taps that it cannot serve.
    #[cold]
    fn fit(&mut self, window: &Window) {
        self.layout = Some(window.layout());
        for (taps, offsets) in self.taps.iter_mut().zip(&mut self.offsets) {
            taps.retain(|tap| tap.offset(window).is_some());
            *offsets = taps.iter().filter_map(|tap| tap.offset(window)).collect();
        }
    }

    /// Lowers `run.undoubted` to the first heap that lacks a witness in memory.
    #[inline(always)]
    pub fn verify<L: Lanes>(&mut self, run: &Proposals) {
        let planes = &run.window.planes;
        assert!(run.window.covers(run.column, run.needs.len()));
        if self.layout != Some(run.window.layout()) {
            self.fit(run.window);
        }
        for (tile, needs) in run.needs.as_chunks::<TILE>().0.iter().enumerate() {
            let first = tile * TILE;
            if first >= run.undoubted.load(Ordering::Relaxed) {
                return;
            }
            if usize::from(run.greatest_needs[tile]) <= 8 * self.target {
                continue;
            }
            let mut sets = self.unneeded::<L>(needs);
            for (shuffle, offsets) in self.offsets.iter().enumerate() {
                if !offsets.is_empty() {
                    let at = (0, run.column + first);
                    // SAFETY: the offsets fit this window, and nothing writes to it meanwhile.
                    unsafe { planes.add_tiles::<L>(at, offsets, shuffle, &mut sets) };
                }
            }
            if let Some(heap) = self.fill_holes::<L>(run, first, &mut sets) {
                run.undoubted.fetch_min(heap, Ordering::Relaxed);
            }
        }
    }

    /// Sets that hold the indices of this plane for which a heap needs no witness.
    #[inline(always)]
    fn unneeded<L: Lanes>(&self, needs: &[u16; TILE]) -> TileSets {
        let from_bit = L::table([255, 254, 252, 248, 240, 224, 192, 128, 0, 0, 0, 0, 0, 0, 0, 0]);
        let mut sets = TileSets::EMPTY;
        for (bits, need) in sets.0.as_flattened_mut().iter_mut().zip(needs) {
            *bits = need.saturating_sub(8 * self.target as u16).min(8) as u8;
        }
        for set in &mut sets.0 {
            *set = from_bit.look_up(L::load(set)).bytes();
        }
        sets
    }

    /// Finds a witness for every hole in the tile from heap `first` of the run, or returns the
    /// first heap that has none.
    #[inline(always)]
    fn fill_holes<L: Lanes>(
        &mut self,
        run: &Proposals,
        first: usize,
        sets: &mut TileSets,
    ) -> Option<usize> {
        let known: usize = self.offsets.iter().map(Vec::len).sum();
        self.excess = self.excess.saturating_sub(1 + known / 128);
        for block in 0..TILE / LANES {
            for lane in set_bits(!L::load(&sets.0[block]).equal_lanes(L::splat(u8::MAX))) {
                let number = first + block * LANES + lane;
                while sets.0[block][lane] != u8::MAX {
                    let (heap, bit) =
                        (run.start + number as u64, sets.0[block][lane].trailing_ones());
                    let value = run.classes.rare_value(heap, 8 * self.target as u32 + bit);
                    sets.0[block][lane] |= 1 << bit;
                    self.excess += 1;
                    self.shortfalls = self.shortfalls.map(|count| count - count / 16);
                    self.shortfalls[bit as usize] += 1 << 8;
                    if self.excess > EXCESS_FOR_NEW_TAP && known < MAX_TAPS {
                        self.excess = EXCESS_FOR_NEW_TAP / 2;
                        if let Some(tap) =
                            best_witness::<L>(run, heap, value, |index| self.promise(run, index))
                        {
                            self.learn::<L>(run, tap, first, sets);
                            continue;
                        }
                    }
                    let is_value = |left| run.history.recent.value(left) == value;
                    if !run.amounts.single_heaps(heap).any(is_value)
                        && held_split::<L>(run.history, run.amounts, heap, value).is_none()
                    {
                        return Some(number);
                    }
                }
            }
        }
        None
    }

    /// How likely a tap with this index is to fill a hole.
    fn promise(&self, run: &Proposals, index: usize) -> u64 {
        let chance = |bit: usize| run.frequencies[(8 * self.target + bit) ^ index];
        (0..8).map(|bit| u64::from(self.shortfalls[bit] + 64) * u64::from(chance(bit))).sum()
    }

    /// Keeps a tap, given as its shuffle and source, and applies it to the tile in hand.
    #[inline(always)]
    fn learn<L: Lanes>(
        &mut self,
        run: &Proposals,
        (shuffle, source): (usize, Source),
        first: usize,
        sets: &mut TileSets,
    ) {
        let Some(offset) = source.offset(run.window) else { return };
        self.taps[shuffle].push(source);
        self.offsets[shuffle].push(offset);
        let at = (0, run.column + first);
        // SAFETY: the tap is within reach, and nothing writes to the window meanwhile.
        unsafe { run.window.planes.add_tiles::<L>(at, &[offset], shuffle, sets) };
    }
}

/// Among the first moves from `heap` that have this rare value and leave only common heaps, the one
/// that promises most: its shuffle as a tap, and its source.
#[inline(always)]
fn best_witness<L: Lanes>(
    run: &Proposals,
    heap: u64,
    value: u32,
    promise: impl Fn(usize) -> u64,
) -> Option<(usize, Source)> {
    let (classes, reach) = (run.classes, DEPTH.min(run.window.reach()) as u64);
    // A careful choice pays only over a long run, and the heaps so far suggest the length.
    let candidates = (heap >> 16).clamp(3, CANDIDATES).div_ceil(run.amounts.splitting.len() as u64);
    let mut best = None;
    let mut consider = |larger: u64, delay: Option<u64>| {
        let partner = run.history.recent.value(larger);
        if classes.is_common(larger, partner) {
            let index = classes.index(partner ^ value) as usize;
            let distance = (heap - larger - delay.unwrap_or(0)) as usize;
            let plane = classes.index(partner) as usize / 8;
            let tap = (index % 8, Source { distance, plane, splits: delay.is_some() });
            best = best.max(Some((promise(index), std::cmp::Reverse(tap))));
        }
    };
    for &amount in run.amounts.shrinking.iter().take_while(|&&amount| amount <= reach) {
        if run.history.recent.value(heap - amount) == value {
            consider(heap - amount, None);
        }
    }
    for &amount in run.amounts.splitting.iter().take_while(|&&amount| amount < reach) {
        let splits = Splits::in_memory(run.history, heap - amount);
        let is_blurred = !run.window.planes.shape.delays.is_empty();
        let delay = if is_blurred { amount - run.amounts.splitting[0] } else { 0 };
        // The tap will serve the whole run, so its heap must be the smaller part throughout.
        let end = (reach - amount).min((run.start - amount) / 2).min(splits.held_end());
        let mut part = 0;
        for _ in 0..candidates {
            let Some(next) = splits.find::<L>(part + 1..end, value) else { break };
            part = next;
            consider(splits.total - part, Some(delay));
        }
    }
    best.map(|(_, tap)| tap.0)
}
