//! What a search has learnt: a transposition table that grows within the memory left, a table of
//! endgames, and the checkpoint to which the first is saved.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};

use sprague_core::{Budget, Meter, Result};

use super::checkpoint::Checkpoint;
use super::nimbers::{Nimbers, short};
use super::transpositions::TranspositionTable;

const FIRST_TABLE_BYTES: u64 = 1 << 16;
const GROWTH: u64 = 4;
const STEPS_PER_MOVED_ENTRY: usize = 20;

/// How many empty slots were taken.
#[derive(Clone, Copy, Default)]
pub(super) struct Filled {
    pub table: u64,
    pub nimbers: u64,
}

pub(super) struct Tables<const W: usize> {
    pub table: TranspositionTable<W>,
    /// Nimbers plus one, filled as they are met.
    pub endgames: Vec<AtomicU8>,
    pub nimbers: Nimbers,
    /// Whether the space reads `nimbers`.
    has_short_keys: bool,
    /// The sizes that the table has yet to take, the next one last.
    later_sizes: Vec<u64>,
    filled: AtomicU64,
    checkpoint: Option<Mutex<Checkpoint>>,
}

/// The most that a new table may take. The rest is for the threads and the rest of the question.
fn room(budget: &Budget) -> u64 {
    budget.memory_left() / 16 * 15
}

impl<const W: usize> Tables<W> {
    /// Tables that take at most `memory` bytes, and less if the question has less left.
    pub fn new(
        memory: u64,
        endgame_slots: usize,
        has_short_keys: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let nimber_bytes = if has_short_keys { memory / 8 } else { 0 };
        let memory = memory - nimber_bytes;
        // While the table grows, it and its predecessor take 15/16 of the memory at most.
        let sizes = std::iter::successors(Some(memory / 4 * 3), |&bytes| {
            (bytes > FIRST_TABLE_BYTES).then_some(bytes / GROWTH)
        });
        let mut later_sizes: Vec<u64> = sizes.collect();
        let mut meter = Meter::new(budget);
        let slots = (memory.min(budget.memory_left()) / 32).min(endgame_slots as u64);
        meter.spend(slots as usize / 8)?;
        let endgames = (0..slots).map(|_| AtomicU8::new(0)).collect();
        let first = later_sizes.pop().unwrap_or(0).min(room(budget) / 2);
        let table = TranspositionTable::new(first, &mut meter)?;
        let nimbers = Nimbers::new(first.min(nimber_bytes), nimber_bytes, &mut meter)?;
        let filled = AtomicU64::new(0);
        Ok(Self { table, endgames, nimbers, has_short_keys, later_sizes, filled, checkpoint: None })
    }

    /// Loads what the checkpoint holds, and saves to it from now on.
    pub fn resume(&mut self, mut checkpoint: Checkpoint, budget: &Budget) -> Result<()> {
        let (mut loaded, mut meter) = (0, Meter::new(budget));
        checkpoint.load_entries(|entry| {
            meter.spend(STEPS_PER_MOVED_ENTRY)?;
            loaded += 1;
            *self.filled.get_mut() += u64::from(self.table.insert(&entry));
            let key = short(&entry.key).filter(|_| self.has_short_keys);
            if let Some((key, nimber)) = key.zip(entry.knowledge.exact()) {
                self.nimbers.count_filled(self.nimbers.view().put(key, nimber).into());
            }
            self.grow_if_crowded(budget)
        })?;
        if loaded > self.table.slots() {
            checkpoint.keep_all()?;
        }
        self.checkpoint = Some(Mutex::new(checkpoint));
        self.save(true)
    }

    pub fn count_filled(&self, filled: Filled) {
        self.filled.fetch_add(filled.table, Relaxed);
        self.nimbers.count_filled(filled.nimbers);
    }

    pub fn is_crowded(&self) -> bool {
        self.is_table_crowded() || self.nimbers.is_crowded()
    }

    fn is_table_crowded(&self) -> bool {
        !self.later_sizes.is_empty() && 2 * self.filled.load(Relaxed) > self.table.slots()
    }

    /// Moves to larger tables. An error leaves the old ones in place.
    pub fn grow_if_crowded(&mut self, budget: &Budget) -> Result<()> {
        self.grow_table(budget)?;
        self.nimbers.grow_if_crowded(room(budget), &mut Meter::new(budget))
    }

    fn grow_table(&mut self, budget: &Budget) -> Result<()> {
        let Some(&planned) = self.later_sizes.last().filter(|_| self.is_table_crowded()) else {
            return Ok(());
        };
        let bytes = planned.min(room(budget));
        if bytes >= planned / 2 {
            let mut meter = Meter::new(budget);
            let larger = TranspositionTable::new(bytes, &mut meter)?;
            let mut kept = 0;
            for entry in self.table.entries() {
                meter.spend(STEPS_PER_MOVED_ENTRY)?;
                kept += u64::from(larger.insert(&entry));
            }
            self.table = larger;
            self.filled = AtomicU64::new(kept);
        }
        self.later_sizes.pop();
        if bytes < planned {
            self.later_sizes.clear();
        }
        Ok(())
    }

    /// Writes the checkpoint if it is due, or `now`. One thread does so while the others search.
    pub fn save(&self, now: bool) -> Result<()> {
        match self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.try_lock().ok()) {
            Some(mut file) if now || file.is_due() => file.save_entries(self.table.entries()),
            _ => Ok(()),
        }
    }
}
