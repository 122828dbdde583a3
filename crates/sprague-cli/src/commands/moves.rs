use clap::Args;
use sprague::{Options, PlayedMove, Report, Result, Topic};

use super::{PositionArguments, Verdict};
use crate::formats::Format;
use crate::formats::csv;
use crate::output::Output;
use crate::session::{Session, answer};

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
        let topic = Topic::Position(session.position(&self.position.words)?);
        let report = answer(&session.request, topic, &listing(session))?;
        let verdict = session.output.deliver(&report, |output| match (&*report, format) {
            (Report::Moves(legal), Format::Csv) => write_csv(output, &legal.moves),
            (report, _) => output.report(report),
        })?;
        if let Report::Moves(legal) = &*report
            && !legal.all_moves_listed
            && !session.output.is_report()
        {
            let count = legal.moves.len();
            session
                .warn(format!("only the first {count} moves were written; --max-moves lists more"));
        }
        Ok(verdict)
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
