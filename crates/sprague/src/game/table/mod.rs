//! Tables of positions, as solvers hand them over.

pub(crate) mod cell;
pub(crate) mod grid;
pub(crate) mod sheet;

pub(crate) use cell::Mode;
pub(crate) use grid::Region;
pub(crate) use sheet::Sheet;
pub use sheet::TableEntry;
