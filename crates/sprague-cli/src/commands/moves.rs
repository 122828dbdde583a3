use clap::Args;
use sprague::{PlayedMove, Result};

use super::{PositionArguments, Verdict};
use crate::formats::csv;
use crate::output::{Format, Output};
use crate::session::Session;

/// The legal moves of a position
#[derive(Args)]
pub struct Moves {
    #[command(flatten)]
    position: PositionArguments,
}

impl Moves {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let format = session.output.choose(&[Format::Csv])?;
        let legal = sprague::moves(&session.position(&self.position.words)?, &session.options)?;
        match format {
            Format::Csv => write_csv(&session.output, &legal.moves)?,
            _ => session.output.report(&legal)?,
        }
        Ok(Verdict::Done)
    }
}

pub(super) fn write_csv(output: &Output, moves: &[PlayedMove]) -> Result<()> {
    let rows = moves.iter().map(|played| [played.text.clone(), played.to.clone()]);
    output.write(|out| csv::write(out, ["text", "to"], rows))
}
