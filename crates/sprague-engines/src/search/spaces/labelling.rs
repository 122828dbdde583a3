//! Keys that isomorphic connected graphs share.
//!
//! Vertices get colours that do not depend on their numbers, and a breadth-first walk that prefers
//! low colours writes the graph out. The code determines the whole graph, so equal keys always mean
//! isomorphic graphs. A tie between unlike vertices only loses a hit, and trees have no such ties.

use super::reductions::components;
use crate::search::bits::Bits;

/// A graph, seen through a set of its vertices.
pub(super) struct View<'a, const N: usize> {
    pub neighbours: &'a [Bits<N>],
    pub vertices: Bits<N>,
}

/// The codes of the components in order, end to end. Each starts with a 1 and shows where it ends.
pub(super) fn sum_code<const N: usize, const W: usize>(
    neighbours: &[Bits<N>],
    set: Bits<N>,
) -> Option<[u64; W]> {
    let mut codes = Vec::new();
    components(neighbours, set, |vertices| codes.push(View { neighbours, vertices }.encode::<W>()));
    codes.sort_unstable();
    let mut sum = Code { words: [0; W], length: 0 };
    for code in codes {
        let Code { words, length } = code?;
        (0..length).try_for_each(|bit| sum.push(words[W - 1 - bit / 64] >> (bit % 64) & 1 == 1))?;
    }
    Some(sum.words)
}

fn mix(colour: u32) -> u32 {
    let colour = (colour ^ colour >> 15).wrapping_mul(0x2c1b_3c6d);
    (colour ^ colour >> 13).wrapping_mul(0x297a_2d39).wrapping_add(1)
}

impl<const N: usize> View<'_, N> {
    #[inline(always)]
    fn around(&self, vertex: usize) -> Bits<N> {
        self.neighbours[vertex] & self.vertices
    }

    /// The code, if it fits. Its last word is never 0, which sets it apart from a set of vertices.
    pub fn code<const W: usize>(&self) -> Option<[u64; W]> {
        Some(self.encode()?.words)
    }

    fn encode<const W: usize>(&self) -> Option<Code<W>> {
        let count = self.vertices.len() as usize;
        if 2 * count + 2 > 64 * W {
            return None;
        }
        let mut colours = [[0; 64]; N];
        let colours = colours.as_flattened_mut();
        self.vertices.members().for_each(|vertex| colours[vertex] = self.around(vertex).len());
        let ends: u32 = self.vertices.members().map(|vertex| colours[vertex]).sum();
        let is_tree = ends as usize + 2 == 2 * count;
        let root = if is_tree { self.colour_tree(colours) } else { self.refine(colours) }?;
        self.walk(root, colours, is_tree)
    }

    /// Colours each vertex by the branch that hangs from it, from the leaves in. Returns the centre.
    fn colour_tree(&self, colours: &mut [u32]) -> Option<usize> {
        let mut left = self.vertices;
        let is_leaf = |vertex: usize, left: Bits<N>| (self.neighbours[vertex] & left).len() == 1;
        let mut leaves: Bits<N> = left.members().filter(|&vertex| colours[vertex] == 1).collect();
        while left.len() > 2 {
            left = left - leaves;
            let mut parents = Bits::<N>::EMPTY;
            for leaf in leaves.members() {
                let parent = (self.neighbours[leaf] & left).first()?;
                colours[parent] = colours[parent].wrapping_add(mix(colours[leaf]));
                parents = parents | Bits::single(parent);
            }
            leaves = parents.members().filter(|&vertex| is_leaf(vertex, left)).collect();
        }
        left.members().min_by_key(|&vertex| colours[vertex])
    }

    /// Colours each vertex by its surroundings. Returns one of least degree, so the walk stays narrow.
    fn refine(&self, colours: &mut [u32]) -> Option<usize> {
        let mut mixed = [[0; 64]; N];
        let mixed = mixed.as_flattened_mut();
        for _ in 0..3 {
            self.vertices.members().for_each(|vertex| mixed[vertex] = mix(colours[vertex]));
            for vertex in self.vertices.members() {
                let add = |sum: u32, other: usize| sum.wrapping_add(mixed[other]);
                colours[vertex] = self.around(vertex).members().fold(mixed[vertex] >> 1, add);
            }
        }
        self.vertices.members().min_by_key(|&vertex| (self.around(vertex).len(), colours[vertex]))
    }

    /// For each vertex in turn: which of the waiting vertices it touches, then its new neighbours
    /// counted in unary. A tree needs only the counts.
    fn walk<const W: usize>(&self, root: usize, colours: &[u32], is_tree: bool) -> Option<Code<W>> {
        let mut code = Code { words: [0; W], length: 0 };
        code.push(true)?;
        code.push(is_tree)?;
        let mut queue = [[0u16; 64]; N];
        let queue = queue.as_flattened_mut();
        queue[0] = root as u16;
        let (mut next, mut found, mut seen) = (0, 1, Bits::single(root));
        while next < found {
            let around = self.around(queue[next].into());
            next += 1;
            if !is_tree {
                let waiting = &queue[next..found];
                waiting.iter().try_for_each(|&other| code.push(around.contains(other.into())))?;
            }
            let first_new = found;
            for new in (around - seen).members() {
                queue[found] = new as u16;
                found += 1;
                code.push(true)?;
            }
            code.push(false)?;
            queue[first_new..found].sort_unstable_by_key(|&new| colours[usize::from(new)]);
            seen = seen | around;
        }
        debug_assert_eq!(seen, self.vertices, "the graph is connected");
        Some(code)
    }
}

/// Bits written from the last word towards the first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Code<const W: usize> {
    words: [u64; W],
    length: usize,
}

impl<const W: usize> Code<W> {
    #[inline(always)]
    fn push(&mut self, bit: bool) -> Option<()> {
        self.words[(W - 1).checked_sub(self.length / 64)?] |= u64::from(bit) << (self.length % 64);
        self.length += 1;
        Some(())
    }
}
