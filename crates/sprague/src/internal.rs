//! What the other crates of this workspace share with the library. It is not part of the public
//! interface and may change in any release, so they depend on the exact version.

pub use crate::analysis::drawing::{Drawing, Spot, drawing};
pub use crate::analysis::move_named;
pub use crate::certificate::verify_stream;
pub use crate::engine::search::holds_work;
pub use crate::rules::graph::Graph;
pub use crate::text::{
    Outputs, Stored, check_destination, check_input, companions, write_file, write_partial,
};
pub use crate::text::{byte_size, read_file, read_stream, single_number};
pub use crate::value::json::integer as json_integer;

/// The time that a survey gives each game when nothing else bounds its search.
pub const SURVEY_PATIENCE: std::time::Duration = crate::analysis::survey::PATIENCE;
