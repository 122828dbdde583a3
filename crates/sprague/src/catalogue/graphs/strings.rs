//! Graphs that hang from the ground, as in Hackenbush and Nimstring.
//!
//! A position is its sorted list of edges between names, so it is equal to whatever its text reads
//! back as. Repeated edges count separately.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use sprague_core::game::{Choice, Sketch, Vertices};
use sprague_engines::graphs::Vertex;
use sprague_rules::boards::MAX_VERTICES;
use sprague_rules::graph::notation::{Accept, write_name};
use sprague_rules::graph::{Graph, GraphText, by_name, notation};

use crate::Result;

pub const GROUND: &str = "ground";

/// An edge between numbered vertices, of which 0 is the ground.
pub(super) type Edge = (usize, usize);

/// The graph at the start of play.
#[derive(Debug)]
struct Start {
    /// Ascending, with the ground among them.
    names: Vec<String>,
    /// Those of the names, which cost far more to fetch.
    hashes: Vec<u64>,
    ground: Vertex,
    edges: Vec<[Vertex; 2]>,
}

/// Not a `Graph`: every move makes one, so positions share their start instead of copying it.
#[derive(Clone, Debug)]
pub struct Strings {
    start: Arc<Start>,
    left: FixedBitSet,
    /// The sum of the hashes of the edges that are left.
    digest: u64,
}

impl Start {
    fn ends(&self, edge: usize) -> [&str; 2] {
        self.edges[edge].map(|end| self.names[end as usize].as_str())
    }

    fn digest(&self, edge: usize) -> u64 {
        let [from, to] = self.edges[edge].map(|end| self.hashes[end as usize]);
        (from | 1).wrapping_mul(to)
    }
}

/// Reads a graph in any notation. `none` is the graph with no edge.
pub fn read_graph(source: GraphText<'_>, accept: Accept) -> Result<Graph> {
    match source.text.trim().eq_ignore_ascii_case("none") {
        true => Ok(Graph::default()),
        false => notation::read(source, accept),
    }
}

impl Strings {
    pub fn new<Name: AsRef<str>>(edges: impl IntoIterator<Item = [Name; 2]>) -> Self {
        let ends = edges.into_iter().flatten().collect_vec();
        Self::between(ends.iter().map(Name::as_ref).collect(), (0..ends.len()).tuples())
    }

    /// The edges of `graph`, with all the vertices that pass `is_ground` made one.
    pub fn grounded(graph: &Graph, is_ground: impl Fn(&str) -> bool) -> Self {
        let names = graph.names().iter().map(|name| {
            if is_ground(name) || name.eq_ignore_ascii_case(GROUND) { GROUND } else { name }
        });
        Self::between(names.collect(), graph.edges().iter().copied())
    }

    /// The edges between places in a list of names, which may repeat.
    fn between(mut given: Vec<&str>, edges: impl Iterator<Item = Edge>) -> Self {
        given.push(GROUND);
        let (mut list, mut numbers) = (Vec::<String>::new(), vec![0; given.len()]);
        for place in by_name(&given) {
            if list.last().is_none_or(|last| last != given[place]) {
                list.push(given[place].to_owned());
            }
            numbers[place] = list.len() as Vertex - 1;
        }
        let ground = numbers[given.len() - 1];
        // The ground is written first, and then the shorter name.
        let key = |(&number, name): (&Vertex, &&str)| {
            (u32::from(number != ground) * (1 + name.len() as u32), number)
        };
        let keys = numbers.iter().zip(&given).map(key).collect_vec();
        let edges = edges.map(|(a, b)| [keys[a].min(keys[b]).1, keys[a].max(keys[b]).1]);
        let edges = edges.sorted_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
        let hash = |name| BuildHasherDefault::<DefaultHasher>::default().hash_one(name);
        let hashes = list.iter().map(hash).collect();
        let start = Start { names: list, hashes, ground, edges: edges.collect() };
        let mut left = FixedBitSet::with_capacity(start.edges.len());
        left.insert_range(..);
        let digest = left.ones().map(|edge| start.digest(edge)).fold(0, u64::wrapping_add);
        Self { start: Arc::new(start), left, digest }
    }

    /// A bound on the numbers of the vertices, the edges in order, and the ground.
    pub fn graph(&self) -> (usize, Cow<'_, [[Vertex; 2]]>, Vertex) {
        let Start { names, ground, edges, .. } = &*self.start;
        match self.left.is_full() {
            true => (names.len(), edges.into(), *ground),
            false => (names.len(), self.left.ones().map(|edge| edges[edge]).collect(), *ground),
        }
    }

    /// The count of the vertices that are left, the ground included, and the edges in order.
    pub fn numbered(&self) -> (usize, Vec<Edge>) {
        let (bound, edges, ground) = self.graph();
        let (mut numbers, mut count) = (vec![None; bound], 0..);
        let mut number = |vertex: Vertex| {
            *numbers[vertex as usize].get_or_insert_with(|| count.next().unwrap_or_default())
        };
        number(ground);
        let edges = edges.iter().map(|&[from, to]| (number(from), number(to))).collect();
        (count.start, edges)
    }

    /// The places of the edges, with one for each set of repeats.
    pub fn distinct(&self) -> impl Iterator<Item = usize> {
        let edges = self.left.ones().map(|edge| self.start.edges[edge]).enumerate();
        edges.dedup_by(|a, b| a.1 == b.1).map(|(place, _)| place)
    }

    /// The edges whose places pass `keep`.
    pub fn keeping(&self, keep: impl Fn(usize) -> bool) -> Self {
        let mut kept = self.clone();
        for (_, edge) in self.left.ones().enumerate().filter(|&(place, _)| !keep(place)) {
            kept.left.remove(edge);
            kept.digest = kept.digest.wrapping_sub(self.start.digest(edge));
        }
        kept
    }

    pub fn write_edge(&self, place: usize) -> String {
        let edge = self.left.ones().nth(place).expect("an edge that is left");
        self.start.ends(edge).map(write_name).join("-")
    }

    pub fn write(&self) -> String {
        let edges = self.left.ones().map(|edge| self.link(edge));
        match self.left.is_clear() {
            true => "none".to_owned(),
            false => notation::write_part(&self.start.names, std::iter::empty(), edges, false),
        }
    }

    fn link(&self, edge: usize) -> Edge {
        self.start.edges[edge].map(|end| end as usize).into()
    }

    /// The ground and the ends of the edges that are left, ascending.
    fn standing(&self) -> Vec<usize> {
        let ends = self.left.ones().flat_map(|edge| self.start.edges[edge]);
        ends.chain([self.start.ground]).map(|end| end as usize).sorted().dedup().collect()
    }

    pub fn sketch(&self) -> Option<Sketch> {
        let elements = (self.start.edges.len() <= MAX_VERTICES).then(|| self.standing())?;
        let names = elements.iter().map(|&vertex| self.start.names[vertex].clone()).collect_vec();
        let links = self.left.ones().map(|edge| self.link(edge)).collect_vec();
        Some(Sketch {
            elements,
            labels: names.clone(),
            edges: links.iter().copied().filter(|(from, to)| from != to).dedup().collect(),
            columns: None,
            choice: Choice::Removed,
            vertices: Some(Vertices { names, links, ..Vertices::default() }),
        })
    }

    /// The ends of the edge that a move has cut. Others that fell with it touch nothing that stands.
    pub fn cut_ends(&self, after: &Self) -> Option<Vec<usize>> {
        let standing = after.standing();
        let lost = self.left.difference(&after.left).map(|edge| self.link(edge));
        let (from, to) = lost.max_by_key(|(a, b)| standing.contains(a) || standing.contains(b))?;
        Some([from, to].into_iter().dedup().collect())
    }
}

impl Ord for Strings {
    fn cmp(&self, other: &Self) -> Ordering {
        let (mine, theirs) = (self.left.ones(), other.left.ones());
        if Arc::ptr_eq(&self.start, &other.start) {
            let ends = |edge: usize| self.start.edges[edge];
            return mine.map(ends).cmp(theirs.map(ends));
        }
        mine.map(|edge| self.start.ends(edge)).cmp(theirs.map(|edge| other.start.ends(edge)))
    }
}

impl PartialOrd for Strings {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Strings {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Strings {}

impl Hash for Strings {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

/// For each vertex, the place and the other end of every edge there.
pub fn incidence(count: usize, edges: &[Edge]) -> Vec<Vec<(usize, usize)>> {
    let mut lists = vec![Vec::new(); count];
    for (place, &(from, to)) in edges.iter().enumerate() {
        lists[from].push((place, to));
        if from != to {
            lists[to].push((place, from));
        }
    }
    lists
}
