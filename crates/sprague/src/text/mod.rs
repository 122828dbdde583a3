//! Text as people type and save it.

pub(crate) mod graph;
