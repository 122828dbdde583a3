use clap::Args;
use sprague::{Error, Question, Report, Request, Result};

use super::{GameArguments, Verdict};
use crate::flags::count;
use crate::formats::Format;
use crate::session::Session;

/// Prove or refute a claim at every position, or find the solution and prove it
#[derive(Args)]
pub struct Prove {
    #[command(flatten)]
    game: GameArguments,
    /// A condition on the coordinates, P, N and grundy, as in 'P == (abs(x - y) <= 1)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: Option<String>,
    /// How many heaps, in a game that allows any number or in a sum of heaps
    #[arg(long, value_name = "K", value_parser = count)]
    heaps: Option<u64>,
    /// As SVG, DOT or for Walnut, write the automaton of the values, not of the losing positions
    #[arg(long)]
    values: bool,
}

impl Prove {
    pub fn request(&self) -> Request {
        Request { claim: self.claim.clone(), heaps: self.heaps, ..Request::new(Question::Prove) }
    }

    /// A claim that lacks its flag is read as a family.
    fn mention_claim(&self, error: Error) -> Error {
        let is_claim = |text: &String| text.contains("==") || text.contains("implies");
        match self.claim.is_none() && self.game.family.as_ref().is_some_and(is_claim) {
            true => error.with_help("this looks like a claim: put --claim before it"),
            false => error,
        }
    }

    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let format =
            session.output.choose(&[Format::Svg, Format::Dot, Format::Walnut, Format::Latex])?;
        let is_report = matches!(format, Format::Text | Format::Json | Format::Latex);
        if self.values && is_report {
            return Err(Error::input("--values does not apply; the report has the values too")
                .with_help(
                    "it chooses the automaton for -o FILE.svg, FILE.dot or --format walnut",
                ));
        }
        let topic = self.game.topic(session).map_err(|error| self.mention_claim(error))?;
        let report = session.answer(topic)?;
        if session.options.certificate.is_some()
            && matches!(&*report, Report::Proof(it) if it.proved != Some(true))
        {
            session.warn("nothing was proved, so no certificate was written");
        }
        let (Report::Proof(proof), false) = (&*report, is_report) else {
            return session.output.deliver_report(&report);
        };
        let Some(set) = (if self.values { &proof.values } else { &proof.losing }) else {
            if report.refutes() {
                session.warn("the claim is false, so there is no automaton to write");
                return Ok(Verdict::False);
            }
            let no_values = || Error::too_large("no automaton of the values was proved");
            return Err(proof.stopped.clone().unwrap_or_else(no_values));
        };
        let text = match format {
            Format::Svg => set.to_svg()?,
            Format::Dot => set.to_dot(),
            _ => set.to_walnut(),
        };
        session.output.deliver(&report, |output| output.write(|out| out.write_all(text.as_bytes())))
    }
}
