use std::fmt;

use clap::Args;
use serde::Serialize;
use sprague::{GameInfo, Result};

use super::Verdict;
use crate::session::Session;

/// The catalogue of named games, or all that it says of one
#[derive(Args)]
pub struct Games {
    /// A game's name
    name: Vec<String>,
}

impl Games {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        session.output.choose(&[])?;
        match self.name.is_empty() {
            true => session.output.report(&Catalogue { games: sprague::games() })?,
            false => session.output.report(&Entry(sprague::game_info(&self.name.join(" "))?))?,
        }
        Ok(Verdict::Done)
    }
}

/// One game, with its example as a command.
#[derive(Serialize)]
struct Entry(GameInfo);

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.with_example(&format!("sprague solve '{}'", self.0.example)))
    }
}

#[derive(Serialize)]
struct Catalogue {
    games: Vec<GameInfo>,
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let usage = |game: &GameInfo| {
            let required = game.parameters.iter().filter(|parameter| parameter.required);
            required.fold(game.name.to_owned(), |usage, parameter| {
                format!("{usage}:{}=", parameter.key)
            })
        };
        let width = self.games.iter().map(|game| usage(game).len()).max().unwrap_or(0);
        self.games
            .iter()
            .try_for_each(|game| writeln!(f, "{:width$}  {}", usage(game), game.title))?;
        writeln!(f, "\n`sprague games NAME` gives the rules and the theory of one.")?;
        writeln!(f, "A code (0.77), a subtraction set ('S(1,3,4)') or a rule file is a game too.")
    }
}
