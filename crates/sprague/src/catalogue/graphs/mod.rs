//! Games on graphs and partial orders.

mod arc_kayles;
mod hackenbush;
mod node_kayles;
mod poset;
pub(crate) mod strings;

use sprague_engines::search::Board;
use sprague_rules::graph::{GraphReader, OnGraphs};

use super::Entry;
use super::boards::certified;
use crate::AnyGame;

pub(super) const ENTRIES: &[Entry] =
    &[node_kayles::NODE_KAYLES, arc_kayles::ARC_KAYLES, poset::POSET, hackenbush::HACKENBUSH];

fn on_graphs<G: Board + OnGraphs>(rules: G) -> AnyGame {
    certified(rules).with_fact(GraphReader::of::<G>())
}
