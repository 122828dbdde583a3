//! Node-Kayles, with the periods of paths, cycles, spiders and joined trees.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_engines::search::Strands;
use sprague_rules::boards::{KaylesPosition, LongGraph, NodeKayles};

use super::on_graphs;
use crate::catalogue::Entry;
use crate::{ErrorKind, Moves, Result, Value};

pub(super) const NODE_KAYLES: Entry = Entry {
    name: "node-kayles",
    title: "Node-Kayles",
    rules: "pick a vertex of a graph, and delete it with its neighbours",
    proved: &[
        "Paths and cycles repeat with period 34.",
        "A spider with one growing leg, or two regular trees joined by a growing path, repeats for \
         ever once it and all the trees that play can leave of it have repeated long enough.",
    ],
    open: &[
        "How hard it is to decide the winner on trees.",
        "Whether the grids of three rows have a pattern.",
    ],
    citation: "Schaefer, On the complexity of some two-person perfect-information games, 1978",
    examples: &[
        "node-kayles(grid:3x4)",
        "node-kayles(cycle:11)",
        "node-kayles(spider:1,5,2,2)",
        "node-kayles(joined-trees:2,1,4)",
        "node-kayles(queens:4)",
    ],
    build: |_| Ok(on_graphs(NodeKayles).with_theorem(StrandValues::default)),
    ..Entry::BLANK
};

#[derive(Default)]
struct StrandValues(Strands);

impl StrandValues {
    /// The position as a strand, with its value. Where the trees beside the path are too much for
    /// the recurrence, a graph that is small enough is left to the search.
    fn evaluate(
        &mut self,
        at: &KaylesPosition,
        oracle: &dyn Oracle,
    ) -> Result<Option<(LongGraph, u32)>> {
        let (graph, is_built) = match at {
            KaylesPosition::Built(graph) => (LongGraph::of(graph), true),
            KaylesPosition::Long(graph) => (Some(graph.clone()), false),
        };
        let Some(graph) = graph else { return Ok(None) };
        match self.0.value(&graph, oracle.budget()) {
            Err(error)
                if is_built && matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) =>
            {
                self.0 = Strands::default();
                Ok(None)
            }
            value => Ok(Some((graph, value?))),
        }
    }
}

impl Solver<NodeKayles> for StrandValues {
    fn value(
        &mut self,
        _: &NodeKayles,
        at: &KaylesPosition,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        Ok(self.evaluate(at, oracle)?.map(|(_, value)| self.0.known(u64::from(value).into())))
    }

    fn moves_to(
        &mut self,
        _: &NodeKayles,
        at: &KaylesPosition,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, KaylesPosition>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let Some((graph, _)) = self.evaluate(at, oracle)? else { return Ok(None) };
        let budget = oracle.budget();
        let is_wanted = |strands: &mut Strands, vertex: &_| -> Result<bool> {
            budget.spend(100)?;
            Ok(target.to_u64() == Some(strands.value(&graph.after(vertex), budget)?.into()))
        };
        let mut wanted = Vec::new();
        let mut coverage = Coverage::All;
        for (vertex, has_repeats) in self.0.telling_vertices(&graph, budget)? {
            if is_wanted(&mut self.0, &vertex)? {
                coverage = if has_repeats { Coverage::Some } else { coverage };
                wanted.push(vertex);
            }
        }
        let listed = wanted.iter().try_for_each(|vertex| NodeKayles::offer(at, vertex, moves));
        self.0.known(coverage).listing(listed)
    }
}
