//! The planner, and the questions that users ask of it.

pub(crate) mod misere;
pub(crate) mod ranges;
