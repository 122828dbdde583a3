//! Picks the way in which a code's values are computed.

use sprague_core::code::Code;
use sprague_core::{Budget, Result};

use crate::Sink;
use crate::kernel::Kernel;
use crate::splitting::Splitting;
use crate::subtracting::Subtracting;

pub const METHOD: &str = "the value of every heap in turn";

pub(super) enum Generator {
    Kernel(Box<Kernel>),
    Subtracting(Subtracting),
    Splitting(Splitting),
}

impl Generator {
    pub fn new(code: &Code) -> Self {
        match (code.most_heaps(), code.cycle().len()) {
            (0 | 1, 0 | 1) => Self::Subtracting(Subtracting::new(code)),
            (2, 0) => Self::Kernel(Box::new(Kernel::new(code))),
            _ => Self::Splitting(Splitting::new(code)),
        }
    }

    /// Computes the heaps not yet done below `end`. After an error it can be called again.
    pub fn advance(&mut self, end: u64, budget: &Budget, sink: Sink<'_>) -> Result<()> {
        match self {
            Self::Kernel(kernel) => kernel.advance(end, budget, sink),
            Self::Subtracting(subtracting) => subtracting.advance(end, budget, sink),
            Self::Splitting(splitting) => splitting.advance(end, budget, sink),
        }
    }
}
