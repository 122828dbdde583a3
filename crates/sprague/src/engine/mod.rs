//! Engines turn rules into values.

mod effort;
pub(crate) mod misere;
pub(crate) mod search;
pub(crate) mod sequence;
pub(crate) mod sum_search;
pub(crate) mod table;
pub(crate) mod walk;

pub(crate) use effort::{Effort, Nested, is_huge};
