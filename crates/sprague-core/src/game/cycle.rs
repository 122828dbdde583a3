//! How a solver that needs play to end tells the planner that it may not.

use std::error::Error as _;
use std::fmt;

use crate::Error;

#[derive(Debug)]
struct Cycle;

impl fmt::Display for Cycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("play can go round in a cycle, and this search needs every play to end")
    }
}

impl std::error::Error for Cycle {}

pub fn cycle() -> Error {
    Error::input(Cycle.to_string()).caused_by(Cycle)
}

pub fn is_cycle(error: &Error) -> bool {
    error.source().is_some_and(|source| source.is::<Cycle>())
}
