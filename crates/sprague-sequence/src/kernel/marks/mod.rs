//! Marks nearly all the options of a group of heaps, through few splits that are well chosen.
//!
//! Both methods begin with this where heaps are large and values many. It leaves a heap a handful
//! of *holes* below its value, which they search for in their own ways.
//!
//! Where several amounts split, a split of one heap is a split of the next few too. So only those
//! by the first amount are marked, and each heap [gathers](Marker::gather) the marks before it.

mod learnt;
mod partners;

use std::ops::Range;

use sprague_core::Budget;
use sprague_core::processor::prefetch;

use super::Config;
use super::amounts::Amounts;
use super::history::History;
use super::team::Team;
use learnt::Learnt;
pub(super) use learnt::Lesson;
use partners::VOID;
pub(super) use partners::{Behind, GROUP, Partners, Tap};

/// The most rows that are marked at once.
const SIDE_BY_SIDE: usize = 16;

/// With room for any word, marking needs no check of bounds. The rest spreads the rows over the
/// sets of the cache.
const ROW: usize = (1 << 16) + 4096 / SIDE_BY_SIDE;

/// How many marks ahead the partners are fetched.
const AHEAD: usize = 128;

/// How many threads may have rows. Each has two sets, and they may take half the memory.
pub(super) fn most_threads(budget: &Budget) -> usize {
    usize::try_from(budget.memory() / (4 * Rows::BYTES as u64)).unwrap_or(usize::MAX)
}

/// Whether the rows fit the memory, the values the words, and the distances the taps.
pub(super) fn fit(config: &Config, history: &History) -> bool {
    config.has_room_for_marks
        && history.bound() <= u64::from(VOID)
        && history.len() - history.recent.start() < 1 << 31
}

/// Roughly the cycles of the marks of one heap, and of finding the holes that they leave.
pub(super) fn cost(bound: u64) -> u64 {
    300 + 3 * bound
}

/// The learnt taps, and the rows that they mark. They outlast a change of method.
#[derive(Default)]
pub(super) struct Marker {
    taps: Taps,
    groups: Vec<Rows>,
    /// The heaps that the rows stand for, and the bound of the values there.
    heaps: Range<u64>,
    bound: usize,
    /// The rows of the last heaps before those.
    carried: Vec<bool>,
}

impl Marker {
    pub fn bytes(&self) -> u64 {
        let taps = size_of::<Tap>() * self.taps.learnt.taps.len();
        let rows = self.groups.len() * Rows::BYTES + self.carried.len();
        self.taps.partners.bytes() + (taps + rows) as u64
    }

    pub fn partners(&self) -> &Partners {
        &self.taps.partners
    }

    /// Marks so many heaps after `history`. Only splits into known heaps are marked.
    pub fn mark(&mut self, config: &Config, team: &mut Team, history: &History, heaps: u64) {
        let (start, bound, amounts) = (history.len(), history.bound(), &config.amounts);
        self.carry(start..start + heaps, bound as usize);
        let (Taps { partners, learnt }, groups) =
            (&mut self.taps, (heaps as usize).div_ceil(GROUP));
        if partners.catch_up(history, amounts, groups * GROUP) {
            learnt.taps.retain(|tap| u64::from(tap.distance) <= partners.reach());
        }
        self.groups.resize_with(groups.max(self.groups.len()), Rows::default);
        let work = self.groups[..groups].iter_mut().enumerate();
        team.for_each(work, |(group, rows)| {
            let first = start + (GROUP * group) as u64;
            config.isa.run(
                #[inline(always)]
                || self.taps.mark(first, bound, amounts, rows),
            );
        });
    }

    /// Keeps the rows that the next `heaps` will gather, if they are there.
    fn carry(&mut self, heaps: Range<u64>, bound: usize) {
        let mut carried = std::mem::take(&mut self.carried);
        carried.clear();
        if heaps.start == self.heaps.end && bound == self.bound {
            let longest = self.partners().delays.last().map_or(0, |&delay| delay as u64);
            for heap in self.heaps.start.max(heaps.start.saturating_sub(longest))..heaps.start {
                carried.extend_from_slice(self.row(heap).expect("it was marked last"));
            }
        }
        (self.carried, self.heaps, self.bound) = (carried, heaps, bound);
    }

    /// The marks of a heap's splits by the first amount.
    #[inline(always)]
    fn row(&self, heap: u64) -> Option<&[bool]> {
        match heap.checked_sub(self.heaps.start).map(|number| number as usize) {
            Some(number) => Some(&self.groups[number / GROUP].row(number % GROUP)[..self.bound]),
            None => self.carried.rchunks(self.bound).nth((self.heaps.start - 1 - heap) as usize),
        }
    }

    /// Starts `row` with the options that are marked for one of the heaps.
    #[inline(always)]
    pub fn gather(&self, heap: u64, row: &mut [bool]) {
        let row = &mut row[..self.bound];
        row.copy_from_slice(self.row(heap).expect("the heap is marked"));
        for &delay in &self.partners().delays {
            let earlier = heap.checked_sub(delay as u64).and_then(|heap| self.row(heap));
            for (seen, &marked) in row.iter_mut().zip(earlier.unwrap_or(&[])) {
                *seen |= marked;
            }
        }
    }

    /// Takes in the lessons of so many heaps, and empties them.
    pub fn learn<'a>(&mut self, lessons: impl Iterator<Item = &'a mut Lesson>, heaps: u64) {
        self.taps.learnt.learn(lessons, heaps);
    }
}

#[derive(Default)]
struct Taps {
    partners: Partners,
    learnt: Learnt,
}

impl Taps {
    /// Starts the rows of the heaps from `first` on.
    #[inline(always)]
    fn mark(&self, first: u64, bound: u64, amounts: &Amounts, rows: &mut Rows) {
        let behind = self.partners.behind(first);
        let rows = rows.0.as_chunks_mut().0;
        // The rows in hand must stay in the first cache.
        match bound {
            ..=2048 => self.mark_side_by_side::<SIDE_BY_SIDE>(behind, bound, rows),
            _ => self.mark_side_by_side::<{ SIDE_BY_SIDE / 2 }>(behind, bound, rows),
        }
        if amounts.has_forbidden_split(0) {
            rows.iter_mut().for_each(|row| row[0] = false);
        }
    }

    #[inline(always)]
    fn mark_side_by_side<const HEAPS: usize>(
        &self,
        behind: Behind,
        bound: u64,
        rows: &mut [[bool; ROW]],
    ) {
        let (older, newer) = self.learnt.taps.as_slices();
        for (pass, rows) in rows.as_chunks_mut::<HEAPS>().0.iter_mut().enumerate() {
            rows.iter_mut().for_each(|row| row[..bound as usize].fill(false));
            let partners = |tap| &behind.partners(tap).as_chunks::<HEAPS>().0[pass];
            for taps in [older, newer] {
                for (number, &tap) in taps.iter().enumerate() {
                    // The stores set the pace, so the misses of the cache can hide behind them.
                    if let Some(&later) = taps.get(number + AHEAD / HEAPS) {
                        prefetch(&partners(later)[0]);
                        prefetch(&partners(later)[HEAPS - 1]);
                    }
                    for (row, &partner) in rows.iter_mut().zip(partners(tap)) {
                        row[usize::from(partner ^ tap.value)] = true;
                    }
                }
            }
        }
    }
}

/// For each heap of a group, which values are known to be options.
pub(super) struct Rows(Vec<bool>);

impl Default for Rows {
    fn default() -> Self {
        Self(vec![false; Self::BYTES])
    }
}

impl Rows {
    pub const BYTES: usize = GROUP * ROW;

    #[inline(always)]
    pub fn row(&self, lane: usize) -> &[bool] {
        &self.0[lane * ROW..][..ROW]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, lane: usize) -> &mut [bool] {
        &mut self.0[lane * ROW..][..ROW]
    }
}
