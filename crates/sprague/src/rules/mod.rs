//! What the moves are. Nothing here knows how a game is solved.

pub(crate) mod boards;
pub(crate) mod code;
mod code_in_words;
pub(crate) mod graph;
pub(crate) mod language;
pub(crate) mod take_and_break;
