//! Engines turn rules into values.

pub(crate) mod misere;
pub(crate) mod search;
pub(crate) mod sequence;
pub(crate) mod table;
