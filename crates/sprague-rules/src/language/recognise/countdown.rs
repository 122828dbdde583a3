//! Rules that must end, however their numbers grow, since one of those only falls.

use super::affine::{Affine, Constraints};
use crate::language::ir::{Program, Rule, Term};

/// Whether every move lowers one and the same coordinate, in each part that is not a catalogue game.
pub fn counts_down(program: &Program) -> bool {
    let falls = |axis: usize| {
        program.rules().all(|rule| {
            let mut terms = rule.terms.iter().flatten();
            terms.all(|term| program.games[term.game].foreign.is_some() || lowers(rule, term, axis))
        })
    };
    let own = program.games.iter().filter(|game| game.foreign.is_none());
    (0..own.map(|game| game.coordinates.len()).min().unwrap_or(0)).any(falls)
}

fn lowers(rule: &Rule, term: &Term, axis: usize) -> bool {
    let lost =
        Affine::of(&term.arguments[axis]).and_then(|to| Affine::variable(axis).plus(-1, &to));
    let Some(lost) = lost else { return false };
    let clauses = rule.clauses.iter().chain(&term.clauses);
    let known = clauses.filter_map(|clause| Constraints::of(std::slice::from_ref(clause)));
    let mut bounds = known.flat_map(|known| known.bounds).chain([Affine::default()]);
    bounds.any(|bound| lost.plus(-1, &bound).and_then(|excess| excess.as_constant()) > Some(0))
}
