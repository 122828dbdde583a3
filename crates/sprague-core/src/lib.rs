//! What every other crate of sprague stands on: values, errors, the meter, the `Game` and `Solver`
//! traits, and numbers and files. Use it through the `sprague` crate.

pub mod code;
pub mod error;
pub mod files;
pub mod game;
pub mod meter;
pub mod options;
pub mod processor;
pub mod table;
pub mod text;
pub mod value;

pub use error::{Error, ErrorKind, Place, Remedy, Result, Setting};
pub use game::{AnyGame, Flow, Game, MoveKind, Moves, Part, Shape, Stop, Sum};
pub use meter::{Budget, Limit, Meter, Progress};
pub use options::{Methods, Options};
pub use value::{Basis, Convention, Natural, Nimber, Outcome, Value};
