//! Closes a Hamilton path into a cycle in about √n rounds.
//!
//! Offered vertices are joined to the head, until one arrives whose successor was. Joining that one
//! to the tail closes the cycle: head to it, then the tail backwards to its successor.

use fixedbitset::FixedBitSet;

use crate::Vertex;

pub(super) struct Closing {
    path: Vec<Vertex>,
    places: Vec<u32>,
    /// The places on the path that are joined to its head.
    joined: FixedBitSet,
    closed: bool,
}

impl Closing {
    pub fn new(path: Vec<Vertex>) -> Self {
        let mut places = vec![0; path.len()];
        for (place, &vertex) in (0..).zip(&path) {
            places[vertex as usize] = place;
        }
        let mut joined = FixedBitSet::with_capacity(path.len());
        joined.insert(1);
        Self { path, places, joined, closed: false }
    }

    pub fn reply(&mut self, hit: Vertex) -> Option<Vertex> {
        let (place, last) = (self.places[hit as usize] as usize, self.path.len() - 1);
        if place != last && self.joined.contains(place + 1) {
            let tail = self.path[last];
            self.path[place + 1..].reverse();
            self.closed = true;
            return Some(tail);
        }
        self.closed = place == last;
        (!self.joined.put(place)).then_some(self.path[0])
    }

    pub fn cycle(&self) -> Option<Vec<Vertex>> {
        self.closed.then(|| self.path.clone())
    }
}
