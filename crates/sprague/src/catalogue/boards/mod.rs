//! Games on boards, graphs and posets.

mod chomp;
mod cram;
mod family;
mod node_kayles;
#[cfg(test)]
mod tests;

pub use family::family;

use super::Entry;
use crate::AnyGame;
use crate::engine::search::{Board, Prover, searched};
use crate::rules::boards::{ArcKayles, Poset};
use crate::rules::graph::{GraphReader, OnGraphs};

pub(super) const ENTRIES: &[Entry] =
    &[node_kayles::NODE_KAYLES, ARC_KAYLES, cram::CRAM, chomp::CHOMP, POSET];

const ARC_KAYLES: Entry = Entry {
    name: "arc-kayles",
    title: "Arc-Kayles",
    rules: "pick an edge of a graph, and delete both its ends",
    open: &["How hard it is to decide the winner, even on trees."],
    citation: "Schaefer, On the complexity of some two-person perfect-information games, 1978",
    examples: &["arc-kayles(petersen:5,2)", "arc-kayles(0-1,1-2,2-0,2-3,3-4,3-5,5-6)"],
    build: |_| Ok(on_graphs(ArcKayles)),
    ..Entry::BLANK
};

const POSET: Entry = Entry {
    name: "poset",
    aliases: &["poset-game"],
    title: "Poset game",
    rules: "take an element of a partial order, with all that lie above it",
    citation: "Gale, A curious Nim-type game, 1974",
    examples: &["poset(a<c, b<c, b<d, c<e, d<e, d<f)", "poset(hypercube:3 without 0)"],
    build: |_| Ok(on_graphs(Poset)),
    ..Entry::BLANK
};

fn on_graphs<G: Board + OnGraphs>(rules: G) -> AnyGame {
    certified(rules).with_fact(GraphReader::of::<G>())
}

/// The game with the search attached, and with certificates for its nimbers.
fn certified<G: Board>(rules: G) -> AnyGame {
    searched(rules).with_fact(Prover::of::<G>())
}
