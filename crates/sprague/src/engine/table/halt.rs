//! What the engines cannot do.

use crate::game::table::cell::Mode;
use crate::rules::language::ir::{Program, Rule};
use crate::{Error, MoveKind};

impl Mode {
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
