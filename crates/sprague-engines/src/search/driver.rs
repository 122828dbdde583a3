//! Runs the workers in rounds. A round ends with the answer, or when the table should grow; the
//! next starts again from the root and finds its way back through the table.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use sprague_core::{Budget, Convention, Error, ErrorKind, Result};

use super::checkpoint::Checkpoint;
use super::knowledge::Question;
use super::table::{Key, Table};
use super::worker::{Halt, Outcome, TICK, Worker};
use super::{Grundy, Space};

const FIRST_TABLE_BYTES: u64 = 1 << 16;
const GROWTH: u64 = 4;
/// The longest line of play, and the stack that it needs. Only the pages in use cost memory.
const DEEPEST: usize = 10_000;
const STACK_BYTES: usize = 128 << 20;
/// The longest line that is followed on the caller's own stack.
const DEEPEST_INLINE: usize = 24;
/// Room for the options along one line of play, however small the memory limit.
const LEAST_PATH_BYTES: u64 = 8 << 20;
const BUSY_SLOTS: usize = 1 << 12;

/// A search of one space, which keeps what it learns from one question to the next.
pub(super) struct Search<S: Space<W>, const W: usize> {
    space: S,
    convention: Convention,
    table: Table<W>,
    /// The sizes that the table has yet to take, the next one last.
    later_sizes: Vec<u64>,
    /// Nimbers plus one, filled as they are met.
    endgames: Vec<AtomicU8>,
    searched: AtomicU64,
    filled: AtomicU64,
    checkpoint: Option<Mutex<Checkpoint>>,
}

impl<S: Space<W>, const W: usize> Search<S, W> {
    /// A search within `memory` bytes. In misère play it tells only whether a value is 0, and each
    /// option must be a single node.
    pub fn new(space: S, convention: Convention, memory: u64) -> Result<Self> {
        // While the table grows, it and its predecessor take 15/16 of the memory at most.
        let sizes = std::iter::successors(Some(memory / 4 * 3), |&bytes| {
            (bytes > FIRST_TABLE_BYTES).then_some(bytes / GROWTH)
        });
        let mut later_sizes: Vec<u64> = sizes.collect();
        let table = Table::new(later_sizes.pop().unwrap_or(0))?;
        let room = if convention == Convention::Normal { memory / 32 } else { 0 };
        let endgames = (0..room.min(S::ENDGAME_SLOTS as u64)).map(|_| AtomicU8::new(0)).collect();
        let (searched, filled, checkpoint) = Default::default();
        Ok(Self { space, convention, table, later_sizes, endgames, searched, filled, checkpoint })
    }

    /// Loads what the checkpoint holds, and saves to it from now on.
    pub fn resume(&mut self, mut checkpoint: Checkpoint) -> Result<()> {
        let mut loaded = 0;
        checkpoint.load_entries(|entry| {
            loaded += 1;
            *self.filled.get_mut() += u64::from(self.table.insert(&entry));
            self.grow_if_crowded()
        })?;
        if loaded > self.table.slots() {
            checkpoint.keep_all()?;
        }
        self.checkpoint = Some(Mutex::new(checkpoint));
        self.save(true)
    }

    pub fn value(&mut self, node: &S::Node, budget: &Budget) -> Result<Grundy> {
        Ok(self.ask(node, Some(Question::Value), budget)?.expect("the value was asked for"))
    }

    /// Whether the node has this nimber, which is far cheaper to refute than the value is to find.
    pub fn has_value(&mut self, node: &S::Node, nimber: Grundy, budget: &Budget) -> Result<bool> {
        Ok(self.ask(node, Some(Question::Is(nimber)), budget)? == Some(nimber))
    }

    /// The nimber, if the tables have it.
    pub fn recall(&mut self, node: &S::Node, budget: &Budget) -> Result<Option<Grundy>> {
        self.ask(node, None, budget)
    }

    fn ask(
        &mut self,
        node: &S::Node,
        question: Option<Question>,
        budget: &Budget,
    ) -> Result<Option<Grundy>> {
        budget.check()?;
        // Most questions are answered at once, and should not wait for threads to start.
        let mut answer = Worker::new(&Round::new(self, budget, 0)).ask(node, question);
        let was_long = answer.is_err();
        while let Err(Halt::Paused) = answer {
            self.grow_if_crowded()?;
            let threads = if self.table.slots() < 1 << 8 { 1 } else { budget.threads() };
            answer = Round::new(self, budget, threads).run(node, question);
        }
        self.grow_if_crowded()?;
        self.save(was_long && (answer.is_err() || question == Some(Question::Value)))?;
        match answer {
            Ok(value) => Ok(value),
            Err(Halt::Failed(error)) => Err(error),
            Err(_) => unreachable!("a frame catches the halt that names it"),
        }
    }

    fn is_crowded(&self) -> bool {
        !self.later_sizes.is_empty() && 2 * self.filled.load(Relaxed) > self.table.slots()
    }

    fn grow_if_crowded(&mut self) -> Result<()> {
        if let Some(bytes) = self.is_crowded().then(|| self.later_sizes.pop()).flatten() {
            let larger = Table::new(bytes)?;
            let kept = self.table.entries().filter(|entry| larger.insert(entry)).count();
            (self.table, self.filled) = (larger, AtomicU64::new(kept as u64));
        }
        Ok(())
    }

    /// Writes the checkpoint if it is due, or `now`. One thread does so while the others search.
    fn save(&self, now: bool) -> Result<()> {
        match self.checkpoint.as_ref().and_then(|checkpoint| checkpoint.try_lock().ok()) {
            Some(mut file) if now || file.is_due() => file.save_entries(self.table.entries()),
            _ => Ok(()),
        }
    }
}

/// What the workers of one round share.
pub(super) struct Round<'a, S: Space<W>, const W: usize> {
    pub space: &'a S,
    pub table: &'a Table<W>,
    pub endgames: &'a [AtomicU8],
    pub budget: &'a Budget,
    /// False in misère play, where parts do not add.
    pub splits: bool,
    search: &'a Search<S, W>,
    /// No thread at all means a brief attempt on the caller's.
    threads: usize,
    /// The hashes of positions that some thread is searching. A wrong mark only changes the order.
    busy: Vec<AtomicU64>,
    is_over: AtomicBool,
}

impl<'a, S: Space<W>, const W: usize> Round<'a, S, W> {
    fn new(search: &'a Search<S, W>, budget: &'a Budget, threads: usize) -> Self {
        let busy = (0..if threads > 1 { BUSY_SLOTS } else { 0 }).map(|_| 0.into()).collect();
        let (space, table, endgames) = (&search.space, &search.table, &search.endgames[..]);
        let splits = search.convention == Convention::Normal;
        Self {
            space,
            table,
            endgames,
            budget,
            splits,
            search,
            threads,
            busy,
            is_over: false.into(),
        }
    }

    fn run(&self, node: &S::Node, question: Option<Question>) -> Outcome<Option<Grundy>> {
        let work = || {
            let answer = Worker::new(self).ask(node, question);
            self.is_over.store(true, Relaxed);
            answer
        };
        std::thread::scope(|scope| {
            let start =
                |_| std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            let workers: Vec<_> = (0..self.threads).map_while(|at| start(at).ok()).collect();
            let answers = workers.into_iter().map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            let rank = |answer: &Outcome<_>| match answer {
                Ok(_) => 0,
                Err(Halt::Failed(_)) => 1,
                Err(_) => 2,
            };
            let no_thread =
                || Error::new(ErrorKind::Memory, "cannot start a thread for the search");
            answers.min_by_key(rank).unwrap_or_else(|| Err(no_thread().into()))
        })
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

    pub fn check_depth(&self, depth: usize) -> Outcome<()> {
        if self.threads == 0 && depth > DEEPEST_INLINE {
            Err(Halt::Paused)
        } else if depth > DEEPEST {
            let message =
                format!("a play lasts more than {DEEPEST} moves, the limit of the search");
            Err(Error::too_large(message).into())
        } else {
            Ok(())
        }
    }

    pub fn count(&self, searched: u64, filled: u64) {
        self.search.searched.fetch_add(searched, Relaxed);
        self.search.filled.fetch_add(filled, Relaxed);
    }

    /// Fails if the options along one worker's path take more than their share of the memory.
    pub fn check_path(&self, bytes: usize) -> Outcome<()> {
        if bytes as u64 > LEAST_PATH_BYTES {
            let all = bytes as u128 * self.threads.max(1) as u128;
            self.budget.check_memory(32 * all, "a search with so many options, with its table,")?;
        }
        Ok(())
    }

    /// Does what is due now and then.
    pub fn tick(&self) -> Outcome<()> {
        self.budget.check()?;
        if self.threads == 0 || self.is_over.load(Relaxed) || self.search.is_crowded() {
            return Err(Halt::Paused);
        }
        let searched = self.search.searched.load(Relaxed);
        if (searched / TICK).is_multiple_of(64) {
            self.budget.report("positions", searched, None, "");
        }
        Ok(self.search.save(false)?)
    }
}
