//! Questions about every position in a range: its table, its losing positions, and claims.

mod bounds;
mod check;
mod losing;
mod named;
mod sums;
mod table;

pub use sprague_core::table::TableEntry;

pub use bounds::Bounds;
pub use check::check_table;
pub use check::{CheckReport, check};
pub use losing::{LosingReport, count_losing, losing};
pub use table::{Table, outcomes, table};

#[cfg(test)]
mod tests;
