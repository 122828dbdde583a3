//! The solvers for rules whose form shows that they need no search.
//!
//! | The rules | Solver |
//! |---|---|
//! | move a token along arcs | `token` |
//! | never enter a place twice | `geography` |
//! | cut an edge, and drop what is parted from a root | `pruning` |
//! | turn the coins where two moves in rows cross | `products` |
//! | cut a word where the letters nearby allow | `cuts` |
//! | let each move on a board with groups, or in a word, be answered by its image | `mirror` |

mod cuts;
mod geography;
mod intervals;
mod mirror;
mod products;
mod pruning;
mod token;

use std::sync::Arc;

use sprague_core::{AnyGame, Result};
use sprague_rules::language::ir::Program;
use sprague_rules::language::mirror::Mirrors;
use sprague_rules::language::{Datum, Network, Position, State, recognise};

use crate::graphs::Vertex;

/// The game, which was made from a `RuleGame`, with each solver that suits its program.
pub(crate) fn with_recognised(mut game: AnyGame, program: &Program) -> AnyGame {
    let games = || 0..program.games.len();
    let walks: Arc<[_]> = games().map(|index| recognise::walk(program, index)).collect();
    if let Some(forms) = geography::forms(program, &walks) {
        game = game.with_theorem(move || geography::Matchings::new(&forms));
    }
    if walks.iter().any(Option::is_some) {
        game = game.with_engine(move || token::Tokens::new(&walks));
    }
    if let Some(form) = recognise::pruning(program) {
        game = game.with_theorem(move || pruning::Fused::new(&form));
    }
    if let Some(form) = recognise::product(program) {
        game = game.with_theorem(move || products::NimProducts::new(&form));
    }
    if let Some(kinds) = recognise::cuts(program) {
        game = game.with_engine(move || cuts::Cuts::new(&kinds));
    }
    if let Some(mirrors) = Mirrors::of(program) {
        game = game.with_theorem(move || mirror::Mirroring::new(&mirrors));
    }
    game
}

/// The state, if the position is one of the main game.
fn main_state(at: &Position) -> Option<&State> {
    match at {
        Position::Own(state) if state.game == 0 => Some(state),
        _ => None,
    }
}

/// What was worked out for the last graph or word, which later positions may share.
struct Kept<T>(Option<(usize, Datum, T)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Kept<T> {
    /// That for the first coordinate of a state.
    fn of(&mut self, state: &State, make: impl FnOnce(&Datum) -> Result<T>) -> Result<&mut T> {
        let first = &state.values[0];
        let is_same = |(game, kept, _): &(usize, Datum, T)| {
            *game == state.game && std::ptr::eq(kept.items(), first.items())
        };
        if !self.0.as_ref().is_some_and(is_same) {
            self.0 = None;
            self.0 = Some((state.game, first.clone(), make(first)?));
        }
        Ok(&mut self.0.as_mut().expect("it has been made").2)
    }
}

/// The vertices of a graph of the rules, which engines know by their places.
struct Places(Vec<u64>);

impl Places {
    /// Those of a graph, with its edges between them, unless a vertex has a huge number.
    fn of(graph: &Datum) -> Option<(Self, Vec<[Vertex; 2]>)> {
        let graph = Network::of(graph);
        let places = Self(graph.vertices.iter().map(Datum::small).collect::<Option<_>>()?);
        let edges = graph.ends().map(|(from, to)| [from as Vertex, to as Vertex]).collect();
        Some((places, edges))
    }

    fn count(&self) -> usize {
        self.0.len()
    }

    fn find(&self, vertex: &Datum) -> Option<Vertex> {
        self.0.binary_search(&vertex.small()?).ok().map(|place| place as Vertex)
    }

    fn vertex(&self, place: Vertex) -> Datum {
        Datum::of(self.0[place as usize])
    }
}
