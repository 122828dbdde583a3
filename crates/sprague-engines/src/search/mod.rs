//! The search engine for boards and graphs: positions that are too many to tabulate, but fall apart
//! into components as play goes on.
//!
//! A `Space` says what the options of a position are, and how it splits and is keyed. A
//! `Search` answers questions about its nimbers within a fixed memory. The games
//! of the catalogue have spaces of their own on bit sets, and any other game gets one through
//! [`Searchable`].

mod assumed;
mod bits;
mod boards;
mod checkpoint;
mod chomp;
mod driver;
mod forecast;
pub mod ground;
mod knowledge;
mod lanes;
mod modules;
mod nimbers;
mod packed;
mod prove;
mod round;
mod saved;
mod searchable;
mod sets;
mod solver;
mod space;
mod spaces;
mod strands;
mod tables;
mod transpositions;
mod worker;

pub use assumed::assuming;
pub use boards::{MAX_CRAM_CELLS, ruled_graph};
pub use checkpoint::{hold_checkpoint, holds_work};
pub use chomp::is_within_reach;
pub use ground::rules::with_rule_search;
pub(crate) use packed::PackedSolver;
pub use prove::certified;
pub(crate) use saved::SavedValues;
pub use searchable::Searchable;
pub(crate) use sets::Setup;
pub(crate) use solver::{MIRROR_METHOD, OPENING_METHOD};
pub use solver::{SubsetGame, searched};
use space::{Grundy, Space};
pub use strands::Strands;
