use clap::Args;
use sprague::{Options, PlayedMove, Result};

use super::{PositionArguments, Verdict};
use crate::formats::csv;
use crate::output::{Format, Output};
use crate::session::Session;

/// How many moves are listed by default where no one has to read them all.
const MOVES_IN_A_FILE: usize = 10_000;

/// The legal moves of a position
#[derive(Args)]
pub struct Moves {
    #[command(flatten)]
    position: PositionArguments,
}

impl Moves {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let format = session.output.choose(&[Format::Csv])?;
        let legal = sprague::moves(&session.position(&self.position.words)?, &listing(session))?;
        match format {
            Format::Csv => write_csv(&session.output, &legal.moves)?,
            _ => session.output.report(&legal)?,
        }
        if !legal.all_moves_listed && !session.output.is_report() {
            let count = legal.moves.len();
            session
                .warn(format!("only the first {count} moves were written; --max-moves lists more"));
        }
        Ok(Verdict::Done)
    }
}

/// The options, with as many moves as suit the place where they go.
pub(super) fn listing(session: &Session) -> Options {
    let mut options = session.options.clone();
    if session.flags.max_moves.is_none() && !session.output.is_report() {
        options.max_moves = MOVES_IN_A_FILE;
    }
    options
}

pub(super) fn write_csv(output: &Output, moves: &[PlayedMove]) -> Result<()> {
    let rows = moves.iter().map(|played| [played.text.clone(), played.to.clone()]);
    output.write(|out| csv::write(out, ["text", "to"], rows))
}
