//! Lists the copies of H that pass through one edge, without ever storing them.
//!
//! Each way to lay an edge of H on the given edge is a separate backtracking search. Inequalities
//! between the places of symmetric vertices (Grochow and Kellis, 2007) let each copy appear once.

use std::ops::Range;

use super::Edge;
use crate::small_graph::{MAX_VERTICES, SmallGraph, members};
use crate::{Hypergraph, Vertex};

/// A graph on the board's vertices, as an adjacency matrix.
#[derive(Clone)]
pub(super) struct Matrix {
    words: usize,
    bits: Vec<u64>,
}

impl Matrix {
    pub fn empty(n: u32) -> Self {
        let words = n.div_ceil(64) as usize;
        Self { words, bits: vec![0; words * n as usize] }
    }

    pub fn complete(n: u32) -> Self {
        let mut matrix = Self::empty(n);
        crate::pairs(n).for_each(|edge| matrix.set(edge, true));
        matrix
    }

    fn word(&self, vertex: Vertex, word: u32) -> u64 {
        self.bits[vertex as usize * self.words + word as usize]
    }

    pub fn has(&self, (a, b): Edge) -> bool {
        self.word(a, b / 64) >> (b % 64) & 1 == 1
    }

    pub fn set(&mut self, (a, b): Edge, present: bool) {
        for (row, column) in [(a as usize, b as usize), (b as usize, a as usize)] {
            let word = &mut self.bits[row * self.words + column / 64];
            *word = *word & !(1 << (column % 64)) | u64::from(present) << (column % 64);
        }
    }
}

/// How one vertex of H is placed. The sets hold vertices of H that are placed before it.
#[derive(Clone)]
struct Step {
    vertex: usize,
    range: Range<Vertex>,
    earlier: u16,
    neighbours: u16,
    lower: u16,
    higher: u16,
}

/// One copy of H on the board.
pub(super) struct Found<'a> {
    edges: &'a [Edge],
    places: &'a Places,
}

impl Found<'_> {
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.edges.iter().map(|&(a, b)| (self.places[a as usize], self.places[b as usize]))
    }
}

type Places = [Vertex; MAX_VERTICES];

#[derive(Clone)]
pub(super) struct Copies {
    edges: Vec<Edge>,
    searches: Vec<Vec<Step>>,
}

/// For each vertex, the later ones that some symmetry fixing all earlier vertices takes it to.
pub(super) fn orbits(graph: &Hypergraph) -> Vec<u16> {
    let (small, count) = (SmallGraph::of(graph), graph.vertex_count());
    let orbit = |vertex| (vertex + 1..count).filter(move |&other| small.can_map(vertex, other));
    (0..count).map(|vertex| orbit(vertex).fold(0, |set, other| set | 1 << other)).collect()
}

pub(super) fn edges_of(graph: &Hypergraph) -> Vec<Edge> {
    graph.edges().iter().map(|edge| (edge[0], edge[1])).collect()
}

/// Places `first` and `second`, and then always a vertex with the most neighbours placed.
fn search(
    graph: &Hypergraph,
    (first, second): Edge,
    orbits: &[u16],
    range: impl Fn(Vertex) -> Range<Vertex>,
) -> Vec<Step> {
    let (small, vertices) = (SmallGraph::of(graph), 0..graph.vertex_count());
    let (mut steps, mut earlier) = (Vec::new(), 0u16);
    let mut forced = [first, second].into_iter();
    while let Some(vertex) = forced.next().or_else(|| {
        let left = vertices.clone().filter(|vertex| earlier >> vertex & 1 == 0);
        left.max_by_key(|&vertex| (small.row(vertex) & earlier).count_ones())
    }) {
        let lower = members(earlier).filter(|&other| orbits[other as usize] >> vertex & 1 == 1);
        steps.push(Step {
            vertex: vertex as usize,
            range: range(vertex),
            earlier,
            neighbours: small.row(vertex) & earlier,
            lower: lower.fold(0, |set, other| set | 1 << other),
            higher: orbits[vertex as usize] & earlier,
        });
        earlier |= 1 << vertex;
    }
    steps
}

impl Step {
    fn range_given(&self, places: &Places) -> Range<Vertex> {
        let start =
            members(self.lower).map(|v| places[v as usize] + 1).fold(self.range.start, u32::max);
        start..members(self.higher).map(|v| places[v as usize]).fold(self.range.end, u32::min)
    }
}

impl Copies {
    /// All the copies of `graph` on n vertices.
    pub fn anywhere(graph: &Hypergraph, n: u32) -> Self {
        let (edges, orbits) = (edges_of(graph), orbits(graph));
        let arcs = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        Self { searches: arcs.map(|arc| search(graph, arc, &orbits, |_| 0..n)).collect(), edges }
    }

    /// The copies that put each vertex in its own part of `size` vertices, as seen from `edge` of H.
    pub fn in_parts(graph: &Hypergraph, size: u32, edge: Edge) -> Self {
        let steps = search(graph, edge, &[0; MAX_VERTICES], |part| part * size..(part + 1) * size);
        Self { edges: edges_of(graph), searches: vec![steps] }
    }

    /// Visits the copies that hold `edge` and have all their other edges in `board`.
    pub fn through(&self, board: &Matrix, (a, b): Edge, mut visit: impl FnMut(Found<'_>)) {
        let mut places = [0; MAX_VERTICES];
        for steps in &self.searches {
            (places[steps[0].vertex], places[steps[1].vertex]) = (a, b);
            if steps[0].range.contains(&a) && steps[1].range_given(&places).contains(&b) {
                self.extend(board, &steps[2..], &mut places, &mut visit);
            }
        }
    }

    pub fn count_through(&self, board: &Matrix, edge: Edge) -> u64 {
        let mut count = 0;
        self.through(board, edge, |_| count += 1);
        count
    }

    fn extend(
        &self,
        board: &Matrix,
        steps: &[Step],
        places: &mut Places,
        visit: &mut impl FnMut(Found<'_>),
    ) {
        let Some((step, later)) = steps.split_first() else {
            return visit(Found { edges: &self.edges, places });
        };
        let range = step.range_given(places);
        for word in range.start / 64..range.end.div_ceil(64) {
            let from = |bound: Vertex| u64::MAX.unbounded_shl(bound.saturating_sub(64 * word));
            let mut free = from(range.start) & !from(range.end);
            for other in members(step.earlier) {
                let place = places[other as usize];
                if step.neighbours >> other & 1 == 1 {
                    free &= board.word(place, word);
                } else if place / 64 == word {
                    free &= !(1 << (place % 64));
                }
            }
            for bit in members(free) {
                places[step.vertex] = 64 * word + bit;
                self.extend(board, later, places, visit);
            }
        }
    }
}
