//! What the engines cannot do.

use sprague_core::table::cell::Mode;
use sprague_core::{Error, ErrorKind, MoveKind};
use sprague_rules::language::ir::{Program, Rule};

/// The mode in which these rules can answer the question, if there is one. Sums need whole
/// values, which add in normal play only.
pub(super) fn mode_for_rules(mode: Mode, program: &Program) -> Option<Mode> {
    let splits = |rule: &Rule| match rule.terms.as_deref() {
        Some([]) | None => false,
        Some([term]) => !term.is_single(),
        Some(_) => true,
    };
    let is_special = |rule: &Rule| match rule.terms {
        Some(_) => rule.kind != MoveKind::Ordinary,
        None => mode.is_misere(),
    };
    let has_sums = program.rules().any(splits);
    let has_foreign = program.games.iter().any(|game| game.foreign.is_some());
    let lacks_values = mode.is_misere() && (has_sums || has_foreign && !mode.outcomes_only);
    (!lacks_values && !program.rules().any(is_special))
        .then_some(Mode { outcomes_only: mode.outcomes_only && !has_sums, ..mode })
}

/// Why an engine stops without an answer.
#[derive(Debug)]
pub(super) enum NoAnswer {
    /// Play goes round in a cycle, or its numbers rise move after move with no bound in sight.
    Endless,
    /// Another engine may do better.
    Unsuited,
    Failed(Error),
}

impl NoAnswer {
    /// Rewords the error of a limit on time or on steps.
    pub fn if_out_of_time(self, reword: impl FnOnce(Error) -> Error) -> Self {
        match self {
            Self::Failed(error) if error.kind() == ErrorKind::Time => Self::Failed(reword(error)),
            other => other,
        }
    }
}

impl From<Error> for NoAnswer {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
