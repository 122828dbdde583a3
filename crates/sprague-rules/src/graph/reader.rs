//! What marks a game as one on graphs, so that a file's format and a reader's warnings reach it.

use sprague_core::{AnyGame, Game, Part, Result};

use super::notation::GraphText;

/// A position, with what its reader had to decide.
pub type Warned<P> = (P, Vec<String>);

/// A game whose position is a graph.
pub trait OnGraphs: Game {
    fn read_graph(&self, source: GraphText<'_>) -> Result<Warned<Self::Position>>;
}

/// The fact about a game that it is [`OnGraphs`].
pub struct GraphReader(pub fn(&AnyGame, GraphText<'_>) -> Result<Warned<Part>>);

impl GraphReader {
    pub fn of<G: OnGraphs>() -> Self {
        Self(|game, source| {
            let rules = game.rules::<G>().expect("the fact is given to a game with these rules");
            let (position, warnings) = rules.read_graph(source)?;
            rules.validate(&position)?;
            Ok((game.at::<G>(position), warnings))
        })
    }
}
