//! The checker's own moves, written plainly. Only the reading of a position is borrowed.

use fixedbitset::FixedBitSet;
use itertools::iproduct;
use sprague_core::text::{read_list, shorten};
use sprague_core::{Error, Game, Result};
use sprague_rules::boards::{Chomp, Cram, Poset, Remainder};

const MAX_CHOMP_CELLS: usize = 1 << 13;

#[derive(Clone, Copy)]
enum Deleted {
    VertexAndNeighbours,
    EndsOfEdge,
    ElementAndAbove,
}

/// A game in which a position is a set of elements: vertices, or cells counted row by row.
pub struct Rules {
    deleted: Deleted,
    /// For each element, those that an edge leads to from it, and those that an edge joins it to.
    onward: Vec<Vec<usize>>,
    joined: Vec<Vec<usize>>,
    /// The width of a Cram board, on which a shape may be moved and reflected.
    columns: Option<usize>,
}

/// A connected part of a position.
#[derive(Clone)]
pub struct Part {
    pub set: FixedBitSet,
    /// The same game in the form under which the table lists it.
    pub standard: FixedBitSet,
}

impl Rules {
    /// The rules of a game, with the set that the text of a position stands for.
    pub fn new(game: &str, position: &str) -> Result<(Self, FixedBitSet)> {
        let on_graph = |deleted, graph: Remainder| {
            Ok((
                Self::of(deleted, graph.left.len(), graph.ground.graph.edges().iter().copied()),
                graph.left,
            ))
        };
        let unreadable =
            || Error::input(format!("`{}` is not a position of {game}", shorten(position)));
        match game {
            "node-kayles" => on_graph(Deleted::VertexAndNeighbours, Remainder::read(position)?),
            "arc-kayles" => on_graph(Deleted::EndsOfEdge, Remainder::read(position)?),
            "poset" => {
                on_graph(Deleted::ElementAndAbove, Poset.read(position)?.ok_or_else(unreadable)?)
            }
            "cram" => {
                let board = Cram.read(position)?.ok_or_else(unreadable)?;
                let rules = Self::on_rows(Deleted::EndsOfEdge, &vec![board.columns; board.rows]);
                Ok((Self { columns: Some(board.columns), ..rules }, board.free))
            }
            "chomp" => {
                let rows = read_list("the position", position)?;
                Chomp.validate(&rows)?;
                let cells = |shape: &Vec<usize>| {
                    shape.iter().fold(0, |sum: usize, &row| sum.saturating_add(row))
                };
                let shape = Chomp::shape(&rows).filter(|shape| cells(shape) <= MAX_CHOMP_CELLS);
                let shape = shape
                    .ok_or_else(|| Error::too_large("the bar is too large for a certificate"))?;
                let mut edible = FixedBitSet::with_capacity(cells(&shape));
                edible.insert_range(1..);
                Ok((Self::on_rows(Deleted::ElementAndAbove, &shape), edible))
            }
            _ => Err(Error::input(format!(
                "no certificate is known for the game `{}`",
                shorten(game)
            ))),
        }
    }

    fn of(
        deleted: Deleted,
        elements: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Self {
        let (mut onward, mut joined) = (vec![Vec::new(); elements], vec![Vec::new(); elements]);
        for (from, to) in edges {
            onward[from].push(to);
            joined[from].push(to);
            joined[to].push(from);
        }
        Self { deleted, onward, joined, columns: None }
    }

    /// Each cell leads to the one on its right and the one below it.
    fn on_rows(deleted: Deleted, lengths: &[usize]) -> Self {
        let (mut edges, mut start) = (Vec::new(), 0);
        for (row, &length) in lengths.iter().enumerate() {
            let below = lengths.get(row + 1).copied().unwrap_or(0);
            edges.extend((start + 1..start + length).map(|cell| (cell - 1, cell)));
            edges.extend((start..start + below).map(|cell| (cell, cell + length)));
            start += length;
        }
        Self::of(deleted, start, edges)
    }

    /// At least the number of moves.
    pub(super) fn count_moves(&self, set: &FixedBitSet) -> usize {
        match self.deleted {
            Deleted::EndsOfEdge => set.ones().map(|element| self.onward[element].len()).sum(),
            _ => set.count_ones(..),
        }
    }

    /// What each move leaves.
    pub fn options(&self, set: &FixedBitSet) -> Vec<FixedBitSet> {
        let without = |deleted: &[&[usize]]| {
            let mut left = set.clone();
            deleted.iter().copied().flatten().for_each(|&element| left.remove(element));
            left
        };
        let mut options = Vec::new();
        for element in set.ones() {
            match self.deleted {
                Deleted::VertexAndNeighbours => {
                    options.push(without(&[&[element], &self.joined[element]]))
                }
                Deleted::EndsOfEdge => {
                    let ends = self.onward[element].iter().filter(|&&other| set[other]);
                    options.extend(ends.map(|&other| without(&[&[element, other]])));
                }
                Deleted::ElementAndAbove => {
                    let mut left = set.clone();
                    take_reachable(&mut left, element, &self.onward);
                    options.push(left);
                }
            }
        }
        options
    }

    /// The connected parts of a position, less pairs of equal parts.
    pub fn parts(&self, set: &FixedBitSet) -> Vec<Part> {
        let (mut left, mut parts) = (set.clone(), Vec::<Part>::new());
        while let Some(first) = left.minimum() {
            let mut set = left.clone();
            take_reachable(&mut left, first, &self.joined);
            set.difference_with(&left);
            let standard =
                self.columns.map_or_else(|| set.clone(), |columns| standard_shape(&set, columns));
            match parts.iter().position(|part| part.standard == standard) {
                Some(equal) => drop(parts.remove(equal)),
                None => parts.push(Part { set, standard }),
            }
        }
        parts
    }
}

/// Removes an element, and all that `edges` lead to from it within the set.
fn take_reachable(set: &mut FixedBitSet, start: usize, edges: &[Vec<usize>]) {
    let mut waiting = vec![start];
    while let Some(element) = waiting.pop() {
        if set[element] {
            set.remove(element);
            waiting.extend(&edges[element]);
        }
    }
}

/// The shape in the top left corner, reflected so that its list of cells comes first in order.
fn standard_shape(shape: &FixedBitSet, columns: usize) -> FixedBitSet {
    let cells: Vec<_> = shape.ones().map(|cell| [cell / columns, cell % columns]).collect();
    let least = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0));
    let most = [0, 1].map(|axis| cells.iter().map(|cell| cell[axis]).max().unwrap_or(0));
    let image = |flips: [bool; 2]| {
        let along = |cell: &[usize; 2], axis: usize| match flips[axis] {
            true => most[axis] - cell[axis],
            false => cell[axis] - least[axis],
        };
        let mut image = FixedBitSet::with_capacity(shape.len());
        image.extend(cells.iter().map(|cell| along(cell, 0) * columns + along(cell, 1)));
        image
    };
    let images = iproduct!([false, true], [false, true]).map(|flips| image(flips.into()));
    images.min_by(|a, b| a.ones().cmp(b.ones())).unwrap_or_default()
}
