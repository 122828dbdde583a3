//! Games on a grid of cells.

mod chomp;
mod cram;
mod family;
#[cfg(test)]
mod tests;

use sprague_engines::search::{Board, Prover, searched};

use super::Entry;
use crate::AnyGame;
pub use family::family;

pub(super) const ENTRIES: &[Entry] = &[cram::CRAM, chomp::CHOMP];

/// The game with the search attached, and with certificates for its nimbers.
pub(super) fn certified<G: Board>(rules: G) -> AnyGame {
    searched(rules).with_fact(Prover::of::<G>())
}
