use std::path::{Path, PathBuf};

use clap::Args;
use sprague::Result;
use sprague::verify_stream;

use super::Verdict;
use crate::session::Session;

/// Whether a certificate proves its claim
#[derive(Args)]
pub struct Verify {
    /// A file written by --certificate; - reads standard input
    file: PathBuf,
}

impl Verify {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        session.output.choose(&[])?;
        let budget = &session.options.budget;
        let verification = match self.file == Path::new("-") {
            true => {
                verify_stream(session.word("-")?.as_bytes(), Path::new("standard input"), budget)?
            }
            false => sprague::verify(&self.file, budget)?,
        };
        session.output.report(&verification)?;
        Ok(if verification.valid { Verdict::Done } else { Verdict::False })
    }
}
