//! Impartial combinatorial games: winners, winning moves, Grundy values, periods and misère theory.
//!
//! Read a game with [`game()`] or a position with [`expression`], or implement [`Game`] yourself. Each
//! command of `sprague` is one function here. It takes [`Options`], and gives a report that prints
//! as the command does, serialises to its JSON, and carries its [`Basis`].
//!
//! ```
//! use sprague::{Basis, Options, Outcome};
//!
//! let position = sprague::expression("kayles(10^18) + wythoff(3, 4)")?;
//! let solution = sprague::solve(&position, &Options::default())?;
//! assert_eq!((solution.outcome, solution.basis), (Outcome::N, Basis::Proved));
//! # Ok::<(), sprague::Error>(())
//! ```

mod analysis;
mod budget;
mod catalogue;
mod certificate;
mod engine;
mod error;
mod game;
#[doc(hidden)]
pub mod internal;
mod notation;
mod options;
mod rules;
#[cfg(test)]
mod testing;
mod text;
mod value;

pub use analysis::guess::{Conjecture, Extent, GuessReport, GuessSettings, Subject, guess};
pub use analysis::ranges::{
    Bounds, CheckReport, LosingReport, Table, TableEntry, check, count_losing, losing, outcomes,
    table,
};
pub use analysis::solve::solve;
pub use analysis::survey;
pub use analysis::{
    Column, Heading, LegalMoves, PartValue, PeriodReport, PlayedMove, RareHeaps, Solution, Summary,
    ValueCount, Values, misere, move_to, moves, period, summary, values,
};
pub use analysis::{Properties, Property, PropertyScope, position_properties, properties};
pub use budget::{Budget, Progress};
pub use catalogue::boards::family;
pub use catalogue::{GameInfo, ParameterInfo, game_info, games};
pub use certificate::{Verification, verify};
pub use engine::search::Searchable;
pub use error::{Error, ErrorKind, Place, Result};
pub use game::{AnyGame, Flow, Game, MoveKind, Moves, Part, Shape, Stop, Sum};
pub use notation::{Notation, expression, game};
pub use options::{Methods, Options};
pub use rules::graph::GraphFormat;
pub use value::{Basis, Convention, Natural, Nimber, Outcome, Value};
