use clap::Args;
use sprague::Result;

use super::{PositionArguments, Verdict, moves};
use crate::output::Format;
use crate::picture::board::BoardPicture;
use crate::session::Session;

/// Who wins a position, its value, and every winning move
#[derive(Args)]
pub struct Solve {
    #[command(flatten)]
    position: PositionArguments,
    /// Give the length of best play too, when the winner hurries and the loser stalls
    #[arg(long)]
    remoteness: bool,
}

impl Solve {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let format = session.output.choose(&[Format::Csv, Format::Png, Format::Svg])?;
        let position = session.position(&self.position.words)?;
        if matches!(format, Format::Png | Format::Svg) {
            // A position with no picture is refused before the work.
            sprague::internal::drawing(&position, &[])?;
        }
        let mut options = session.options.clone();
        options.remoteness = self.remoteness;
        let solution = sprague::solve(&position, &options)?;
        match format {
            Format::Csv => moves::write_csv(&session.output, &solution.winning_moves)?,
            Format::Png | Format::Svg => {
                let drawing = sprague::internal::drawing(&position, &solution.winning_moves)?;
                session.output.picture(&BoardPicture::new(drawing, &solution))?;
            }
            _ => session.output.report(&solution)?,
        }
        Verdict::unless_stopped(solution.stopped)
    }
}
