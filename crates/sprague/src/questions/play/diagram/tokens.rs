//! Several tokens on one graph, which may share a vertex.

use itertools::Itertools;
use sprague_core::game::Sketch;
use sprague_rules::language::ir::Kind;

use super::Diagram;
use crate::questions::play::presses::Way;
use crate::{Notation, Part};

/// The name of the vertex under each token, in the order of the position.
fn holders(sketch: &Sketch) -> Vec<String> {
    let Some(vertices) = &sketch.vertices else { return Vec::new() };
    let places = vertices.tokens.iter().filter_map(|it| sketch.elements.binary_search(it).ok());
    places.map(|place| vertices.names[place].clone()).collect()
}

/// What the rules call their tokens.
fn declared(part: &Part) -> Option<Vec<String>> {
    let rules = Notation::rules_of(part.game()).ok()??;
    let tokens = rules.main().coordinates.iter().filter(|(_, kind)| *kind == Kind::Vertex);
    Some(tokens.map(|(name, _)| name.clone()).collect())
}

impl Diagram {
    /// Says which tokens each spot holds, if there are several to tell apart.
    pub(super) fn name_tokens(&mut self) {
        self.spots.iter_mut().for_each(|spot| spot.tokens.clear());
        let held = holders(&self.source.sketch);
        if held.len() < 2 {
            return;
        }
        let names = declared(&self.source.part).filter(|names| names.len() == held.len());
        let names = names.unwrap_or_else(|| (1..=held.len()).map(|it| it.to_string()).collect());
        for (vertex, name) in held.into_iter().zip(names) {
            if let Some(spot) = self.spots.iter_mut().find(|spot| spot.name == vertex) {
                spot.tokens.push(name);
            }
        }
    }

    /// The spots that gain one of several tokens by a move, even if they hold another already.
    pub(super) fn entered(&self, to: &[Part]) -> Option<Way> {
        let [after] = to else { return None };
        if self.source.sketch.vertices.as_ref()?.tokens.len() < 2 {
            return None;
        }
        let mut gained = holders(&after.sketch(None)?);
        for vertex in holders(&self.source.sketch) {
            if let Some(at) = gained.iter().position(|other| *other == vertex) {
                gained.remove(at);
            }
        }
        let named = |name: String| self.spots.iter().position(|spot| spot.name == name);
        let way: Way = gained.into_iter().filter_map(named).unique().collect();
        (!way.is_empty()).then_some(way)
    }
}
