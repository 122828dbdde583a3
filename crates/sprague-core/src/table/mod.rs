//! Tables of positions, as solvers hand them over.

pub mod cell;
mod entry_codes;
mod exit;
pub mod grid;
pub mod sheet;

pub use cell::Mode;
pub use exit::{Exit, MAX_MISSING};
pub use grid::Region;
pub use sheet::{Sheet, TableEntry};
