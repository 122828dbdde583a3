//! The plain solver: each value is the mex of the options' values, over the positions that can be
//! reached. It needs nothing but the rules, so it is both the last resort and the reference for
//! everything faster. Its stack is on the heap, so games may be as long as memory allows.

mod wins;

use sprague_core::value::{Known, Trail};
use sprague_core::{Budget, Meter, MoveKind, Nimber, Part, Result, Value};

use crate::explore::{Number, Numbering, bounded, discard};
use wins::{Wins, Worth};

const METHOD: &str = "mex over every reachable position";
const WHAT: &str = "the search";
/// What it costs to make a move and use it, to make one of its parts, and to keep that for later.
const STEPS_PER_MOVE: usize = 40;
const STEPS_PER_PART: usize = 25;
const STEPS_PER_PENDING_PART: usize = 40;

/// Gives the values that need no walk, such as those of another game with a theorem.
pub type Lookup<'a> = &'a mut dyn FnMut(&Part) -> Result<Option<Known<Value>>>;

/// The values found so far.
#[derive(Default)]
pub struct Walk {
    positions: Numbering<Part, Status>,
    /// For the positions in which a reply is entailed, where the value alone is not enough.
    replies: Numbering<Part, Wins>,
    /// What any of the stored values rests on.
    trail: Trail,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Status {
    #[default]
    Unknown,
    OnStack,
    Settled(Worth),
}

struct Frame {
    position: Number,
    is_entailed: bool,
    /// What the settled options give.
    wins: Wins,
    pending: Vec<Pending>,
    /// The memory that `pending` holds.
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
        if self.worth(root).is_none() && !self.walk(root, false, budget, lookup)? {
            return Ok(None);
        }
        let worth = self.worth(root).expect("the walk settled its root");
        Ok(Some(self.trail.conclude(worth.map_or(Value::Loony, Value::from))))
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
        if self.replies.find(root).is_none() && !self.walk(root, true, budget, lookup)? {
            return Ok(None);
        }
        let replies = &self.replies[self.replies.find(root).expect("the walk settled its root")];
        Ok(Some(self.trail.conclude(replies.holds(rest.nimber().and_then(Nimber::to_u64)))))
    }

    fn worth(&self, part: &Part) -> Option<Worth> {
        match self.positions[self.positions.find(part)?] {
            Status::Settled(worth) => Some(worth),
            _ => None,
        }
    }

    fn status(&self, part: &Part, meter: &mut Meter) -> Result<Status> {
        let number = self.positions.look_up(part, meter)?;
        Ok(number.map_or(Status::Unknown, |number| self.positions[number]))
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
        let walked = bounded(std::slice::from_ref(root), budget, |meter| {
            self.open(root.clone(), is_entailed, &mut stack, meter)?;
            self.run(&mut stack, meter, lookup)
        });
        for unfinished in &stack {
            self.positions[unfinished.position] = Status::Unknown;
        }
        discard(stack);
        walked
    }

    fn run(
        &mut self,
        stack: &mut Vec<Frame>,
        meter: &mut Meter,
        lookup: Lookup<'_>,
    ) -> Result<bool> {
        while let Some(frame) = stack.last_mut() {
            let Some(Pending { kind, settled, parts }) = frame.pending.last_mut() else {
                self.close(frame, meter)?;
                stack.pop();
                continue;
            };
            let next = parts.last().map(|part| self.status(part, meter)).transpose()?;
            match (*kind, parts.as_slice(), next) {
                (MoveKind::Ordinary, [], _) => frame.wins.add_ordinary(*settled),
                (MoveKind::CarryOn, [], _) => frame.wins.add_carry_on(*settled),
                (MoveKind::Entailing, [], _) => {
                    frame.wins.add_entailing(&Wins::default(), *settled)
                }
                (_, _, Some(Status::OnStack)) => return Ok(false),
                (MoveKind::Entailing, [part], _) => match self.replies.look_up(part, meter)? {
                    Some(number) => {
                        meter.spend(self.replies[number].size())?;
                        frame.wins.reserve(self.replies[number].size(), meter.budget())?;
                        frame.wins.add_entailing(&self.replies[number], *settled);
                    }
                    None => {
                        self.open(part.clone(), true, stack, meter)?;
                        continue;
                    }
                },
                (_, _, Some(Status::Settled(worth))) => {
                    *settled = plus(*settled, worth);
                    parts.pop();
                    continue;
                }
                (_, [.., part], _) => {
                    if !self.settle_by_lookup(part, meter, lookup)? {
                        self.open(part.clone(), false, stack, meter)?;
                    }
                    continue;
                }
            }
            frame.pending.pop();
        }
        Ok(true)
    }

    /// Stores the value of a position that needs no walk. False if it does need one.
    fn settle_by_lookup(
        &mut self,
        part: &Part,
        meter: &mut Meter,
        lookup: Lookup<'_>,
    ) -> Result<bool> {
        let Some(known) = lookup(part)? else { return Ok(false) };
        let Some(worth) = worth_of(&known.answer) else { return Ok(false) };
        let (number, _) = self.positions.enter(part, meter)?;
        self.positions[number] = Status::Settled(worth);
        self.trail.take(known);
        Ok(true)
    }

    /// The value of a sum whose parts are all settled.
    fn settled_sum(&self, parts: &[Part], meter: &mut Meter) -> Result<Option<Worth>> {
        let mut sum = Some(0);
        for part in parts {
            let Status::Settled(worth) = self.status(part, meter)? else { return Ok(None) };
            sum = plus(sum, worth);
        }
        Ok(Some(sum))
    }

    fn open(
        &mut self,
        part: Part,
        is_entailed: bool,
        stack: &mut Vec<Frame>,
        meter: &mut Meter,
    ) -> Result<()> {
        let (mut wins, mut pending, mut bytes) = (Wins::default(), Vec::new(), 0);
        let budget = meter.budget().clone();
        part.each_move(&budget, |option| {
            meter.spend(STEPS_PER_MOVE + STEPS_PER_PART * option.to.len())?;
            match (option.kind, self.settled_sum(option.to, meter)?) {
                (MoveKind::Ordinary, Some(sum)) => {
                    wins.reserve(1, &budget)?;
                    wins.add_ordinary(sum);
                }
                (kind, _) => {
                    let size = size_of::<Pending>() + size_of_val(option.to);
                    meter.spend(STEPS_PER_PENDING_PART * option.to.len())?;
                    meter.hold(size, WHAT)?;
                    bytes += size;
                    budget.reserve(&mut pending, 1, WHAT)?;
                    pending.push(Pending { kind, settled: Some(0), parts: option.to.to_vec() });
                }
            }
            Ok(())
        })?;
        budget.reserve(stack, 1, WHAT)?;
        let (position, _) = self.positions.enter(&part, meter)?;
        self.positions[position] = Status::OnStack;
        stack.push(Frame { position, is_entailed, wins, pending, bytes });
        Ok(())
    }

    fn close(&mut self, frame: &mut Frame, meter: &mut Meter) -> Result<()> {
        let wins = std::mem::take(&mut frame.wins).settled();
        meter.release(frame.bytes);
        self.positions[frame.position] = Status::Settled(wins.worth());
        if frame.is_entailed {
            meter.hold(wins.size() * size_of::<u64>(), WHAT)?;
            let (number, _) = self.replies.enter(self.positions.position(frame.position), meter)?;
            self.replies[number] = wins;
        }
        Ok(())
    }
}
