//! How a command ends.

use sprague::{Error, Result};

/// How a command ends when nothing went wrong.
pub enum Verdict {
    Done,
    /// A claim or a certificate is false.
    False,
}

impl Verdict {
    /// Done, unless a limit cut the result short.
    pub fn unless(stopped: Option<&Error>) -> Result<Self> {
        let incomplete = |limit: &Error| Err(limit.clone().context("the result is not complete"));
        stopped.map_or(Ok(Self::Done), incomplete)
    }
}
