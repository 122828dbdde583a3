//! Finds a set of fewer than k vertices that disconnects a graph, if there is one.
//!
//! For k ≤ 2 one search does it. Beyond that we use Even's test (1975): a graph is
//! k-connected exactly when its first k vertices are pairwise so, and each later vertex has k
//! disjoint paths to earlier ones. In a random order the j-th vertex meets an earlier one after
//! about n / j steps, so the whole test takes about k n ln n.

use prefetch_index::prefetch_index;
use sprague::{Budget, Result};

use crate::{NONE, Vertex};

/// Where a vertex lies in a cut. No edge joins `Near` to `Far`, and neither is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Near,
    Separator,
    Far,
}

/// Neighbour lists, end to end.
pub(super) struct Adjacency {
    starts: Vec<usize>,
    neighbours: Vec<Vertex>,
}

impl Adjacency {
    /// The graph whose edges are the consecutive pairs of `ends`. They may repeat.
    pub fn new(n: u32, ends: &[Vertex]) -> Self {
        let mut starts = vec![0; n as usize + 1];
        for &end in ends {
            starts[end as usize] += 1;
        }
        for vertex in 1..starts.len() {
            starts[vertex] += starts[vertex - 1];
        }
        let mut neighbours = vec![0; ends.len()];
        for (index, &end) in ends.iter().enumerate() {
            starts[end as usize] -= 1;
            neighbours[starts[end as usize]] = ends[index ^ 1];
        }
        Self { starts, neighbours }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    fn of(&self, vertex: Vertex) -> &[Vertex] {
        &self.neighbours[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// A cut with fewer than `k` separating vertices, for k < n.
    pub fn cut_below(&self, k: u32, budget: &Budget) -> Result<Option<Vec<Side>>> {
        match k {
            1 => Ok(self.second_component()),
            2 => Ok(self.cut_vertex()),
            _ => self.cut_by_fans(k, budget),
        }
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

    fn second_component(&self) -> Option<Vec<Side>> {
        let mut seen = vec![false; self.len()];
        seen[0] = true;
        let (mut queue, mut index) = (vec![0], 0);
        while let Some(&vertex) = queue.get(index) {
            self.prefetch(&queue[index..], &seen);
            let unseen = |&&next: &&Vertex| !std::mem::replace(&mut seen[next as usize], true);
            queue.extend(self.of(vertex).iter().filter(unseen));
            index += 1;
        }
        (queue.len() < self.len()).then(|| self.cut(&queue))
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

    /// Finds a second component, or a depth-first subtree with no edge to above its parent.
    fn cut_vertex(&self) -> Option<Vec<Side>> {
        struct Frame<'a> {
            unseen: &'a [Vertex],
            rank: u32,
            lowest: u32,
        }
        let mut ranks = vec![NONE; self.len()];
        ranks[0] = 0;
        let mut visited = vec![0];
        let mut stack = vec![Frame { unseen: self.of(0), rank: 0, lowest: 0 }];
        while let Some(frame) = stack.last_mut() {
            if let Some(&next) = frame.unseen.split_off_first() {
                frame.lowest = frame.lowest.min(ranks[next as usize]);
                if ranks[next as usize] == NONE {
                    let rank = visited.len() as u32;
                    ranks[next as usize] = rank;
                    visited.push(next);
                    for &later in self.of(next) {
                        prefetch_index(&ranks, later as usize);
                        prefetch_index(&self.starts, later as usize);
                    }
                    stack.push(Frame { unseen: self.of(next), rank, lowest: rank });
                }
            } else if let (Some(child), Some(parent)) = (stack.pop(), stack.last_mut()) {
                let subtree = &visited[child.rank as usize..];
                if child.lowest >= parent.rank && subtree.len() + 1 < self.len() {
                    return Some(self.cut(subtree));
                }
                parent.lowest = parent.lowest.min(child.lowest);
            }
        }
        (visited.len() < self.len()).then(|| self.cut(&visited))
    }

    fn cut_by_fans(&self, k: u32, budget: &Budget) -> Result<Option<Vec<Side>>> {
        let mut order: Vec<Vertex> = (0..self.len() as u32).collect();
        fastrand::Rng::with_seed(0).shuffle(&mut order);
        let (first, later) = order.split_at(k as usize);
        let mut fan = Fan::new(self);
        for (index, &goal) in first.iter().enumerate() {
            fan.set_goals(self.of(goal), true);
            for &source in first[..index].iter().filter(|source| !self.of(goal).contains(source)) {
                budget.check()?;
                if !fan.has_paths(source, k) {
                    return Ok(Some(self.cut(&fan.reached)));
                }
            }
            fan.set_goals(self.of(goal), false);
        }
        fan.set_goals(first, true);
        for (index, &source) in later.iter().enumerate() {
            if index < 1024 || index % 256 == 0 {
                budget.check()?;
            }
            if !fan.has_paths(source, k) {
                return Ok(Some(self.cut(&fan.reached)));
            }
            fan.set_goals(&[source], true);
        }
        Ok(None)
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
                ends.extend([a, b]);
            }
            for k in 1..n.min(7) {
                let cut = Adjacency::new(n, &ends).cut_below(k, &Budget::default()).unwrap();
                assert_eq!(cut.is_none(), graph.is_connected(k), "k = {k}, {ends:?}");
                let Some(sides) = cut else { continue };
                let count = |side| sides.iter().filter(|&&other| other == side).count();
                assert!(count(Side::Near) > 0 && count(Side::Far) > 0);
                assert!(count(Side::Separator) < k as usize);
            }
        }
    }
}
