//! Finds a set of fewer than k vertices that disconnects a graph, if there is one.
//!
//! For k ≤ 2 one breadth-first tree does it, by the method of Tarjan and Vishkin (1985), which unlike
//! a depth-first search can fetch its memory ahead. Beyond that we use Even's test (1975): a graph is
//! k-connected exactly when its first k vertices are pairwise so, and each later vertex has k
//! disjoint paths to earlier ones. In a random order the j-th vertex meets an earlier one after
//! about n / j steps, so the whole test takes about k n ln n.

use std::ops::Range;

use sprague_core::processor::prefetch_index;
use sprague_core::{Budget, Meter, Result};

use crate::{NONE, Vertex};

/// Where a vertex lies in a cut. No edge joins `Near` to `Far`, and neither is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Near,
    Separator,
    Far,
}

/// The steps of a look at a vertex far from the last one.
const STEPS_PER_VISIT: usize = 4;

/// A cut with fewer than `k` separating vertices, for k < n, of the graph whose edges are the
/// consecutive pairs of `ends`. They may repeat.
pub(super) fn cut_below(
    n: u32,
    ends: &[Vertex],
    k: u32,
    budget: &Budget,
) -> Result<Option<Vec<Side>>> {
    let mut meter = Meter::new(budget);
    Adjacency::new(n, ends, &mut meter)?.cut_below(k, &mut meter)
}

/// Neighbour lists, end to end.
struct Adjacency {
    starts: Vec<usize>,
    neighbours: Vec<Vertex>,
}

impl Adjacency {
    fn new(n: u32, ends: &[Vertex], meter: &mut Meter) -> Result<Self> {
        const LISTS: &str = "the check of connectivity";
        const ENDS_AT_ONCE: usize = 1 << 16;
        let mut starts: Vec<usize> = meter.budget().zeroed(u128::from(n) + 1, LISTS)?;
        for ends in ends.chunks(ENDS_AT_ONCE) {
            meter.spend(STEPS_PER_VISIT * ends.len())?;
            for &end in ends {
                starts[end as usize] += 1;
            }
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut neighbours = meter.budget().zeroed(ends.len() as u128, LISTS)?;
        for ends in ends.chunks(ENDS_AT_ONCE) {
            meter.spend(STEPS_PER_VISIT * ends.len())?;
            for (index, &end) in ends.iter().enumerate() {
                starts[end as usize] -= 1;
                neighbours[starts[end as usize]] = ends[index ^ 1];
            }
        }
        Ok(Self { starts, neighbours })
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    fn cut_below(&self, k: u32, meter: &mut Meter) -> Result<Option<Vec<Side>>> {
        if k > 2 {
            return self.cut_by_fans(k, meter);
        }
        let tree = self.tree(0, NONE, meter)?;
        if tree.vertices.len() < self.len() {
            return Ok(Some(self.cut(&tree.vertices)));
        }
        let hanging = if k == 2 { tree.below_cut_vertex() } else { None };
        let Some((child, parent)) = hanging else { return Ok(None) };
        Ok(Some(self.cut(&self.tree(child, parent, meter)?.vertices)))
    }

    /// Fetches what a breadth-first search will soon need, given the rest of its queue.
    fn prefetch<Mark>(&self, queue: &[Vertex], marks: &[Mark]) {
        if let Some(&vertex) = queue.get(8) {
            prefetch_index(&self.starts, vertex as usize);
        }
        if let Some(&vertex) = queue.get(5) {
            prefetch_index(&self.neighbours, self.starts[vertex as usize]);
        }
        if let Some(&vertex) = queue.get(2) {
            self.of(vertex).iter().for_each(|&next| prefetch_index(marks, next as usize));
        }
    }

    /// Searches breadth first from `root`, as if the vertex `avoided` were not there.
    fn tree(&self, root: Vertex, avoided: Vertex, meter: &mut Meter) -> Result<Tree> {
        let mut places = vec![NONE; self.len()];
        places[root as usize] = 0;
        let mut tree = Tree { vertices: vec![root], parents: vec![0], cross_edges: Vec::new() };
        let mut index = 0;
        while let Some(&vertex) = tree.vertices.get(index as usize) {
            self.prefetch(&tree.vertices[index as usize..], &places);
            for &next in self.of(vertex).iter().filter(|&&next| next != avoided) {
                let place = places[next as usize];
                if place == NONE {
                    places[next as usize] = tree.vertices.len() as u32;
                    tree.vertices.push(next);
                    tree.parents.push(index);
                } else if place > index && tree.parents[place as usize] != index {
                    tree.cross_edges.push([index as usize, place as usize]);
                }
            }
            index += 1;
            meter.spend(4 * STEPS_PER_VISIT)?;
        }
        Ok(tree)
    }

    fn cut(&self, near: &[Vertex]) -> Vec<Side> {
        let mut sides = vec![Side::Far; self.len()];
        for &neighbour in near.iter().flat_map(|&vertex| self.of(vertex)) {
            sides[neighbour as usize] = Side::Separator;
        }
        for &vertex in near {
            sides[vertex as usize] = Side::Near;
        }
        sides
    }

    fn cut_by_fans(&self, k: u32, meter: &mut Meter) -> Result<Option<Vec<Side>>> {
        let mut order: Vec<Vertex> = (0..self.len() as u32).collect();
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let (first, later) = order.split_at(k as usize);
        let mut fan = Fan::new(self);
        for (index, &goal) in first.iter().enumerate() {
            fan.set_goals(self.of(goal), true);
            for &source in first[..index].iter().filter(|source| !self.of(goal).contains(source)) {
                meter.spend(fan.steps(k))?;
                if !fan.has_paths(source, k) {
                    return Ok(Some(self.cut(&fan.reached)));
                }
            }
            fan.set_goals(self.of(goal), false);
        }
        fan.set_goals(first, true);
        for &source in later {
            meter.spend(fan.steps(k))?;
            if !fan.has_paths(source, k) {
                return Ok(Some(self.cut(&fan.reached)));
            }
            fan.set_goals(&[source], true);
        }
        Ok(None)
    }
}

/// A breadth-first tree. Parents and cross edges are given as places in `vertices`.
struct Tree {
    vertices: Vec<Vertex>,
    parents: Vec<u32>,
    cross_edges: Vec<[usize; 2]>,
}

impl Tree {
    /// The numbers that each subtree gets in a preorder walk.
    fn spans(&self) -> Vec<Range<u32>> {
        let mut sizes = vec![1; self.parents.len()];
        for (child, &parent) in self.parents.iter().enumerate().skip(1).rev() {
            sizes[parent as usize] += sizes[child];
        }
        let mut spans: Vec<_> = sizes.iter().map(|&size| 0..size).collect();
        for (child, &parent) in self.parents.iter().enumerate().skip(1) {
            let has_elder = child > 1 && self.parents[child - 1] == parent;
            let start =
                if has_elder { spans[child - 1].end } else { spans[parent as usize].start + 1 };
            spans[child] = start..start + sizes[child];
        }
        spans
    }

    /// For each place, an earlier one if the edges to their parents lie on a cycle, or else itself.
    fn linked_upwards(&self) -> Vec<usize> {
        let spans = self.spans();
        let mut reach: Vec<_> = spans.iter().map(|span| [span.start; 2]).collect();
        let widen = |[low, high]: [u32; 2], [from, to]: [u32; 2]| [low.min(from), high.max(to)];
        for &[a, b] in &self.cross_edges {
            reach[a] = widen(reach[a], [spans[b].start; 2]);
            reach[b] = widen(reach[b], [spans[a].start; 2]);
        }
        let mut links: Vec<_> = (0..spans.len()).collect();
        for child in (1..spans.len()).rev() {
            let parent = self.parents[child] as usize;
            if !reach[child].iter().all(|number| spans[parent].contains(number)) {
                links[child] = parent;
            }
            reach[parent] = widen(reach[parent], reach[child]);
        }
        links
    }

    /// A child and its parent, if removing the parent cuts the child off from some other vertex.
    fn below_cut_vertex(&self) -> Option<(Vertex, Vertex)> {
        // A union-find forest of the blocks, whose roots are their earliest places.
        let mut links = self.linked_upwards();
        for &ends in &self.cross_edges {
            let [a, b] = ends.map(|mut place| {
                while links[place] != place {
                    links[place] = links[links[place]];
                    place = links[place];
                }
                place
            });
            links[a.max(b)] = a.min(b);
        }
        let second_block = (2..links.len()).find(|&place| links[place] == place)?;
        Some((self.vertices[second_block], self.vertices[self.parents[second_block] as usize]))
    }
}

#[derive(Clone, Copy)]
struct Mark {
    /// The vertex before this one on its path, if it lies on one.
    before: Vertex,
    /// The index in `reached` from which the current search entered this vertex, if it did.
    entered_from: u32,
    is_goal: bool,
}

/// Disjoint paths from one source to distinct goals, found by augmenting a flow.
struct Fan<'a> {
    graph: &'a Adjacency,
    marks: Vec<Mark>,
    /// The vertices that the search can leave. After a failure they are one side of a cut.
    reached: Vec<Vertex>,
    /// For each of `reached`, the vertex whose entry freed it: itself, or the next on its path.
    freed_by: Vec<Vertex>,
    entered: Vec<Vertex>,
    on_paths: Vec<Vertex>,
}

impl<'a> Fan<'a> {
    fn new(graph: &'a Adjacency) -> Self {
        let marks = vec![Mark { before: NONE, entered_from: NONE, is_goal: false }; graph.len()];
        let [reached, freed_by, entered, on_paths] = Default::default();
        Self { graph, marks, reached, freed_by, entered, on_paths }
    }

    /// Roughly the steps of finding `k` paths, if each is as hard to find as the last one was.
    fn steps(&self, k: u32) -> usize {
        (k as usize).pow(2) * STEPS_PER_VISIT * (1 + self.reached.len())
    }

    fn set_goals(&mut self, vertices: &[Vertex], is_goal: bool) {
        for &vertex in vertices {
            self.marks[vertex as usize].is_goal = is_goal;
        }
    }

    fn has_paths(&mut self, source: Vertex, k: u32) -> bool {
        for vertex in self.on_paths.drain(..) {
            self.marks[vertex as usize].before = NONE;
        }
        (0..k).all(|_| self.search(source).map(|goal| self.reroute(goal)).is_some())
    }

    /// Finds a goal that one more path can reach.
    fn search(&mut self, source: Vertex) -> Option<Vertex> {
        for vertex in self.entered.drain(..) {
            self.marks[vertex as usize].entered_from = NONE;
        }
        self.reached.clear();
        self.reached.push(source);
        self.freed_by.clear();
        self.freed_by.push(NONE);
        let mut index = 0;
        while let Some(&vertex) = self.reached.get(index) {
            self.graph.prefetch(&self.reached[index..], &self.marks);
            // Entering a path vertex from itself backs the path out of it.
            for &next in self.graph.of(vertex).iter().chain([&vertex]) {
                let mark = &mut self.marks[next as usize];
                if next == source || mark.entered_from != NONE {
                    continue;
                }
                mark.entered_from = index as u32;
                self.entered.push(next);
                if mark.before == NONE && mark.is_goal {
                    return Some(next);
                }
                if mark.before != source {
                    self.reached.push(if mark.before == NONE { next } else { mark.before });
                    self.freed_by.push(next);
                }
            }
            index += 1;
        }
        None
    }

    fn reroute(&mut self, mut vertex: Vertex) {
        while vertex != NONE {
            let mark = &mut self.marks[vertex as usize];
            let from = self.reached[mark.entered_from as usize];
            mark.before = if from == vertex { NONE } else { from };
            self.on_paths.push(vertex);
            vertex = self.freed_by[mark.entered_from as usize];
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::small_graph::SmallGraph;

    #[test]
    fn cuts_agree_with_trying_every_set() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let (n, density) = (rng.u32(2..=11), rng.f64());
            let mut graph = SmallGraph::empty(n);
            let mut ends = Vec::new();
            for (a, b) in crate::pairs(n).filter(|_| rng.f64() < density) {
                graph = graph.with_edge(a, b);
                ends.extend([a, b].repeat(1 + usize::from((a + b) % 3 == 0)));
            }
            for k in 1..n.min(7) {
                let cut = cut_below(n, &ends, k, &Budget::default()).unwrap();
                assert_eq!(cut.is_none(), graph.is_connected(k), "k = {k}, {ends:?}");
                let Some(sides) = cut else { continue };
                let count = |side| sides.iter().filter(|&&other| other == side).count();
                assert!(count(Side::Near) > 0 && count(Side::Far) > 0);
                assert!(count(Side::Separator) < k as usize);
            }
        }
    }
}
