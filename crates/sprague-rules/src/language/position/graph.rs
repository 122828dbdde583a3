//! Graphs in text, with what stands on them: `grid:3x3 at r1c1`, `path:4 with X..O`.

use std::hash::{Hash, Hasher};

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sprague_core::text::{shorten, single_number};
use sprague_core::{Budget, Error, Result};

use super::fields;
use crate::graph::notation::{self, Accept, write_name};
use crate::graph::{FamilyMember, Graph, GraphText};
use crate::language::board::is_mark;
use crate::language::datum::Datum;
use crate::language::ir::{Kind, Op, Program};
use crate::language::network::{self, Network, blank_label};
use crate::language::vertices::VertexUse;

/// The largest graph among the coordinates of a game.
const MAX_VERTICES: usize = 1 << 22;
const BYTES_PER_ITEM: u128 = 160;

/// What the user calls the vertices, which the rules see as numbers.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct VertexNames {
    /// The name of each vertex from 0; none if the numbers are the user's own.
    names: Vec<String>,
    /// The family that was named, and the whole of its graph.
    family: Option<(FamilyMember, Datum)>,
}

impl Hash for VertexNames {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.names.len().hash(state);
    }
}

/// The names of vertices that go by their numbers.
pub(in crate::language) static NUMBERED: VertexNames =
    VertexNames { names: Vec::new(), family: None };

impl VertexNames {
    /// The graph as the rules see it. They see the user's own numbers if every vertex has one, and
    /// otherwise count from 0. An edge with no direction is two arcs of a digraph.
    pub fn of(graph: &Graph, is_directed: bool) -> Result<(Self, Datum)> {
        let size = graph.names().len() + 2 * graph.edges().len();
        Budget::current().check_room(BYTES_PER_ITEM * size as u128, "the graph")?;
        let own: Option<Vec<u64>> = graph.names().iter().map(|name| name.parse().ok()).collect();
        let own = own.filter(|numbers| numbers.is_sorted_by(|a, b| a < b));
        let vertex = |v: usize| Datum::of(own.as_ref().map_or(v as u64, |numbers| numbers[v]));
        let mut pairs = graph.edges().to_vec();
        if !is_directed {
            pairs.iter_mut().for_each(|pair| *pair = (pair.0.min(pair.1), pair.0.max(pair.1)));
            pairs.retain(|(from, to)| from != to);
        } else {
            let is_undirected = !graph.directed && !graph.is_listed;
            let two_way = if is_undirected { graph.edges() } else { &graph.two_way };
            pairs.extend(two_way.iter().map(|&(from, to)| (to, from)));
        }
        pairs.sort_unstable();
        pairs.dedup();
        let edges = pairs.into_iter().map(|(from, to)| Datum::list([vertex(from), vertex(to)]));
        let vertices = Datum::Set((0..graph.names().len()).map(vertex).collect());
        let whole = Datum::list([vertices, Datum::Set(edges.collect())]);
        let names = if own.is_some() { Vec::new() } else { graph.names().to_vec() };
        let family = graph.family.clone().map(|family| (family, whole.clone()));
        Ok((Self { names, family }, whole))
    }

    pub fn name(&self, vertex: &Datum) -> String {
        let name = vertex.small().and_then(|index: usize| self.names.get(index));
        let number = || vertex.small().map_or_else(|| vertex.to_string(), |n: u64| n.to_string());
        name.cloned().unwrap_or_else(number)
    }

    /// The vertex with this name.
    pub fn vertex(&self, name: &str) -> Option<Datum> {
        match self.names.is_empty() {
            true => name.parse::<u64>().ok().map(Datum::of),
            false => self.names.iter().position(|other| other == name).map(Datum::of),
        }
    }

    /// Says which numbers the vertices have, if those matter to the rules and are not the user's.
    pub fn warning(&self, program: &Program) -> Option<String> {
        const MAX_SHOWN: usize = 6;
        (!self.names.is_empty() && VertexUse::of(program).sees_numbers).then(|| {
            let shown = self.names.iter().take(MAX_SHOWN).zip(0..);
            let shown = shown.map(|(name, number)| format!("{} is {number}", shorten(name)));
            let more = if self.names.len() > MAX_SHOWN { ", …" } else { "" };
            format!(
                "the rules use the numbers of the vertices, and not every vertex is named by one, \
                 so they are counted from 0: {}{more}",
                shown.format(", ")
            )
        })
    }

    /// A number or a collection, with each vertex by its name.
    pub(super) fn written(&self, value: &Datum, is_inner: bool) -> String {
        let items = || value.items().iter().map(|item| self.written(item, true)).join(", ");
        match value {
            Datum::Number(_) => write_name(&self.name(value)),
            Datum::List(_) if is_inner => format!("({})", items()),
            Datum::List(_) => format!("[{}]", items()),
            Datum::Set(_) => format!("{{{}}}", items()),
        }
    }

    /// Such a text, with the number of each vertex in place of its name.
    pub(super) fn numbered(&self, text: &str) -> String {
        let (mut numbered, mut is_quoted) = (String::new(), false);
        let mut is_sign = |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && (c.is_whitespace() || "{}[](),".contains(c))
        };
        let pieces = text.chars().chunk_by(|&c| is_sign(c));
        for (_, piece) in &pieces {
            let piece: String = piece.collect();
            numbered += &self.vertex(&unquoted(&piece)).map_or(piece, |it| it.to_string());
        }
        numbered
    }

    /// The family whose graph this is, but for some vertices, and the graph of that family.
    pub fn family_of(&self, graph: Network) -> Option<(&FamilyMember, Network<'_>)> {
        let (family, whole) = self.family.as_ref()?;
        let whole = Network::of(whole);
        let is_left = |edge: &&Datum| edge.items().iter().all(|end| graph.place(end).is_some());
        let is_within = graph.vertices.iter().all(|vertex| whole.place(vertex).is_some());
        (is_within && whole.edges.iter().filter(is_left).eq(graph.edges)).then_some((family, whole))
    }
}

fn unquoted(field: &str) -> String {
    let quoted = field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.map_or(field.to_owned(), |name| name.replace("\"\"", "\""))
}

/// Rules written for arcs would run, and give the answer of another game.
pub(crate) fn check_undirected(graph: &Graph) -> Result<()> {
    let Some((from, to)) = graph.one_way_arc() else { return Ok(()) };
    let [from, to] = [from, to].map(|end| shorten(&graph.names()[end]));
    let message = format!("rules on a graph cannot see the direction of the arc {from}->{to}");
    Err(Error::input(message).with_help(
        "give the graph as undirected: a-b when typed, and graph { a -- b } in DOT; \
         or declare it as a digraph",
    ))
}

/// The graph of a coordinate, with a blank label on each vertex if it has labels.
pub(super) fn coordinate(graph: &Graph, kind: Kind) -> Result<(VertexNames, Datum)> {
    if !kind.is_directed() {
        check_undirected(graph)?;
    }
    let (names, whole) = VertexNames::of(graph, kind.is_directed())?;
    let Kind::Labelled { has_marks, .. } = kind else { return Ok((names, whole)) };
    let labels = Datum::list(vec![blank_label(has_marks); graph.names().len()]);
    Ok((names, Datum::list(whole.items().iter().cloned().chain([labels]))))
}

/// A graph that was read, with the vertices that follow `at`.
pub(super) struct Placed {
    pub graph: Datum,
    pub vertices: Vec<Datum>,
    pub names: VertexNames,
    pub warnings: Vec<String>,
}

/// The text before and after the last `word` that stands alone on the last line, outside quotes.
fn split_at_word<'t>(text: &'t str, word: &str) -> Option<(&'t str, &'t str)> {
    let start = text.rfind('\n').map_or(0, |end| end + 1);
    let mut found = text[start..].rmatch_indices(word).map(|(at, _)| start + at).take(64);
    found.find_map(|at| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let stands_alone = before.ends_with(char::is_whitespace)
            && after.chars().next().is_none_or(char::is_whitespace);
        (stands_alone && after.matches('"').count() % 2 == 0).then(|| (before.trim_end(), after))
    })
}

pub(super) fn read(source: GraphText<'_>, kind: Kind, has_vertices: bool) -> Result<Placed> {
    let whole = source.text.trim_end();
    let split = |text, word, is_wanted: bool| match split_at_word(text, word).filter(|_| is_wanted)
    {
        Some((before, after)) => (before, Some(after)),
        None => (text, None),
    };
    let (text, at) = split(whole, "at", has_vertices);
    let (text, with) = split(text, "with", matches!(kind, Kind::Labelled { .. }));
    let accept = Accept {
        loops: kind.is_directed(),
        most_vertices: MAX_VERTICES,
        defined: crate::language::graph_by_condition,
    };
    let (mut graph, left) = notation::read_whole(GraphText { text, ..source }, accept)?;
    let mut warnings = std::mem::take(&mut graph.warnings);
    if kind.is_directed() && graph.is_listed && !graph.directed {
        warnings.push("each pair is read as an arc, from its first vertex to its second".into());
    }
    let (names, graph) = coordinate(&graph, kind)?;
    let mut reader = Suffix { whole, names, graph: without(graph, &left)? };
    if let (Some(labels), Kind::Labelled { has_marks, .. }) = (with, kind) {
        reader.label(labels, has_marks)?;
    }
    let vertices = fields(at.unwrap_or_default())?.unwrap_or_default();
    let vertices = vertices.into_iter().map(|name| reader.vertex(name)).try_collect()?;
    Ok(Placed { graph: reader.graph, vertices, names: reader.names, warnings })
}

fn without(graph: Datum, left: &FixedBitSet) -> Result<Datum> {
    if left.is_full() {
        return Ok(graph);
    }
    let lost = Datum::list(left.zeroes().map(|place| Network::of(&graph).vertices[place].clone()));
    network::apply(Op::DeleteVertices, &[graph, lost])
}

/// Reads what follows a graph.
struct Suffix<'t> {
    whole: &'t str,
    names: VertexNames,
    graph: Datum,
}

impl Suffix<'_> {
    fn error(&self, place: &str, message: String, help: impl Into<String>) -> Error {
        let start = place.as_ptr().addr() - self.whole.as_ptr().addr();
        let error = Error::input(message).with_help(help.into());
        error.at("the position", self.whole, start..start + place.len())
    }

    fn vertex(&self, field: &str) -> Result<Datum> {
        let (name, graph) = (unquoted(field), Network::of(&self.graph));
        self.names.vertex(&name).filter(|vertex| graph.place(vertex).is_some()).ok_or_else(|| {
            let some = graph.vertices.iter().take(8).map(|vertex| self.names.name(vertex));
            let more = if graph.vertices.len() > 8 { ", …" } else { "" };
            let help = format!("its vertices are {}{more}", some.format(", "));
            self.error(field, format!("the graph has no vertex {}", shorten(&name)), help)
        })
    }

    fn value(&self, field: &str, is_mark_wanted: bool) -> Result<Datum> {
        let value = match is_mark_wanted {
            true => field.chars().exactly_one().ok().filter(|&c| is_mark(c)).map(Datum::letter),
            false => single_number(field).ok().map(Datum::of),
        };
        let (wanted, help) = match is_mark_wanted {
            true => ("a mark", "write `with X..O`, or `with a=X,d=O`"),
            false => ("a number", "write `with 3,1,2`, or `with a=3,c=2`"),
        };
        let message = || format!("`{}` is not {wanted}", shorten(field));
        value.ok_or_else(|| self.error(field, message(), help))
    }

    /// A label for every vertex in turn, or for those that are named.
    fn label(&mut self, text: &str, has_marks: bool) -> Result<()> {
        let graph = Network::of(&self.graph);
        let mut labels = graph.labels.unwrap_or_default().to_vec();
        let mut given = fields(text)?.unwrap_or_else(|| vec![text]);
        if text.contains('=') {
            for field in given {
                let Some((name, value)) = field.rsplit_once('=') else {
                    let message = format!("`{}` names no vertex", shorten(field));
                    return Err(self.error(field, message, "write each as in a=3, with no blank"));
                };
                let place = graph.place(&self.vertex(name)?).expect("the vertex was found");
                labels[place] = self.value(value, has_marks)?;
            }
        } else {
            if has_marks {
                given = given.into_iter().flat_map(|field| field.matches(|_| true)).collect();
            }
            if given.len() != labels.len() {
                let message = format!("{} are given for {} vertices", given.len(), labels.len());
                let help = "give one for each vertex, or name them, as in `with a=3,c=2`";
                return Err(self.error(text, message, help));
            }
            labels = given.into_iter().map(|field| self.value(field, has_marks)).try_collect()?;
        }
        let parts = self.graph.items()[..2].iter().cloned();
        self.graph = Datum::list(parts.chain([Datum::list(labels)]));
        Ok(())
    }
}

pub(super) fn write(graph: &Datum, kind: Kind, vertices: &[&Datum], names: &VertexNames) -> String {
    let graph = Network::of(graph);
    let name = |vertex: &Datum| write_name(&names.name(vertex));
    let family = names.family_of(graph).filter(|_| !graph.vertices.is_empty());
    let mut text = match family {
        Some((family, whole)) if whole.vertices.len() == graph.vertices.len() => family.to_string(),
        Some((family, whole)) => {
            let lost = whole.vertices.iter().filter(|vertex| graph.place(vertex).is_none());
            format!("{family} without {}", lost.map(name).format(","))
        }
        None => {
            let all = graph.vertices.iter().map(|vertex| names.name(vertex)).collect();
            let mut ends = graph.ends().collect_vec();
            let is_one_way =
                |&(from, to): &(usize, usize)| ends.binary_search(&(to, from)).is_err();
            let directed = kind.is_directed() && ends.iter().any(is_one_way);
            ends.retain(|(from, to)| directed || from <= to);
            let mut named = Graph::new(all, ends);
            named.directed = directed;
            notation::write(&named)
        }
    };
    if let (Some(labels @ [_, ..]), Kind::Labelled { has_marks, .. }) = (graph.labels, kind) {
        let label = |label: &Datum| if has_marks { label.as_text() } else { label.to_string() };
        // Named vertices come back in the order in which the edges mention them.
        let written = if family.is_some() || names.names.is_empty() {
            labels.iter().map(label).join(if has_marks { "" } else { "," })
        } else {
            let each = graph.vertices.iter().zip(labels);
            each.map(|(vertex, it)| format!("{}={}", name(vertex), label(it))).join(",")
        };
        text += &format!(" with {written}");
    }
    if !vertices.is_empty() {
        text += &format!(" at {}", vertices.iter().copied().map(name).format(","));
    }
    text
}
