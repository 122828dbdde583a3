use clap::Args;
use sprague::misere::{QuotientSettings, quotient, quotient_of_position};
use sprague::{AnyGame, Result};

use super::Verdict;
use crate::flags::count;
use crate::output::Format;
use crate::session::Session;

/// The misère quotient of a game, whole or to a heap; also as DOT and for GAP
#[derive(Args)]
pub struct Quotient {
    /// A game; with a position or an expression, the quotient is that of its followers
    #[arg(value_name = "GAME", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// The last heap, or the largest coordinate [default: look for a period for a minute]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: Option<u64>,
    /// Stop after this much work, at the same place on every machine; 10^9 take about a second
    #[arg(long, value_name = "N", value_parser = count, help_heading = "Limits")]
    max_steps: Option<u64>,
    /// Allow elements whose powers repeat with a period that divides this even number
    #[arg(long, value_name = "K", default_value = "2")]
    counter_period: u32,
}

impl Quotient {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let format = session.output.choose(&[Format::Dot, Format::Gap])?;
        let mut settings = QuotientSettings::default();
        (settings.to, settings.max_steps) = (self.to, self.max_steps);
        settings.counter_period = self.counter_period;
        let report = match whole_game(&self.words, self.to.is_some(), session)? {
            Some(game) => {
                session.without_position()?;
                quotient(&game, &settings, &session.options)?
            }
            None => {
                quotient_of_position(&session.position(&self.words)?, &settings, &session.options)?
            }
        };
        session.output.deliver(&report.stopped, |output| match format {
            Format::Dot => output.write(|out| out.write_all(report.to_dot().as_bytes())),
            Format::Gap => output.write(|out| out.write_all(report.to_gap().as_bytes())),
            _ => output.report(&report),
        })
    }
}

/// The game or the family that the words name, unless they give a position too.
pub(super) fn whole_game(
    words: &[String],
    has_range: bool,
    session: &Session,
) -> Result<Option<AnyGame>> {
    match words {
        [word] => match session.game(word) {
            Err(_) if word != "-" && word.contains(['(', '*']) => {
                session.position(words).map(|_| None)
            }
            game => game.map(Some),
        },
        [game, family] if has_range && game != "-" => {
            Ok(session.game(game).and_then(|game| sprague::family(&game, family)).ok())
        }
        _ => Ok(None),
    }
}
