//! Exact search on whole sums, for the questions that the values of the parts do not settle:
//! the misère outcome, and the length of best play.
//!
//! Parts are numbered as they are met, so a sum is a short sorted list. Parts with no move are
//! left out, which changes no game. A part in which a reply is entailed is marked, and sorts last.

use std::ops::Range;

use smallvec::SmallVec;
use sprague_core::game::cycle;
use sprague_core::value::Known;
use sprague_core::{Budget, Convention, Meter, MoveKind, Outcome, Part, Result};

use crate::explore::{Number, Numbering, bounded, discard};

const METHOD: &str = "exhaustive search of the sum";
const WHAT: &str = "the search";
/// What it costs to make an option of a part; and one of a sum, with more for each of its parts.
const STEPS_PER_MOVE: usize = 80;
const STEPS_PER_OPTION: usize = 20;
const STEPS_PER_PART: usize = 3;
/// Marks the number of the part in which the player must move.
const ENTAILED: u32 = 1 << 31;

type State = SmallVec<[Number; 6]>;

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

/// How far the search of a sum has come.
#[derive(Clone, Copy, Default)]
enum Status {
    #[default]
    Unsearched,
    OnStack,
    Settled(Verdict),
}

/// What is known of the moves of a part.
#[derive(Default)]
enum Listing {
    #[default]
    Unseen,
    NoMove,
    Unlisted,
    /// The place of its options in the list of all.
    Listed(Range<usize>),
}

/// The numbered parts and their options.
#[derive(Default)]
struct Parts {
    parts: Numbering<Part, Listing>,
    options: Vec<(Turn, State)>,
}

impl Parts {
    fn state(&mut self, parts: &[Part], meter: &mut Meter) -> Result<State> {
        let mut state = State::new();
        for part in parts {
            let (number, _) = self.parts.enter(part, meter)?;
            let listing = &mut self.parts[number];
            if matches!(listing, Listing::Unseen) {
                let is_over = part.is_over(meter.budget())?;
                *listing = if is_over { Listing::NoMove } else { Listing::Unlisted };
            }
            if !matches!(listing, Listing::NoMove) {
                state.push(number);
            }
        }
        state.sort_unstable();
        Ok(state)
    }

    /// The sum with a reply entailed in its first part, or `None` if that has no move.
    fn entailed_state(&mut self, parts: &[Part], meter: &mut Meter) -> Result<Option<State>> {
        let (first, others) = parts.split_at(parts.len().min(1));
        let Some(&entailed) = self.state(first, meter)?.first() else { return Ok(None) };
        let mut state = self.state(others, meter)?;
        state.push(entailed | ENTAILED);
        Ok(Some(state))
    }

    fn expand(&mut self, number: Number, meter: &mut Meter) -> Result<()> {
        if matches!(self.parts[number], Listing::Listed(_)) {
            return Ok(());
        }
        let (part, budget) = (self.parts.position(number).clone(), meter.budget().clone());
        let first = self.options.len();
        let listed = part.each_move(&budget, |option| {
            meter.spend(STEPS_PER_MOVE)?;
            let option = match option.kind {
                MoveKind::Ordinary => (Turn::Passes, self.state(option.to, meter)?),
                MoveKind::CarryOn => (Turn::Stays, self.state(option.to, meter)?),
                MoveKind::Entailing => match self.entailed_state(option.to, meter)? {
                    Some(state) => (Turn::Passes, state),
                    None => (Turn::Ends, State::new()),
                },
            };
            if option.1.spilled() {
                meter.hold(size_of_val(&option.1[..]), WHAT)?;
            }
            budget.reserve(&mut self.options, 1, WHAT)?;
            self.options.push(option);
            Ok(())
        });
        listed.inspect_err(|_| self.options.truncate(first))?;
        // The rules list small takes first, and large ones end the game sooner.
        self.options[first..].reverse();
        self.parts[number] = Listing::Listed(first..self.options.len());
        Ok(())
    }

    /// The option of `state` at `cursor`, which is moved past parts that have no more.
    fn option(&self, state: &State, cursor: &mut (usize, usize)) -> Option<(Turn, State)> {
        if state.last()? & ENTAILED != 0 {
            cursor.0 = cursor.0.max(state.len() - 1);
        }
        loop {
            let (slot, index) = *cursor;
            let Listing::Listed(places) = &self.parts[state.get(slot)? & !ENTAILED] else {
                unreachable!("the parts of a sum are expanded when it is opened");
            };
            let options = &self.options[places.clone()];
            match options.get(index).filter(|_| state[..slot].last() != Some(&state[slot])) {
                Some((Turn::Ends, _)) => return Some((Turn::Ends, State::new())),
                Some((turn, option)) => {
                    let mut next = State::from_slice(state);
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

impl Drop for Parts {
    fn drop(&mut self) {
        discard(std::mem::take(&mut self.options));
    }
}

struct Frame {
    sum: Number,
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
    sums: Numbering<State, Status>,
}

impl SumSearch {
    pub fn new(convention: Convention, exact_lengths: bool) -> Self {
        Self { convention, exact_lengths, parts: Parts::default(), sums: Numbering::default() }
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
        let mut stack = Vec::new();
        let searched = bounded(sum, budget, |meter| {
            let root = match entailed {
                true => self.parts.entailed_state(sum, meter)?.unwrap_or_default(),
                false => self.parts.state(sum, meter)?,
            };
            self.run(&root, &mut stack, meter)
        });
        for unfinished in stack {
            self.sums[unfinished.sum] = Status::Unsearched;
        }
        let Verdict { loses, length } = searched?;
        Ok(Known::computed((Outcome::losing_if(loses), length), METHOD))
    }

    fn close(&mut self, Frame { sum, quickest_win, longest, .. }: Frame) {
        let verdict = match quickest_win.or(longest) {
            Some(best) => Verdict { loses: quickest_win.is_none(), length: best + 1 },
            None => Verdict { loses: self.convention == Convention::Normal, length: 0 },
        };
        self.sums[sum] = Status::Settled(verdict);
    }

    #[inline]
    fn status(&self, state: &State, meter: &mut Meter) -> Result<Status> {
        Ok(self.sums.look_up(state, meter)?.map_or(Status::Unsearched, |sum| self.sums[sum]))
    }

    fn run(&mut self, root: &State, stack: &mut Vec<Frame>, meter: &mut Meter) -> Result<Verdict> {
        if let Status::Unsearched = self.status(root, meter)? {
            self.open(root, stack, meter)?;
        }
        while let Some(frame) = stack.last_mut() {
            let state = self.sums.position(frame.sum);
            meter.spend(STEPS_PER_OPTION + STEPS_PER_PART * state.len())?;
            let settled = frame.quickest_win.is_some() && !self.exact_lengths;
            let option = if settled { None } else { self.parts.option(state, &mut frame.cursor) };
            let Some((turn, option)) = option else {
                if std::mem::take(&mut frame.looking_up) {
                    frame.cursor = (0, 0);
                } else if let Some(finished) = stack.pop() {
                    self.close(finished);
                }
                continue;
            };
            match self.status(&option, meter)? {
                Status::Unsearched | Status::OnStack if frame.looking_up => frame.cursor.1 += 1,
                Status::Unsearched => self.open(&option, stack, meter)?,
                Status::OnStack => return Err(cycle()),
                Status::Settled(Verdict { loses, length }) => {
                    if loses != (turn == Turn::Stays) {
                        frame.quickest_win = Some(frame.quickest_win.unwrap_or(length).min(length));
                    }
                    frame.longest = frame.longest.max(Some(length));
                    frame.cursor.1 += 1;
                }
            }
        }
        match self.status(root, meter)? {
            Status::Settled(verdict) => Ok(verdict),
            _ => unreachable!("the search settled its root"),
        }
    }

    fn open(&mut self, state: &State, stack: &mut Vec<Frame>, meter: &mut Meter) -> Result<()> {
        state.iter().try_for_each(|&part| self.parts.expand(part & !ENTAILED, meter))?;
        meter.budget().reserve(stack, 1, WHAT)?;
        let (sum, _) = self.sums.enter(state, meter)?;
        self.sums[sum] = Status::OnStack;
        let looking_up = !self.exact_lengths;
        stack.push(Frame { sum, cursor: (0, 0), looking_up, quickest_win: None, longest: None });
        Ok(())
    }
}
