use clap::Args;
use clap_complete::Shell;
use sprague::Result;

use super::Verdict;
use crate::session::Session;

/// A script that completes commands and flags in your shell
#[derive(Args)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::command(), "sprague", &mut script);
        session.output.write(|out| out.write_all(&script))?;
        Ok(Verdict::Done)
    }
}
