//! The method for games with few rare heaps: propose a run of heaps, then verify it.
//!
//! A proposal is the least value of the common class that is no option. It is the heap's value if
//! every smaller value of the rare class has a witness. The run is cut at the first heap for which
//! that is in doubt, and that heap is settled by a search that leaves nothing out. So no value
//! rests on the assumption that the rare heaps have ended.

mod block;
mod engine;
mod generator;
mod planes;
mod stages;
mod window;
mod witnesses;

use serde::{Deserialize, Serialize};
use sprague_core::Budget;

use super::Config;
use super::classes::Classes;
use super::digits::Digits;
use super::history::{ExtendError, History};
use super::search::any_split_has;
use super::team::Team;
use engine::Engine;
use planes::TILE;

/// The values must stay below this for the planes to hold them.
pub(super) const LARGEST_BOUND: u64 = 2048;

/// The options of the common class that leave a common heap `distance` below the one moved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Tap {
    distance: u64,
    /// The index of the rare heap that is left beside it, or 0 if none is.
    index: u16,
}

/// All that must be known of the past, besides the recent values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct RareHeaps {
    pub classes: Classes,
    /// Every rare heap from 1 on with its value, ascending.
    pub heaps: Vec<(u64, u32)>,
}

impl RareHeaps {
    /// `values` must start at heap 0.
    pub fn among(values: &Digits, classes: Classes) -> Self {
        let all = (1..values.end()).map(|heap| (heap, values.value(heap)));
        Self { classes, heaps: all.filter(|heap| !classes.is_common(heap.0, heap.1)).collect() }
    }

    pub fn last(&self) -> u64 {
        self.heaps.last().map_or(0, |rare| rare.0)
    }
}

pub(super) struct Sparse {
    pub rare: RareHeaps,
    /// Built when it is first needed, and again whenever it no longer fits.
    engine: Option<Engine>,
    /// The heaps accepted since a proposal was last in doubt.
    streak: u64,
    /// Whether the next heap has to be settled.
    doubted: bool,
}

/// Roughly the cycles that a heap takes, with so many taps and values below `bound`.
pub(super) fn cost(taps: u64, bound: u64) -> u64 {
    30 + bound / 4 + taps * bound.div_ceil(16) / 64
}

/// Roughly the cycles lost to a rare heap, given those of a heap by each method.
pub(super) fn cost_of_rare_heap(sparse: u64, dense: u64) -> u64 {
    10_000 + TILE as u64 * sparse + 2 * dense
}

impl Sparse {
    pub fn new(rare: RareHeaps) -> Self {
        Self { rare, engine: None, streak: 0, doubted: false }
    }

    pub fn bytes(&self) -> u64 {
        16 * self.rare.heaps.len() as u64 + self.engine.as_ref().map_or(0, Engine::bytes)
    }

    /// Has the next run fitted anew to the values that have occurred lately.
    pub fn retune(&mut self) {
        self.engine.iter_mut().for_each(Engine::retune);
    }

    /// Appends at least one heap, or finds that the next is in doubt. Stops at `end`.
    pub fn extend(
        &mut self,
        config: &Config,
        team: &mut Team,
        history: &mut History,
        end: u64,
        budget: &Budget,
    ) -> Result<(), ExtendError> {
        let start = history.len();
        // The taps do not cover the moves that leave a rare heap alone.
        let beside_rare = start <= self.rare.last() + config.amounts.most;
        if self.doubted || beside_rare || history.bound() > LARGEST_BOUND {
            return self.settle(config, history, budget);
        }
        let engine = Engine::fitted(&mut self.engine, config, history, &self.rare, budget)?;
        let wanted = (self.streak / 2).max(TILE as u64).min(end - start);
        self.doubted = !engine.extend(config, team, history, self.rare.classes, wanted)?;
        self.streak = if self.doubted { 0 } else { self.streak + history.len() - start };
        Ok(())
    }

    /// Appends one heap, whatever its class.
    fn settle(
        &mut self,
        config: &Config,
        history: &mut History,
        budget: &Budget,
    ) -> Result<(), ExtendError> {
        let (heap, value) = (history.len(), self.exact_value(config, history, budget)?);
        let classes = &mut self.rare.classes;
        if u64::from(value) == history.bound() && !classes.is_common(heap, value) {
            // No heap has this bit yet, so the mask is free to take it.
            classes.mask |= value;
        }
        history.push(value);
        if !classes.is_common(heap, value) {
            self.rare.heaps.push((heap, value));
        }
        if let Some(engine) = &mut self.engine {
            engine.note(&config.amounts, self.rare.classes, heap, value);
        }
        self.doubted = false;
        Ok(())
    }

    fn exact_value(
        &self,
        config: &Config,
        history: &History,
        budget: &Budget,
    ) -> Result<u32, ExtendError> {
        let (heap, amounts) = (history.len(), &config.amounts);
        let mut seen = vec![false; history.bound() as usize];
        for left in amounts.single_heaps(heap) {
            seen[history.value(left)? as usize] = true;
        }
        for total in amounts.totals(heap) {
            for &(part, value) in self.rare.heaps.iter().take_while(|rare| rare.0 < total) {
                if part.min(total - part) < amounts.parts_end(total) {
                    seen[(value ^ history.value(total - part)?) as usize] = true;
                }
            }
        }
        for value in (0..seen.len() as u32).filter(|&value| !seen[value as usize]) {
            if self.rare.classes.is_common(heap, value)
                || !config.repeating
                    && !any_split_has(config.isa, history, amounts, (heap, value), budget)?
            {
                return Ok(value);
            }
        }
        Ok(seen.len() as u32)
    }
}
