//! Operators that make one game of several: compounds, ordered joins and passes.

pub(crate) mod changes;
pub(crate) mod components;
pub(crate) mod hypergraph;
pub(crate) mod ordered;
pub(crate) mod pass;
#[cfg(test)]
mod tests;
pub(crate) mod traits;

use crate::catalogue::Entry;

pub(crate) const ENTRIES: &[Entry] = &[
    hypergraph::CONJUNCTIVE,
    hypergraph::SELECTIVE,
    hypergraph::HYPERGRAPH,
    ordered::ORDERED,
    pass::PASS,
];
