use clap::Args;
use sprague::{Error, Natural, PropertyScope, Result};

use super::Verdict;
use crate::flags::{count, natural};
use crate::session::Session;

/// Whether a game is saturated, SG-decreasing, one-move, JM or reverse-mex; a position's height
#[derive(Args)]
pub struct Properties {
    /// A game; with a position, the check covers all that can be reached from it
    #[arg(value_name = "GAME [POSITION]", required = true, allow_negative_numbers = true)]
    words: Vec<String>,
    /// The largest heap or coordinate to check [default: what takes about a second]
    #[arg(long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    to: Option<u64>,
    /// How many heaps, where the game allows any number
    #[arg(long, value_name = "K", value_parser = count, allow_negative_numbers = true)]
    heaps: Option<u64>,
    /// The base in which to test saturation, as in 3 or 3,2 [default: the game's own, or 2]
    #[arg(long, value_name = "B", value_parser = natural, value_delimiter = ',')]
    base: Option<Vec<Natural>>,
}

impl Properties {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        session.output.choose(&[])?;
        let report = match (self.words.as_slice(), session.game(&self.words[0])) {
            ([_], Ok(game)) => {
                session.without_position()?;
                sprague::properties(&game, &self.scope(), &session.options)?
            }
            ([word], Err(error)) if word == "-" => return Err(error),
            _ => {
                let position = session.position(&self.words)?;
                if self.to.is_some() || self.heaps.is_some() || self.base.is_some() {
                    return Err(Error::input("--to, --heaps and --base are for a whole game")
                        .with_help("leave out either them or the position"));
                }
                sprague::position_properties(&position, &session.options)?
            }
        };
        session.output.deliver(&report.stopped, |output| output.report(&report))
    }

    fn scope(&self) -> PropertyScope {
        let mut scope = PropertyScope::default();
        scope.to = self.to;
        scope.heaps = self.heaps.map(|heaps| usize::try_from(heaps).unwrap_or(usize::MAX));
        scope.base.clone_from(&self.base);
        scope
    }
}
