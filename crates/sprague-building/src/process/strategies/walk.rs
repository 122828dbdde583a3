//! Walks along disjoint paths and cycles that are stored as two unordered links for each vertex.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;
use sprague_core::processor::prefetch_index;

use super::NONE;
use crate::Vertex;

pub(super) type Links = [[Vertex; 2]];

/// The neighbour of `vertex` that is not `previous`.
pub(super) fn beyond(links: &Links, previous: Vertex, vertex: Vertex) -> Vertex {
    let [first, second] = links[vertex as usize];
    if first == previous { second } else { first }
}

/// The vertices of the path that has `start` as an end.
pub(super) fn walk(links: &Links, start: Vertex) -> impl Iterator<Item = Vertex> {
    let step = |&(previous, vertex): &(Vertex, Vertex)| {
        Some((vertex, beyond(links, previous, vertex))).filter(|&(_, next)| next != NONE)
    };
    std::iter::successors(Some((NONE, start)), step).map(|(_, vertex)| vertex)
}

/// Cuts the paths and cycles into stretches. One walk would wait for memory at every step, so many
/// walk by turns, each until it meets ground already covered.
fn stretches(links: &Links) -> Vec<Vec<Vertex>> {
    const WALKERS: usize = 16;
    let mut seen = FixedBitSet::with_capacity(links.len());
    let (mut starts, mut done, mut walks) = (0..links.len(), Vec::new(), Vec::new());
    loop {
        while walks.len() < WALKERS
            && let Some(start) = starts.find(|&start| !seen.put(start))
        {
            walks.push(vec![start as Vertex]);
        }
        if walks.is_empty() {
            return done;
        }
        let is_stuck = |walk: &mut Vec<Vertex>| {
            let mut neighbours = links[walk[walk.len() - 1] as usize].into_iter();
            let next = neighbours.find(|&next| next != NONE && !seen.put(next as usize));
            walk.extend(next.inspect(|&next| prefetch_index(links, next as usize)));
            next.is_none()
        };
        done.extend(walks.extract_if(.., is_stuck));
    }
}

/// The vertices of every path and cycle, in order.
pub(super) fn components(links: &Links) -> Vec<Vec<Vertex>> {
    let mut stretches = stretches(links);
    let ends = |stretch: &[Vertex]| [stretch[0], stretch[stretch.len() - 1]];
    let indexed = stretches.iter().enumerate();
    let stretch_at: HashMap<_, _> =
        indexed.flat_map(|(index, stretch)| ends(stretch).map(|end| (end, index))).collect();
    let mut components = Vec::new();
    for first in 0..stretches.len() {
        let mut component = std::mem::take(&mut stretches[first]);
        // It grows at one end, is turned round, and grows at the other.
        for _ in 0..2 {
            while let Some(&last) = component.last()
                && let Some((next, index)) = links[last as usize].iter().find_map(|next| {
                    stretch_at.get(next).filter(|&&i| !stretches[i].is_empty()).map(|&i| (*next, i))
                })
            {
                let mut stretch = std::mem::take(&mut stretches[index]);
                if stretch[0] != next {
                    stretch.reverse();
                }
                component.append(&mut stretch);
            }
            component.reverse();
        }
        components.extend((!component.is_empty()).then_some(component));
    }
    components
}
