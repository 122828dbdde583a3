//! Lists the options of a position, and fills in what the tables know. Most positions are settled
//! here, so the loops are kept free of branches on what the tables hold.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use sprague_core::processor::accelerated;

use super::choices::KeyedPart;
use super::{STEPS_PER_PART, STEPS_PER_POSITION, Worker};
use crate::search::knowledge::{Knowledge, Question};
use crate::search::nimbers::short;
use crate::search::round::Unwind;
use crate::search::space::Expansion;
use crate::search::transpositions::Key;
use crate::search::{Grundy, Space};

impl<S: Space<W>, const W: usize> Worker<'_, S, W> {
    /// Puts the options of a node in `expansion`, and returns the values that they rule out.
    pub(super) fn expand(
        &mut self,
        node: &S::Node,
        question: Option<Question>,
    ) -> Result<Knowledge, Unwind> {
        let (round, expansion) = (self.round, &mut self.expansion);
        expansion.clear();
        if round.splits {
            round.space.expand(node, &mut self.meter, expansion)?;
        } else {
            let add = |nodes: &[S::Node], heap| expansion.add(round.space, nodes, heap, false);
            round.space.options(node, &mut self.meter, add)?;
            if expansion.heaps.is_empty() {
                // In misère play the player with no move has won, as if by a move to 0.
                expansion.heaps.push(0);
            }
        }
        self.look_up(question)
    }

    /// The key as one word, if its nimber is kept apart.
    #[inline(always)]
    pub(super) fn short(key: &[u64; W]) -> Option<u64> {
        short(key).filter(|_| S::SHORT_KEYS)
    }

    /// Folds the known parts of `expansion` into its heaps, and lists the others in `open`. It may
    /// stop short once the question is answered.
    pub(super) fn look_up(&mut self, question: Option<Question>) -> Result<Knowledge, Unwind> {
        self.meter.spend(STEPS_PER_POSITION + STEPS_PER_PART * self.expansion.count)?;
        let known = accelerated(
            #[inline(always)]
            || self.fold_nimbers(),
        );
        if S::SHORT_KEYS {
            let (Expansion { parts, keys, .. }, space) = (&self.expansion, self.round.space);
            let is_elsewhere = |&at: &u32| {
                let (part, key) = (&parts[at as usize], &keys[at as usize]);
                Self::short(key).is_none() || space.endgame_slot(part, key).is_some()
            };
            let is_answered = question.is_some_and(|question| known.answers(question));
            if is_answered || !self.open.iter().any(is_elsewhere) {
                return Ok(known);
            }
        }
        let mut open = std::mem::take(&mut self.open);
        for &at in &open {
            let key = self.expansion.keys[at as usize];
            if Self::short(&key).is_none() {
                self.round.table.prefetch(&Key::new(key));
            }
        }
        let mut count = 0;
        for place in 0..open.len() {
            let at = open[place] as usize;
            let nimber = self.recall(at)?;
            let option = self.expansion.options[at] as usize;
            self.expansion.heaps[option] ^= nimber.unwrap_or(0);
            self.unknown[option] -= u32::from(nimber.is_some());
            open[count] = at as u32;
            count += usize::from(nimber.is_none());
        }
        open.truncate(count);
        self.open = open;
        Ok(self.excluded())
    }

    #[inline(always)]
    fn fold_nimbers(&mut self) -> Knowledge {
        let Expansion { heaps, count, keys, options, .. } = &mut self.expansion;
        let nimbers = self.round.nimbers;
        keys[..*count].iter().filter_map(Self::short).for_each(|key| nimbers.prefetch(key));
        self.unknown.clear();
        self.unknown.resize(heaps.len(), 0);
        self.open.resize(*count, 0);
        let (open, mut end) = (&mut self.open[..], 0);
        let (heaps, unknown) = (&mut heaps[..self.unknown.len()], &mut self.unknown[..]);
        for (at, (key, &option)) in keys[..*count].iter().zip(&*options).enumerate() {
            let nimber = Self::short(key).and_then(|key| nimbers.get(key));
            heaps[option as usize] ^=
                select_unpredictable(nimber.is_some(), nimber.unwrap_or(0), 0);
            unknown[option as usize] += u32::from(nimber.is_none());
            open[end] = at as u32;
            end += usize::from(nimber.is_none());
        }
        self.open.truncate(end);
        self.excluded()
    }

    /// The values of the options whose parts are all known.
    #[inline(always)]
    fn excluded(&self) -> Knowledge {
        let bit = |(&heap, &unknown): (&Grundy, &u32)| u32::from(unknown == 0).unbounded_shl(heap);
        let bits = self.expansion.heaps.iter().zip(&self.unknown).map(bit);
        Knowledge::from_bits(bits.fold(0, |mask, bit| mask | bit).into())
    }

    /// The value of a part, if it is an endgame or in the transposition table.
    #[inline(always)]
    fn recall(&mut self, at: usize) -> Result<Option<Grundy>, Unwind> {
        let (part, key) = (&self.expansion.parts[at], self.expansion.keys[at]);
        let endgames = self.round.endgames;
        let slot = (!endgames.is_empty()).then(|| self.round.space.endgame_slot(part, &key));
        let Some(slot) = slot.flatten().and_then(|slot| endgames.get(slot as usize)) else {
            let is_long = Self::short(&key).is_none();
            return Ok(is_long.then(|| self.round.table.get(&Key::new(key)).exact()).flatten());
        };
        let nimber = match slot.load(Relaxed) {
            0 => self.solve_endgame(at, slot)?,
            plus_one => Grundy::from(plus_one) - 1,
        };
        self.keep_nimber(&Key::new(key), Knowledge::exactly(nimber));
        Ok(Some(nimber))
    }

    #[cold]
    fn solve_endgame(&mut self, at: usize, slot: &AtomicU8) -> Result<Grundy, Unwind> {
        let interrupted = (std::mem::take(&mut self.expansion), std::mem::take(&mut self.unknown));
        let nimber = self.value(&KeyedPart::of(&interrupted.0, at, 0))?;
        (self.expansion, self.unknown) = interrupted;
        slot.store(u8::try_from(nimber + 1).unwrap_or(0), Relaxed);
        Ok(nimber)
    }
}
