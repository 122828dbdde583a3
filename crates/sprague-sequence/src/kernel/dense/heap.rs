//! The value of one heap, from all its splits.

use smallvec::SmallVec;
use sprague_core::processor::InstructionSet;

use super::lines::{Line, Mirror, WIDEST_BOUND};
use super::sieve::{Find, Idle, STRETCH, sift};
use crate::kernel::amounts::Amounts;
use crate::kernel::history::History;
use crate::kernel::lanes::{LANES, with_lanes};
use crate::kernel::marks::{Lesson, Marker, Partners};
use crate::kernel::search::Splits;

/// Where no marks are learnt, the first splits are marked: so many for each value.
const MARKS_PER_VALUE: u64 = 5;

/// Roughly the cycles that a hole costs when it is found, and those of a stretch of the sieve.
const FIND_CYCLES: u64 = 200;
const STRETCH_CYCLES: u64 = 50;

/// What a thread needs for a heap.
#[derive(Default)]
pub(super) struct Desk {
    seen: Vec<bool>,
    finds: Vec<Find>,
    pub lesson: Lesson,
}

#[derive(Clone, Copy)]
pub(super) struct EarlierHeaps<'a> {
    pub isa: InstructionSet,
    pub history: &'a History,
    pub mirror: &'a Mirror,
    pub amounts: &'a Amounts,
}

impl EarlierHeaps<'_> {
    /// The value of a heap, given its `marks` if any are learnt. `complete` marks the options that
    /// leave heaps beyond the history.
    pub fn mex(
        self,
        heap: u64,
        marks: Option<&Marker>,
        desk: &mut Desk,
        mut complete: impl FnMut(&mut [bool], Idle) -> bool,
    ) -> u32 {
        let Self { isa, history, mirror, amounts } = self;
        let Desk { seen, finds, lesson } = desk;
        // With room for any two bytes, marking needs no check of bounds.
        let bound = history.bound();
        seen.resize(bound.max(WIDEST_BOUND) as usize, false);
        match marks {
            Some(marker) => isa.run(
                #[inline(always)]
                || marker.gather(heap, seen),
            ),
            None => seen[..bound as usize].fill(false),
        }
        for left in amounts.single_heaps(heap).filter(|&left| left < history.len()) {
            seen[history.recent.value(left) as usize] = true;
        }
        let first = if marks.is_some() { 0 } else { MARKS_PER_VALUE * bound };
        let first = first.div_ceil(amounts.splitting.len() as u64).next_multiple_of(LANES as u64);
        let mut lines = SmallVec::<[_; 4]>::new();
        for total in amounts.totals(heap) {
            let (splits, end) = (Splits::in_memory(history, total), amounts.parts_end(total));
            let parts = splits.known_start().min(end)..end;
            if parts.end - parts.start < LANES as u64 || bound > WIDEST_BOUND {
                parts.for_each(|part| seen[splits.value(part) as usize] = true);
                continue;
            }
            let sifted = parts.start + first + STRETCH as u64 <= parts.end;
            let middle = if sifted { parts.start + first } else { parts.end };
            if middle > parts.start {
                let marked = Line::new(history, mirror, total, parts.start..middle);
                let room = seen.first_chunk_mut().expect("there is room");
                with_lanes!(isa, L => marked.mark::<L>(room, bound));
            }
            lines.extend(sifted.then(|| Line::new(history, mirror, total, middle..parts.end)));
        }
        let seen = &mut seen[..bound as usize];
        complete(seen, Idle::No);
        finds.clear();
        let value = match bound {
            ..=256 => with_lanes!(isa, L => sift::<L, 2>(&lines, seen, finds, complete)),
            257..=4096 => with_lanes!(isa, L => sift::<L, 3>(&lines, seen, finds, complete)),
            _ => with_lanes!(isa, L => sift::<L, 4>(&lines, seen, finds, complete)),
        };
        if let Some(marker) = marks {
            finds.retain(|find| find.value < value);
            self.note(heap, finds, marker.partners(), lesson);
        }
        value
    }

    /// Puts the witnesses of the holes that were found into the lesson.
    fn note(self, heap: u64, finds: &[Find], partners: &Partners, lesson: &mut Lesson) {
        for find in finds {
            let splits = Splits::in_memory(self.history, find.total);
            let part = with_lanes!(self.isa, L => splits.find::<L>(find.parts.clone(), find.value));
            let split = splits.split(part.expect("the sieve found it there"));
            lesson.witnesses.extend(partners.tap_of(heap, split));
        }
        // The heap's own value has a place in the sieve once fewer than eight holes are below it.
        let delay = finds.iter().rev().nth(7).map_or(0, |find| find.time as u64);
        lesson.cycles += FIND_CYCLES * finds.len() as u64 + STRETCH_CYCLES * delay;
    }
}
