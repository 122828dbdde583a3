//! Graphs, as a mask of vertices and a mask of the family's edges. Tables say what touches what.

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use sprague_rules::language::ir::{Kind, Op};
use sprague_rules::language::{Datum, Network};
use sprague_rules::packed::Member;

use super::Packer;
use super::loops::Order;
use super::value::{Mask, Run, Val};
use super::wide::{Logic, Wide, words_of};

/// Each mask has exactly the words that the layout needs for it.
#[derive(Clone)]
pub(super) struct Graph {
    pub kind: Kind,
    pub vertices: Wide,
    /// `None` where the vertices tell the edges.
    pub edges: Option<Wide>,
    /// For each bit of a label, from the lowest, the vertices whose labels have it.
    pub labels: Vec<Wide>,
    /// The vertices whose labels are negative, modulo 64.
    pub strays: Option<Value>,
}

impl Graph {
    pub fn masks(&self) -> impl Iterator<Item = &Wide> {
        [&self.vertices].into_iter().chain(&self.edges).chain(&self.labels)
    }
}

/// The ends of an edge from which an operation follows it.
fn tails(op: Op) -> &'static [usize] {
    match op {
        Op::Successors => &[0],
        Op::Predecessors => &[1],
        _ => &[0, 1],
    }
}

impl<'a> Packer<'a> {
    pub(super) fn vertex_words(&self) -> usize {
        self.layout.numbers().div_ceil(64).max(1)
    }

    /// The graph whose [`masks`](Graph::masks) are these words.
    pub(super) fn graph_of_words(&self, kind: Kind, words: Wide, strays: Value) -> Graph {
        let mut words = words.into_iter();
        let mut take = |count: usize| words.by_ref().take(count).collect::<Wide>();
        let vertices = take(self.vertex_words());
        let edges = self.has_edge_masks().then(|| take(self.grid_words()));
        let labels = (0..self.layout.bits_of_label(kind)).map(|_| take(self.vertex_words()));
        Graph { kind, vertices, edges, labels: labels.collect(), strays: Some(strays) }
    }

    fn has_edge_masks(&self) -> bool {
        self.layout.family.as_ref().is_some_and(|family| !family.is_induced)
    }

    /// The numbers to which some links lead from the bits of a mask.
    fn linked(&mut self, links: &[[usize; 2]], from: &[Value], words: usize) -> Option<Wide> {
        // Every larger number reads the last row, which is empty.
        let rows = links.iter().map(|link| link[0] + 2).max().unwrap_or(1);
        let row = |row| words_of(links.iter().filter(|it| it[0] == row).map(|it| it[1]), words);
        let (table, none): (Vec<_>, _) = ((0..rows).map(row).collect(), self.zeros(words));
        let all = self.variables(&none);
        self.each_bit(from, true, &mut |this, bit| {
            let (earlier, more) = (this.current(&all), this.look_up_mask(&table, bit)?);
            let both = this.logic(Logic::Or, &earlier, &more);
            this.define(&all, &both);
            Some(())
        })?;
        Some(self.current(&all))
    }

    /// A link for each way along an edge of the family, from its tail, its bit and its head.
    fn ways(&self, op: Op, link: fn([usize; 3]) -> [usize; 2]) -> Vec<[usize; 2]> {
        let edges = self.layout.family.iter().flat_map(|family| &family.members).enumerate();
        let ways = edges.flat_map(|(bit, ends)| {
            tails(op).iter().map(move |&tail| [ends[tail], bit, ends[1 - tail]])
        });
        ways.map(link).collect()
    }

    /// The edges of the family that an operation follows from some vertices.
    fn edges_from(&mut self, op: Op, vertices: &[Value]) -> Option<Wide> {
        self.linked(&self.ways(op, |[tail, bit, _]| [tail, bit]), vertices, self.grid_words())
    }

    fn heads(&mut self, op: Op, edges: &[Value]) -> Option<Wide> {
        self.linked(&self.ways(op, |[_, bit, head]| [bit, head]), edges, self.vertex_words())
    }

    fn edges(&mut self, graph: &Graph) -> Option<Wide> {
        graph.edges.clone().or_else(|| {
            let all = self.fixed_bits(0..self.layout.numbers(), self.vertex_words());
            let gone = self.logic(Logic::Without, &all, &graph.vertices);
            let lost = self.edges_from(Op::EdgesAt, &gone)?;
            Some(self.others(&lost))
        })
    }

    /// The vertices one edge on from some of the graph's, and perhaps some of those themselves.
    fn adjacent(&mut self, op: Op, graph: &Graph, from: &[Value]) -> Option<Wide> {
        let Some(edges) = &graph.edges else {
            let links = self.ways(op, |[tail, _, head]| [tail, head]);
            let heads = self.linked(&links, from, self.vertex_words())?;
            return Some(self.logic(Logic::And, &heads, &graph.vertices));
        };
        let followed = self.edges_from(op, from)?;
        let followed = self.logic(Logic::And, &followed, edges);
        self.heads(op, &followed)
    }

    /// All that is reached from some vertices through those `within`.
    pub(super) fn flood(
        &mut self,
        graph: &Graph,
        from: &[Value],
        within: &[Value],
    ) -> Option<Wide> {
        let (found, newest) = (self.variables(from), self.variables(from));
        self.repeat(|this, after| {
            let (earlier, last) = (this.current(&found), this.current(&newest));
            let any = this.any(&last);
            this.base.leave_if(IntCC::Equal, any, 0, after);
            let next = this.adjacent(Op::Component, graph, &last)?;
            let next = this.logic(Logic::And, &next, within);
            let next = this.logic(Logic::Without, &next, &earlier);
            let all = this.logic(Logic::Or, &earlier, &next);
            this.define(&found, &all);
            this.define(&newest, &next);
            Some(())
        })?;
        Some(self.current(&found))
    }

    /// The vertices of a graph among some numbers and collections of them.
    pub(super) fn named(&mut self, graph: &Graph, collections: &[Val<'a>]) -> Option<Wide> {
        let mut all = self.zeros(self.vertex_words());
        for collection in collections {
            let more = self.clipped(collection, all.len())?;
            all = self.logic(Logic::Or, &all, &more);
        }
        Some(self.logic(Logic::And, &all, &graph.vertices))
    }

    fn edge_mask(&mut self, pairs: &Val<'a>, is_directed: bool) -> Option<Mask> {
        if is_directed {
            return self.cells(pairs);
        } else if let Val::Cells(mask, _) = pairs {
            // A stray may be an edge with its ends the other way round.
            return Some(self.exact(mask).into());
        }
        let none = self.zeros(1 + self.grid_words());
        let state = self.variables(&none);
        self.each(pairs, Order::Any, &mut |this, mut pair| {
            if !matches!(pair, Val::Cell(_)) {
                let ends = this.both(&pair)?;
                let [low, high] = [Op::Min, Op::Max].map(|op| this.operate(op, &ends));
                pair = Val::Tuple(vec![low?, high?]);
            }
            let (Mask { mut bits, strays }, earlier) =
                (this.cell_mask(&pair)?, this.current(&state));
            bits.extend(strays);
            let both = this.logic(Logic::Or, &earlier, &bits);
            this.define(&state, &both);
            Some(())
        })?;
        let mut bits = self.current(&state);
        Some(Mask { strays: bits.pop(), bits })
    }

    fn made(&mut self, kind: Kind, vertices: &Val<'a>, pairs: &Val<'a>) -> Option<Graph> {
        let family = self.layout.family.as_ref()?;
        if Member::of(kind) != Some(family.kind) || family.is_induced {
            return None;
        }
        let all = self.fixed_bits(0..family.numbers, self.vertex_words());
        let (vertices, edges) = (self.set(vertices)?, self.edge_mask(pairs, kind.is_directed())?);
        let (vertices, edges) = (self.exact(&vertices), self.exact(&edges));
        let ends = self.heads(Op::Neighbours, &edges)?;
        self.fault_unless_within(&vertices, &all);
        self.fault_unless_within(&ends, &vertices);
        let vertices = self.resized(&vertices, all.len());
        let edges = Some(self.resized(&edges, self.grid_words()));
        Some(Graph { kind, vertices, edges, labels: Vec::new(), strays: None })
    }

    pub(super) fn fault_unless_within(&mut self, some: &[Value], all: &[Value]) {
        let beyond = self.logic(Logic::Without, some, all);
        let any = self.any(&beyond);
        self.fault_when(any);
    }

    /// Neighbours in a graph that the rules name, and play does not change.
    fn on_constant_graph(&mut self, op: Op, graph: &Datum, from: &Val<'a>) -> Option<Val<'a>> {
        let end = |end: &Datum| end.small().filter(|&end: &usize| end < 64 * self.words);
        let edges = Network::of(graph).edges.iter().map(Datum::items);
        let links = edges.flat_map(|ends| {
            tails(op).iter().map(move |&tail| Some([end(&ends[tail])?, end(&ends[1 - tail])?]))
        });
        let links: Vec<_> = links.collect::<Option<_>>()?;
        let from = self.clipped(from, self.words)?;
        let heads = self.linked(&links, &from, self.words)?;
        let own = if op == Op::Neighbours { &from[..] } else { &[] };
        Some(Val::Set(self.logic(Logic::Without, &heads, own).into()))
    }

    pub(super) fn on_graph(&mut self, op: Op, arguments: &[Val<'a>]) -> Option<Val<'a>> {
        let (mut graph, rest) = match (op, arguments) {
            (Op::MakeGraph | Op::MakeDigraph, [vertices, pairs]) => {
                let kind = if op == Op::MakeGraph { Kind::Graph } else { Kind::Digraph };
                return self.made(kind, vertices, pairs).map(Val::Graph);
            }
            (_, [Val::Graph(graph), rest @ ..]) => (graph.clone(), rest),
            (Op::Neighbours | Op::Successors | Op::Predecessors, [Val::Constant(graph), from]) => {
                return self.on_constant_graph(op, graph, from);
            }
            _ => return None,
        };
        let edges = |edges: Wide| Val::Cells(edges.into(), Run::Sorted);
        Some(match op {
            Op::Vertices => Val::Set(graph.vertices.into()),
            Op::Edges => edges(self.edges(&graph)?),
            Op::EdgesAt => {
                let named = self.named(&graph, rest)?;
                let (touching, all) = (self.edges_from(op, &named)?, self.edges(&graph)?);
                edges(self.logic(Logic::And, &touching, &all))
            }
            Op::Neighbours | Op::Successors | Op::Predecessors => {
                let named = self.named(&graph, rest)?;
                let heads = self.adjacent(op, &graph, &named)?;
                let own = if op == Op::Neighbours { &named[..] } else { &[] };
                Val::Set(self.logic(Logic::Without, &heads, own).into())
            }
            Op::Component => {
                let named = self.named(&graph, rest)?;
                Val::Set(self.flood(&graph, &named, &graph.vertices)?.into())
            }
            Op::DeleteVertices => {
                // The negative label might be one that goes.
                graph.strays.take().inspect(|&strays| self.fault_when(strays));
                let named = self.named(&graph, rest)?;
                if let Some(edges) = &mut graph.edges {
                    let lost = self.edges_from(op, &named)?;
                    *edges = self.logic(Logic::Without, edges, &lost);
                }
                for mask in graph.labels.iter_mut().chain([&mut graph.vertices]) {
                    *mask = self.logic(Logic::Without, mask, &named);
                }
                Val::Graph(graph)
            }
            Op::DeleteEdges | Op::DeleteArcs => {
                let cut = self.edge_mask(rest.first()?, op == Op::DeleteArcs)?;
                graph.edges = Some(self.logic(Logic::Without, graph.edges.as_ref()?, &cut.bits));
                Val::Graph(graph)
            }
            _ => return self.on_labels(op, graph, rest),
        })
    }
}
