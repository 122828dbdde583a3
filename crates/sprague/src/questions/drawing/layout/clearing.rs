//! Moves vertices off the edges that would pass under them.

use std::f64::consts::TAU;

use super::{Point, extent};

/// The most pairs of a vertex and an edge. No drawing of a larger graph could be read anyway.
const MAX_PAIRS: usize = 20_000;
const SWEEPS: usize = 12;
const DIRECTIONS: usize = 12;

pub(super) struct Clearing<'a> {
    edges: &'a [(usize, usize)],
    /// For each vertex, the other ends of its edges.
    neighbours: Vec<Vec<usize>>,
}

impl<'a> Clearing<'a> {
    pub fn new(count: usize, edges: &'a [(usize, usize)]) -> Self {
        let mut neighbours = vec![Vec::new(); count];
        for &(from, to) in edges {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        Self { edges, neighbours }
    }

    /// Moves vertices any way. A dense graph does better on a circle, where no edge can meet one.
    pub fn freely(&self, points: Vec<Point>) -> Vec<Point> {
        if self.is_too_large() {
            return points;
        }
        let around = |step: usize, steps: usize| {
            let (sine, cosine) = (TAU * step as f64 / steps as f64).sin_cos();
            [cosine, sine]
        };
        let directions: Vec<_> = (0..DIRECTIONS).map(|step| around(step, DIRECTIONS)).collect();
        let (count, moved) = (points.len(), self.settle(points, &directions));
        let radius = (count as f64 / TAU).max(0.6);
        let on_circle = |vertex| around(vertex, count).map(|offset| radius * (1.0 + offset));
        let circle: Vec<_> = (0..count).map(on_circle).collect();
        let room = self.least_room(&moved);
        if room < 0.5 && self.least_room(&circle) > room { circle } else { moved }
    }

    /// Moves vertices within their rows.
    pub fn sideways(&self, points: Vec<Point>) -> Vec<Point> {
        if self.is_too_large() { points } else { self.settle(points, &[[1.0, 0.0], [-1.0, 0.0]]) }
    }

    fn is_too_large(&self) -> bool {
        self.neighbours.len() * (self.neighbours.len() + self.edges.len()) > MAX_PAIRS
    }

    /// Gives each crowded vertex the shortest move that helps it most.
    fn settle(&self, mut points: Vec<Point>, directions: &[Point]) -> Vec<Point> {
        let wanted = clearance(&points);
        for vertex in (0..points.len()).cycle().take(SWEEPS * points.len()) {
            let [x, y] = points[vertex];
            let (mut best, mut least) = ([x, y], self.crowding(&points, vertex, wanted));
            for length in [0.3, 0.6, 1.0, 1.5, 2.2].map(|share| share * wanted) {
                if least == 0.0 {
                    break;
                }
                for [across, down] in directions {
                    points[vertex] = [x + length * across, y + length * down];
                    let crowding = self.crowding(&points, vertex, wanted);
                    if crowding < 0.8 * least {
                        (best, least) = (points[vertex], crowding);
                    }
                }
            }
            points[vertex] = best;
        }
        super::at_origin(points)
    }

    /// How far a vertex and its edges fall short of the room that is `wanted`.
    fn crowding(&self, points: &[Point], vertex: usize, wanted: f64) -> f64 {
        self.gaps(points, vertex).map(|gap| (wanted - gap).max(0.0).powi(2)).sum()
    }

    /// The least gap in a drawing, as a share of what is wanted.
    fn least_room(&self, points: &[Point]) -> f64 {
        let gaps = (0..points.len()).flat_map(|vertex| self.gaps(points, vertex));
        // Room counts for less in a wide drawing, which is shown smaller.
        let [width, height] = extent(points);
        gaps.fold(f64::MAX, f64::min) / clearance(points).max(0.04 * width.max(height))
    }

    /// The distances that depend on one vertex: from it to other edges, from its edges to other
    /// vertices, and halfway from it to those.
    fn gaps(&self, points: &[Point], vertex: usize) -> impl Iterator<Item = f64> {
        let here = points[vertex];
        let others = (0..points.len()).filter(move |&other| other != vertex);
        let foreign = self.edges.iter().filter(move |&&(a, b)| a != vertex && b != vertex);
        let to_edges = foreign.map(move |&(a, b)| distance(here, points[a], points[b]));
        let to_vertices =
            others.clone().map(move |other| distance(points[other], here, here) / 2.0);
        let from_edges = self.neighbours[vertex].iter().flat_map(move |&end| {
            let passed = others.clone().filter(move |&other| other != end);
            passed.map(move |other| distance(points[other], here, points[end]))
        });
        to_edges.chain(to_vertices).chain(from_edges)
    }
}

/// The room that a vertex needs. It is drawn at a small share of the whole drawing's size.
fn clearance(points: &[Point]) -> f64 {
    let [width, height] = extent(points);
    (0.08 * width.max(height)).min(0.35)
}

/// The distance from a point to the segment between two others.
pub(super) fn distance([x, y]: Point, from: Point, to: Point) -> f64 {
    let (across, down) = (to[0] - from[0], to[1] - from[1]);
    let (x, y) = (x - from[0], y - from[1]);
    let share = (x * across + y * down) / (across * across + down * down).max(1e-18);
    let share = share.clamp(0.0, 1.0);
    ((x - share * across).powi(2) + (y - share * down).powi(2)).sqrt()
}
