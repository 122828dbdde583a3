//! Refuses a common flag that a command would otherwise ignore.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;
use sprague::{Convention, Error, Result};

use super::Command;
use crate::session::Session;

impl Command {
    pub(super) fn check_flags(&self, session: &Session) -> Result<()> {
        use Command::{Period, Play, Process, Quotient, Serve, Solve, Values, WaiterClient};
        let (options, flags) = (&session.options, session.flags);
        let writes = flags.json || flags.format.is_some() || flags.output.is_some();
        let misuses = [
            (
                options.certificate.is_some()
                    && !matches!(self, Solve(_) | Period(_) | Quotient(_)),
                "--certificate is for `solve` on boards, `period` and `quotient`",
            ),
            (
                options.checkpoint.is_some() && !matches!(self, Solve(_) | Period(_) | Values(_)),
                "--checkpoint is for `solve` on boards, `period` and `values`; `survey` resumes from -o",
            ),
            (
                options.convention == Convention::Misere
                    && matches!(self, Process(_) | WaiterClient(_)),
                "--misere does not apply to graph-building games",
            ),
            (
                writes && matches!(self, Play(_) | Serve(_)),
                "this command has no result for --json, --format or -o",
            ),
        ];
        if let Some((_, message)) = misuses.into_iter().find(|&(applies, _)| applies) {
            return Err(Error::input(message));
        }
        options.certificate.as_deref().map_or(Ok(()), check_replaceable)?;
        let edges = match self {
            Process(command) => &command.edges,
            WaiterClient(command) => &command.edges,
            _ => &None,
        };
        let files =
            [&flags.output, &options.certificate, &options.checkpoint, edges].into_iter().flatten();
        match files.duplicates_by(|path| std::path::absolute(path).ok()).next() {
            Some(path) => {
                Err(Error::input(format!("{} is named for two different outputs", path.display())))
            }
            None => Ok(()),
        }
    }
}

/// A certificate replaces only another certificate: the flag is easily typed for `--checkpoint`.
fn check_replaceable(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
        read.map_err(|cause| Error::io("read", path, cause))?;
    }
    let start = String::from_utf8_lossy(&start);
    let is_ours = start.starts_with('{') && start.contains("\"sprague-");
    if start.is_empty() || is_ours && !start.contains("sprague-survey") {
        return Ok(());
    }
    Err(Error::input(format!("{} exists and is not a certificate", path.display()))
        .with_help("name another file, or remove that one"))
}
