//! A game that deletes vertices or edges by rules in the rule language.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sprague_core::{Error, Flow, Game, MoveKind, Moves, Result};

use super::{Remainder, locality};
use crate::graph::{Graph, GraphText, OnGraphs, Warned};
use crate::language::ir::Kind;
use crate::language::{
    Datum, Machine, RuleGame, VertexNames, check_undirected, given_name, recognise,
};

#[derive(Clone)]
pub struct RuledGraph(RuleGame);

/// A graph that may have lost edges as well as vertices.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Subgraph {
    pub start: Arc<Start>,
    /// The vertices that are left and then the edges, in the order of `start`.
    pub left: FixedBitSet,
}

/// The graph at the start of play.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    pub graph: Remainder,
    pub edges: Vec<(usize, usize)>,
    /// The vertices and then the edges as the rules see them, each kind ascending.
    data: Vec<Datum>,
}

impl Start {
    /// The graph as the rules see it, in text.
    pub fn identity(&self) -> String {
        self.data.iter().join(" ")
    }
}

impl std::hash::Hash for Start {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.edges.len().hash(state);
    }
}

impl Subgraph {
    /// The rules see the user's own numbers if every vertex has one, and otherwise count from 0.
    fn new(graph: Remainder) -> Self {
        let names = graph.ground.graph.names();
        let own: Option<Vec<u64>> = names.iter().map(|name| name.parse().ok()).collect();
        let own = own.filter(|numbers| numbers.is_sorted_by(|a, b| a < b));
        let vertex = |v: usize| Datum::of(own.as_ref().map_or(v as u64, |numbers| numbers[v]));
        let edges: Vec<_> = graph.edges().collect();
        let ends = edges.iter().map(|&(from, to)| Datum::list([vertex(from), vertex(to)]));
        let data: Vec<_> = (0..names.len()).map(vertex).chain(ends).collect();
        let mut left = graph.left.clone();
        left.grow(data.len());
        left.insert_range(names.len()..);
        Self { start: Arc::new(Start { graph, edges, data }), left }
    }

    pub fn vertex_count(&self) -> usize {
        self.start.graph.left.len()
    }

    pub fn datum(&self) -> Datum {
        let (vertices, edges): (Vec<_>, Vec<_>) =
            self.left.ones().partition(|&item| item < self.vertex_count());
        let set = |items: Vec<usize>| {
            Datum::Set(items.iter().map(|&i| self.start.data[i].clone()).collect())
        };
        Datum::list([set(vertices), set(edges)])
    }

    /// What the rules have left. They can only delete, so every item is one of the start's.
    fn with_datum(&self, datum: &Datum) -> Self {
        let items = datum.items().iter().flat_map(Datum::items);
        let mut left = FixedBitSet::with_capacity(self.left.len());
        left.extend(items.filter_map(|item| self.start.data.binary_search(item).ok()));
        Self { start: Arc::clone(&self.start), left }
    }

    /// The edges that are left.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let edges = self.left.ones().filter_map(|item| item.checked_sub(self.vertex_count()));
        edges.map(|edge| self.start.edges[edge])
    }

    /// The same graph in the form that has lost only vertices.
    pub fn remainder(&self) -> Remainder {
        let lost = (0..self.vertex_count()).filter(|&vertex| !self.left[vertex]);
        let induced = self.start.graph.without(lost.clone());
        if induced.edges().count() == self.edges().count() {
            return induced;
        }
        let names = induced.ground.graph.names().to_vec();
        Remainder::whole(Graph::new(names, self.edges().collect()), false).without(lost)
    }

    /// The lost vertices, and the lost edges between the others.
    fn describe_loss(&self, after: &Self) -> String {
        let name = |vertex| self.start.graph.name(vertex);
        let item = |item: usize| match item.checked_sub(self.vertex_count()) {
            None => Some(name(item).to_owned()),
            Some(edge) => {
                let (from, to) = self.start.edges[edge];
                (after.left[from] && after.left[to]).then(|| format!("{}-{}", name(from), name(to)))
            }
        };
        format!("delete {}", self.left.difference(&after.left).filter_map(item).join(", "))
    }
}

impl RuledGraph {
    /// The rules as a game on graphs, if they define one game whose only coordinate is a graph,
    /// from which every move deletes.
    pub fn new(rules: &RuleGame) -> Option<Self> {
        let is_plain = rules.program().games.len() == 1
            && matches!(rules.main().coordinates[..], [(_, Kind::Graph)])
            && rules
                .program()
                .rules()
                .all(|rule| rule.kind == MoveKind::Ordinary && rule.terms.is_some());
        // Hackenbush needs no search, and so must not be held to the size of one.
        let is_searched = is_plain && recognise::pruning(rules.program()).is_none();
        (is_searched && !rules.builds_graphs()).then(|| Self(rules.clone()))
    }

    pub fn rules(&self) -> &RuleGame {
        &self.0
    }

    pub fn source(&self) -> &str {
        self.0.program().source.text()
    }

    /// Whether the value of a graph is the nim-sum of the values of its components.
    pub fn is_local(&self) -> bool {
        locality::is_local(self.0.main())
    }

    /// Whether some option is a sum of several graphs, or of none.
    pub fn has_sums(&self) -> bool {
        self.0.program().rules().any(|rule| rule.only_game().is_none())
    }
}

impl OnGraphs for RuledGraph {
    fn read_graph(&self, source: GraphText<'_>) -> Result<Warned<Subgraph>> {
        let graph = Remainder::read_as(source, false)?;
        check_undirected(&graph.ground.graph)?;
        let mut warnings = graph.warnings();
        warnings.extend(VertexNames::of(&graph.ground.graph, false)?.0.warning(self.0.program()));
        Ok((Subgraph::new(graph), warnings))
    }
}

impl Game for RuledGraph {
    type Position = Subgraph;

    fn moves(&self, from: &Subgraph, moves: &mut Moves<'_, Subgraph>) -> Flow {
        let mut machine = Machine::new(self.0.program(), moves.budget(), &[from.datum()]);
        machine.options(0, &mut |machine, rule, parts| {
            let parts: Vec<_> =
                parts.iter().map(|(_, values)| from.with_datum(&values[0])).collect();
            if parts.iter().any(|part| part.left == from.left) {
                let error =
                    Error::input(format!("a move deletes nothing from {}", self.write(from)));
                let error = error.with_help("add a condition, so that play comes to an end");
                return Err(self.0.program().source.locate(rule.span, error).into());
            }
            let named = || {
                let graph = Some(&from.start.graph.ground.graph);
                let graph = graph.filter(|_| !rule.label.name.is_empty())?;
                given_name(
                    (self.0.program(), 0),
                    rule,
                    machine,
                    &VertexNames::of(graph, false).ok()?.0,
                )
            };
            moves.to_sum(&parts, || {
                named().unwrap_or_else(|| match &parts[..] {
                    [] => "leave nothing".to_owned(),
                    [after] => from.describe_loss(after),
                    _ => format!("leave {}", parts.iter().map(|it| self.write(it)).join(" + ")),
                })
            })
        })
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn validate(&self, graph: &Subgraph) -> Result<()> {
        self.0.check_allowed(0, &[graph.datum()], || {
            format!("{}({})", self.name(), self.write(graph))
        })
    }

    fn read(&self, text: &str) -> Result<Option<Subgraph>> {
        Ok(Some(self.read_graph(text.into())?.0))
    }

    fn write(&self, graph: &Subgraph) -> String {
        graph.remainder().write()
    }

    fn draw(&self, graph: &Subgraph) -> Option<String> {
        graph.remainder().draw()
    }
}
