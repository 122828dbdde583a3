//! Exact search on whole sums, for the questions that the values of the parts do not settle:
//! the misère outcome, and the length of best play.
//!
//! Parts are numbered as they are met, so a sum is a short sorted list. Parts with no move are
//! left out, which changes no game.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Effort;
use crate::value::Known;
use crate::{Budget, Convention, Error, MoveKind, Outcome, Part, Result};

const METHOD: &str = "exhaustive search of the sum";
const BYTES_PER_PART: usize = 256;
const BYTES_PER_SUM: usize = 128;
/// Marks a sum on the stack.
const OPEN: u32 = u32::MAX;

type State = SmallVec<[u32; 6]>;

/// The numbered parts and their options.
#[derive(Default)]
struct Parts {
    numbers: HashMap<Part, Option<u32>>,
    parts: Vec<Part>,
    options: Vec<Option<Vec<State>>>,
    bytes: usize,
}

impl Parts {
    fn state(&mut self, parts: &[Part], budget: &Budget) -> Result<State> {
        let mut state = State::new();
        for part in parts {
            if !self.numbers.contains_key(part) {
                let number = (!part.is_over(budget)?).then_some(self.parts.len() as u32);
                if number.is_some() {
                    self.parts.push(part.clone());
                    self.options.push(None);
                }
                self.numbers.insert(part.clone(), number);
                self.bytes += BYTES_PER_PART;
            }
            state.extend(self.numbers[part]);
        }
        state.sort_unstable();
        Ok(state)
    }

    fn expand(&mut self, number: u32, effort: &mut Effort) -> Result<()> {
        if self.options[number as usize].is_some() {
            return Ok(());
        }
        let (part, budget) = (self.parts[number as usize].clone(), effort.budget().clone());
        let mut options = Vec::new();
        part.each_move(&budget, |option| {
            if option.kind != MoveKind::Ordinary {
                return Err(Error::input("this game changes the order of play").into());
            }
            options.push(self.state(option.to, &budget)?);
            self.bytes += size_of::<State>();
            Ok(effort.step(self.parts.len(), self.bytes)?)
        })?;
        // The rules list small takes first, and large ones end the game sooner.
        options.reverse();
        self.options[number as usize] = Some(options);
        Ok(())
    }

    /// The option of `state` at `cursor`, which is moved past parts that have no more.
    fn option(&self, state: &State, cursor: &mut (usize, usize)) -> Option<State> {
        loop {
            let (slot, index) = *cursor;
            let options = self.options[*state.get(slot)? as usize].as_ref()?;
            match options.get(index).filter(|_| state[..slot].last() != Some(&state[slot])) {
                Some(option) => {
                    let mut next = state.clone();
                    next.remove(slot);
                    next.extend_from_slice(option);
                    next.sort_unstable();
                    return Some(next);
                }
                None => *cursor = (slot + 1, 0),
            }
        }
    }
}

struct Frame {
    state: State,
    cursor: (usize, usize),
    /// The first pass only looks options up, which often finds a win with no search.
    looking_up: bool,
    quickest_win: Option<u32>,
    longest: Option<u32>,
}

/// The sums searched so far, under one convention.
pub(crate) struct SumSearch {
    convention: Convention,
    /// Whether lengths are those of best play. If not, the search stops at the first winning move,
    /// and only their parity counts.
    exact_lengths: bool,
    parts: Parts,
    lengths: HashMap<State, u32>,
}

impl SumSearch {
    pub fn new(convention: Convention, exact_lengths: bool) -> Self {
        Self { convention, exact_lengths, parts: Parts::default(), lengths: HashMap::new() }
    }

    /// The outcome of the sum and the length of a play with that outcome.
    pub fn solve(&mut self, sum: &[Part], budget: &Budget) -> Result<Known<(Outcome, u32)>> {
        let mut effort = Effort::new(budget, sum);
        let root = self.parts.state(sum, effort.budget())?;
        let mut stack = Vec::new();
        let searched = self.run(&root, &mut stack, &mut effort);
        for unfinished in stack {
            self.lengths.remove(&unfinished.state);
        }
        searched?;
        let length = self.lengths[&root];
        Ok(Known::computed((Outcome::losing_if(self.loses(length)), length), METHOD))
    }

    fn loses(&self, length: u32) -> bool {
        length.is_multiple_of(2) == (self.convention == Convention::Normal)
    }

    fn run(&mut self, root: &State, stack: &mut Vec<Frame>, effort: &mut Effort) -> Result<()> {
        if !self.lengths.contains_key(root) {
            self.open(root.clone(), stack, effort)?;
        }
        while let Some(frame) = stack.last_mut() {
            effort
                .step(self.lengths.len(), self.parts.bytes + self.lengths.len() * BYTES_PER_SUM)?;
            let settled = frame.quickest_win.is_some() && !self.exact_lengths;
            let option = self.parts.option(&frame.state, &mut frame.cursor).filter(|_| !settled);
            let Some(option) = option else {
                if std::mem::take(&mut frame.looking_up) {
                    frame.cursor = (0, 0);
                } else if let Some(Frame { state, quickest_win, longest, .. }) = stack.pop() {
                    self.lengths.insert(state, quickest_win.or(longest).map_or(0, |best| best + 1));
                }
                continue;
            };
            match self.lengths.get(&option) {
                Some(&OPEN) | None if frame.looking_up => frame.cursor.1 += 1,
                None => self.open(option, stack, effort)?,
                Some(&OPEN) => return Err(cycle()),
                Some(&length) => {
                    if self.loses(length) {
                        frame.quickest_win = Some(frame.quickest_win.unwrap_or(length).min(length));
                    }
                    frame.longest = frame.longest.max(Some(length));
                    frame.cursor.1 += 1;
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, state: State, stack: &mut Vec<Frame>, effort: &mut Effort) -> Result<()> {
        state.iter().try_for_each(|&part| self.parts.expand(part, effort))?;
        self.parts.bytes += if state.spilled() { 16 * state.len() } else { 0 };
        self.lengths.insert(state.clone(), OPEN);
        let looking_up = !self.exact_lengths;
        stack.push(Frame { state, cursor: (0, 0), looking_up, quickest_win: None, longest: None });
        Ok(())
    }
}

fn cycle() -> Error {
    Error::input("play can go round in a cycle, and this search needs every play to end")
}
