//! Perfect matchings and Hamilton cycles by augmenting paths. This strategy is our own.
//!
//! It grows a factor: a subgraph in which every degree is at most 1 (for a matching) or 2. Every
//! other edge played stays in use as a spare. When a full vertex is offered, a short search looks
//! for an alternating path from it to a vertex with room; switching along it makes room at the
//! offered vertex instead. The new edge always goes to a vertex with room that has few
//! edges, and joins the factor if it can. A complete 2-factor has about ln n cycles, which
//! [`PathBuilder`] merges in o(n) rounds.

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use sprague_core::Result;
use sprague_core::processor::prefetch_index;

use super::NONE;
use super::buckets::Buckets;
use super::hamilton::PathBuilder;
use super::matching::list_pairs;
use crate::Vertex;
use crate::process::Strategy;
use crate::process::equations::{MATCHED, ON_PATH};
use crate::process::offers::Upcoming;

/// In choosing a target, an edge of the factor counts as this many spare ones.
const FACTOR_WEIGHT: u32 = 3;

/// The first `DEGREE` slots hold the neighbours in the factor, and the rest hold spare edges.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Node([Vertex; 8]);

/// A vertex that the search has reached: `from`, a factor edge to `through`, a spare edge to `to`.
#[derive(Clone, Copy)]
struct Step {
    /// The index of the step that ends where this one starts.
    from: u32,
    through: Vertex,
    to: Vertex,
}

pub(super) struct Factor<const DEGREE: usize> {
    nodes: Vec<Node>,
    /// The vertices with room, keyed by their weighted count of edges.
    targets: Buckets,
    /// The same vertices, in a form that stays in the cache.
    has_room: FixedBitSet,
    /// The edges that the factor still lacks.
    missing: usize,
    /// The most vertices that one search expands.
    reach: usize,
    steps: Vec<Step>,
    rng: Rng,
}

fn replace(slots: &mut [Vertex], old: Vertex, new: Vertex) -> bool {
    slots.iter_mut().find(|slot| **slot == old).map(|slot| *slot = new).is_some()
}

impl<const DEGREE: usize> Factor<DEGREE> {
    pub fn new(n: u32, reach: usize, rng: Rng) -> Self {
        let mut has_room = FixedBitSet::with_capacity(n as usize);
        has_room.insert_range(..);
        let nodes = vec![Node([NONE; 8]); n as usize];
        let missing = n as usize * DEGREE / 2;
        Self { nodes, targets: Buckets::full(n), has_room, missing, reach, steps: Vec::new(), rng }
    }

    fn factor(&mut self, vertex: Vertex) -> &mut [Vertex] {
        &mut self.nodes[vertex as usize].0[..DEGREE]
    }

    fn spares(&mut self, vertex: Vertex) -> &mut [Vertex] {
        &mut self.nodes[vertex as usize].0[DEGREE..]
    }

    /// With no free slot the vertex forgets an edge, so that new stubs are never lost.
    fn add_spare(&mut self, vertex: Vertex, other: Vertex) {
        if !replace(self.spares(vertex), NONE, other) {
            self.spares(vertex).rotate_left(1);
            self.nodes[vertex as usize].0[7] = other;
        }
    }

    /// Brings `targets` and `has_room` up to date after a change in the factor at `vertex`.
    fn refile(&mut self, vertex: Vertex) {
        let has_room = self.factor(vertex).contains(&NONE);
        self.has_room.set(vertex as usize, has_room);
        if has_room {
            let used = |slots: &[Vertex]| slots.iter().filter(|&&slot| slot != NONE).count() as u32;
            let key = FACTOR_WEIGHT * used(self.factor(vertex)) + used(self.spares(vertex));
            self.targets.set(vertex, key);
        } else {
            self.targets.remove(vertex);
        }
    }

    /// Fetches the vertices that a search from `vertex` meets after `depth` edges, up to 3.
    fn warm(&self, vertex: Vertex, depth: usize) {
        let fetch = |&vertex: &Vertex| prefetch_index(&self.nodes, vertex as usize);
        let factor =
            |vertex: Vertex| self.nodes[vertex as usize].0[..DEGREE].iter().filter(|&&v| v != NONE);
        let spares = |&vertex: &Vertex| {
            self.nodes[vertex as usize].0[DEGREE..].iter().filter(|&&v| v != NONE)
        };
        match depth {
            0 => fetch(&vertex),
            _ if self.has_room.contains(vertex as usize) => self.targets.prefetch(vertex),
            1 => factor(vertex).for_each(fetch),
            2 => factor(vertex).flat_map(spares).for_each(fetch),
            _ => factor(vertex).flat_map(spares).for_each(|&to| self.warm(to, 1)),
        }
    }

    fn warm_up(&self, upcoming: &Upcoming) {
        upcoming
            .by_stage()
            .into_iter()
            .enumerate()
            .for_each(|(depth, vertex)| self.warm(vertex, depth));
        self.targets.coming().for_each(|vertex| self.warm(vertex, 0));
    }

    /// Searches breadth first for an alternating path from `start` to a vertex with room. It does
    /// not remember where it has been, since the graph has almost no short cycles.
    fn search(&mut self, start: Vertex) -> Option<Step> {
        self.steps.clear();
        self.steps.push(Step { from: NONE, through: NONE, to: start });
        for from in 0..self.reach {
            let vertex = self.steps.get(from)?.to;
            if let Some(later) = self.steps.get(from + 1) {
                self.warm(later.to, 1);
            }
            for &through in &self.nodes[vertex as usize].0[..DEGREE] {
                for &to in self.nodes[through as usize].0[DEGREE..].iter().filter(|&&v| v != NONE) {
                    let step = Step { from: from as u32, through, to };
                    if self.has_room.contains(to as usize) {
                        return Some(step);
                    }
                    prefetch_index(&self.nodes, to as usize);
                    self.steps.push(step);
                }
            }
        }
        None
    }

    /// Moves the room at the end of the path back to its start. Each switch leaves a valid factor
    /// of the same size, so a path that crosses itself may simply be abandoned.
    fn switch(&mut self, mut step: Step) {
        let end = step.to;
        while step.from != NONE {
            let (Step { through, to, .. }, previous) = (step, self.steps[step.from as usize]);
            let from = previous.to;
            if self.factor(through).contains(&to) || !replace(self.factor(through), from, to) {
                break;
            }
            replace(self.factor(to), NONE, through);
            replace(self.factor(from), through, NONE);
            replace(self.spares(through), to, from);
            replace(self.spares(to), through, NONE);
            self.add_spare(from, through);
            step = previous;
        }
        self.refile(end);
        self.refile(step.to);
    }

    fn reply(&mut self, hit: Vertex) -> Option<Vertex> {
        if !self.has_room.contains(hit as usize)
            && let Some(step) = self.search(hit)
        {
            self.switch(step);
        }
        let joins = self.has_room.contains(hit as usize);
        let known = &self.nodes[hit as usize].0[..if joins { DEGREE } else { 8 }];
        let target = self.targets.next(&mut self.rng, |v, _| v != hit && !known.contains(&v))?;
        for (vertex, other) in [(hit, target), (target, hit)] {
            if joins {
                replace(self.factor(vertex), NONE, other);
                replace(self.spares(vertex), other, NONE);
                self.refile(vertex);
            } else {
                self.add_spare(vertex, other);
            }
        }
        if joins {
            self.missing -= 1;
        } else {
            self.targets.raise(target);
        }
        Some(target)
    }
}

impl Strategy for Factor<1> {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        chosen.extend(self.reply(offered[0]));
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        Ok((self.missing == 0).then(|| list_pairs(self.nodes.iter().map(|node| node.0[0]))))
    }

    fn prefetch(&self, upcoming: &Upcoming) {
        self.warm_up(upcoming);
    }

    fn measures(&self) -> Vec<(String, f64)> {
        let n = self.nodes.len() as u32;
        super::shares(n, [(MATCHED, n - self.targets.len())])
    }
}

/// A 2-factor first, and then one cycle from its pieces.
pub(super) enum FactorCycle {
    Growing(Factor<2>),
    Merging(Box<PathBuilder>),
}

impl Strategy for FactorCycle {
    fn choose(&mut self, offered: &[Vertex], chosen: &mut Vec<Vertex>) -> Result<()> {
        let factor = match self {
            Self::Growing(factor) => factor,
            Self::Merging(path) => return path.choose(offered, chosen),
        };
        chosen.extend(factor.reply(offered[0]));
        // The last edge would close a cycle that merging must open again.
        if factor.missing == 1 {
            let nodes = std::mem::take(&mut factor.nodes).into_iter();
            let links = nodes.map(|Node(slots)| [slots[0], slots[1]]).collect();
            *self = Self::Merging(Box::new(PathBuilder::merging(links, factor.rng.fork())));
        }
        Ok(())
    }

    fn finished(&mut self) -> Result<Option<Vec<Vertex>>> {
        match self {
            Self::Growing(_) => Ok(None),
            Self::Merging(path) => path.finished(),
        }
    }

    fn prefetch(&self, upcoming: &Upcoming) {
        if let Self::Growing(factor) = self {
            factor.warm_up(upcoming);
        }
    }

    /// Counts the edges of the factor, which is what the length of a single path counts.
    fn measures(&self) -> Vec<(String, f64)> {
        let share = match self {
            Self::Growing(factor) => 1.0 - factor.missing as f64 / factor.nodes.len() as f64,
            Self::Merging(_) => 1.0,
        };
        vec![(ON_PATH.to_owned(), share)]
    }
}
