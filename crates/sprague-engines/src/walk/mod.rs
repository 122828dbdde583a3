//! The plain solver: each value is the mex of the options' values, over the positions that can be
//! reached. It needs nothing but the rules, so it is both the last resort and the reference for
//! everything faster. Its stack is on the heap, so games may be as long as memory allows.

mod wins;

use hashbrown::HashMap;
use sprague_core::value::{Known, Trail};
use sprague_core::{Budget, MoveKind, Nimber, Part, Result, Value};

use crate::Effort;
use wins::{Wins, Worth};

const METHOD: &str = "mex over every reachable position";
const BYTES_PER_POSITION: usize = 256;
const BYTES_PER_OPTION: usize = 128;

/// Gives the values that need no walk, such as those of another game with a theorem.
pub type Lookup<'a> = &'a mut dyn FnMut(&Part) -> Result<Option<Known<Value>>>;

/// The values found so far.
#[derive(Default)]
pub struct Walk {
    /// `None` marks a position on the stack.
    values: HashMap<Part, Option<Worth>>,
    /// For the positions in which a reply is entailed, where the value alone is not enough.
    replies: HashMap<Part, Wins>,
    reply_bytes: usize,
    /// What any of the stored values rests on.
    trail: Trail,
}

struct Frame {
    part: Part,
    is_entailed: bool,
    /// What the settled options give.
    wins: Wins,
    pending: Vec<Pending>,
    bytes: usize,
}

/// An option that is not settled.
struct Pending {
    kind: MoveKind,
    /// The value of the parts that are done.
    settled: Worth,
    /// The parts still to do, from the last. An entailing option keeps its first to the end.
    parts: Vec<Part>,
}

fn plus(sum: Worth, part: Worth) -> Worth {
    Some(sum? ^ part?)
}

fn worth_of(value: &Value) -> Option<Worth> {
    if *value == Value::Loony { Some(None) } else { value.nimber()?.to_u64().map(Some) }
}

impl Walk {
    /// The value of `root`, or `None` if play from it can go round in a cycle.
    pub fn value(
        &mut self,
        root: &Part,
        budget: &Budget,
        lookup: Lookup<'_>,
    ) -> Result<Option<Known<Value>>> {
        let ends = self.values.contains_key(root) || self.walk(root, false, budget, lookup)?;
        let worth = ends.then(|| self.values[root]).flatten();
        Ok(worth.map(|worth| self.trail.conclude(worth.map_or(Value::Loony, Value::from))))
    }

    /// Whether a player who must move in `root` wins beside parts worth `rest`, which is a nimber
    /// or loony. `None` if play can go round in a cycle.
    pub fn wins_beside(
        &mut self,
        root: &Part,
        rest: &Value,
        budget: &Budget,
        lookup: Lookup<'_>,
    ) -> Result<Option<Known<bool>>> {
        let ends = self.replies.contains_key(root) || self.walk(root, true, budget, lookup)?;
        let rest = rest.nimber().and_then(Nimber::to_u64);
        Ok(ends.then(|| self.trail.conclude(self.replies[root].holds(rest))))
    }

    /// Settles `root` and what it needs. False at a cycle.
    fn walk(
        &mut self,
        root: &Part,
        is_entailed: bool,
        budget: &Budget,
        lookup: Lookup<'_>,
    ) -> Result<bool> {
        self.trail.take(Known::computed((), METHOD));
        let mut stack = Vec::new();
        let mut effort = Effort::new(budget, std::slice::from_ref(root));
        let opened = self.open(root.clone(), is_entailed, &mut stack, &mut effort);
        let walked = opened.and_then(|()| self.run(&mut stack, &mut effort, lookup));
        for unfinished in stack {
            self.values.remove(&unfinished.part);
        }
        walked
    }

    fn run(
        &mut self,
        stack: &mut Vec<Frame>,
        effort: &mut Effort,
        lookup: Lookup<'_>,
    ) -> Result<bool> {
        while let Some(frame) = stack.last_mut() {
            let Some(Pending { kind, settled, parts }) = frame.pending.last_mut() else {
                self.close(stack.pop().expect("the stack has this frame"));
                continue;
            };
            match (*kind, parts.as_slice()) {
                (MoveKind::Ordinary, []) => frame.wins.add_ordinary(*settled),
                (MoveKind::CarryOn, []) => frame.wins.add_carry_on(*settled),
                (MoveKind::Entailing, []) => frame.wins.add_entailing(&Wins::default(), *settled),
                (_, [.., part]) if self.values.get(part) == Some(&None) => return Ok(false),
                (MoveKind::Entailing, [part]) => match self.replies.get(part) {
                    Some(replies) => frame.wins.add_entailing(replies, *settled),
                    None => {
                        self.open(part.clone(), true, stack, effort)?;
                        continue;
                    }
                },
                (_, [.., part]) => {
                    match self.known(part, lookup)? {
                        Some(worth) => {
                            *settled = plus(*settled, worth);
                            parts.pop();
                        }
                        None => self.open(part.clone(), false, stack, effort)?,
                    }
                    continue;
                }
            }
            frame.pending.pop();
        }
        Ok(true)
    }

    /// The value of a position that is not on the stack, if it needs no walk.
    fn known(&mut self, part: &Part, lookup: Lookup<'_>) -> Result<Option<Worth>> {
        if let Some(&worth) = self.values.get(part) {
            return Ok(worth);
        }
        let Some(known) = lookup(part)? else { return Ok(None) };
        let worth = worth_of(&known.answer);
        if worth.is_some() {
            self.trail.take(known);
            self.values.insert(part.clone(), worth);
        }
        Ok(worth)
    }

    fn open(
        &mut self,
        part: Part,
        is_entailed: bool,
        stack: &mut Vec<Frame>,
        effort: &mut Effort,
    ) -> Result<()> {
        let (mut wins, mut pending) = (Wins::default(), Vec::new());
        let mut bytes = stack.last().map_or(0, |below| below.bytes) + BYTES_PER_POSITION;
        let positions = self.values.len();
        let stored = positions * BYTES_PER_POSITION + self.reply_bytes;
        part.each_move(&effort.budget().clone(), |option| {
            let value = |part| self.values.get(part).copied().flatten();
            let sum = option.to.iter().try_fold(Some(0), |sum, part| Some(plus(sum, value(part)?)));
            match (option.kind, sum) {
                (MoveKind::Ordinary, Some(sum)) => wins.add_ordinary(sum),
                (kind, _) => {
                    pending.push(Pending { kind, settled: Some(0), parts: option.to.to_vec() });
                }
            }
            bytes += BYTES_PER_OPTION * option.to.len();
            Ok(effort.step(positions, bytes + stored)?)
        })?;
        self.values.insert(part.clone(), None);
        stack.push(Frame { part, is_entailed, wins, pending, bytes });
        Ok(())
    }

    fn close(&mut self, Frame { part, is_entailed, wins, .. }: Frame) {
        let wins = wins.settled();
        self.values.insert(part.clone(), Some(wins.worth()));
        if is_entailed {
            self.reply_bytes += BYTES_PER_POSITION + wins.bytes();
            self.replies.insert(part, wins);
        }
    }
}
