//! Mirror strategies in games that have no ground form: boards on which `group` is used, and words
//! that close up where letters go.
//!
//! Each is read from the form of the rules, for every position that play can reach: the mirror maps
//! moves to moves, no move disturbs its own image, and play ends.

mod board;
mod reach;
mod word;

use itertools::Itertools;
use sprague_core::{Meter, Result};

use super::datum::Datum;
use super::ir::{Expr, Kind, Op, Program};
use super::recognise::{Cut, joins};

/// The ways in which some rules might be mirrored.
#[derive(Clone)]
pub enum Mirrors {
    Board,
    Word(Vec<Cut>),
}

/// A map of order two, by which the second player answers each move.
pub enum Mirror {
    Board(board::Mirror),
    Word(word::Mirror),
}

impl Mirrors {
    pub fn of(program: &Program) -> Option<Self> {
        let [game] = &program.games[..] else { return None };
        let mut is_group = |expr: &Expr| matches!(expr, Expr::Apply(Op::Group, ..));
        match game.coordinates[..] {
            [(_, Kind::Board)] if game.forbidden.is_empty() => {
                program.expressions().any(|expr| expr.any(&mut is_group)).then_some(Self::Board)
            }
            [(_, Kind::Word)] => joins(program).map(Self::Word),
            _ => None,
        }
    }

    /// A mirror with which the second player wins normal play from this board or word.
    pub fn find(&self, program: &Program, at: &Datum, meter: &mut Meter) -> Result<Option<Mirror>> {
        meter.spend(at.weight())?;
        Ok(match self {
            Self::Board => board::Mirror::find(program, at, meter)?.map(Mirror::Board),
            Self::Word(joins) => word::Mirror::find(program, joins, at, meter)?.map(Mirror::Word),
        })
    }
}

impl Mirror {
    /// Whether it wins a follower of its first position too.
    pub fn keeps(&self, follower: &Datum) -> bool {
        match self {
            Self::Board(mirror) => mirror.keeps(follower),
            Self::Word(mirror) => mirror.keeps(follower),
        }
    }
}

/// Pairs of marks that change places, each in both orders.
#[derive(Clone, Default)]
struct Exchange(Vec<(char, char)>);

impl Exchange {
    fn image(&self, mark: char) -> char {
        self.0.iter().find(|pair| pair.0 == mark).map_or(mark, |pair| pair.1)
    }

    /// The exchanges that take the first of each pair to the second: the one that does no more, and
    /// those that also swap two of the `others`.
    fn fitting(pairs: impl Iterator<Item = (char, char)>, others: &[char]) -> Vec<Self> {
        let mut least = Self::default();
        for (from, to) in pairs.flat_map(|(a, b)| [(a, b), (b, a)]) {
            match least.0.iter().find(|pair| pair.0 == from) {
                Some(pair) if pair.1 != to => return Vec::new(),
                Some(_) => {}
                None => least.0.push((from, to)),
            }
        }
        let free = others.iter().filter(|&&mark| least.0.iter().all(|pair| pair.0 != mark));
        let more = |[&a, &b]: [&char; 2]| Self([&least.0[..], &[(a, b), (b, a)]].concat());
        let further = free.array_combinations().map(more).collect_vec();
        [vec![least], further].concat()
    }
}
