//! The rule language: games defined in a few lines that read like a paper's definition.
//!
//! Text becomes tokens, then syntax, then one typed intermediate form. The interpreter gives that
//! form its meaning; everything faster is tested against it.

pub(crate) mod arithmetic;
mod constants;
mod datum;
mod expression;
pub(crate) mod flatten;
mod game;
mod interpret;
pub(crate) mod ir;
mod lexer;
mod lower;
pub(crate) mod operation;
mod parser;
mod position;
pub(crate) mod recognise;
mod source;
mod syntax;

pub(crate) use datum::{Datum, Type};
pub(crate) use expression::{Expression, Probes};
pub(crate) use game::{Position, RuleGame, State, is_fault};
pub(crate) use interpret::{Machine, Target, Values};
use lower::Resolver;
use source::Source;

use crate::Result;

/// Reads rules. `origin` names the file in errors, `parameters` replace the values of `param`
/// lines, and `resolve` finds the catalogue games that the rules call, by texts such as
/// `slow-nim:k=2`.
pub(crate) fn load(
    origin: &str,
    source: &str,
    parameters: &[(String, String)],
    resolve: &Resolver,
) -> Result<RuleGame> {
    let source = Source::new(origin, &source.replace("\r\n", "\n").replace('\r', "\n"));
    let file = parser::file(&source)?;
    lower::file(source, &file, parameters, resolve)
}

#[cfg(test)]
mod tests;
