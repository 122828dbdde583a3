//! Impartial combinatorial games: winners, winning moves, Grundy values, periods and misère theory.

mod analysis;
mod budget;
mod catalogue;
mod certificate;
mod engine;
mod error;
mod game;
mod notation;
mod options;
mod rules;
#[cfg(test)]
mod testing;
mod text;
mod value;

pub use analysis::drawing::{Drawing, Spot, drawing};
pub use analysis::guess::{Conjecture, Extent, GuessReport, GuessSettings, Subject, guess};
pub use analysis::ranges::{
    Bounds, CheckReport, LosingReport, Table, TableEntry, check, count_losing, losing, outcomes,
    table,
};
pub use analysis::survey;
pub use analysis::{
    Column, Heading, LegalMoves, PartValue, PeriodReport, PlayedMove, RareHeaps, Solution, Summary,
    ValueCount, Values, misere, move_named, move_to, moves, period, solve, summary, values,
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
pub use rules::graph::Graph;
pub use text::{byte_size, read_file, read_stream, single_number, write_file};
pub use value::{Basis, Convention, Natural, Nimber, Outcome, Value};
