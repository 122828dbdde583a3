//! Any divisors, by convergence (Nivasch and Rubinstein, 2025).
//!
//! To find the values on a window of heaps, start a run-up earlier with every possible guess at the
//! values before, and advance them all by the mex rule. The truth is among the guesses, so when one
//! is left it is certain. The division options come from the windows at `q div d`, and only the
//! quotients of the heap by products of divisors ever occur.
//!
//! The sets of guesses are the states of an automaton that is built as it is needed.

use dashu_base::DivRem;
use hashbrown::HashMap;
use itertools::Itertools;
use smallvec::SmallVec;
use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use super::blocks::Interned;
use super::table::HeapTable;
use super::{IMark, is_beyond_table, small};
use crate::{Budget, Limit, Natural, Result, Value};

const SHORTEST_RUN_UP: usize = 16;
const LONGEST_RUN_UP: usize = 1024;
const MAX_GUESSES: usize = 1 << 17;
/// The cost of storing one window, beside that of its heaps.
const STEPS_PER_WINDOW: usize = 300;
const STEPS_PER_HEAP: usize = 5;
const WINDOWS: &str = "the windows of values";

/// The last `max S` values, four bits each, with the latest lowest.
type Guess = u64;

fn can_guess(game: &IMark) -> bool {
    let (values, memory) = (game.value_count(), game.memory());
    values <= 16 && memory < 16 && values.pow(memory as u32) <= MAX_GUESSES
}

/// Why this method gave no value, as a clause.
pub(super) fn failure(game: &IMark) -> String {
    match can_guess(game) {
        true => format!("the game does not converge there within {LONGEST_RUN_UP} heaps"),
        false => format!("convergence would start from more than {MAX_GUESSES} guesses"),
    }
}

/// State 0 is the set of all guesses.
struct Automaton {
    amounts: Vec<usize>,
    mask: Guess,
    sets: Interned<Guess>,
    /// A state and the values of the division options give the next state, with its latest value
    /// if it is one guess.
    steps: HashMap<(u32, u16), (u32, Option<u8>)>,
    /// The work on new states that the budget has not yet been told of.
    uncharged: usize,
}

impl Automaton {
    fn new(game: &IMark) -> Self {
        let digits = (0..game.memory()).map(|_| 0..game.value_count() as Guess);
        let pack = |digits: Vec<Guess>| digits.iter().fold(0, |guess, digit| guess << 4 | digit);
        let mut sets = Interned::default();
        sets.number(&digits.multi_cartesian_product().map(pack).collect_vec());
        let mask = (1 << (4 * game.memory())) - 1;
        Self { amounts: small(&game.amounts), mask, sets, steps: HashMap::new(), uncharged: 0 }
    }

    fn step(&mut self, state: u32, divided: u16) -> (u32, Option<u8>) {
        *self.steps.entry((state, divided)).or_insert_with(|| {
            let advance = |&guess: &Guess| {
                let taken = self.amounts.iter().map(|amount| guess >> (4 * (amount - 1)) & 15);
                let seen = taken.fold(divided, |seen, value| seen | 1 << value);
                (guess << 4 | Guess::from(seen.trailing_ones())) & self.mask
            };
            self.uncharged += 10 * self.sets.lists[state as usize].len();
            let next = self.sets.lists[state as usize].iter().map(advance);
            let next = next.sorted_unstable().dedup().collect_vec();
            (self.sets.number(&next), (next.len() == 1).then(|| next[0] as u8 & 15))
        })
    }
}

pub(super) struct Windows {
    automaton: Automaton,
    table: HeapTable,
    run_up: usize,
    /// Where the window that ends at each heap starts in `values`. It runs backwards from the heap.
    starts: HashMap<Natural, usize>,
    values: Vec<u8>,
}

impl Windows {
    pub fn new(game: &IMark) -> Option<Self> {
        let (table, starts, values) = Default::default();
        let automaton = can_guess(game).then(|| Automaton::new(game))?;
        Some(Self { automaton, table, run_up: SHORTEST_RUN_UP, starts, values })
    }

    /// The value of a heap, or `None` if no run-up within the limit converges.
    pub fn value(&mut self, game: &IMark, heap: &Natural, budget: &Budget) -> Result<Option<u8>> {
        while self.run_up <= LONGEST_RUN_UP {
            if let Some(start) = self.window(game, heap, budget)? {
                return Ok(Some(self.values[start]));
            }
            self.run_up += self.run_up / 2;
            self.starts.clear();
            self.values.clear();
        }
        Ok(None)
    }

    fn window(&mut self, game: &IMark, last: &Natural, budget: &Budget) -> Result<Option<usize>> {
        if let Some(&start) = self.starts.get(last) {
            return Ok(Some(start));
        }
        // A window must cover the quotients of a window and its run-up.
        let least_divisor = usize::try_from(&game.divisors[0]).unwrap_or(usize::MAX);
        let width = self.run_up / (least_divisor - 1) + 2;
        let reach = width + self.run_up;
        let start = match usize::try_from(last).ok().filter(|&last| last <= reach + game.memory()) {
            Some(last) => {
                let (start, table) = (self.values.len(), self.table.reach(game, last, budget)?);
                self.values.extend(table[..=last].iter().rev());
                start
            }
            None => {
                let Some(divided) = self.divided(game, last, reach, budget)? else {
                    return Ok(None);
                };
                budget.reserve(&mut self.values, width, WINDOWS)?;
                let start = self.converge(&divided, width);
                let new_states = std::mem::take(&mut self.automaton.uncharged);
                budget.spend((STEPS_PER_WINDOW + STEPS_PER_HEAP * reach + new_states) as u64)?;
                let Some(start) = start else { return Ok(None) };
                start
            }
        };
        budget.reserve_entry(&mut self.starts, WINDOWS)?;
        self.starts.insert(last.clone(), start);
        if self.starts.len().is_multiple_of(256) {
            budget.report("windows", self.starts.len() as u64, None, "");
        }
        Ok(Some(start))
    }

    /// The values of the division options of `reach` heaps, backwards from `last`.
    fn divided(
        &mut self,
        game: &IMark,
        last: &Natural,
        reach: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<u16>>> {
        let mut sources = SmallVec::<[_; 4]>::new();
        for divisor in &game.divisors {
            let (quotient, remainder) = last.div_rem(divisor);
            let Some(first) = usize::try_from(remainder).ok().filter(|&first| first < reach) else {
                continue;
            };
            let Some(start) = self.window(game, &quotient, budget)? else { return Ok(None) };
            sources.push((first, usize::try_from(divisor).unwrap_or(reach), start));
        }
        let mut divided = vec![0; reach];
        for (first, divisor, start) in sources {
            let multiples = divided[first..].iter_mut().step_by(divisor);
            multiples.zip(&self.values[start..]).for_each(|(seen, value)| *seen |= 1 << value);
        }
        Ok(Some(divided))
    }

    /// Runs up to a window and stores it, if one guess is left by its first heap.
    fn converge(&mut self, divided: &[u16], width: usize) -> Option<usize> {
        let start = self.values.len();
        let mut state = 0;
        self.values.resize(start + width, 0);
        for (back, &seen) in divided.iter().enumerate().rev() {
            let (next, value) = self.automaton.step(state, seen);
            if back < width {
                self.values[start + back] = value?;
            }
            state = next;
        }
        Some(start)
    }
}

#[derive(Default)]
pub(super) struct Convergence(Option<Windows>);

impl Solver<IMark> for Convergence {
    fn value(&mut self, game: &IMark, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        if !is_beyond_table(at) {
            return Ok(None);
        }
        self.0 = self.0.take().or_else(|| Windows::new(game));
        let Some(windows) = &mut self.0 else { return Ok(None) };
        let value = windows.value(game, at, &oracle.budget().limited(Limit::CATALOGUE_ENGINE))?;
        let method = "the convergence of every guess at earlier values";
        Ok(value.map(|value| Known::computed(u64::from(value).into(), method)))
    }
}
