//! What a table stores for one position, and which question that answers.

use crate::Convention;

/// A value plus [`FIRST_VALUE`], or one of the marks below it. Fresh memory reads as unknown.
pub type Cell = u32;

pub const UNKNOWN: Cell = 0;
/// The position is waiting for its options, so a move to it closes a cycle.
pub const OPEN: Cell = 1;
pub const ILLEGAL: Cell = 2;
pub const LOONY: Cell = 3;
pub const FIRST_VALUE: Cell = 4;
/// A set of the cells of so many values fits one word.
pub const SMALL_VALUES: u32 = u64::BITS - FIRST_VALUE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    /// In misère play the values are misère Grundy values: a position with no move has value 1.
    pub convention: Convention,
    /// Whether every value above 0 is stored as 1.
    pub outcomes_only: bool,
}

impl Mode {
    pub const VALUES: Self = Self { convention: Convention::Normal, outcomes_only: false };

    pub fn outcomes(convention: Convention) -> Self {
        Self { convention, outcomes_only: true }
    }

    #[inline]
    pub fn is_misere(self) -> bool {
        self.convention == Convention::Misere
    }

    /// The value of a position with no move.
    #[inline]
    pub fn terminal(self) -> u32 {
        u32::from(self.is_misere())
    }
}
