//! Places for the vertices of a graph. The same graph always gets the same places.

use std::collections::VecDeque;

use sprague_rules::graph::Graph;

const ROUNDS: usize = 60;

/// Moves each vertex towards where the others would have it, so that distances in the plane follow
/// distances in the graph (stress majorisation: Gansner, Koren and North, 2004).
pub(super) fn stress(count: usize, edges: &[(usize, usize)]) -> Vec<[f64; 2]> {
    let neighbours = Graph::numbered(count, edges.to_vec()).neighbours();
    let distances: Vec<_> = (0..count).map(|vertex| distances(&neighbours, vertex)).collect();
    let apart = distances.iter().flatten().flatten().max().map_or(1, |longest| longest / 2 + 2);
    let distance = |from: usize, to: usize| f64::from(distances[from][to].unwrap_or(apart));
    // Distances from three far-flung vertices unfold the graph, and a small spiral breaks their ties.
    let farthest = |score: &dyn Fn(usize) -> f64| {
        (0..count).max_by(|&a, &b| score(a).total_cmp(&score(b))).unwrap_or(0)
    };
    let west = farthest(&|vertex| distance(0, vertex));
    let east = farthest(&|vertex| distance(west, vertex));
    let north = farthest(&|vertex| distance(west, vertex).min(distance(east, vertex)));
    let start = |vertex: usize| {
        let (sine, cosine) = (2.4 * vertex as f64).sin_cos();
        [
            (distance(west, vertex) - distance(east, vertex)) / 2.0 + 0.3 * cosine,
            distance(north, vertex) + 0.3 * sine,
        ]
    };
    let mut points: Vec<_> = (0..count).map(start).collect();
    for vertex in (0..count).cycle().take(if count > 1 { ROUNDS * count } else { 0 }) {
        let (mut sum, mut weights) = ([0.0; 2], 0.0);
        for other in (0..count).filter(|&other| other != vertex) {
            let (wanted, [x, y]) = (distance(vertex, other), points[other]);
            let (across, down) = (points[vertex][0] - x, points[vertex][1] - y);
            let (stretch, weight) =
                (wanted / (across * across + down * down).sqrt().max(1e-9), wanted.powi(-2));
            sum =
                [sum[0] + weight * (x + stretch * across), sum[1] + weight * (y + stretch * down)];
            weights += weight;
        }
        points[vertex] = sum.map(|total| total / weights);
    }
    let least = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f64::MAX, f64::min));
    points.iter().map(|point| [point[0] - least[0], point[1] - least[1]]).collect()
}

fn distances(neighbours: &[Vec<usize>], start: usize) -> Vec<Option<u32>> {
    let (mut distances, mut waiting) = (vec![None; neighbours.len()], VecDeque::from([(start, 0)]));
    distances[start] = Some(0);
    while let Some((vertex, distance)) = waiting.pop_front() {
        for &next in &neighbours[vertex] {
            if distances[next].is_none() {
                distances[next] = Some(distance + 1);
                waiting.push_back((next, distance + 1));
            }
        }
    }
    distances
}

/// A row for each height in an order, whose edges lead upwards.
pub(super) fn layers(count: usize, edges: &[(usize, usize)]) -> Vec<[f64; 2]> {
    let (mut heights, mut is_settled) = (vec![0; count], false);
    while !std::mem::replace(&mut is_settled, true) {
        for &(low, high) in edges {
            if heights[high] <= heights[low] {
                (heights[high], is_settled) = (heights[low] + 1, false);
            }
        }
    }
    let (top, mut widths) = (heights.iter().copied().max().unwrap_or(0), vec![0usize; count]);
    let take_place = |&height: &usize| {
        widths[height] += 1;
        widths[height] - 1
    };
    let places: Vec<usize> = heights.iter().map(take_place).collect();
    let widest = widths.iter().copied().max().unwrap_or(0);
    let point = |(&height, place): (&usize, usize)| {
        [place as f64 + (widest - widths[height]) as f64 / 2.0, (top - height) as f64]
    };
    heights.iter().zip(places).map(point).collect()
}
