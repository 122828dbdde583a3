use clap::Args;
use sprague::{Basis, Result};

use super::{GameArguments, Verdict};
use crate::flags::count;
use crate::session::Session;

/// The period of a heap game's values, or how far none was found
#[derive(Args)]
pub struct Period {
    #[command(flatten)]
    game: GameArguments,
    /// The last heap to compute [default: search for a minute, or with --checkpoint until stopped]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: Option<u64>,
}

impl Period {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        session.output.choose(&[])?;
        let report = sprague::period(&self.game.read(session)?, self.to, &session.options)?;
        if session.options.certificate.is_some() && report.basis != Basis::Proved {
            session.warn("no period was proved, so no certificate was written");
        }
        session.output.deliver(&report.stopped, |output| output.report(&report))
    }
}
