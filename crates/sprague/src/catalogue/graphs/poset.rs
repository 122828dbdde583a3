//! The game on any partial order.

use sprague_rules::boards::Poset;

use super::on_graphs;
use crate::catalogue::Entry;

pub(super) const POSET: Entry = Entry {
    name: "poset",
    aliases: &["poset-game"],
    title: "Poset game",
    rules: "take an element of a partial order, with all that lie above it",
    citation: "Gale, A curious Nim-type game, 1974",
    examples: &["poset(a<c, b<c, b<d, c<e, d<e, d<f)", "poset(hypercube:3 without 0)"],
    build: |_| Ok(on_graphs(Poset)),
    ..Entry::BLANK
};
