//! The built-in Clients.

use fastrand::Rng;
use sprague_core::{Meter, Result};

use super::copies::Matrix;
use super::{Board, Client, Edge};

/// Keeps the edge through which the least weight passes.
///
/// A copy with no discarded edge weighs b^-j, where j of its edges are free. Let w(x) be the weight
/// of those that meet the offer in x alone. Keeping x adds (b - 1) w(x) to the total and removes at
/// least the other w, so for the least w(x) the total never rises. It starts at N / b^e and ends at
/// no less than the number of copies built.
pub(super) struct Potential {
    /// The board's living edges, from which an offer can be taken out.
    alive: Option<Matrix>,
    rounds_seen: usize,
    meter: Meter,
}

impl Potential {
    pub fn new(meter: Meter) -> Self {
        Self { alive: None, rounds_seen: 0, meter }
    }
}

impl Client for Potential {
    fn name(&self) -> &str {
        "potential"
    }

    fn keep(&mut self, board: &Board, offer: &[Edge]) -> Result<Edge> {
        board.check_offer(offer)?;
        let alive = self.alive.get_or_insert_with(|| Matrix::complete(board.game().n()));
        for &edge in board.rounds().skip(self.rounds_seen).flatten() {
            alive.set(edge, board.alive.has(edge));
        }
        self.rounds_seen = board.rounds().len();
        offer.iter().for_each(|&edge| alive.set(edge, false));
        let weigh = |&edge: &Edge| {
            let mut weight = 0;
            board.search.through(alive, edge, |copy| weight += board.weight(&copy, &board.kept));
            self.meter.spend(board.game().steps_per_edge).map(|()| weight)
        };
        let weights: Result<Vec<_>> = offer.iter().map(weigh).collect();
        offer.iter().for_each(|&edge| alive.set(edge, true));
        Ok(weights?.iter().zip(offer).min().map_or(offer[0], |(_, &edge)| edge))
    }
}

pub(super) struct RandomClient(pub Rng);

impl Client for RandomClient {
    fn name(&self) -> &str {
        "random"
    }

    fn keep(&mut self, board: &Board, offer: &[Edge]) -> Result<Edge> {
        board.check_offer(offer)?;
        Ok(offer[self.0.u32(..offer.len() as u32) as usize])
    }
}
