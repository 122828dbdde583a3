//! Perfect matchings in hypergraphs with r = 1, by stubs to random unmatched vertices.
//!
//! A stub of a matching edge is one of its vertices, the owner, with s - 1 unmatched ones. When
//! another vertex of the edge is offered, an unmatched vertex takes the owner's place.

use fastrand::Rng;
use sprague_core::Result;

use super::NONE;
use super::buckets::Buckets;
use crate::Vertex;
use crate::process::Strategy;
use crate::process::equations::MATCHED;

pub(super) struct HyperMatching {
    s: usize,
    /// The edges, end to end.
    matching: Vec<Vertex>,
    /// The stub of each edge at the same offset, owner first.
    stubs: Vec<Vertex>,
    /// The offset of the edge that holds each matched vertex.
    offsets: Vec<u32>,
    unmatched: Buckets,
    rng: Rng,
}

impl HyperMatching {
    pub fn new(n: u32, s: u32, rng: Rng) -> Self {
        let (stubs, offsets) = (vec![NONE; n as usize], vec![NONE; n as usize]);
        let unmatched = Buckets::full(n);
        Self { s: s as usize, matching: Vec::new(), stubs, offsets, unmatched, rng }
    }

    fn add_edge(&mut self, first: Vertex, rest: &[Vertex]) {
        let offset = self.matching.len() as u32;
        for &vertex in [first].iter().chain(rest) {
            self.matching.push(vertex);
            self.offsets[vertex as usize] = offset;
            self.unmatched.remove(vertex);
        }
    }

    fn choose_unmatched(&mut self, hit: Vertex, chosen: &mut Vec<Vertex>) {
        chosen.push(hit);
        for _ in 1..self.s {
            chosen.extend(self.unmatched.any(&mut self.rng, chosen));
        }
        chosen.swap_remove(0);
    }

    fn augment(&mut self, offset: usize, hit: Vertex, chosen: &mut Vec<Vertex>) {
        let stub = self.stubs[offset..][..self.s].to_vec();
        self.add_edge(stub[0], &stub[1..]);
        let Some(newcomer) = self.unmatched.any(&mut self.rng, &[]) else { return };
        self.unmatched.remove(newcomer);
        self.offsets[newcomer as usize] = offset as u32;
        for vertex in &mut self.matching[offset..][..self.s] {
            if *vertex == stub[0] {
                *vertex = newcomer;
            }
            chosen.extend((*vertex != hit).then_some(*vertex));
        }
    }
}

impl Strategy for HyperMatching {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        let hit = offered[0];
        if self.offsets[hit as usize] == NONE {
            self.choose_unmatched(hit, chosen);
            self.add_edge(hit, chosen);
            return Ok(());
        }
        let offset = self.offsets[hit as usize] as usize;
        let stub = &self.stubs[offset..][..self.s];
        if stub[0] == NONE || stub[1..].iter().any(|&v| self.offsets[v as usize] != NONE) {
            self.choose_unmatched(hit, chosen);
            self.stubs[offset] = hit;
            self.stubs[offset + 1..][..self.s - 1].copy_from_slice(chosen);
        } else if stub[0] != hit {
            self.augment(offset, hit, chosen);
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok((self.unmatched.len() == 0).then(|| self.matching.clone()))
    }

    fn measures(&self) -> Vec<(String, f64)> {
        super::shares(self.offsets.len() as u32, [(MATCHED, self.matching.len() as u32)])
    }
}
