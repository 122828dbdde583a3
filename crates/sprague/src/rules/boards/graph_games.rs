//! Node-Kayles, Arc-Kayles and poset games, whose moves delete vertices.

use fixedbitset::FixedBitSet;

use super::{LongGraph, Remainder};
use crate::{Error, Flow, Game, Moves, Natural, Result};

/// Pick a vertex, and delete it with its neighbours.
pub(crate) struct NodeKayles;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum KaylesPosition {
    Built(Remainder),
    /// A graph that is too large to build, since it has one very long path.
    Long(LongGraph),
}

impl NodeKayles {
    /// Offers the move that picks the vertex with this number.
    pub fn offer(
        from: &KaylesPosition,
        vertex: &Natural,
        moves: &mut Moves<'_, KaylesPosition>,
    ) -> Flow {
        match from {
            KaylesPosition::Built(graph) => {
                let vertex = usize::try_from(vertex).expect("a vertex of this graph");
                let after = graph.without(graph.around(vertex).chain([vertex]));
                moves.to(KaylesPosition::Built(after), || format!("pick {}", graph.name(vertex)))
            }
            KaylesPosition::Long(graph) => {
                moves.to(KaylesPosition::Long(graph.after(vertex)), || format!("pick {vertex}"))
            }
        }
    }
}

impl Game for NodeKayles {
    type Position = KaylesPosition;

    fn moves(&self, from: &KaylesPosition, moves: &mut Moves<'_, KaylesPosition>) -> Flow {
        let offer = |vertex| Self::offer(from, &vertex, moves);
        match from {
            KaylesPosition::Built(graph) => {
                graph.left.ones().map(Natural::from).try_for_each(offer)
            }
            KaylesPosition::Long(graph) => graph.vertices().try_for_each(offer),
        }
    }

    fn allows(&self, from: &KaylesPosition, to: &[KaylesPosition]) -> Option<bool> {
        let (KaylesPosition::Long(from), [KaylesPosition::Long(to)]) = (from, to) else {
            return None;
        };
        Some(to.removed.difference(&from.removed).any(|vertex| from.after(vertex) == *to))
    }

    fn name(&self) -> String {
        "node-kayles".to_owned()
    }

    fn read(&self, text: &str) -> Result<Option<KaylesPosition>> {
        Ok(Some(match LongGraph::read(text)? {
            Some(long) => KaylesPosition::Long(long),
            None => KaylesPosition::Built(Remainder::read(text)?),
        }))
    }

    fn write(&self, position: &KaylesPosition) -> String {
        match position {
            KaylesPosition::Built(graph) => graph.write(),
            KaylesPosition::Long(graph) => graph.to_string(),
        }
    }

    fn draw(&self, position: &KaylesPosition) -> Option<String> {
        match position {
            KaylesPosition::Built(graph) => graph.draw(),
            KaylesPosition::Long(_) => None,
        }
    }
}

/// Pick an edge, and delete both its ends.
pub(crate) struct ArcKayles;

impl Game for ArcKayles {
    type Position = Remainder;

    fn moves(&self, graph: &Remainder, moves: &mut Moves<'_, Remainder>) -> Flow {
        graph.edges().try_for_each(|(from, to)| {
            let label = || format!("pick {} and {}", graph.name(from), graph.name(to));
            moves.to(graph.without([from, to]), label)
        })
    }

    fn name(&self) -> String {
        "arc-kayles".to_owned()
    }

    fn read(&self, text: &str) -> Result<Option<Remainder>> {
        Remainder::read(text).map(Some)
    }

    fn write(&self, graph: &Remainder) -> String {
        graph.write()
    }

    fn draw(&self, graph: &Remainder) -> Option<String> {
        graph.draw()
    }
}

/// Take an element, and all that lie above it. Each edge leads from a lower element to a higher.
pub(crate) struct Poset;

impl Poset {
    /// For each element, the elements that an edge leads up to.
    fn covers(poset: &Remainder) -> Vec<Vec<usize>> {
        let mut covers = vec![Vec::new(); poset.left.len()];
        poset.arcs().for_each(|(low, high)| covers[low].push(high));
        covers
    }

    /// For each element, all that lie above it.
    pub fn above(poset: &Remainder) -> Vec<FixedBitSet> {
        let covers = Self::covers(poset);
        let reach = |start: &Vec<usize>| {
            let (mut seen, mut waiting) = (FixedBitSet::with_capacity(covers.len()), vec![start]);
            while let Some(higher) = waiting.pop() {
                waiting.extend(
                    higher.iter().filter(|&&next| !seen.put(next)).map(|&next| &covers[next]),
                );
            }
            seen
        };
        covers.iter().map(reach).collect()
    }
}

impl Game for Poset {
    type Position = Remainder;

    fn moves(&self, poset: &Remainder, moves: &mut Moves<'_, Remainder>) -> Flow {
        let above = Self::above(poset);
        poset.left.ones().try_for_each(|element| {
            let after = poset.without(above[element].ones().chain([element]));
            moves.to(after, || format!("take {}", poset.name(element)))
        })
    }

    fn name(&self) -> String {
        "poset".to_owned()
    }

    fn read(&self, text: &str) -> Result<Option<Remainder>> {
        let poset = Remainder::read_as(text, true)?;
        match Self::above(&poset).iter().enumerate().find(|(element, above)| above[*element]) {
            Some((element, _)) => {
                let message =
                    format!("the order has a cycle: {} lies above itself", poset.name(element));
                Err(Error::input(message)
                    .with_help("list each pair once, with the lower element first"))
            }
            None => Ok(Some(poset)),
        }
    }

    fn write(&self, poset: &Remainder) -> String {
        poset.write()
    }

    fn draw(&self, poset: &Remainder) -> Option<String> {
        poset.board().and_then(|_| poset.draw())
    }
}
