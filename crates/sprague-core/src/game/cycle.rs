//! How a solver that needs play to end tells the planner that it may not.

use crate::{Error, ErrorKind};

/// The error on which the planner turns to its engine for cycles.
pub fn cycle() -> Error {
    let message = "play can go round in a cycle, and this search needs every play to end";
    Error::new(ErrorKind::Cycle, message)
}
