//! How the filling of a row of cells ends.

/// The most unknown options of one position that are reported at a time.
pub const MAX_MISSING: usize = 4096;

/// Why the code that fills a row returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done,
    /// Some options of the current position are unknown.
    Missing,
    /// The current position needs the interpreter.
    Fault,
    /// It is time to consult the meter.
    Poll,
}
