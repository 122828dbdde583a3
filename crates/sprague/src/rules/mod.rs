//! What the moves are. Nothing here knows how a game is solved.

pub(crate) mod boards;
pub(crate) mod code;
pub(crate) mod graph;
pub(crate) mod language;
