//! The rule language: games defined in a few lines that read like a paper's definition.
//!
//! Text becomes tokens, then syntax, then one typed intermediate form. The interpreter gives that
//! form its meaning; everything faster is tested against it.

pub mod arithmetic;
pub mod assumed;
mod board;
pub(crate) mod change;
mod condition;
mod constants;
mod datum;
mod expression;
pub mod flatten;
mod game;
mod interpret;
pub mod ir;
mod label;
pub mod latex;
mod lexer;
mod lower;
pub mod mirror;
mod narrow;
mod network;
pub mod operation;
mod parser;
mod position;
pub mod recognise;
mod sketches;
mod source;
mod state;
mod syntax;
mod variants;
mod vertices;

use sprague_core::text::with_plain_line_ends;
use sprague_core::{Budget, Result};

pub use board::{Grid, is_mark};
pub use condition::graph_by_condition;
pub use datum::{Datum, Type};
pub use expression::{Expression, Probes};
pub use game::{Position, RuleGame, is_fault};
pub use interpret::{Machine, Target, Values};
pub(crate) use label::given_name;
use lower::Resolver;
pub use narrow::Way;
pub use network::Network;
pub(crate) use position::check_undirected;
pub use position::{VertexNames, show};
use source::Source;
pub use source::Span;
pub use state::State;

/// Reads rules under [`Budget::current`]. `origin` names the file in errors, `parameters` replace
/// the values of `param` lines, and `resolve` finds the catalogue games that the rules call, by
/// texts such as `slow-nim:k=2`.
pub fn load(
    origin: &str,
    source: &str,
    parameters: &[(String, String)],
    resolve: &Resolver,
) -> Result<RuleGame> {
    Budget::current().check_room(source.len() as u128, "reading the rules")?;
    let source = Source::new(origin, &with_plain_line_ends(source));
    let file = parser::file(&source)?;
    lower::file(source, file, parameters, resolve)
}

#[cfg(test)]
mod tests;
