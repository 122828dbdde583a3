//! Runs the workers in rounds. A round ends with the answer, or when the table should grow; the
//! next starts again from the root and finds its way back through the table.
//!
//! Threads race, so the work that they take and what they leave in the table differ from run to
//! run. Under a limit on steps one thread searches, in a table that no race has touched.

use std::sync::atomic::AtomicU64;

use sprague_core::{Budget, Convention, Error, ErrorKind, Limit, Meter, Result};

use super::checkpoint::Checkpoint;
use super::forecast::{Forecast, forecast};
use super::knowledge::Question;
use super::round::{Round, Unwind};
use super::tables::Tables;
use super::worker::Worker;
use super::{Grundy, Space};

/// The stack that a thread reserves, and more for each move of the longest play. Only the pages in
/// use cost memory.
const STACK_BYTES: usize = 2 << 20;
const RESERVED_BYTES_PER_MOVE: usize = 13 << 10;
/// The memory for which one more thread is started. Its stack and lists take a small share of it.
const BYTES_PER_THREAD: u64 = 1 << 20;

/// A search of one space, which keeps what it learns from one question to the next.
pub(super) struct Search<S: Space<W>, const W: usize> {
    space: S,
    convention: Convention,
    memory: u64,
    tables: Tables<W>,
    /// Whether threads were free to race in `tables`, however many there were.
    may_have_raced: bool,
    /// The tables for work under a limit on steps after that.
    repeatable: Option<Tables<W>>,
    searched: AtomicU64,
    reach: Reach,
}

/// What the forecasts have said of the positions that were asked about.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    /// None is made.
    Unlimited,
    Unasked,
    Foreseen(Forecast),
}

impl<S: Space<W>, const W: usize> Search<S, W> {
    /// A search whose tables take at most `memory` bytes. In misère play it tells only whether a
    /// value is 0, and each option must be a single node.
    pub fn new(space: S, convention: Convention, memory: u64, budget: &Budget) -> Result<Self> {
        Ok(Self {
            space,
            convention,
            memory,
            tables: Self::new_tables(convention, memory, budget)?,
            may_have_raced: false,
            repeatable: None,
            searched: AtomicU64::new(0),
            reach: Reach::Unlimited,
        })
    }

    fn new_tables(convention: Convention, memory: u64, budget: &Budget) -> Result<Tables<W>> {
        let endgame_slots = if convention == Convention::Normal { S::ENDGAME_SLOTS } else { 0 };
        Tables::new(memory, endgame_slots, S::SHORT_KEYS, budget)
    }

    pub fn space(&self) -> &S {
        &self.space
    }

    /// Puts the questions under [`Limit::VAST_SEARCH`], from the first that looks far too large.
    pub fn limit_if_vast(&mut self) {
        self.reach = Reach::Unasked;
    }

    /// Puts the questions under [`Limit::HOPELESS_SEARCH`], if this node looks hopeless.
    pub fn limit_if_hopeless(&mut self, node: &S::Node, budget: &Budget) -> Result<()> {
        if self.reach == Reach::Unlimited && self.forecast(node, budget)? == Forecast::Hopeless {
            self.reach = Reach::Foreseen(Forecast::Hopeless);
        }
        Ok(())
    }

    /// Loads what the checkpoint holds, and saves to it from now on.
    pub fn resume(&mut self, checkpoint: Checkpoint, budget: &Budget) -> Result<()> {
        self.tables.resume(checkpoint, budget)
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
        let is_open_ended = question.is_some() && !budget.is_lifted() && !budget.counts_steps();
        // Most later questions are answered sooner than a forecast is made.
        let needs_forecast = is_open_ended
            && match self.reach {
                Reach::Unasked => true,
                Reach::Foreseen(Forecast::Modest) => self.is_long(node, question, budget),
                _ => false,
            };
        if needs_forecast {
            self.reach = Reach::Foreseen(self.forecast(node, budget)?);
        }
        let limit = match self.reach {
            Reach::Foreseen(Forecast::Vast) => Limit::VAST_SEARCH,
            Reach::Foreseen(Forecast::Hopeless) => Limit::HOPELESS_SEARCH,
            _ => return self.answer(node, question, budget),
        };
        self.answer(node, question, &budget.limited(limit))
    }

    fn forecast(&self, node: &S::Node, budget: &Budget) -> Result<Forecast> {
        forecast(&self.space, node, self.convention, &mut Meter::new(budget))
    }

    /// Whether a brief attempt leaves the question open.
    fn is_long(&self, node: &S::Node, question: Option<Question>, budget: &Budget) -> bool {
        let round =
            Round::new(&self.space, self.convention, &self.tables, &self.searched, budget, 0);
        matches!(run(&round, node, question), Err(Unwind::Paused))
    }

    fn answer(
        &mut self,
        node: &S::Node,
        question: Option<Question>,
        budget: &Budget,
    ) -> Result<Option<Grundy>> {
        let tables = match &mut self.repeatable {
            _ if !(budget.counts_steps() && self.may_have_raced) => &mut self.tables,
            Some(tables) => tables,
            none => none.insert(Self::new_tables(self.convention, self.memory, budget)?),
        };
        // Most questions are answered at once, and should not wait for threads to start.
        let (mut threads, mut was_long) = (0, false);
        let answer = loop {
            if let Err(error) = tables.grow_if_crowded(budget) {
                break Err(error);
            }
            if was_long {
                self.may_have_raced |= !budget.counts_steps();
                threads = thread_count(tables, budget);
            }
            let round =
                Round::new(&self.space, self.convention, tables, &self.searched, budget, threads);
            match run(&round, node, question) {
                Ok(value) => break Ok(value),
                Err(Unwind::Paused) => was_long = true,
                Err(Unwind::Failed(error)) => break Err(error),
                Err(Unwind::Overtaken(..)) => unreachable!("the frame that is named catches this"),
            }
        };
        tables.save(answer.is_err() || was_long && question == Some(Question::Value))?;
        answer
    }
}

fn thread_count<const W: usize>(tables: &Tables<W>, budget: &Budget) -> usize {
    if budget.counts_steps() || tables.table.slots() < 1 << 8 {
        return 1;
    }
    let affordable = 2 + budget.memory_left() / BYTES_PER_THREAD;
    affordable.min(budget.threads() as u64) as usize
}

fn run<S: Space<W>, const W: usize>(
    round: &Round<'_, S, W>,
    node: &S::Node,
    question: Option<Question>,
) -> Result<Option<Grundy>, Unwind> {
    // In a browser no thread can start.
    if round.threads == 0 || cfg!(target_family = "wasm") {
        return Worker::new(round).ask(node, question);
    }
    let work = || {
        let _scope = round.budget.enter();
        let answer = Worker::new(round).ask(node, question);
        round.end();
        answer
    };
    std::thread::scope(|scope| {
        let stack = STACK_BYTES + S::MAX_DEPTH * RESERVED_BYTES_PER_MOVE;
        let start = |_| std::thread::Builder::new().stack_size(stack).spawn_scoped(scope, work);
        let workers: Vec<_> = (0..round.threads).map_while(|at| start(at).ok()).collect();
        let answers = workers
            .into_iter()
            .map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        let rank = |answer: &Result<_, Unwind>| match answer {
            Ok(_) => 0,
            Err(Unwind::Failed(_)) => 1,
            Err(_) => 2,
        };
        let no_thread = || Error::new(ErrorKind::Memory, "cannot start a thread for the search");
        answers.min_by_key(rank).unwrap_or_else(|| Err(no_thread().into()))
    })
}

#[cfg(test)]
mod tests {
    use sprague_core::Limit;

    use super::*;
    use crate::search::bits::Bits;
    use crate::search::spaces::cram::CramSpace;

    /// The empty board of this many rows and three columns.
    fn board(rows: usize) -> Bits<1> {
        (0..4 * rows).filter(|bit| bit % 4 != 3).collect()
    }

    fn search(budget: &Budget) -> Search<CramSpace<1>, 1> {
        Search::new(CramSpace::new(3, false), Convention::Normal, 1 << 16, budget).unwrap()
    }

    #[test]
    fn steps_depend_neither_on_the_threads_nor_on_an_earlier_race() {
        let steps = |threads| {
            let budget = Budget::default().with_threads(threads);
            let mut search = search(&budget);
            assert_eq!(search.value(&board(8), &budget).unwrap(), 3);
            assert!(search.may_have_raced);
            let counted = budget.capped(Limit::given(u64::MAX));
            assert_eq!(search.value(&board(7), &counted).unwrap(), 1);
            counted.spent()
        };
        assert!(steps(1) > 20_000);
        assert_eq!([steps(2), steps(5)], [steps(1); 2]);
    }

    #[test]
    fn a_search_that_ran_out_of_steps_goes_on_later() {
        let budget = Budget::default();
        let mut search = search(&budget);
        let short = || budget.capped(Limit::given(20_000));
        assert_eq!(search.value(&board(8), &short()).unwrap_err().kind(), ErrorKind::Size);
        assert_eq!(search.value(&board(8), &budget).unwrap(), 3);
    }
}
