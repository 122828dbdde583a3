//! Moves, offered lazily from the rules to whoever asked.

use super::Part;
use crate::{Budget, Error, Result};

/// The least that offering a move costs. Its receiver counts its own work.
const STEPS_PER_TICK: u64 = 8;
const TICKS_PER_POLL: u32 = 256;

/// What a move does to the order of play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum MoveKind {
    /// The opponent moves next, anywhere.
    #[default]
    Ordinary,
    /// The same player must move again, anywhere.
    CarryOn,
    /// The opponent must reply in the first part of the option.
    Entailing,
}

/// Why the listing of moves ends early.
#[derive(Debug)]
pub enum Stop {
    /// The caller has seen enough.
    Enough,
    /// The rules or the caller failed.
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Whether the listing of moves goes on.
pub type Flow = Result<(), Stop>;

/// One move as its receiver sees it. The label is written only when someone will read it.
pub struct Move<'a, P> {
    pub kind: MoveKind,
    pub to: &'a [P],
    pub label: &'a dyn Fn() -> String,
}

/// A move that is kept.
#[derive(Clone, Debug)]
pub struct Step {
    /// Whose turn follows.
    pub kind: MoveKind,
    /// The parts that it leaves.
    pub to: Vec<Part>,
    /// The action in words.
    pub label: String,
}

impl Move<'_, Part> {
    pub fn keep(&self) -> Step {
        Step { kind: self.kind, to: self.to.to_vec(), label: (self.label)() }
    }
}

/// Receives the moves that a game offers, and watches the budget meanwhile.
pub struct Moves<'a, P> {
    visit: &'a mut dyn FnMut(Move<'_, P>) -> Flow,
    budget: &'a Budget,
    ticks: u32,
}

impl<'a, P> Moves<'a, P> {
    pub fn new(budget: &'a Budget, visit: &'a mut dyn FnMut(Move<'_, P>) -> Flow) -> Self {
        Self { visit, budget, ticks: 0 }
    }

    /// Offers an ordinary move to one position. The label names the action: "take 3".
    pub fn to(&mut self, position: P, label: impl Fn() -> String) -> Flow {
        self.offer(MoveKind::Ordinary, &[position], label)
    }

    /// Offers an ordinary move to a sum of positions, which may be empty.
    pub fn to_sum(&mut self, parts: &[P], label: impl Fn() -> String) -> Flow {
        self.offer(MoveKind::Ordinary, parts, label)
    }

    /// Offers a move of any kind.
    pub fn offer(&mut self, kind: MoveKind, parts: &[P], label: impl Fn() -> String) -> Flow {
        self.tick()?;
        (self.visit)(Move { kind, to: parts, label: &label })
    }

    /// Counts a step of work. Call it in loops that may run long without offering a move.
    pub fn tick(&mut self) -> Flow {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS_PER_POLL) {
            self.budget.spend(u64::from(TICKS_PER_POLL) * STEPS_PER_TICK)?;
        }
        Ok(())
    }

    /// The limits under which the moves are listed.
    pub fn budget(&self) -> &'a Budget {
        self.budget
    }
}

impl<P> Drop for Moves<'_, P> {
    fn drop(&mut self) {
        self.budget.charge(u64::from(self.ticks % TICKS_PER_POLL) * STEPS_PER_TICK);
    }
}

/// Runs `list`, handing each move to `visit`. True if it ran to the end.
pub fn visit_moves<P>(
    budget: &Budget,
    list: impl FnOnce(&mut Moves<'_, P>) -> Flow,
    mut visit: impl FnMut(Move<'_, P>) -> Flow,
) -> Result<bool> {
    match list(&mut Moves::new(budget, &mut visit)) {
        Ok(()) => Ok(true),
        Err(Stop::Enough) => Ok(false),
        Err(Stop::Failed(error)) => Err(error),
    }
}
