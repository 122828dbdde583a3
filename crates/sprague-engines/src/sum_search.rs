//! Exact search on whole sums, for the questions that the values of the parts do not settle:
//! the misère outcome, and the length of best play.
//!
//! Parts are numbered as they are met, so a sum is a short sorted list. Parts with no move are
//! left out, which changes no game. A part in which a reply is entailed is marked, and sorts last.

use hashbrown::HashMap;
use smallvec::SmallVec;
use sprague_core::game::cycle;
use sprague_core::value::Known;
use sprague_core::{Budget, Convention, MoveKind, Outcome, Part, Result};

use crate::Effort;

const METHOD: &str = "exhaustive search of the sum";
const BYTES_PER_PART: usize = 256;
const BYTES_PER_SUM: usize = 128;
/// Marks the number of the part in which the player must move.
const ENTAILED: u32 = 1 << 31;

type State = SmallVec<[u32; 6]>;

/// What follows a move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Passes,
    Stays,
    /// A reply is entailed where there is none, so play is over whatever else is left.
    Ends,
}

/// The result for the player to move, and the moves that are left to play.
#[derive(Clone, Copy)]
struct Verdict {
    loses: bool,
    length: u32,
}

/// The numbered parts and their options.
#[derive(Default)]
struct Parts {
    numbers: HashMap<Part, Option<u32>>,
    parts: Vec<Part>,
    options: Vec<Option<Vec<(Turn, State)>>>,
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

    /// The sum with a reply entailed in its first part, or `None` if that has no move.
    fn entailed_state(&mut self, parts: &[Part], budget: &Budget) -> Result<Option<State>> {
        let (first, others) = parts.split_at(parts.len().min(1));
        let Some(&entailed) = self.state(first, budget)?.first() else { return Ok(None) };
        let mut state = self.state(others, budget)?;
        state.push(entailed | ENTAILED);
        Ok(Some(state))
    }

    fn expand(&mut self, number: u32, effort: &mut Effort) -> Result<()> {
        if self.options[number as usize].is_some() {
            return Ok(());
        }
        let (part, budget) = (self.parts[number as usize].clone(), effort.budget().clone());
        let mut options = Vec::new();
        part.each_move(&budget, |option| {
            options.push(match option.kind {
                MoveKind::Ordinary => (Turn::Passes, self.state(option.to, &budget)?),
                MoveKind::CarryOn => (Turn::Stays, self.state(option.to, &budget)?),
                MoveKind::Entailing => match self.entailed_state(option.to, &budget)? {
                    Some(state) => (Turn::Passes, state),
                    None => (Turn::Ends, State::new()),
                },
            });
            self.bytes += size_of::<(Turn, State)>();
            Ok(effort.step(self.parts.len(), self.bytes)?)
        })?;
        // The rules list small takes first, and large ones end the game sooner.
        options.reverse();
        self.options[number as usize] = Some(options);
        Ok(())
    }

    /// The option of `state` at `cursor`, which is moved past parts that have no more.
    fn option(&self, state: &State, cursor: &mut (usize, usize)) -> Option<(Turn, State)> {
        if state.last()? & ENTAILED != 0 {
            cursor.0 = cursor.0.max(state.len() - 1);
        }
        loop {
            let (slot, index) = *cursor;
            let options = self.options[(state.get(slot)? & !ENTAILED) as usize].as_ref()?;
            match options.get(index).filter(|_| state[..slot].last() != Some(&state[slot])) {
                Some((Turn::Ends, _)) => return Some((Turn::Ends, State::new())),
                Some((turn, option)) => {
                    let mut next = state.clone();
                    next.remove(slot);
                    next.extend_from_slice(option);
                    next.sort_unstable();
                    return Some((*turn, next));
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
pub struct SumSearch {
    convention: Convention,
    /// Whether lengths are those of best play. If not, the search stops at the first winning move.
    exact_lengths: bool,
    parts: Parts,
    /// `None` marks a sum on the stack.
    verdicts: HashMap<State, Option<Verdict>>,
}

impl SumSearch {
    pub fn new(convention: Convention, exact_lengths: bool) -> Self {
        Self { convention, exact_lengths, parts: Parts::default(), verdicts: HashMap::new() }
    }

    /// The outcome of the sum and the length of a play with that outcome.
    pub fn solve(&mut self, sum: &[Part], budget: &Budget) -> Result<Known<(Outcome, u32)>> {
        self.solve_from(sum, false, budget)
    }

    /// As [`solve`](Self::solve), where a reply may be entailed in the first part.
    pub fn solve_from(
        &mut self,
        sum: &[Part],
        entailed: bool,
        budget: &Budget,
    ) -> Result<Known<(Outcome, u32)>> {
        let mut effort = Effort::new(budget, sum);
        let root = match entailed {
            true => self.parts.entailed_state(sum, effort.budget())?.unwrap_or_default(),
            false => self.parts.state(sum, effort.budget())?,
        };
        let mut stack = Vec::new();
        let searched = self.run(&root, &mut stack, &mut effort);
        for unfinished in stack {
            self.verdicts.remove(&unfinished.state);
        }
        searched?;
        let Verdict { loses, length } = self.verdicts[&root].expect("the search settled its root");
        Ok(Known::computed((Outcome::losing_if(loses), length), METHOD))
    }

    fn close(&mut self, Frame { state, quickest_win, longest, .. }: Frame) {
        let verdict = match quickest_win.or(longest) {
            Some(best) => Verdict { loses: quickest_win.is_none(), length: best + 1 },
            None => Verdict { loses: self.convention == Convention::Normal, length: 0 },
        };
        self.verdicts.insert(state, Some(verdict));
    }

    fn run(&mut self, root: &State, stack: &mut Vec<Frame>, effort: &mut Effort) -> Result<()> {
        if !self.verdicts.contains_key(root) {
            self.open(root.clone(), stack, effort)?;
        }
        while let Some(frame) = stack.last_mut() {
            effort.step(
                self.verdicts.len(),
                self.parts.bytes + self.verdicts.len() * BYTES_PER_SUM,
            )?;
            let settled = frame.quickest_win.is_some() && !self.exact_lengths;
            let option = self.parts.option(&frame.state, &mut frame.cursor).filter(|_| !settled);
            let Some((turn, option)) = option else {
                if std::mem::take(&mut frame.looking_up) {
                    frame.cursor = (0, 0);
                } else if let Some(finished) = stack.pop() {
                    self.close(finished);
                }
                continue;
            };
            match self.verdicts.get(&option) {
                Some(None) | None if frame.looking_up => frame.cursor.1 += 1,
                None => self.open(option, stack, effort)?,
                Some(None) => return Err(cycle()),
                Some(&Some(Verdict { loses, length })) => {
                    if loses != (turn == Turn::Stays) {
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
        state.iter().try_for_each(|&part| self.parts.expand(part & !ENTAILED, effort))?;
        self.parts.bytes += if state.spilled() { 16 * state.len() } else { 0 };
        self.verdicts.insert(state.clone(), None);
        let looking_up = !self.exact_lengths;
        stack.push(Frame { state, cursor: (0, 0), looking_up, quickest_win: None, longest: None });
        Ok(())
    }
}
