//! Perfect matchings and loose Hamilton cycles from a plan that seats every vertex. Our own.
//!
//! An offer that lies within an unbuilt edge of the plan builds it. That alone takes about
//! n^r ln n rounds. With r = 1 seats can also be swapped, which takes linear time as measured: a
//! vertex u of a built edge e is tried in the seat of w in an unbuilt edge (a stub), and when
//! another vertex of e is offered, e is rebuilt with w in place of u.

use fastrand::Rng;
use sprague_core::Result;
use sprague_core::processor::prefetch_index;

use super::NONE;
use super::buckets::Buckets;
use crate::Vertex;
use crate::process::offers::Upcoming;
use crate::process::{Process, Strategy};

#[derive(Clone, Copy)]
struct Stub {
    owner: Vertex,
    edge: u32,
}

pub(super) struct Planned {
    s: u32,
    /// Edge i has the s seats from i × stride, round the end if need be.
    stride: u32,
    seated: Vec<Vertex>,
    seats: Vec<u32>,
    /// Keyed by the stubs aimed at them.
    unbuilt: Buckets,
    stubs: Vec<Stub>,
    rng: Rng,
}

impl Planned {
    pub fn new(process: &Process, rng: Rng) -> Self {
        let (n, s, stride) = (process.n(), process.s(), process.stride());
        let stubs = vec![Stub { owner: NONE, edge: 0 }; (n / stride) as usize];
        let unbuilt = Buckets::full(n / stride);
        Self { s, stride, seated: (0..n).collect(), seats: (0..n).collect(), unbuilt, stubs, rng }
    }

    fn vertices(&self, edge: u32) -> impl Iterator<Item = Vertex> {
        let first = (edge * self.stride) as usize;
        (first..first + self.s as usize).map(|seat| self.seated[seat % self.seated.len()])
    }

    /// The one or two edges that hold `vertex`.
    fn edges_at(&self, vertex: Vertex) -> impl Iterator<Item = u32> + Clone + use<> {
        let (seat, edges) = (self.seats[vertex as usize], self.stubs.len() as u32);
        let edge = seat / self.stride;
        let shared = self.stride < self.s && seat.is_multiple_of(self.stride);
        [edge].into_iter().chain(shared.then(|| (edge + edges - 1) % edges))
    }

    /// The vertex of `edge` that stubs displace. Its seat is in no other edge, since s ≥ 3.
    fn displaced(&self, edge: u32) -> Vertex {
        self.seated[(edge * self.stride + 1) as usize]
    }

    fn live_stub(&self, edge: u32) -> Option<Stub> {
        let stub = self.stubs[edge as usize];
        (stub.owner != NONE && self.unbuilt.key(stub.edge).is_some()).then_some(stub)
    }

    /// Completes a stub of an edge at `hit`, and returns that edge.
    fn swap(&mut self, hit: Vertex) -> Option<u32> {
        let usable = |edge| Some((edge, self.live_stub(edge).filter(|stub| stub.owner != hit)?));
        let (edge, stub) = self.edges_at(hit).find_map(usable)?;
        let (a, b) = (stub.owner as usize, self.displaced(stub.edge) as usize);
        self.seated.swap(self.seats[a] as usize, self.seats[b] as usize);
        self.seats.swap(a, b);
        self.unbuilt.remove(stub.edge);
        Some(edge)
    }

    fn add_stub(&mut self, hit: Vertex, chosen: &mut Vec<Vertex>) {
        let mut edges = self.edges_at(hit);
        if let (Some(own), None) = (edges.next(), edges.next())
            && self.live_stub(own).is_none()
            && let Some(edge) = self.unbuilt.next(&mut self.rng, |_, _| true)
        {
            self.stubs[own as usize] = Stub { owner: hit, edge };
            self.unbuilt.raise(edge);
            chosen.extend(self.vertices(edge).filter(|&vertex| vertex != self.displaced(edge)));
        }
    }
}

impl Strategy for Planned {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        let holds_offer = |edge| offered[1..].iter().all(|&v| self.edges_at(v).any(|e| e == edge));
        let mut edges = self.edges_at(offered[0]);
        let mut built = edges.find(|&edge| holds_offer(edge) && self.unbuilt.key(edge).is_some());
        if let (None, &[hit]) = (built, offered) {
            built = self.swap(hit);
            if built.is_none() {
                self.add_stub(hit, chosen);
            }
        }
        if let Some(edge) = built {
            self.unbuilt.remove(edge);
            chosen.extend(self.vertices(edge).filter(|vertex| !offered.contains(vertex)));
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok((self.unbuilt.len() == 0).then(|| self.seated.clone()))
    }

    fn prefetch(&self, upcoming: &Upcoming) {
        let [far, middle, ..] = upcoming.by_stage();
        prefetch_index(&self.seats, far as usize);
        let seat = self.seats[middle as usize];
        prefetch_index(&self.seated, seat as usize);
        prefetch_index(&self.stubs, (seat / self.stride) as usize);
        self.unbuilt.prefetch(seat / self.stride);
    }

    fn measures(&self) -> Vec<(String, f64)> {
        let edges = self.stubs.len() as u32;
        super::shares(edges, [(super::EDGES_BUILT, edges - self.unbuilt.len())])
    }
}
