//! What a question is about, and its reading from the text of a request.

use super::{Question, Request};
use crate::questions::ranges::GameRange;
use crate::{AnyGame, Error, Notation, Result, Sum};

/// What a [`Request`] is asked about.
#[derive(Clone, Debug)]
pub enum Topic {
    /// A whole game.
    Game(AnyGame),
    /// One position.
    Position(Sum),
    /// A typed misère form, an equation, an expression or a game with ranges of parameters,
    /// and the reader of the games in it.
    Form(String, Notation),
}

impl Request {
    /// Reads `game`, `family` and `position` as the question needs them.
    pub fn topic(&self, notation: &Notation) -> Result<Topic> {
        let takes_form = || match self.question {
            // An expression may have a theorem for its genus.
            Question::Genus => {
                !self.position.trim().is_empty() && notation.expression(&self.position).is_err()
            }
            question => question == Question::Canonical,
        };
        if self.game.trim().is_empty() && takes_form() {
            self.without_position()?;
            return Ok(Topic::Form(self.position.clone(), notation.clone()));
        }
        if self.question == Question::Eval && self.game.trim().is_empty() {
            return Ok(Topic::Form(self.expression.clone().unwrap_or_default(), notation.clone()));
        }
        let needs_position = matches!(
            self.question,
            Question::Solve
                | Question::Moves
                | Question::Explain
                | Question::Play
                | Question::Canonical
        );
        if needs_position || !self.position.trim().is_empty() {
            return self.read_position(notation).map(Topic::Position);
        }
        self.without_position()?;
        self.read_game(notation)
            .map(Topic::Game)
            .or_else(|error| self.game_range(&self.game, notation, error))
    }

    /// The topic of text that is no single game, if it has ranges of parameters and the question
    /// takes those. Otherwise `error`, which says why it is no game, stands.
    pub fn game_range(&self, text: &str, notation: &Notation, error: Error) -> Result<Topic> {
        let takes_ranges =
            matches!(self.question, Question::Table | Question::Check | Question::Guess);
        match takes_ranges && self.family.is_none() && GameRange::is_meant(text) {
            true => Ok(Topic::Form(text.to_owned(), notation.clone())),
            false => Err(error),
        }
    }

    /// Reads `game`, on the boards of `family` if that is given.
    pub fn read_game(&self, notation: &Notation) -> Result<AnyGame> {
        let game = notation.game(&self.game)?;
        match &self.family {
            Some(family) => crate::family(&game, family),
            None => Ok(game),
        }
    }

    /// Reads `position` as one of the game, or either of the two alone as an expression.
    pub fn read_position(&self, notation: &Notation) -> Result<Sum> {
        let notation = self.notation(notation);
        match (self.game.trim(), self.position.trim()) {
            ("", _) => notation.expression(&self.position),
            (_, "") => notation.question(&[&self.game]),
            _ => notation.position(&self.read_game(&notation)?, &self.position),
        }
    }

    /// The reader of this request's position.
    pub fn notation(&self, notation: &Notation) -> Notation {
        self.graph_format.into_iter().fold(notation.clone(), Notation::with_graph_format)
    }

    fn without_position(&self) -> Result<()> {
        match self.graph_format {
            Some(_) => Err(Error::input("a graph format needs a game on graphs, and its graph")),
            None => Ok(()),
        }
    }
}
