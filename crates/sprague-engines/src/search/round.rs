//! What the workers of one round share, and why they leave it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use sprague_core::{Budget, Convention, Error};

use super::Space;
use super::knowledge::Knowledge;
use super::nimbers::View;
use super::tables::{Filled, Tables};
use super::transpositions::{Key, TranspositionTable};

/// How many positions a worker searches between looks at the table's load.
pub(super) const TICK: u64 = 256;
/// The longest line of play that is followed on the caller's own stack.
const MAX_INLINE_DEPTH: usize = 24;
/// About what one move of a line of play takes of its thread's stack.
const STACK_BYTES_PER_MOVE: usize = 1 << 10;
/// Room for one line of play and its options, however small the memory limit.
const MIN_PATH_BYTES: usize = 8 << 20;
const BUSY_SLOTS: usize = 1 << 12;

/// Why a search unwinds.
pub(super) enum Unwind {
    /// Another thread has answered the question at this depth.
    Overtaken(usize, Knowledge),
    /// The round is over; the table keeps what it found.
    Paused,
    Failed(Error),
}

impl From<Error> for Unwind {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Round<'a, S: Space<W>, const W: usize> {
    pub space: &'a S,
    pub table: &'a TranspositionTable<W>,
    pub endgames: &'a [AtomicU8],
    pub nimbers: View<'a>,
    pub budget: &'a Budget,
    /// False in misère play, where parts do not add.
    pub splits: bool,
    /// No thread at all means a brief attempt on the caller's.
    pub threads: usize,
    tables: &'a Tables<W>,
    /// The positions searched in all rounds.
    searched: &'a AtomicU64,
    /// The hashes of positions that some thread is searching. A wrong mark only changes the order.
    busy: Vec<AtomicU64>,
    is_over: AtomicBool,
}

impl<'a, S: Space<W>, const W: usize> Round<'a, S, W> {
    pub fn new(
        space: &'a S,
        convention: Convention,
        tables: &'a Tables<W>,
        searched: &'a AtomicU64,
        budget: &'a Budget,
        threads: usize,
    ) -> Self {
        Self {
            space,
            table: &tables.table,
            endgames: &tables.endgames,
            nimbers: tables.nimbers.view(),
            budget,
            splits: convention == Convention::Normal,
            threads,
            tables,
            searched,
            busy: (0..if threads > 1 { BUSY_SLOTS } else { 0 }).map(|_| 0.into()).collect(),
            is_over: false.into(),
        }
    }

    /// Tells the other workers to stop.
    pub fn end(&self) {
        self.is_over.store(true, Relaxed);
    }

    pub fn is_shared(&self) -> bool {
        self.threads > 1
    }

    #[inline]
    pub fn mark(&self, key: &Key<W>, busy: bool) {
        if let Some(slot) = self.busy.get(key.hash as usize % BUSY_SLOTS) {
            slot.store(if busy { key.hash } else { 0 }, Relaxed);
        }
    }

    #[inline]
    pub fn is_busy(&self, key: &Key<W>) -> bool {
        self.busy
            .get(key.hash as usize % BUSY_SLOTS)
            .is_some_and(|slot| slot.load(Relaxed) == key.hash)
    }

    pub fn check_depth(&self, depth: usize) -> Result<(), Unwind> {
        if self.threads == 0 && depth > MAX_INLINE_DEPTH {
            Err(Unwind::Paused)
        } else if depth > S::MAX_DEPTH {
            let message =
                format!("a play lasts more than {} moves, the limit of the search", S::MAX_DEPTH);
            Err(Error::too_large(message).into())
        } else {
            Ok(())
        }
    }

    pub fn count(&self, searched: u64, filled: Filled) {
        self.searched.fetch_add(searched, Relaxed);
        self.tables.count_filled(filled);
    }

    /// Fails if one worker's line of play, with the options along it, takes more than its share of
    /// the memory.
    pub fn check_path(&self, depth: usize, option_bytes: usize) -> Result<(), Unwind> {
        let bytes = depth * STACK_BYTES_PER_MOVE + option_bytes;
        if bytes > MIN_PATH_BYTES {
            let all = bytes as u128 * self.threads.max(1) as u128;
            self.budget.check_memory(32 * all, "a search with so many options, with its table,")?;
        }
        Ok(())
    }

    /// Does what is due now and then.
    pub fn tick(&self) -> Result<(), Unwind> {
        self.budget.check()?;
        if self.threads == 0 || self.is_over.load(Relaxed) || self.tables.is_crowded() {
            return Err(Unwind::Paused);
        }
        let searched = self.searched.load(Relaxed);
        if (searched / TICK).is_multiple_of(64) {
            self.budget.report("positions", searched, None, "");
        }
        Ok(self.tables.save(false)?)
    }
}
