//! Makes sure before the work that a command's files cost the user nothing.

use std::path::Path;

use sprague::{Error, Result};
use sprague_core::files::{Outputs, Stored, companions};

use super::Command;
use crate::session::Session;

impl Command {
    /// Gives each output a file of its own. While the answer lives, none of them can be an input.
    pub(super) fn reserve_outputs(&self, session: &Session) -> Result<Outputs> {
        let (flags, output) = (session.flags, session.output.path());
        let is_survey = matches!(self, Self::Survey(_));
        let edges = match self {
            Self::Process(command) => command.edges.as_deref(),
            Self::WaiterClient(command) => command.edges.as_deref(),
            _ => None,
        };
        let outputs = Outputs::default();
        for (flag, path) in [
            ("standard output", output.is_none().then_some(Path::new("/dev/stdout"))),
            ("-o", output),
            ("--certificate", flags.certificate.as_deref()),
            ("--checkpoint", flags.checkpoint.as_deref()),
            ("--edges", edges),
        ] {
            path.map(|path| outputs.reserve(flag, path)).transpose()?;
        }
        for path in flags.checkpoint.iter().flat_map(|path| companions(path)) {
            outputs.reserve("--checkpoint", &path)?;
        }
        output.filter(|_| !is_survey).into_iter().chain(edges).try_for_each(check_replaceable)?;
        Ok(outputs)
    }
}

/// A result never replaces the saved work of another command.
fn check_replaceable(path: &Path) -> Result<()> {
    match Stored::at(path) {
        Ok(kind @ (Stored::HeapCheckpoint | Stored::BoardCheckpoint | Stored::Survey)) => {
            Err(Error::input(format!("{} is {kind}, which no result replaces", path.display()))
                .with_help("name another file, or remove that one"))
        }
        _ => Ok(()),
    }
}
