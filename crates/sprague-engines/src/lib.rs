//! Engines turn rules into values.

mod compiled;
pub mod cycles;
pub mod explore;
pub mod graphs;
pub mod misere;
mod pages;
mod recognised;
pub mod search;
pub mod sum_search;
pub mod table;
pub mod walk;

pub use explore::is_huge;
