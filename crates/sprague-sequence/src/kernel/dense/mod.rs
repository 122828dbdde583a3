//! The method for the start of every game, and for games whose rare heaps keep coming.
//!
//! Some splits of a heap are marked one by one. That leaves a few holes among the values, and the
//! [`sieve`] looks for those in the other splits. Threads take whole heaps of a [`batch`].

mod batch;
mod lines;
mod pacing;
mod sieve;

use std::time::Instant;

use smallvec::SmallVec;
use sprague_core::processor::InstructionSet;

use super::amounts::Amounts;
use super::history::History;
use super::lanes::{LANES, with_lanes};
use super::search::Splits;
use super::team::Team;
use batch::Batch;
use lines::{Line, Mirror, WIDEST_BOUND};
use pacing::Pacing;
use sieve::{Idle, STRETCH, sift};

/// The splits that are marked one by one, for each value that there could be.
const MARKS_PER_VALUE: u64 = 5;

/// The heaps that each thread does between two meetings.
const HEAPS_PER_THREAD: u64 = 64;

/// Roughly the cycles that the next heap takes.
pub(super) fn cost(history: &History, amounts: &Amounts) -> u64 {
    let vectors = amounts.totals(history.len()).sum::<u64>() / 2 / LANES as u64;
    let per_vector = if history.bound() <= 256 { 4 } else { 8 };
    200 + vectors * per_vector + 5 * history.bound() + amounts.shrinking.len() as u64
}

/// What the method keeps between heaps.
#[derive(Default)]
pub(super) struct Dense {
    mirror: Mirror,
    pacing: Pacing,
}

impl Dense {
    pub fn bytes(&self) -> u64 {
        self.mirror.bytes()
    }

    /// Appends the heaps before `end`.
    pub fn extend(
        &mut self,
        isa: InstructionSet,
        team: &mut Team,
        history: &mut History,
        amounts: &Amounts,
        end: u64,
    ) {
        let threads = team.size() as u64;
        let mut seen = Vec::new();
        while history.len() < end {
            let start = history.len();
            let started = (threads > 1).then(Instant::now);
            let is_shared = threads > 1 && self.pacing.allows_batch();
            let most = if is_shared { (HEAPS_PER_THREAD * threads).min(start / 8) } else { 1 };
            let heaps = most.clamp(1, end - start);
            self.mirror.reach(history, start.min((start + heaps) / 2 + 1));
            let earlier = EarlierHeaps { isa, history, mirror: &self.mirror, amounts };
            let Some(started) = started.filter(|_| heaps > 1) else {
                history.push(earlier.mex(start, &mut seen, |_, _| true));
                started.into_iter().for_each(|started| self.pacing.note_lone_heap(started));
                continue;
            };
            let batch = Batch::new(history, amounts, heaps);
            let work = |_| {
                let mut seen = Vec::new();
                while let Some(mut turn) = batch.next_turn() {
                    let value = earlier
                        .mex(turn.heap, &mut seen, |seen, idle| turn.mark_finished(seen, idle));
                    turn.finish(value);
                }
            };
            team.run(&work, || work(0));
            batch.finish().into_iter().for_each(|value| history.push(value));
            self.pacing.note_batch(started, heaps as u32);
        }
    }
}

#[derive(Clone, Copy)]
struct EarlierHeaps<'a> {
    isa: InstructionSet,
    history: &'a History,
    mirror: &'a Mirror,
    amounts: &'a Amounts,
}

impl EarlierHeaps<'_> {
    /// The value of a heap. `complete` marks the options that leave heaps beyond the history.
    fn mex(
        self,
        heap: u64,
        seen: &mut Vec<bool>,
        mut complete: impl FnMut(&mut [bool], Idle) -> bool,
    ) -> u32 {
        let Self { isa, history, mirror, amounts } = self;
        // With room for any two bytes, marking needs no check of bounds.
        let bound = history.bound();
        seen.resize(bound.max(WIDEST_BOUND) as usize, false);
        seen[..bound as usize].fill(false);
        for left in amounts.single_heaps(heap).filter(|&left| left < history.len()) {
            seen[history.recent.value(left) as usize] = true;
        }
        let marks = (MARKS_PER_VALUE * bound)
            .div_ceil(amounts.splitting.len() as u64)
            .next_multiple_of(LANES as u64);
        let mut lines = SmallVec::<[_; 4]>::new();
        for total in amounts.totals(heap) {
            let end = amounts.parts_end(total);
            let parts = (total + 1).saturating_sub(history.len()).clamp(1, end)..end;
            if parts.end - parts.start < LANES as u64 || bound > WIDEST_BOUND {
                let splits = Splits::in_memory(history, total);
                parts.for_each(|part| seen[splits.value(part) as usize] = true);
                continue;
            }
            let sifted = parts.start + marks + STRETCH as u64 <= parts.end;
            let middle = if sifted { parts.start + marks } else { parts.end };
            let marked = Line::new(history, mirror, total, parts.start..middle);
            let room = seen.first_chunk_mut().expect("there is room");
            with_lanes!(isa, L => marked.mark::<L>(room, bound));
            lines.extend(sifted.then(|| Line::new(history, mirror, total, middle..parts.end)));
        }
        let seen = &mut seen[..bound as usize];
        complete(seen, Idle::No);
        match bound {
            ..=256 => with_lanes!(isa, L => sift::<L, 2>(&lines, seen, complete)),
            257..=4096 => with_lanes!(isa, L => sift::<L, 3>(&lines, seen, complete)),
            _ => with_lanes!(isa, L => sift::<L, 4>(&lines, seen, complete)),
        }
    }
}
