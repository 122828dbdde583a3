//! The mex over all the packed positions that can be reached, which notices a cycle.
//!
//! Each position is listed once, and all its parts are looked up together. So where pruning saves
//! few positions, this is several times as fast as the search.

use sprague_core::game::cycle;
use sprague_core::{Meter, Result};

use super::engine::Setback;
use super::lists::Lists;
use super::values::{OPEN, UNKNOWN, Values};
use crate::search::Grundy;
use crate::search::saved::{Saved, SavedValues, Settled};
use crate::search::sets::Setup;
use crate::search::transpositions::Key;

const WHAT: &str = "the search";
const STEPS_PER_POSITION: usize = 60;
const STEPS_PER_PART: usize = 8;
/// The positions between looks at whether a save is due.
const SAVED_AFTER: usize = 1 << 14;

/// A position on the line of play, and where its entries start on the two stacks.
struct Frame<const W: usize> {
    key: Key<W>,
    first_part: usize,
    first_option: usize,
}

/// After a setback it is of no further use.
#[derive(Default)]
pub(super) struct Walk<const W: usize> {
    values: Values<W>,
    frames: Vec<Frame<W>>,
    /// The parts whose values are still needed, each with the place of its option in `sums`.
    parts: Vec<(Key<W>, usize)>,
    sums: Vec<Grundy>,
    /// The fewest frames that any position has left behind it.
    lowest: usize,
    /// The last position that went lower, with the steps until then. Little else was walked before.
    landmark: Option<([u64; W], u64)>,
    saved: Option<SavedValues>,
}

impl<const W: usize> Settled for Values<W> {
    fn count(&self) -> usize {
        self.count()
    }

    fn settled(&self) -> impl Iterator<Item = (impl Saved, u32)> {
        self.settled()
    }
}

impl<const W: usize> Walk<W> {
    pub fn recall(&self, position: [u64; W]) -> Option<Grundy> {
        Some(self.values.get(&Key::new(position))).filter(|&value| value < OPEN)
    }

    pub fn positions(&self) -> usize {
        self.values.count()
    }

    /// A position with the steps that it took to walk, or at least takes.
    pub fn landmark(&mut self, meter: &Meter) -> ([u64; W], u64) {
        let unfinished = &self.frames[self.lowest.min(self.frames.len()) - 1];
        // Either method may be lucky with a small one.
        let large = self.landmark.take().filter(|(_, steps)| *steps >= meter.spent() / 16);
        large.unwrap_or((unfinished.key.words, meter.spent()))
    }

    /// Loads the section that `identity` names, if there is a checkpoint.
    pub fn resume(&mut self, setup: &Setup<'_>, identity: impl FnOnce() -> String) -> Result<()> {
        if self.saved.is_none() {
            self.saved = SavedValues::resume_with(setup, identity, |position, value, meter| {
                self.values.reserve(meter, WHAT)?;
                self.values.set(&Key::new(position), value.min(OPEN - 1));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// The value, with what is found on the way saved in any checkpoint.
    pub fn finish(
        &mut self,
        lists: &Lists<W>,
        root: [u64; W],
        meter: &mut Meter,
    ) -> Result<Grundy, Setback> {
        loop {
            let walked = self.run(lists, root, self.positions() + SAVED_AFTER, meter);
            match (&mut self.saved, &walked) {
                (Some(saved), Ok(None)) => saved.tick(&self.values)?,
                (Some(saved), Ok(_)) => saved.finish(&self.values, false)?,
                (Some(saved), Err(Setback::Failed(error))) if error.is_limit() => {
                    saved.finish(&self.values, true)?;
                }
                _ => {}
            }
            if let Some(value) = walked? {
                return Ok(value);
            }
        }
    }

    /// The value, or `None` once there are `most` positions. It must then go on from the same root.
    pub fn run(
        &mut self,
        lists: &Lists<W>,
        root: [u64; W],
        most: usize,
        meter: &mut Meter,
    ) -> Result<Option<Grundy>, Setback> {
        if self.frames.is_empty() && self.recall(root).is_none() {
            (self.lowest, self.landmark) = (usize::MAX, None);
            self.open(lists, Key::new(root), meter)?;
        }
        while let Some(frame) = self.frames.last() {
            let Some(&(part, option)) = self.parts[frame.first_part..].last() else {
                self.close(lists, meter);
                continue;
            };
            match self.values.get(&part) {
                OPEN => return Err(cycle().into()),
                UNKNOWN if self.positions() >= most => return Ok(None),
                UNKNOWN => self.open(lists, part, meter)?,
                value => {
                    self.sums[option] ^= value;
                    self.parts.pop();
                }
            }
        }
        Ok(self.recall(root))
    }

    fn open(&mut self, lists: &Lists<W>, key: Key<W>, meter: &mut Meter) -> Result<(), Setback> {
        let Self { values, frames, parts, sums, .. } = self;
        let (first_part, first_option) = (parts.len(), sums.len());
        values.reserve(meter, WHAT)?;
        values.set(&key, OPEN);
        let options = lists.each_part(&key.words, meter, |part, option| {
            let part = Key::new(part);
            values.prefetch(&part);
            parts.push((part, first_option + option));
        })?;
        let count = parts.len() - first_part;
        meter.advance(STEPS_PER_POSITION + STEPS_PER_PART * count, |budget| {
            budget.report("positions", values.count() as u64, None, "");
        })?;
        let budget = meter.budget();
        budget.reserve(frames, 1, WHAT)?;
        budget.reserve(parts, 2 * count, WHAT)?;
        budget.reserve(sums, options, WHAT)?;
        sums.resize(first_option + options, lists.nothing());
        if lists.nothing() != 0 {
            parts[first_part..].iter().for_each(|&(_, option)| sums[option] = 0);
        }
        let mut open = first_part;
        for at in first_part..parts.len() {
            let (part, option) = parts[at];
            let value = values.get(&part);
            sums[option] ^= std::hint::select_unpredictable(value < OPEN, value, 0);
            parts[open] = (part, option);
            open += usize::from(value >= OPEN);
        }
        parts.truncate(open);
        frames.push(Frame { key, first_part, first_option });
        Ok(())
    }

    fn close(&mut self, lists: &Lists<W>, meter: &Meter) {
        let Some(Frame { key, first_option, .. }) = self.frames.pop() else { return };
        let sums = &self.sums[first_option..];
        let small = sums.iter().fold(0, |seen, &sum| seen | 1u64.unbounded_shl(sum));
        let mex = match small.trailing_ones() {
            _ if sums.is_empty() => lists.nothing(),
            u64::BITS => sprague_core::value::mex(sums.iter().map(|&sum| u64::from(sum))) as Grundy,
            mex => mex,
        };
        self.sums.truncate(first_option);
        self.values.set(&key, mex);
        if self.frames.len() < self.lowest {
            (self.lowest, self.landmark) = (self.frames.len(), Some((key.words, meter.spent())));
        }
    }
}
