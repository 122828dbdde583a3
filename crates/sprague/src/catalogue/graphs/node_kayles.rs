//! Node-Kayles, with the periods of paths, cycles, spiders and joined trees, and the values of
//! level-regular trees.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_engines::search::Strands;
use sprague_rules::boards::{BushyTree, KaylesPosition, Levels, LongGraph, NodeKayles};

use super::level_trees::LevelTrees;
use super::on_graphs;
use crate::catalogue::Entry;
use crate::{Budget, ErrorKind, Limit, Moves, Natural, Result, Value};

pub(crate) const NODE_KAYLES: Entry = Entry {
    name: "node-kayles",
    title: "Node-Kayles",
    rules: "pick a vertex of a graph, and delete it with its neighbours",
    proved: &[
        "Paths and cycles repeat with period 34.",
        "A spider with one growing leg, or two regular trees joined by a growing path, repeats for \
         ever once it and all the trees that play can leave of it have repeated long enough.",
        "The leaves at a vertex matter only as none, an odd number or an even number. So a star has \
         the value 1 or 2 as they are odd or even, and joined stars repeat with period 34.",
        "level-tree:a,b has the value 1 for even b, and otherwise 2 or 3 as a is odd or even.",
        "For odd c, level-tree:a,b,c has the value 0 if a and b are odd, and otherwise 1. For even c \
         it has 2 if a is even, 3 if a = 1 and b is odd, and otherwise 1.",
    ],
    open: &[
        "How hard it is to decide the winner on trees.",
        "Level-regular trees of height four or more.",
        "Whether the grids of three rows have a pattern.",
    ],
    citation: "Schaefer, On the complexity of some two-person perfect-information games, 1978; for \
               trees, Songsuwan, arXiv:2512.24221, 2025",
    examples: &[
        "node-kayles(grid:3x4)",
        "node-kayles(cycle:11)",
        "node-kayles(spider:1,5,2,2)",
        "node-kayles(joined-trees:2,1,4)",
        "node-kayles(level-tree:2,2,2)",
        "node-kayles(level-tree:2,1,2,1)",
        "node-kayles(joined-stars:3,4,5)",
        "node-kayles(queens:4)",
    ],
    build: |_| {
        Ok(on_graphs(NodeKayles)
            .with_theorem(StrandValues::default)
            .with_theorem(TreeValues::default))
    },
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
            KaylesPosition::Bushy(tree) => (tree.pruned()?.map(|stars| stars.graph), false),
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
        let stars = if let KaylesPosition::Bushy(tree) = at { tree.pruned()? } else { None };
        let mut coverage = Coverage::All;
        for (vertex, has_repeats) in self.0.telling_vertices(&graph, budget)? {
            if is_wanted(&mut self.0, &vertex)? {
                // A leaf that is kept stands for those that were pruned.
                let is_leaf = stars.is_some()
                    && graph
                        .strand
                        .bodies
                        .iter()
                        .any(|body| body[1..].iter().any(|(leaf, _)| *leaf == vertex));
                coverage = if has_repeats || is_leaf { Coverage::Some } else { coverage };
                wanted.push(stars.as_ref().map_or(vertex.clone(), |stars| stars.original(&vertex)));
            }
        }
        let listed = wanted.iter().try_for_each(|vertex| NodeKayles::offer(at, vertex, moves));
        self.0.known(coverage).listing(listed)
    }
}

#[derive(Default)]
struct TreeValues {
    trees: LevelTrees,
    /// Whether the recurrence has proved too large for a graph that the search can take.
    gave_up: bool,
}

impl TreeValues {
    /// What `find` finds, if the position is left of a level-regular tree.
    fn attempt<T>(
        &mut self,
        at: &KaylesPosition,
        budget: &Budget,
        find: impl FnOnce(&mut LevelTrees, &BushyTree, &Levels, &Budget) -> Result<T>,
    ) -> Answer<T> {
        let (tree, is_built) = match at {
            KaylesPosition::Built(graph) if !self.gave_up => (BushyTree::of(graph), true),
            KaylesPosition::Bushy(tree) => (Some(tree.clone()), false),
            _ => return Ok(None),
        };
        let Some((tree, levels)) = tree.as_ref().and_then(|it| Some((it, it.levels()?))) else {
            return Ok(None);
        };
        match find(&mut self.trees, tree, levels, &budget.limited(Limit::CATALOGUE_ENGINE)) {
            Err(error)
                if is_built && matches!(error.kind(), ErrorKind::Size | ErrorKind::Memory) =>
            {
                *self = Self { gave_up: true, ..Self::default() };
                Ok(None)
            }
            found => Ok(Some(self.trees.known(found?))),
        }
    }
}

impl Solver<NodeKayles> for TreeValues {
    fn value(
        &mut self,
        _: &NodeKayles,
        at: &KaylesPosition,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        let value = self.attempt(at, oracle.budget(), LevelTrees::value)?;
        Ok(value.map(|value| value.map(|value| u64::from(value).into())))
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
        let found = self.attempt(at, oracle.budget(), |trees, tree, levels, budget| {
            let mut wanted: Vec<(Natural, bool)> = Vec::new();
            for (vertex, repeats) in LevelTrees::telling_vertices(tree, levels, budget)? {
                let value = trees.value(&tree.after(&vertex), levels, budget)?;
                wanted.extend((target.to_u64() == Some(value.into())).then_some((vertex, repeats)));
            }
            Ok(wanted)
        })?;
        let Some(found) = found else { return Ok(None) };
        let listed =
            found.answer.iter().try_for_each(|(vertex, _)| NodeKayles::offer(at, vertex, moves));
        let is_whole = found.answer.iter().all(|(_, repeats)| !repeats);
        found.map(|_| if is_whole { Coverage::All } else { Coverage::Some }).listing(listed)
    }
}
