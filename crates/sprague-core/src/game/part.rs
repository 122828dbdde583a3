//! Positions with their games attached, so that any of them can stand in one sum.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::erase::AnyPosition;
use super::{AnyGame, Flow, Game, Move, MoveKind, Moves, Step, visit_moves};
use crate::{Budget, Natural, Result};

/// One position of one game.
#[derive(Clone)]
pub struct Part {
    pub(super) game: AnyGame,
    pub(super) position: Arc<dyn AnyPosition>,
}

impl Part {
    /// The game that it belongs to.
    pub fn game(&self) -> &AnyGame {
        &self.game
    }

    /// The position in the game's own type, if that is `P`.
    pub fn position<P: 'static>(&self) -> Option<&P> {
        (&*self.position as &dyn Any).downcast_ref()
    }

    /// The heap sizes or coordinates, if the position is a list of numbers.
    pub fn numbers(&self) -> Option<Vec<Natural>> {
        self.game.numbers(self)
    }

    /// The size of the heap, if the position is one heap.
    pub fn heap(&self) -> Option<Natural> {
        self.numbers().filter(|_| self.game.shape() == super::Shape::Heap)?.pop()
    }

    /// Offers every move.
    pub fn moves(&self, moves: &mut Moves<'_, Part>) -> Flow {
        self.game.moves(self, moves)
    }

    /// Hands every move to `visit`. True if that never stopped the listing.
    pub fn each_move(
        &self,
        budget: &Budget,
        visit: impl FnMut(Move<'_, Part>) -> Flow,
    ) -> Result<bool> {
        visit_moves(budget, |moves| self.moves(moves), visit)
    }

    /// Whether no move is left.
    pub fn is_over(&self, budget: &Budget) -> Result<bool> {
        self.each_move(budget, |_| Err(super::Stop::Enough))
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Part {}

impl PartialOrd for Part {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Part {
    fn cmp(&self, other: &Self) -> Ordering {
        self.game.cmp(&other.game).then_with(|| self.position.compare(&*other.position))
    }
}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.position.feed(state);
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A whole position: parts side by side, with each move made in one of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sum {
    pub parts: Vec<Part>,
    /// The game that was named beside the position. Without one, the sum is an expression.
    pub game: Option<AnyGame>,
    /// Whether an entailing move obliges the player to move in the first part.
    pub entailed: bool,
    /// What the reader of the text found doubtful.
    pub warnings: Vec<String>,
}

impl Sum {
    /// The sum of these parts.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        let parts: Vec<Part> = parts.into_iter().collect();
        let game = parts.first().map(|part| part.game.clone());
        let game = game.filter(|game| parts.iter().all(|part| part.game == *game));
        Self { parts, game, entailed: false, warnings: Vec::new() }
    }

    /// This sum with `pieces` in place of part `index`.
    ///
    /// # Panics
    /// If there is no such part.
    #[must_use]
    pub fn with_part(&self, index: usize, pieces: impl IntoIterator<Item = Part>) -> Self {
        let mut parts = self.parts.clone();
        parts.splice(index..=index, pieces);
        Self { game: self.game.clone(), ..Self::new(parts) }
    }

    /// The parts in which the player may move, with their places. Of equal parts, only the first.
    pub fn playable(&self) -> impl Iterator<Item = (usize, &Part)> {
        let free = if self.entailed { 1 } else { self.parts.len() };
        self.parts.iter().enumerate().take(free).unique_by(|&(_, part)| part)
    }

    /// The position after `step` is played in part `index`.
    pub fn after(&self, index: usize, step: &Step) -> Self {
        self.after_option(index, step.kind, &step.to)
    }

    /// The position after a move of this kind leaves `to` in place of part `index`.
    pub fn after_option(&self, index: usize, kind: MoveKind, to: &[Part]) -> Self {
        let mut after = self.with_part(index, to.iter().cloned());
        match (kind, to) {
            // A reply is entailed in nothing, so play is over.
            (MoveKind::Entailing, []) => after.parts.clear(),
            (MoveKind::Entailing, _) => {
                after.parts[..=index].rotate_right(1);
                after.entailed = true;
            }
            _ => {}
        }
        after
    }

    /// Whether an entailing move obliges the player to move in the first part.
    pub fn is_entailed(&self) -> bool {
        self.entailed
    }

    /// The game that was named beside the position; none for an expression.
    pub fn game(&self) -> Option<&AnyGame> {
        self.game.as_ref()
    }

    /// The parts, in the order given.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// Doubts about how the text was read, such as `1,500` taken as two heaps.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl From<Part> for Sum {
    fn from(part: Part) -> Self {
        Self::new([part])
    }
}
