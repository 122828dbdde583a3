//! Two 3-uniform hypergraphs that can be built, with r = 2, far sooner than by a fixed placement.

use std::collections::HashMap;

use sprague_core::Result;

use super::subgraph::Image;
use crate::Vertex;
use crate::process::Strategy;

/// A loose cycle in about 0.627 √n rounds: a path that lacks two edges, then many tries at the first
/// of those, until an offer meets one of the tries.
pub(super) struct LooseCycle {
    /// The vertices of H round the cycle. Those at even places lie in two edges.
    order: Vec<Vertex>,
    /// The place in `order` at which the path ends.
    end: usize,
    image: Image,
    /// For each vertex of a try, the other one.
    tries: HashMap<Vertex, Vertex>,
    closed: bool,
}

impl LooseCycle {
    pub fn new(order: Vec<Vertex>) -> Self {
        let mut image = Image::new(order.len() as u32);
        image.settle(order[0]);
        Self { order, end: 0, image, tries: HashMap::new(), closed: false }
    }

    fn extend(&mut self, places: &[Vertex]) {
        for &place in places {
            self.end += 1;
            self.image.place(self.order[self.end], place);
        }
    }
}

impl Strategy for LooseCycle {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        if offered.iter().any(|&vertex| self.image.uses(vertex)) {
            return Ok(());
        }
        let (p, q) = (offered[0], offered[1]);
        let meets =
            |(p, q)| self.tries.get(&p).filter(|&&other| other != q).map(|&other| [other, p, q]);
        if let Some(places) = [(p, q), (q, p)].into_iter().find_map(meets) {
            self.extend(&places);
            self.closed = true;
            chosen.push(self.image.of(self.order[0]));
            return Ok(());
        }
        chosen.push(self.image.of(self.order[self.end]));
        if self.end + 4 < self.order.len() {
            self.extend(offered);
        } else {
            self.tries.extend([(p, q), (q, p)]);
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok(self.closed.then(|| self.image.complete()))
    }
}

/// All four triples on four vertices, in about 0.762 n^(5/4) rounds. Every pair is given vertex 0,
/// until one comes again that lies in a triangle of such pairs.
#[derive(Default)]
pub(super) struct Tetrahedron {
    pairs: HashMap<Vertex, Vec<Vertex>>,
    found: Option<Vec<Vertex>>,
}

impl Strategy for Tetrahedron {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        const APEX: Vertex = 0;
        let (x, y) = (offered[0], offered[1]);
        if offered.contains(&APEX) {
            return Ok(());
        }
        if !self.pairs.entry(x).or_default().contains(&y) {
            self.pairs.entry(x).or_default().push(y);
            self.pairs.entry(y).or_default().push(x);
            chosen.push(APEX);
        } else if let Some(&z) = self.pairs[&x].iter().find(|z| self.pairs[&y].contains(z)) {
            self.found = Some(vec![APEX, x, y, z]);
            chosen.push(z);
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok(self.found.take())
    }
}
