//! The method for games with few rare heaps: propose a run of heaps, then verify it.
//!
//! A proposal is the least value of the common class that is no option. It is the heap's value if
//! every smaller value of the rare class has a witness. The run is cut at the first heap for which
//! that is in doubt, and that heap is settled by a search that leaves nothing out. So no value
//! rests on the assumption that the rare heaps have ended.

mod block;
mod clashes;
mod engine;
mod generator;
mod planes;
mod probe;
mod probes;
mod stages;
mod window;
mod witnesses;

use serde::{Deserialize, Serialize};
use sprague_core::Budget;

use super::Config;
use super::classes::Classes;
use super::digits::Digits;
use super::history::{ExtendError, History};
use super::marks::Marker;
use super::search::any_split_has;
use super::team::Team;
use engine::Engine;
use planes::TILE;
use probes::Probes;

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

    /// Appends a heap to the history, and tells whether it is rare.
    fn accept(&mut self, history: &mut History, value: u32) -> bool {
        let heap = history.len();
        if u64::from(value) == history.bound() && !self.classes.is_common(heap, value) {
            // No heap has this bit yet, so the mask is free to take it.
            self.classes.mask |= value;
        }
        history.push(value);
        let is_rare = !self.classes.is_common(heap, value);
        self.heaps.extend(is_rare.then_some((heap, value)));
        is_rare
    }
}

/// How the options of the common class are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// All of them, for a run of heaps that are then verified.
    Planes,
    /// Only those that decide the value.
    Probes,
}

pub(super) struct Sparse {
    pub rare: RareHeaps,
    way: Way,
    probes: Option<Probes>,
    /// Built when it is first needed, and again whenever it no longer fits.
    engine: Option<Engine>,
    /// The heaps accepted since a proposal was last in doubt.
    streak: u64,
    /// Whether the next heap has to be settled.
    doubted: bool,
}

impl Way {
    /// Roughly the cycles that a heap takes, with so many taps and values below `bound`.
    pub fn cost(self, taps: u64, bound: u64) -> u64 {
        match self {
            Self::Planes => {
                // Many planes no longer fit the second cache.
                let heaps_per_cycle = if bound <= 512 { 64 } else { 32 };
                30 + bound / 4 + taps * bound.div_ceil(16) / heaps_per_cycle
            }
            Self::Probes => probes::cost(taps, bound),
        }
    }

    /// Roughly the cycles lost to a rare heap, given those of a heap this way and the dense way.
    pub fn cost_of_rare_heap(self, sparse: u64, dense: u64) -> u64 {
        match self {
            Self::Planes => 10_000 + TILE as u64 * sparse + 2 * dense,
            Self::Probes => dense,
        }
    }

    /// Whether it is worth considering for the heaps after `history`.
    pub fn fits(self, config: &Config, history: &History, last_rare: u64) -> bool {
        match self {
            Self::Planes => history.bound() <= LARGEST_BOUND,
            Self::Probes => Probes::fit(config, history, last_rare),
        }
    }
}

impl Sparse {
    pub fn new(rare: RareHeaps, way: Way) -> Self {
        Self { rare, way, probes: None, engine: None, streak: 0, doubted: false }
    }

    pub fn way(&self) -> Way {
        self.way
    }

    pub fn turn_to(&mut self, way: Way) {
        if way != self.way {
            (self.way, self.probes, self.engine) = (way, None, None);
        }
    }

    pub fn bytes(&self) -> u64 {
        let engine = self.engine.as_ref().map_or(0, Engine::bytes);
        16 * self.rare.heaps.len() as u64 + engine + self.probes.as_ref().map_or(0, Probes::bytes)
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
        (history, marker): (&mut History, &mut Marker),
        end: u64,
        budget: &Budget,
    ) -> Result<(), ExtendError> {
        if self.way == Way::Probes && Probes::fit(config, history, self.rare.last()) {
            let probes = match &mut self.probes {
                Some(probes) => probes,
                none => none.insert(Probes::new(&config.amounts, &self.rare, budget)?),
            };
            self.engine = None;
            return probes.extend(config, team, (history, marker, &mut self.rare), end, budget);
        }
        self.probes = None;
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
        self.rare.accept(history, value);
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
