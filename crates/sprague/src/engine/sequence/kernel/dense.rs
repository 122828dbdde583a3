//! The method for the start of every game, and for games whose rare heaps keep coming.
//!
//! The first splits of a heap are marked one by one. That leaves a few holes among the values,
//! and the [`sieve`](super::sieve) looks for those in the other splits.

use std::ops::Range;

use smallvec::SmallVec;

use super::amounts::Amounts;
use super::history::History;
use super::lanes::{Isa, LANES, Lanes, with_lanes};
use super::search::Splits;
use super::sieve::{STRETCH, WIDEST_BOUND, mark, sift};
use super::team::Team;

/// The splits that are marked one by one, for each value that there could be.
const MARKS_PER_VALUE: u64 = 4;

/// The heaps that a thread takes at a time.
const HEAPS_PER_TASK: usize = 2;

/// Roughly the cycles that the next heap takes.
pub(super) fn cost(history: &History, amounts: &Amounts) -> u64 {
    let vectors = amounts.splitting.len() as u64 * history.len() / 2 / LANES as u64;
    let per_vector = if history.bound() <= 256 { 4 } else { 8 };
    200 + vectors * per_vector + 5 * history.bound() + amounts.shrinking.len() as u64
}

/// Appends the heaps before `end`.
pub(super) fn extend(isa: Isa, history: &mut History, amounts: &Amounts, end: u64) {
    let mut seen = Vec::new();
    for heap in history.len()..end {
        history.push(known_mex(isa, history, amounts, heap, &mut seen));
    }
}

/// The same on several threads. Each heap of a batch first ignores the others;
/// the few whose mex then turns out to be an option through one of those are done again.
pub(super) fn extend_in_parallel(
    isa: Isa,
    team: &mut Team,
    history: &mut History,
    amounts: &Amounts,
    end: u64,
) {
    let (mut seen, mut guesses) = (Vec::new(), Vec::new());
    while history.len() < end {
        let start = history.len();
        let batch = (64 * team.size() as u64).min(start / 8 + 1).min(end - start);
        guesses.resize(batch as usize, 0);
        team.for_each(
            (start..).step_by(HEAPS_PER_TASK).zip(guesses.chunks_mut(HEAPS_PER_TASK)),
            |(first, guesses)| {
                let mut seen = Vec::new();
                for (heap, guess) in (first..).zip(guesses) {
                    *guess = known_mex(isa, history, amounts, heap, &mut seen);
                }
            },
        );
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
    let marks = (MARKS_PER_VALUE * history.bound()).div_ceil(amounts.splitting.len() as u64);
    let marks = marks.next_multiple_of(LANES as u64);
    let mut unmarked = SmallVec::<[_; 4]>::new();
    for total in amounts.totals(heap) {
        let splits = Splits::in_memory(history, total);
        let end = amounts.parts_end(total);
        let start = (total + 1).saturating_sub(history.len()).clamp(1, end);
        let sifted = history.bound() <= WIDEST_BOUND && start + marks + STRETCH as u64 <= end;
        let middle = if sifted { start + marks } else { end };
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
