//! Hypergraph Nim: a move picks an edge and lowers every heap on it. Moore's Nim and exact k-Nim
//! are the cases whose edges are all the sets of certain sizes.
//!
//! Empty heaps close the edges that hold them, so each position is judged by the hypergraph on its
//! other heaps, which often has a theorem that the whole lacks.

mod classify;
mod descent;
mod losses;
pub(crate) mod moore;
mod packing;
mod structure;

use std::sync::{Arc, Mutex, PoisonError};

use hashbrown::HashMap;
use itertools::{Either, Itertools};
use sprague_core::game::Coverage;
use sprague_core::value::Known;

use crate::catalogue::heap_lists::formulas::{Formulas, Sieve};
use crate::catalogue::heap_lists::moves::{
    Heaps, lone_option, lower_each, lowered, occupied, offer,
};
use crate::catalogue::stated::Stated;
use crate::catalogue::vertex_lists::VertexLists;
use crate::catalogue::{Arguments, Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Flow, Game, Moves, Natural, Result, Shape, Stop};
pub use structure::{Form, uniform_height};
pub(crate) use structure::{Law, Structure};

const K: &[Parameter] =
    &[Parameter { key: "k", meaning: "the k of the rules", presence: Presence::Required }];
pub const EDGES: &[Parameter] = &[
    Parameter {
        key: "edges",
        meaning: "the edges, on vertices numbered from 0, as in 0-1,1-2-3,4",
        presence: Presence::Optional,
    },
    Parameter {
        key: "sizes",
        meaning: "in place of edges, the sizes for which every set is an edge",
        presence: Presence::Optional,
    },
];
const HEIGHT_CITATION: &str = "Boros, Gurvich, Ho, Makino and Mursic, arXiv:1508.04484, \
                               1701.02819, 1804.01859 and 1804.03692, 2015 to 2018";

pub(super) const HYPERGRAPH_NIM: Entry = Entry {
    name: "hypergraph-nim",
    title: "Hypergraph Nim",
    rules: "pick an edge, and take at least one counter from every heap on it",
    parameters: EDGES,
    proved: &[
        "The value is the height, the length of the longest play, if any two edges meet; or if no \
         edge has over three vertices and every induced hypergraph has an edge that meets all its \
         edges.",
        "The Jenkyns-Mayberry formula holds for a graph, or the bases of a matroid, that is \
         connected and has no edge that meets all others, while every smaller induced hypergraph \
         has one.",
        "With sizes s < ... < t at most s apart, the value on n heaps is the height if s + t > n, \
         and follows the Jenkyns-Mayberry formula if s + t = n > 2.",
        "The values of the connected components add, and emptying an edge that meets every usable \
         edge wins.",
    ],
    conjectured: &["On four vertices, the condition for graphs serves for every hypergraph."],
    open: &["Which hypergraphs follow the Jenkyns-Mayberry formula."],
    citation: HEIGHT_CITATION,
    examples: &[
        "hypergraph-nim:edges=0-1,1-2,3(3, 5, 4, 2)",
        "hypergraph-nim:edges=0-1,1-2,2-3,3-0(3, 4, 4, 5)",
        "hypergraph-nim:edges=0-1,1-2,2-3,3-4,4-0(2, 3, 3, 3, 3)",
        "hypergraph-nim:edges=0-1,0-2,1-2,0-3,1-4,2-5(2, 2, 3, 2, 2, 2)",
        "hypergraph-nim:edges=0-1,1-2,2-3,3-0,0-1-2(3, 3, 4, 4)",
        "hypergraph-nim:sizes=2,3(2, 2, 3, 3, 3)",
        "hypergraph-nim:sizes=2,4(2, 2, 2, 3, 3)",
    ],
    build: |arguments| Ok(SetSystem::read(arguments)?.nim()),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const MOORE_NIM: Entry = Entry {
    name: "moore-nim",
    aliases: &["moores-nim", "moore"],
    title: "Moore's Nim",
    rules: "take any numbers of counters from at least one and at most k heaps",
    parameters: K,
    proved: &[
        "The value is 0 exactly when each bit is set in a multiple of k + 1 heaps, and 1 when the \
         lowest bit alone is set once more.",
        "On k + 1 heaps every value follows the Jenkyns-Mayberry formula; on fewer it is the total.",
        "Misère play has the same winner unless no heap exceeds 1; then it is lost when the \
         counters number 1 modulo k + 1.",
    ],
    open: &["The values from 2 up, for k > 1 and more than k + 1 heaps."],
    citation: "Moore, A generalization of the game called Nim, 1910; Jenkyns and Mayberry, 1980",
    examples: &[
        "moore-nim:k=2(4, 5, 6)",
        "moore-nim:k=2(2, 3, 4, 5)",
        "moore-nim:k=3(3, 3, 4, 4)",
        "moore-nim:k=1(2, 3, 5)",
    ],
    build: |arguments| Ok(SetSystem::UpTo(arguments.count("k", 1)?).nim()),
    losses: losses::losses,
    ..Entry::BLANK
};

pub(super) const EXACT_NIM: Entry = Entry {
    name: "exact-nim",
    aliases: &["exact-k-nim"],
    title: "Exact k-Nim",
    rules: "take at least one counter from each of exactly k heaps",
    parameters: K,
    proved: &[
        "On fewer than 2k heaps the value is the height, the length of the longest play.",
        "On 2k heaps, for k > 1, it follows the Jenkyns-Mayberry formula, and is 0 exactly when the \
         k + 1 smallest heaps are equal.",
    ],
    open: &[
        "The winner on more than 2k heaps, except for k = 2 on five or six, which `prove` finds.",
    ],
    citation: HEIGHT_CITATION,
    examples: &[
        "exact-nim:k=2(4, 5, 5, 6)",
        "exact-nim:k=2(1, 2, 2, 3, 3)",
        "exact-nim:k=3(2, 2, 2, 3, 3, 3)",
    ],
    build: |arguments| Ok(SetSystem::Sizes(vec![arguments.count("k", 1)?]).nim()),
    losses: losses::losses,
    ..Entry::BLANK
};

/// The sets of heaps, or of games, in which one move is made together.
#[derive(Clone, Debug)]
pub enum SetSystem {
    /// Every set of at most this size.
    UpTo(usize),
    /// Every set of one of these ascending sizes.
    Sizes(Vec<usize>),
    /// Only the set of all.
    Whole,
    /// These distinct, ascending lists.
    Listed(VertexLists),
}

impl SetSystem {
    pub fn read(arguments: &Arguments) -> Result<Self> {
        match (arguments.optional("edges"), arguments.optional("sizes")) {
            (Some(_), None) => {
                let VertexLists { vertices, lists } = VertexLists::read(arguments, "edges", &[])?;
                if let Some(edge) = lists.iter().find(|edge| !edge.iter().all_unique()) {
                    let message = format!("the edge {} repeats a vertex", edge.iter().format("-"));
                    return Err(arguments.fault("edges", message));
                }
                let edges = lists.into_iter().update(|edge| edge.sort_unstable()).unique();
                Ok(Self::Listed(VertexLists { vertices, lists: edges.collect() }))
            }
            (None, Some(_)) => {
                let small = |size| usize::try_from(size).unwrap_or(usize::MAX);
                Ok(Self::Sizes(arguments.set("sizes", 1)?.into_iter().map(small).collect()))
            }
            _ => Err(arguments
                .fault("edges", "give either edges or sizes")
                .with_help("edges=0-1,1-2 lists the edges; sizes=2,3 allows any two or three")),
        }
    }

    /// The number of vertices, where it is fixed.
    pub fn vertices(&self) -> Option<usize> {
        match self {
            Self::Listed(given) => Some(given.vertices),
            _ => None,
        }
    }

    /// The sizes of the edges that fit among `live` of `count` vertices, if none is listed.
    fn sizes(&self, count: usize, live: usize) -> Vec<usize> {
        match self {
            Self::UpTo(most) => (1..=live.min(*most)).collect(),
            Self::Sizes(sizes) => sizes.iter().copied().filter(|&size| size <= live).collect(),
            Self::Whole if live == count => vec![count],
            _ => Vec::new(),
        }
    }

    /// The edges that lie within the ascending vertices `live`, out of `count`.
    pub fn edges_within(&self, count: usize, live: &[usize]) -> impl Iterator<Item = Vec<usize>> {
        let is_live =
            |edge: &&Vec<usize>| edge.iter().all(|place| live.binary_search(place).is_ok());
        let subsets = |size| live.iter().copied().combinations(size);
        match self {
            Self::Listed(given) => Either::Left(given.lists.iter().filter(is_live).cloned()),
            _ => Either::Right(self.sizes(count, live.len()).into_iter().flat_map(subsets)),
        }
    }

    /// Whether these ascending vertices, out of `count`, are an edge.
    pub fn is_edge(&self, count: usize, set: &[usize]) -> bool {
        match self {
            Self::Listed(given) => given.lists.iter().any(|edge| edge == set),
            _ => self.sizes(count, set.len()).last() == Some(&set.len()),
        }
    }

    /// What is known of the hypergraph induced on `live`.
    pub fn structure(&self, count: usize, live: Vec<usize>) -> Structure {
        match self {
            Self::Listed(_) => classify::listed(&live, self.edges_within(count, &live).collect()),
            _ => classify::symmetric(self.sizes(count, live.len()), live),
        }
    }

    /// Nim on this hypergraph.
    pub fn nim(self) -> AnyGame {
        HypergraphNim::new(self).game()
    }
}

/// A game outlives its questions, so it remembers only so many induced hypergraphs.
const MAX_REMEMBERED: usize = 1 << 14;

/// The number of heaps and the places of those that count.
type Support = (usize, Vec<usize>);

#[derive(Clone)]
pub(crate) struct HypergraphNim {
    hypergraph: SetSystem,
    /// Shared with its clones.
    structures: Arc<Mutex<HashMap<Support, Arc<Structure>>>>,
}

impl HypergraphNim {
    pub fn new(hypergraph: SetSystem) -> Self {
        Self { hypergraph, structures: Arc::default() }
    }

    /// The game with its theorems attached.
    pub fn game(self) -> AnyGame {
        self.into_game().with_theory::<Self>()
    }

    fn structure(&self, support: Support) -> Arc<Structure> {
        let mut structures = self.structures.lock().unwrap_or_else(PoisonError::into_inner);
        if structures.len() == MAX_REMEMBERED {
            structures.clear();
        }
        let classify =
            |(count, live): &Support| Arc::new(self.hypergraph.structure(*count, live.clone()));
        Arc::clone(structures.entry(support).or_insert_with_key(classify))
    }

    /// What is known of the hypergraph on the heaps that are not empty.
    pub fn structure_at(&self, at: &[Natural]) -> Arc<Structure> {
        self.structure((at.len(), occupied(at)))
    }

    /// What is known of the whole hypergraph on `count` heaps.
    pub fn whole(&self, count: usize) -> Arc<Structure> {
        self.structure((count, (0..count).collect()))
    }

    /// The number of heaps on which the game is best known, where any number is allowed.
    pub fn usual_heaps(&self) -> Option<usize> {
        match &self.hypergraph {
            SetSystem::UpTo(most) => most.checked_add(1),
            SetSystem::Sizes(sizes) => sizes.first()?.checked_add(*sizes.last()?),
            _ => None,
        }
    }

    /// The k of Moore's Nim.
    fn moore(&self) -> Option<usize> {
        match &self.hypergraph {
            SetSystem::UpTo(most) => Some(*most),
            SetSystem::Sizes(sizes) => (sizes.last() == Some(&sizes.len())).then_some(sizes.len()),
            _ => None,
        }
    }
}

impl Game for HypergraphNim {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
        let live = occupied(from);
        let mut edges = self.hypergraph.edges_within(from.len(), &live);
        edges.try_for_each(|edge| lower_each(from, &edge, |to| offer(from, to, moves)))
    }

    fn name(&self) -> String {
        HYPERGRAPH_NIM.name.to_owned()
    }

    fn allows(&self, from: &Heaps, to: &[Heaps]) -> Option<bool> {
        Some(lone_option(from, to).is_some_and(|to| {
            to.iter().zip(from).all(|(after, before)| after <= before)
                && self.hypergraph.is_edge(from.len(), &lowered(from, to))
        }))
    }

    fn rule_text(&self, count: usize) -> Option<String> {
        let mut rules = Stated::on(count);
        let all = (0..count).collect_vec();
        match self.moore() {
            Some(most) => all
                .into_iter()
                .combinations(most.min(count))
                .try_for_each(|set| rules.lower(&set, 0))?,
            None => self
                .hypergraph
                .edges_within(count, &all)
                .try_for_each(|edge| rules.lower(&edge, 1))?,
        }
        rules.text()
    }

    fn shape(&self) -> Shape {
        self.hypergraph.vertices().map_or(Shape::AnyLength, Shape::Coordinates)
    }

    fn is_symmetric(&self) -> bool {
        self.hypergraph.vertices().is_none()
    }
}

const MOORE: &str = "Moore's theorem";

impl Formulas for HypergraphNim {
    fn value(&self, at: &[Natural]) -> Option<Known<Natural>> {
        let by_bits = || Some(Known::proved(moore::small_value(at, self.moore()?)?.into(), MOORE));
        self.structure_at(at).value(at).or_else(by_bits)
    }

    fn is_lost(&self, at: &[Natural], convention: Convention) -> Option<Known<bool>> {
        if let Some(most) = self.moore() {
            return Some(Known::proved(moore::is_lost(at, most, convention), MOORE));
        }
        let structure = self.structure_at(at);
        match convention {
            Convention::Normal => (structure.transversal.as_ref())
                .map(|_| Known::proved(false, "an edge that meets every usable edge")),
            // Such a game has the same tree as one Nim heap.
            Convention::Misere if structure.law == Law::Decreasing => {
                Some(structure.value(at)?.map(|height| height.is_one()))
            }
            Convention::Misere => None,
        }
    }

    fn propose(&self, at: &[Natural], sieve: &mut Sieve<'_, '_>) -> Result<Coverage, Stop> {
        if let Some(most) = self.moore().filter(|_| sieve.target.is_none_or(Natural::is_zero)) {
            moore::winning_tries(at, most).iter().try_for_each(|to| sieve.sift(to))?;
        }
        let structure = self.structure_at(at);
        let misere_win = (structure.law == Law::Decreasing).then_some(Natural::ONE);
        let Some(target) = sieve.target.cloned().or(misere_win) else { return Ok(Coverage::Some) };
        structure.propose(at, &target, &mut |to| {
            to.map_or(Ok(()), |to| sieve.sift(to))?;
            sieve.check().map(|()| sieve.found > 0)
        })
    }
}
