//! What marks a game as one on graphs, so that a file's format and a reader's warnings reach it.

use std::marker::PhantomData;

use sprague_core::game::PositionReader;
use sprague_core::{AnyGame, Game, Part, Result};

use super::notation::GraphText;

/// A position, with what its reader had to decide.
pub type Warned<P> = (P, Vec<String>);

/// A game whose position is a graph.
pub trait OnGraphs: Game {
    fn read_graph(&self, source: GraphText<'_>) -> Result<Warned<Self::Position>>;
}

/// Reads the positions of a game made from a `G`.
pub struct GraphReader<G>(PhantomData<fn(&G)>);

impl<G> Default for GraphReader<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: OnGraphs> PositionReader for GraphReader<G> {
    fn read(&self, game: &AnyGame, text: &str, format: Option<&str>) -> Result<Warned<Part>> {
        let rules = game.rules::<G>().expect("the reader belongs to this game");
        let format = format.map(str::parse).transpose()?;
        let (position, warnings) = rules.read_graph(GraphText { text, format })?;
        rules.validate(&position)?;
        Ok((game.at::<G>(position), warnings))
    }
}
