//! Questions about every position in a range: its table, its losing positions, and claims.

mod bounds;
mod check;
mod fill;
mod losing;
mod named;
mod sums;
mod table;

pub use bounds::Bounds;
pub(super) use check::check_table;
pub use check::{CheckReport, check};
pub(super) use fill::stream_heaps;
pub use losing::{LosingReport, count_losing, losing};
pub use table::{Table, outcomes, table};

pub use crate::game::table::TableEntry;

#[cfg(test)]
mod tests;
