//! Games on graphs and partial orders.

mod arc_kayles;
mod geography;
mod graph_nim;
mod hackenbush;
mod level_trees;
mod node_kayles;
mod poset;
mod shallow_trees;
pub(crate) mod strings;
#[cfg(test)]
mod tests;

use sprague_engines::search::{SubsetGame, certified};
use sprague_rules::graph::{GraphReader, OnGraphs};

use super::Entry;
use crate::AnyGame;
pub(super) use node_kayles::NODE_KAYLES;
pub(super) use shallow_trees::SHALLOW;

pub(super) const ENTRIES: &[Entry] = &[
    node_kayles::NODE_KAYLES,
    arc_kayles::ARC_KAYLES,
    poset::POSET,
    hackenbush::HACKENBUSH,
    graph_nim::GRAPH_NIM,
    geography::GEOGRAPHY,
    geography::JUNIPER_GREEN,
];

fn on_graphs<G: SubsetGame + OnGraphs>(rules: G) -> AnyGame {
    certified(rules).with_reader(GraphReader::<G>::default())
}
