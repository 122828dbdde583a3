//! Finds, in flattened rules, the families that have engines of their own.
//!
//! Recognition is symbolic: it reasons about the expressions, and never guesses from samples.

mod affine;
mod code;
mod countdown;
mod cuts;
mod hackenbush;
mod lines;
mod nests;
mod normal;
mod products;
mod reorderings;
mod subtraction;
mod walks;

use sprague_core::MoveKind;

use super::ir::{Clause, Definition, Expr, Kind, Op, Program, Rule};
pub use affine::Affine;
pub use code::code;
pub use countdown::counts_down;
pub use cuts::{Cut, cuts, joins};
pub use hackenbush::{Pruning, pruning};
pub use lines::{Ray, rays};
pub use nests::{LinearMove, Nest, Row, linear_moves};
pub use products::{Factor, Product, product};
pub use reorderings::{reorderings, takes_any_order};
pub use subtraction::amounts;
pub use walks::{Direction, Visits, Walk, opens, visits, walk};

/// The main game, if every position is legal and every move is an ordinary one within it.
fn plain_game(program: &Program) -> Option<&Definition> {
    let stays = |rule: &Rule| {
        let is_own = |terms: &Vec<_>| terms.iter().all(|term: &super::ir::Term| term.game == 0);
        rule.kind == MoveKind::Ordinary && rule.terms.as_ref().is_some_and(is_own)
    };
    let game = &program.games[0];
    (game.forbidden.is_empty() && game.rules.iter().all(stays)).then_some(game)
}

/// Whether every move picks a head, and turns coins that depend on that head alone.
pub fn turns_coins(program: &Program) -> bool {
    const ROW: Expr = Expr::Variable(0);
    let turns = |rule: &Rule| match (&rule.clauses[..], lone_option(rule)) {
        (
            [Clause::For(_, row), later @ ..],
            Some([Expr::Apply(Op::Flip | Op::SymmetricDifference, sets, _)]),
        ) => {
            let mut rest = later.iter().map(Clause::expr).chain(&sets[1..]);
            *row == ROW && sets[0] == ROW && !rest.any(|expr| expr.uses(0))
        }
        _ => false,
    };
    let is_row = |game: &&Definition| matches!(game.coordinates[..], [(_, Kind::Coins)]);
    plain_game(program).filter(is_row).is_some_and(|game| game.rules.iter().all(turns))
}

/// The coordinates of the option, if it is always one position.
fn lone_option(rule: &Rule) -> Option<&[Expr]> {
    match rule.terms.as_deref()? {
        [term] if term.is_single() => Some(&term.arguments),
        _ => None,
    }
}
