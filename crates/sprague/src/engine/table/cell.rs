//! What a table stores for one position, and which question that answers.

use crate::rules::language::ir::{Program, Rule};
use crate::{Convention, Error, MoveKind};

/// A value plus [`FIRST_VALUE`], or one of the marks below it. Fresh memory reads as unknown.
pub(crate) type Cell = u32;

pub(crate) const UNKNOWN: Cell = 0;
/// The position is waiting for its options, so a move to it closes a cycle.
pub(super) const OPEN: Cell = 1;
pub(crate) const ILLEGAL: Cell = 2;
pub(crate) const LOONY: Cell = 3;
pub(crate) const FIRST_VALUE: Cell = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mode {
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

    pub(super) fn is_misere(self) -> bool {
        self.convention == Convention::Misere
    }

    /// The value of a position with no move.
    pub(super) fn terminal(self) -> u32 {
        u32::from(self.is_misere())
    }

    /// The mode in which these rules can answer the question, if there is one. Sums need whole
    /// values, which add in normal play only.
    pub(super) fn for_rules(self, program: &Program) -> Option<Self> {
        let splits = |rule: &Rule| match rule.terms.as_deref() {
            Some([]) | None => false,
            Some([term]) => !term.is_single(),
            Some(_) => true,
        };
        let is_special = |rule: &Rule| match rule.terms {
            Some(_) => rule.kind != MoveKind::Ordinary,
            None => self.is_misere(),
        };
        let has_sums = program.rules().any(splits);
        let has_foreign = program.games.iter().any(|game| game.foreign.is_some());
        let lacks_values = self.is_misere() && (has_sums || has_foreign && !self.outcomes_only);
        (!lacks_values && !program.rules().any(is_special))
            .then_some(Self { outcomes_only: self.outcomes_only && !has_sums, ..self })
    }
}

/// Why an engine stops without an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    /// Play goes round in a cycle, or grows far beyond where it started.
    Endless,
    /// Another engine may do better.
    Unsuited,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
