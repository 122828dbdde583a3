//! The plain solver: each value is the mex of the options' values, over the positions that can be
//! reached. It needs nothing but the rules, so it is both the last resort and the reference for
//! everything faster. Its stack is on the heap, so games may be as long as memory allows.

use hashbrown::HashMap;

use super::Effort;
use crate::value::{Known, Trail, mex};
use crate::{Budget, Error, MoveKind, Part, Result};

const METHOD: &str = "mex over every reachable position";
const BYTES_PER_POSITION: usize = 256;
const BYTES_PER_OPTION: usize = 128;

/// Gives the values that need no walk, such as those of another game with a theorem.
pub(crate) type Lookup<'a> = &'a mut dyn FnMut(&Part) -> Result<Option<Known<u64>>>;

/// The values found so far.
#[derive(Default)]
pub(crate) struct Walk {
    /// `None` marks a position on the stack.
    values: HashMap<Part, Option<u64>>,
    /// What any of the stored values rests on.
    trail: Trail,
}

struct Frame {
    part: Part,
    /// The values of the options that are settled.
    seen: Vec<u64>,
    /// The other options: the value of their settled parts, and the parts still to do.
    pending: Vec<(u64, Vec<Part>)>,
    bytes: usize,
}

impl Walk {
    /// The Grundy value of `root`, or `None` if play from it can go round in a cycle.
    pub fn value(
        &mut self,
        root: &Part,
        budget: &Budget,
        lookup: Lookup<'_>,
    ) -> Result<Option<Known<u64>>> {
        self.trail.take(Known::computed((), METHOD));
        let mut stack = Vec::new();
        let mut effort = Effort::new(budget, std::slice::from_ref(root));
        let walked = self.run(root, &mut stack, &mut effort, lookup);
        for unfinished in stack {
            self.values.remove(&unfinished.part);
        }
        Ok(walked?.map(|value| self.trail.conclude(value)))
    }

    fn run(
        &mut self,
        root: &Part,
        stack: &mut Vec<Frame>,
        effort: &mut Effort,
        lookup: Lookup<'_>,
    ) -> Result<Option<u64>> {
        if !self.values.contains_key(root) {
            self.open(root.clone(), stack, effort)?;
        }
        while let Some(frame) = stack.last_mut() {
            let Some((settled, parts)) = frame.pending.last_mut() else {
                let Frame { part, seen, .. } = stack.pop().expect("the stack has this frame");
                self.values.insert(part, Some(mex(seen)));
                continue;
            };
            let Some(part) = parts.last() else {
                frame.seen.push(*settled);
                frame.pending.pop();
                continue;
            };
            match self.values.get(part) {
                Some(None) => return Ok(None),
                Some(Some(value)) => {
                    *settled ^= value;
                    parts.pop();
                }
                None => match lookup(part)? {
                    Some(known) => {
                        self.values.insert(part.clone(), Some(self.trail.take(known)));
                    }
                    None => self.open(part.clone(), stack, effort)?,
                },
            }
        }
        Ok(self.values[root])
    }

    fn open(&mut self, part: Part, stack: &mut Vec<Frame>, effort: &mut Effort) -> Result<()> {
        let (mut seen, mut pending) = (Vec::new(), Vec::new());
        let mut bytes = stack.last().map_or(0, |below| below.bytes) + BYTES_PER_POSITION;
        let positions = self.values.len();
        part.each_move(&effort.budget().clone(), |option| {
            if option.kind != MoveKind::Ordinary {
                return Err(Error::input("this game changes the order of play").into());
            }
            let value = |part| self.values.get(part).copied().flatten();
            match option.to.iter().try_fold(0, |sum, part| Some(sum ^ value(part)?)) {
                Some(sum) => seen.push(sum),
                None => pending.push((0, option.to.to_vec())),
            }
            bytes += BYTES_PER_OPTION * option.to.len();
            Ok(effort.step(positions, bytes + positions * BYTES_PER_POSITION)?)
        })?;
        self.values.insert(part.clone(), None);
        stack.push(Frame { part, seen, pending, bytes });
        Ok(())
    }
}
