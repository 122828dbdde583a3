//! The parts of a position as a player sees them. They stay in place, and keep the traces of play.

use itertools::Itertools;
use serde::Serialize;

use super::diagram::Diagram;
use super::members::Members;
use super::offers::{MAX_SEEN, find, open_spots};
use super::presses::Pressable;
use super::typed::{Made, small_sizes};
use crate::{Game, MoveKind, Options, Part, Result, Sum};

/// The most parts at the start that are drawn.
const MAX_BOARDS: usize = 32;

/// One part, or a stretch of sticks that is crossed out.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Board {
    /// The part of the start that it comes from, counted from 1.
    origin: usize,
    /// Its place in the sum, counted from 1, while it is there.
    part: Option<usize>,
    /// Whether the player may move in it.
    playable: bool,
    #[serde(flatten)]
    look: Look,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Look {
    Sticks {
        size: usize,
        /// Whether some move takes nothing.
        splits: bool,
    },
    Crossed {
        size: usize,
        turn: usize,
    },
    Diagram(Box<Diagram>),
    Compound(Members),
    Text {
        text: String,
        drawing: Option<String>,
    },
}

impl Look {
    fn of(sum: &Sum, part: &Part, options: &Options) -> Result<Self> {
        if let Some(members) = Members::of(part, options)? {
            return Ok(Self::Compound(members));
        } else if let Some(diagram) = Diagram::of(part, options)? {
            return Ok(Self::Diagram(Box::new(diagram)));
        }
        let sticks = small_sizes(std::slice::from_ref(part)).map(|sizes| sizes.iter().sum());
        Ok(match sticks {
            // An empty heap that still has a move must be seen.
            Some(size) if size > 0 || part.is_over(&options.budget)? => {
                Self::Sticks { size, splits: false }
            }
            _ => Self::Text { text: sum.name_part(part), drawing: part.game().draw(part) },
        })
    }
}

/// A position with its boards, in the order in which they are shown.
pub(super) struct Boards {
    pub position: Sum,
    pub list: Vec<Board>,
}

impl Boards {
    pub fn new(position: &Sum, options: &Options) -> Result<Self> {
        let drawn = position.parts.iter().filter(|_| position.parts.len() <= MAX_BOARDS);
        let board = |(origin, part)| -> Result<Board> {
            let look = Look::of(position, part, options)?;
            Ok(Board { origin, part: Some(origin), playable: false, look })
        };
        let list = (1..).zip(drawn).map(board).try_collect()?;
        Ok(Self { position: position.clone(), list })
    }

    fn place(&self, part: usize) -> Option<usize> {
        self.list.iter().position(|board| board.part == Some(part + 1))
    }

    pub fn may_play(&self, part: usize) -> bool {
        part == 0 || !self.position.entailed
    }

    pub fn picture(&self, part: usize) -> Option<&dyn Pressable> {
        match &self.list[self.place(part)?].look {
            Look::Diagram(diagram) => Some(&**diagram),
            Look::Compound(members) => Some(members),
            _ => None,
        }
    }

    /// Says which spots of a part's picture may be pressed.
    pub fn open(&mut self, part: usize, is_open: impl Fn(usize) -> bool) {
        match self.place(part).map(|at| &mut self.list[at].look) {
            Some(Look::Diagram(diagram)) => diagram.open(&is_open),
            Some(Look::Compound(members)) => members.open(&is_open),
            _ => {}
        }
    }

    /// Makes the move with the number `turn`.
    pub fn make(&mut self, made: &Made, turn: usize, options: &Options) -> Result<()> {
        let Made { part, step, .. } = made;
        let place = self.place(*part);
        self.position = self.position.after(*part, step);
        let Some(place) = place else { return Ok(()) };
        let Board { origin, look, .. } = self.list.remove(place);
        let numbers = self.list.iter_mut().filter_map(|board| board.part.as_mut());
        for number in numbers.filter(|number| **number > *part) {
            *number = *number + step.to.len() - 1;
        }
        let mut number = part + 1..;
        let pieces = self.pieces(look, made, turn, options)?.into_iter().map(|look| {
            let is_part = !matches!(look, Look::Crossed { .. });
            Board { origin, part: is_part.then(|| number.next()).flatten(), playable: false, look }
        });
        self.list.splice(place..place, pieces);
        // The part in which a reply is entailed comes first in the sum, and without one play is over.
        for board in self.list.iter_mut().filter(|_| step.kind == MoveKind::Entailing) {
            let rotated =
                |number: usize| if number > part + 1 { number } else { number % (part + 1) + 1 };
            board.part = board.part.filter(|_| !step.to.is_empty()).map(rotated);
        }
        Ok(())
    }

    /// What a move leaves in place of a board.
    fn pieces(&self, look: Look, made: &Made, turn: usize, options: &Options) -> Result<Vec<Look>> {
        let whole = match look {
            Look::Diagram(mut diagram) => {
                if diagram.follow(&made.step.to, &|| made.step.label.clone(), turn, options)? {
                    return Ok(vec![Look::Diagram(diagram)]);
                }
                0
            }
            Look::Compound(mut members) => {
                if members.follow(&made.step.to, turn, options)? {
                    return Ok(vec![Look::Compound(members)]);
                }
                0
            }
            Look::Sticks { size, .. } => size,
            _ => 0,
        };
        let pieces = made.step.to.iter().map(|piece| Look::of(&self.position, piece, options));
        let mut pieces: Vec<Look> = pieces.try_collect()?;
        let left = small_sizes(&made.step.to).map_or(whole, |sizes| sizes.iter().sum());
        if left < whole {
            let first = pieces.iter().position(|it| matches!(it, Look::Sticks { size: 1.., .. }));
            let place = first.filter(|_| !made.is_from_start).map_or(0, |first| first + 1);
            pieces.insert(place, Look::Crossed { size: whole - left, turn });
        }
        Ok(pieces)
    }

    /// Marks where the player may move.
    pub fn mark(&mut self, options: &Options) -> Result<()> {
        for place in 0..self.list.len() {
            let index = self.list[place].part.map(|number| number - 1);
            let Some(index) = index.filter(|&index| self.may_play(index)) else { continue };
            open_spots(self, index, options)?;
            let (part, board) = (&self.position.parts[index], &mut self.list[place]);
            board.playable = !part.is_over(&options.budget)?;
            if let Look::Sticks { size, splits } = &mut board.look {
                let keeps_all = |left: Vec<usize>| left.len() == 2 && left[0] + left[1] == *size;
                find(part, options, |number, option| {
                    *splits = small_sizes(option.to).is_some_and(keeps_all);
                    *splits || number >= MAX_SEEN
                })?;
            }
        }
        Ok(())
    }
}
