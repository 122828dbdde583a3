//! Node-Kayles on what is left of a level-regular tree, however many vertices it has.
//!
//! Each level is cut into a few runs of vertices whose subtrees have lost the same. A subtree gets its
//! value from a closed form, or else from the recurrence over classes of rooted trees.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use sprague_core::value::Known;
use sprague_engines::search::Strands;
use sprague_rules::boards::{BushyTree, Levels, MAX_VERTICES};

use super::shallow_trees::{SHALLOW, Shallow};
use crate::{Budget, Error, Natural, Result};

const STEPS_PER_RUN: u64 = 300;

/// Consecutive vertices of one level with like subtrees.
struct Run {
    vertices: Range<Natural>,
    is_left: bool,
    /// The children that each still has: a run of the next level, and how many of it.
    children: Vec<(usize, Natural)>,
    shallow: Option<Shallow>,
}

/// The runs of each level.
struct Runs(Vec<Vec<Run>>);

/// The runs that meet a range, each with the vertices that it shares.
fn overlaps(runs: &[Run], range: Range<Natural>) -> impl Iterator<Item = (usize, Range<Natural>)> {
    let first = runs.partition_point(|run| run.vertices.end <= range.start);
    let shared = move |(index, Run { vertices, .. }): (usize, &Run)| {
        (
            index,
            (&vertices.start).max(&range.start).clone()..(&vertices.end).min(&range.end).clone(),
        )
    };
    runs.iter().enumerate().skip(first).map(shared).take_while(|(_, shared)| !shared.is_empty())
}

fn is_odd(count: &Natural) -> bool {
    count % 2u8 == 1
}

impl Runs {
    fn new(tree: &BushyTree, levels: &Levels, budget: &Budget) -> Result<Self> {
        let mut upwards: Vec<Vec<Run>> = Vec::new();
        for level in (0..=levels.degrees.len()).rev() {
            let (ends, below) =
                (&levels.firsts[level..level + 2], upwards.last().map_or(&[][..], |it| it));
            let own = tree.cuts().iter().filter(|&cut| (&ends[0]..&ends[1]).contains(&cut));
            let mut cuts: BTreeSet<Natural> = own.chain(ends).cloned().collect();
            for Run { vertices, .. } in below {
                // A vertex whose children span two runs is a run by itself.
                cuts.insert(levels.parent(level + 1, &vertices.start));
                cuts.insert(levels.parent(level + 1, &(&vertices.end - 1u8)) + 1u8);
            }
            budget.spend(STEPS_PER_RUN * (cuts.len() * ends[1].as_words().len()) as u64)?;
            let run = |(first, end): (Natural, Natural)| {
                let children =
                    levels.children(level, &first).into_iter().flat_map(|all| overlaps(below, all));
                let children = children.filter(|(index, _)| below[*index].is_left);
                let children =
                    children.map(|(index, own)| (index, own.end - own.start)).collect_vec();
                let kinds =
                    children.iter().map(|(index, count)| Some((below[*index].shallow?, count)));
                let shallow =
                    kinds.collect::<Option<Vec<_>>>().and_then(|it| Shallow::with_children(&it));
                Run { is_left: tree.has(&first), vertices: first..end, children, shallow }
            };
            let runs = cuts.into_iter().tuple_windows().map(run).collect();
            upwards.push(runs);
        }
        upwards.reverse();
        Ok(Self(upwards))
    }

    /// The runs whose trees are left whole an odd number of times, each with its level.
    fn odd_components(&self) -> Vec<(usize, usize)> {
        let mut components = Vec::from_iter(self.0[0][0].is_left.then_some((0, 0)));
        for (level, runs) in self.0.iter().enumerate() {
            let gone = runs
                .iter()
                .filter(|run| !run.is_left && is_odd(&(&run.vertices.end - &run.vertices.start)));
            let children = gone.flat_map(|run| &run.children).filter(|(_, count)| is_odd(count));
            components.extend(children.map(|(index, _)| (level + 1, *index)));
        }
        components
    }
}

#[derive(Default)]
pub(super) struct LevelTrees {
    classes: Strands,
    used_formula: bool,
    used_classes: bool,
}

impl LevelTrees {
    /// Says how the answers so far were found.
    pub fn known<T>(&self, answer: T) -> Known<T> {
        const CLASSES: &str = "a recurrence over classes of subtrees";
        match (self.used_formula, self.used_classes) {
            (true, true) => Known::proved(answer, format!("{SHALLOW}; {CLASSES}")),
            (false, true) => Known::computed(answer, CLASSES),
            (_, false) => Known::proved(answer, SHALLOW),
        }
    }

    pub fn value(&mut self, tree: &BushyTree, levels: &Levels, budget: &Budget) -> Result<u32> {
        let (runs, mut sum) = (Runs::new(tree, levels, budget)?, 0);
        for (level, index) in runs.odd_components() {
            let shallow = runs.0[level][index].shallow;
            *(if shallow.is_some() { &mut self.used_formula } else { &mut self.used_classes }) =
                true;
            sum ^= match shallow {
                Some(shallow) => shallow.value(),
                None => self.class(&runs, level, index, &mut 0, budget)?.1,
            };
        }
        Ok(sum)
    }

    /// The class of a run's subtree, with its value. `inner` counts the vertices that have children,
    /// which bound the depth of the recurrence.
    fn class(
        &mut self,
        runs: &Runs,
        level: usize,
        index: usize,
        inner: &mut usize,
        budget: &Budget,
    ) -> Result<(u32, u32)> {
        let mut children = Vec::new();
        for (child, count) in &runs.0[level][index].children {
            let is_leaf = runs.0[level + 1][*child].children.is_empty();
            let copies =
                if is_leaf { 2 - count % 2usize } else { count.try_into().unwrap_or(usize::MAX) };
            for _ in 0..copies {
                *inner += usize::from(!is_leaf);
                if *inner > MAX_VERTICES {
                    return Err(Error::too_large(format!(
                        "no closed form covers this tree, and more than {MAX_VERTICES} of its vertices have children"
                    )));
                }
                children.push(self.class(runs, level + 1, *child, inner, budget)?.0);
            }
        }
        self.classes.rooted_tree(children, budget)
    }

    /// One vertex for each kind of move, with whether others repeat it.
    pub fn telling_vertices(
        tree: &BushyTree,
        levels: &Levels,
        budget: &Budget,
    ) -> Result<Vec<(Natural, bool)>> {
        let runs = Runs::new(tree, levels, budget)?;
        let (mut telling, mut row) = (Vec::new(), vec![(Natural::ZERO, false)]);
        for (level, below) in runs.0.iter().skip(1).enumerate() {
            let mut next = Vec::new();
            for (vertex, repeats) in &row {
                let children =
                    levels.children(level, vertex).into_iter().flat_map(|all| overlaps(below, all));
                next.extend(
                    children
                        .map(|(_, own)| (own.start.clone(), *repeats || own.start + 1u8 < own.end)),
                );
            }
            budget.spend(STEPS_PER_RUN * next.len() as u64)?;
            telling.append(&mut std::mem::replace(&mut row, next));
        }
        Ok(telling.into_iter().chain(row).filter(|(vertex, _)| tree.has(vertex)).collect())
    }
}
