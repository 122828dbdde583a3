//! Games in which a position is a set of vertices of one graph.

use sprague_core::{Convention, Meter, Result};

use super::labelling::View;
use super::reductions::{components, without_spare_vertices, without_twins};
use super::{dense, labelling};
use crate::search::bits::Bits;
use crate::search::{Grundy, Space};

/// The most vertices in a graph of the endgame table, which has a slot for every adjacency matrix.
const ENDGAME_VERTICES: u32 = 6;

/// What a move deletes.
pub enum Deletion {
    /// A vertex and its neighbours, as in Node-Kayles.
    Neighbourhood,
    /// Both ends of an edge, as in Arc-Kayles.
    Edge,
    /// A vertex and the neighbours listed for it: in a poset, those above it.
    Listed(Vec<Vec<usize>>),
}

/// A game on a graph, in a form that does not depend on the width of a vertex set.
pub struct GraphGame {
    pub neighbours: Vec<Vec<usize>>,
    pub deletion: Deletion,
    /// Automorphisms, each as the image of every vertex.
    pub symmetries: Vec<Vec<usize>>,
    /// Vertices that stand for whole modules. Playing one leaves a Nim heap chosen from its list.
    pub modules: Vec<(usize, Vec<Grundy>)>,
    /// Whether a mirror strategy may prove a part to be 0.
    pub mirrors: bool,
}

impl GraphGame {
    pub fn new(neighbours: Vec<Vec<usize>>, deletion: Deletion) -> Self {
        Self { neighbours, deletion, symmetries: Vec::new(), modules: Vec::new(), mirrors: false }
    }

    /// Numbers that determine the value of every set of vertices.
    pub fn identity(&self) -> Vec<usize> {
        let (kind, listed) = match &self.deletion {
            Deletion::Neighbourhood => (0, &[][..]),
            Deletion::Edge => (1, &[][..]),
            Deletion::Listed(lists) => (2, &lists[..]),
        };
        let mut numbers = vec![kind, self.neighbours.len()];
        for list in self.neighbours.iter().chain(listed) {
            numbers.push(list.len());
            numbers.extend(list);
        }
        for (vertex, heaps) in &self.modules {
            numbers.extend([*vertex, heaps.len()]);
            numbers.extend(heaps.iter().map(|&heap| heap as usize));
        }
        numbers
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Ruleset {
    NodeKayles,
    ArcKayles,
    Poset,
}

#[derive(Clone, Copy, PartialEq)]
enum Density {
    /// Parts are trees, and their isomorphism class is their key.
    Forest,
    Sparse,
    /// Plays are short and hardly split, so looking for parts, twins and isomorphisms does not pay.
    Dense,
}

pub struct GraphSpace<const N: usize> {
    ruleset: Ruleset,
    density: Density,
    /// Whether positions stay whole, as in misère play, so that keys must serve several components.
    is_whole: bool,
    neighbours: Vec<Bits<N>>,
    /// What playing each vertex deletes.
    deleted: Vec<Bits<N>>,
    symmetries: Vec<Vec<usize>>,
    /// The symmetries of order 2, each with the vertices that it fixes or maps to a neighbour.
    mirrors: Vec<(Vec<usize>, Bits<N>)>,
    modules: Bits<N>,
    heaps: Vec<Vec<Grundy>>,
    /// The nimber of the path on each number of vertices.
    paths: Vec<Grundy>,
}

impl<const N: usize> GraphSpace<N> {
    pub fn new(game: &GraphGame, convention: Convention) -> Self {
        let count = game.neighbours.len();
        let sets = |lists: &[Vec<usize>]| -> Vec<Bits<N>> {
            lists.iter().map(|list| list.iter().copied().collect()).collect()
        };
        let neighbours = sets(&game.neighbours);
        let (ruleset, others) = match &game.deletion {
            Deletion::Neighbourhood => (Ruleset::NodeKayles, neighbours.clone()),
            Deletion::Edge => (Ruleset::ArcKayles, Vec::new()),
            Deletion::Listed(lists) => (Ruleset::Poset, sets(lists)),
        };
        let deleted: Vec<_> =
            others.iter().zip(0..).map(|(&set, v)| set | Bits::single(v)).collect();
        let is_involution = |image: &&Vec<usize>| (0..count).all(|v| image[image[v]] == v);
        let mirror = |image: &Vec<usize>| {
            let meets = |&v: &usize| image[v] == v || neighbours[v].contains(image[v]);
            (image.clone(), (0..count).filter(meets).collect())
        };
        let mirrors = game.symmetries.iter().filter(is_involution).filter(|_| game.mirrors);
        let mut heaps = vec![vec![0]; count];
        game.modules.iter().for_each(|(vertex, list)| heaps[*vertex].clone_from(list));
        let mut space = Self {
            ruleset,
            density: Density::Sparse,
            is_whole: convention == Convention::Misere,
            mirrors: mirrors.map(mirror).collect(),
            neighbours,
            deleted,
            symmetries: game.symmetries.clone(),
            modules: game.modules.iter().map(|(vertex, _)| *vertex).collect(),
            heaps,
            paths: path_values(count, ruleset),
        };
        space.density = space.measure_density();
        space
    }

    fn measure_density(&self) -> Density {
        let count = self.neighbours.len();
        let ends: usize = self.neighbours.iter().map(|set| set.len() as usize).sum();
        let mut parts = 0;
        components(&self.neighbours, (0..count).collect(), |_| parts += 1);
        match self.ruleset {
            Ruleset::NodeKayles if parts == 1 && ends >= count * 8.max(count / 8) => Density::Dense,
            Ruleset::NodeKayles | Ruleset::ArcKayles if ends / 2 + parts == count => {
                Density::Forest
            }
            _ => Density::Sparse,
        }
    }

    /// Whether the value of a set depends on nothing but the shape of its graph.
    fn is_plain(&self, set: Bits<N>) -> bool {
        self.ruleset != Ruleset::Poset && (set & self.modules).is_empty()
    }

    /// Whether a set of a dense graph still looks dense, judged by its first few vertices.
    #[inline]
    fn is_crowded(&self, set: Bits<N>) -> bool {
        let ends: u32 = set.members().take(3).map(|v| (self.neighbours[v] & set).len()).sum();
        set.len() <= dense::MAX_VERTICES / 2 || 4 * ends >= set.len()
    }

    #[inline]
    fn has_mirror(&self, set: Bits<N>) -> bool {
        self.mirrors.iter().any(|(image, unfit)| {
            (set & *unfit).is_empty() && set.members().all(|vertex| set.contains(image[vertex]))
        })
    }

    /// The nimber of a connected part that is a path, or that the second player wins by mirroring.
    fn evident_value(&self, part: Bits<N>) -> Option<Grundy> {
        if !self.is_plain(part) {
            return None;
        }
        if self.has_mirror(part) {
            return Some(0);
        }
        let mut degrees = part.members().map(|vertex| (self.neighbours[vertex] & part).len());
        let is_path = self.density != Density::Dense
            && degrees.try_fold(0, |sum, degree| (degree <= 2).then_some(sum + degree))
                == Some(2 * part.len() - 2);
        is_path.then(|| self.paths[part.len() as usize])
    }

    /// What it costs to split and key an option of a set.
    fn steps_per_option(&self, set: Bits<N>) -> usize {
        let per_vertex = match self.density {
            Density::Dense => return 16 + 6 * N,
            Density::Sparse if !self.is_whole => 9,
            _ => 20,
        };
        80 + per_vertex * set.len() as usize * (1 + N / 2)
    }

    fn code<const W: usize>(&self, vertices: Bits<N>) -> Option<[u64; W]> {
        self.is_plain(vertices).then(|| View { neighbours: &self.neighbours, vertices }.code())?
    }
}

/// A move in the middle of a path deletes 3 vertices in Node-Kayles, and 2 in Arc-Kayles, whose
/// path is therefore worth as much as that of Node-Kayles with one vertex less.
fn path_values(longest: usize, ruleset: Ruleset) -> Vec<Grundy> {
    let mut values = vec![0; longest + 2];
    for length in 1..=longest {
        let side = |vertices: usize| values[vertices.saturating_sub(1)];
        let seen =
            (0..length).fold(0u64, |seen, at| seen | 1 << (side(at) ^ side(length - 1 - at)));
        values[length] = seen.trailing_ones();
    }
    if ruleset == Ruleset::ArcKayles {
        values.insert(0, 0);
    }
    values
}

impl<const N: usize, const W: usize> Space<W> for GraphSpace<N> {
    type Node = Bits<N>;

    const MAX_DEPTH: usize = 64 * N;
    const ENDGAME_SLOTS: usize = 2 << (ENDGAME_VERTICES * (ENDGAME_VERTICES - 1) / 2);

    fn options(
        &self,
        &set: &Bits<N>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Bits<N>], Grundy),
    ) -> Result<()> {
        let steps = self.steps_per_option(set);
        let mut later = set;
        for vertex in set.members() {
            later = later - Bits::single(vertex);
            if self.ruleset == Ruleset::ArcKayles {
                for other in (self.neighbours[vertex] & later).members() {
                    meter.spend(steps)?;
                    visit(&[set - Bits::single(vertex) - Bits::single(other)], 0);
                }
            } else {
                meter.spend(steps * self.heaps[vertex].len())?;
                self.heaps[vertex]
                    .iter()
                    .for_each(|&heap| visit(&[set - self.deleted[vertex]], heap));
            }
        }
        Ok(())
    }

    #[inline]
    fn key(&self, &set: &Bits<N>) -> [u64; W] {
        let code = match self.density {
            Density::Dense => None,
            _ if self.is_whole && self.is_plain(set) => labelling::sum_code(&self.neighbours, set),
            Density::Forest => self.code(set),
            Density::Sparse => None,
        };
        if let Some(code) = code {
            return code;
        }
        // Images of a set are met again mostly near the root.
        if 3 * set.len() as usize <= self.neighbours.len() {
            return set.widened();
        }
        let image = |image: &Vec<usize>| set.members().map(|vertex| image[vertex]).collect();
        self.symmetries.iter().map(image).fold(set, Bits::min).widened()
    }

    #[inline]
    fn split(&self, &set: &Bits<N>, mut visit: impl FnMut(Bits<N>)) -> Grundy {
        let (graph, mut heap) = (&self.neighbours, 0);
        let mut add = |part| match self.evident_value(part) {
            Some(value) => heap ^= value,
            None => visit(part),
        };
        match self.ruleset {
            _ if set.is_empty() => {}
            Ruleset::NodeKayles if self.density == Density::Dense && self.is_crowded(set) => {
                add(set)
            }
            Ruleset::NodeKayles => components(graph, without_twins(graph, set, self.modules), add),
            Ruleset::ArcKayles => components(graph, without_spare_vertices(graph, set), add),
            Ruleset::Poset => components(graph, set, add),
        }
        heap
    }

    fn class_key(&self, &part: &Bits<N>) -> Option<[u64; W]> {
        (self.density == Density::Sparse).then(|| self.code(part))?
    }

    #[inline]
    fn difficulty(&self, part: &Bits<N>) -> u32 {
        part.len().pow(2)
    }

    #[inline]
    fn endgame_slot(&self, &part: &Bits<N>, _: &[u64; W]) -> Option<u32> {
        if part.len() > ENDGAME_VERTICES || !self.is_plain(part) {
            return None;
        }
        let row = |slot: u32, vertex: usize| {
            let earlier = part.members().take_while(|&other| other < vertex);
            earlier.fold(slot, |slot, other| {
                slot << 1 | u32::from(self.neighbours[vertex].contains(other))
            })
        };
        Some(part.members().fold(1, row))
    }

    fn is_mirrored(&self, &set: &Bits<N>) -> bool {
        self.is_plain(set) && self.has_mirror(set)
    }

    fn settle(&self, &part: &Bits<N>, nimber: Grundy, meter: &mut Meter) -> Result<Option<bool>> {
        let applies = self.density == Density::Dense && self.is_plain(part);
        if applies { dense::has_value(&self.deleted, part, nimber, meter) } else { Ok(None) }
    }
}
