//! What a checkpoint holds of a kernel: the values and rare heaps, and nothing that depends on the
//! processor. The order of the fields is part of the format, which the manual describes.

use serde::{Deserialize, Serialize, Serializer};
use sprague_core::processor::InstructionSet;

use super::amounts::Amounts;
use super::digits::Digits;
use super::history::History;
use super::sparse::RareHeaps;
use super::state::State;
use super::{Config, Kernel, LAST_HEAP, Thresholds};

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    amounts: Amounts,
    witnesses: Witnesses,
    delivered: u64,
    bound: u64,
    rare: Option<RareHeaps>,
    /// Both hold one array for each byte of the values. The prefix is empty if `start` is 0.
    prefix: Vec<Vec<u8>>,
    start: u64,
    recent: Vec<Vec<u8>>,
}

/// How the heaps were shown to be common.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Witnesses {
    /// By splits of any depth. Version 1 has only this and the next.
    Anywhere,
    /// By another kernel.
    Repeated,
    Within(u64),
}

impl Serialize for Kernel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let State { config, history, sparse, depth, .. } = &self.state;
        let rare = sparse.as_ref().map(|sparse| sparse.rare.clone());
        let (start, prefix) = if history.is_whole() {
            (0, Digits::starting_at(0))
        } else {
            // The taps, and the search for witnesses, reach back no further than this.
            let last_rare = rare.as_ref().map_or(0, RareHeaps::last);
            let depth = history.first().end().max(last_rare + config.thresholds.prefix);
            let needed = depth + config.amounts.most;
            let start = self.delivered.saturating_sub(needed).max(history.recent.start());
            (start, history.first().clone())
        };
        let saved = Saved {
            amounts: config.amounts.clone(),
            witnesses: if config.repeating {
                Witnesses::Repeated
            } else {
                Witnesses::Within(*depth)
            },
            delivered: self.delivered,
            bound: history.bound(),
            rare,
            prefix: prefix.into_arrays(),
            start,
            recent: history.recent.copy(start..history.len()).into_arrays(),
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Saved> for Kernel {
    type Error = &'static str;

    fn try_from(saved: Saved) -> Result<Self, Self::Error> {
        saved
            .restore(InstructionSet::chosen(), Thresholds::USUAL)
            .ok_or("its parts contradict each other")
    }
}

impl Saved {
    pub fn restore(self, isa: InstructionSet, thresholds: Thresholds) -> Option<Kernel> {
        let prefix = Digits::from_arrays(0, self.prefix)?;
        let recent = Digits::from_arrays(self.start, self.recent)?;
        let in_bound = |value: u32| u64::from(value) < self.bound;
        let all_in_bound =
            |digits: &Digits| (digits.start()..digits.end()).all(|n| in_bound(digits.value(n)));
        let rare_heaps_fit = |rare: &RareHeaps| {
            let fits = |&(heap, value): &(u64, u32)| heap > 0 && in_bound(value);
            let classes = rare.classes;
            (classes.mask != 0 && in_bound(classes.mask) && classes.swapped <= 2)
                && (rare.heaps.is_sorted() && rare.heaps.iter().all(fits))
                && rare.last() < recent.end()
        };
        let sound = self.amounts.are_sound()
            && recent.end() < LAST_HEAP
            && (self.bound.is_power_of_two() && (16..=1 << 32).contains(&self.bound))
            && (self.start..=recent.end()).contains(&self.delivered)
            && (self.start == 0 || recent.end() - self.start > self.amounts.most.max(511))
            && self.rare.as_ref().map_or(self.start == 0, rare_heaps_fit)
            && (all_in_bound(&prefix) && all_in_bound(&recent));
        if !sound {
            return None;
        }
        let repeating = self.witnesses == Witnesses::Repeated;
        let config = Config { repeating, ..Config::new(self.amounts, isa, thresholds) };
        let history = History::from_parts(prefix, recent, self.bound);
        let mut state = match self.rare {
            Some(rare) => State::with_rare_heaps(config, history, rare),
            None => State::new(config, history),
        };
        if let Witnesses::Within(depth) = self.witnesses {
            state.depth = state.depth.min(depth);
        }
        Some(Kernel { delivered: self.delivered, ..Kernel::from_state(state) })
    }
}
