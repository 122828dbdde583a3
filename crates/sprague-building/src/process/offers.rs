//! The random offers. They are drawn a little ahead, so that the memory which a round needs can be
//! fetched while earlier rounds are played; on a large board a round is mostly waiting for memory.

use fastrand::Rng;

use crate::Vertex;

const AHEAD: usize = 16;

/// The vertices that will be offered next. Only this crate can look inside.
pub struct Upcoming {
    n: u32,
    ring: [Vertex; AHEAD],
    next: usize,
    rng: Rng,
}

impl Upcoming {
    pub(super) fn new(n: u32, mut rng: Rng) -> Self {
        Self { n, ring: std::array::from_fn(|_| rng.u32(..n)), next: 0, rng }
    }

    /// Fills `offer` with different vertices.
    pub(super) fn draw(&mut self, offer: &mut [Vertex]) {
        let mut drawn = 0;
        while drawn < offer.len() {
            let vertex = std::mem::replace(&mut self.ring[self.next], self.rng.u32(..self.n));
            self.next = (self.next + 1) % AHEAD;
            offer[drawn] = vertex;
            drawn += usize::from(offer[..drawn].iter().all(|&other| other != vertex));
        }
    }

    /// Four of the vertices, farthest first. Each passes through all four stages, so a stage can
    /// follow the links that the stage before it fetched.
    pub(super) fn by_stage(&self) -> [Vertex; 4] {
        [14, 10, 6, 2].map(|distance| self.ring[(self.next + distance) % AHEAD])
    }
}
