//! Questions about every position in a range: its table, its losing positions, and claims.

mod bounds;
mod boxes;
mod check;
mod condition;
mod first;
mod huge;
#[cfg(test)]
mod huge_tests;
mod losing;
mod named;
mod pairs;
mod parameters;
mod periods;
mod products;
mod sums;
mod table;
#[cfg(test)]
mod tally_tests;

pub use sprague_core::table::TableEntry;

pub use bounds::Bounds;
pub(crate) use bounds::{Axis, usual_names};
pub(crate) use bounds::{Space, write_position};
pub use check::check_table;
pub use check::{CheckReport, check};
pub(crate) use check::{Variable, variables};
pub(crate) use condition::validate_claim;
pub(crate) use first::first_losing;
pub(crate) use losing::serialize_position;
pub use losing::{LosingReport, count_losing, losing};
pub(crate) use named::NamedGames;
pub(crate) use parameters::GameRange;
pub use table::{Table, outcomes, table};

#[cfg(test)]
mod tests;
