use std::path::PathBuf;

use clap::Args;
use sprague::Result;

use super::Verdict;
use crate::session::Session;

/// Whether a certificate proves its claim
#[derive(Args)]
pub struct Verify {
    /// A file written by --certificate
    file: PathBuf,
}

impl Verify {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        session.output.choose(&[])?;
        let verification = sprague::verify(&self.file, &session.options.budget)?;
        session.output.report(&verification)?;
        Ok(if verification.valid { Verdict::Done } else { Verdict::False })
    }
}
