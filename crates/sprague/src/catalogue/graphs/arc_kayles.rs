//! Arc-Kayles, which only the search answers.

use sprague_rules::boards::ArcKayles;

use super::on_graphs;
use crate::catalogue::Entry;

pub(super) const ARC_KAYLES: Entry = Entry {
    name: "arc-kayles",
    title: "Arc-Kayles",
    rules: "pick an edge of a graph, and delete both its ends",
    open: &["How hard it is to decide the winner, even on trees."],
    citation: "Schaefer, On the complexity of some two-person perfect-information games, 1978",
    examples: &["arc-kayles(petersen:5,2)", "arc-kayles(0-1,1-2,2-0,2-3,3-4,3-5,5-6)"],
    build: |_| Ok(on_graphs(ArcKayles)),
    ..Entry::BLANK
};
