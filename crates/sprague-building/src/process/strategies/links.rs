//! A matching of slots to single vertices, from which singles can be released one by one.
//!
//! A slot is an edge that lacks one vertex, and a link says that the edge with a given single has
//! been played. Releasing a single retires it, and rematches its slot along an alternating path.

use super::NONE;
use crate::Vertex;

/// In place of a slot: the single has left the matching for good.
const RETIRED: u32 = NONE - 1;

pub(super) struct Links {
    /// The singles linked to each slot.
    linked: Vec<Vec<Vertex>>,
    single_of: Vec<Vertex>,
    /// For each single, its slot, `NONE` or `RETIRED`.
    slot_of: Vec<u32>,
    link_counts: Vec<u32>,
    /// For each slot in the current search, the slot before it. Slots from which a search has
    /// failed keep their mark until the next batch, so that no search enters them again.
    came_from: Vec<u32>,
    queue: Vec<u32>,
    /// What the current release has changed: a single, and what `slot_of` held before.
    undo: Vec<(Vertex, u32)>,
    /// Steps spent on failed releases in this batch. Unchecked, they make the time quadratic.
    wasted: usize,
}

impl Links {
    /// The singles are the vertices below `singles`.
    pub fn new(slots: u32, singles: u32) -> Self {
        Self {
            linked: vec![Vec::new(); slots as usize],
            single_of: vec![NONE; slots as usize],
            slot_of: vec![NONE; singles as usize],
            link_counts: vec![0; singles as usize],
            came_from: vec![NONE; slots as usize],
            queue: Vec::new(),
            undo: Vec::new(),
            wasted: 0,
        }
    }

    pub fn add(&mut self, slot: u32, single: Vertex) {
        self.linked[slot as usize].push(single);
        self.link_counts[single as usize] += 1;
    }

    pub fn is_active(&self, vertex: Vertex) -> bool {
        self.slot_of.get(vertex as usize).is_some_and(|&slot| slot != RETIRED)
    }

    pub fn single_of(&self, slot: u32) -> Option<Vertex> {
        Some(self.single_of[slot as usize]).filter(|&single| single != NONE)
    }

    pub fn unmatched_slots(&self) -> Vec<u32> {
        (0..self.linked.len() as u32).filter(|&slot| self.single_of(slot).is_none()).collect()
    }

    /// The unmatched singles, with those that have the fewest links last.
    pub fn unmatched_singles(&self) -> Vec<Vertex> {
        let singles = 0..self.slot_of.len() as u32;
        let mut singles: Vec<_> = singles.filter(|&v| self.slot_of[v as usize] == NONE).collect();
        singles.sort_by_key(|&single| std::cmp::Reverse(self.link_counts[single as usize]));
        singles
    }

    pub fn unlinked_singles(&self) -> usize {
        self.link_counts.iter().filter(|&&count| count == 0).count()
    }

    /// Forgets the failures so far, since new links may have mended them.
    pub fn start_batch(&mut self) {
        self.came_from.fill(NONE);
        self.wasted = 0;
    }

    /// Makes the matching a maximum one.
    pub fn maximise(&mut self) {
        for slot in self.unmatched_slots() {
            self.rematch(slot);
            self.undo.clear();
        }
    }

    pub fn unmatch(&mut self, slot: u32) {
        if let Some(single) = self.single_of(slot) {
            self.slot_of[single as usize] = NONE;
            self.single_of[slot as usize] = NONE;
        }
    }

    /// Retires the last of `singles` that is still unmatched.
    pub fn retire_unmatched(&mut self, singles: &mut Vec<Vertex>) -> Option<Vertex> {
        let single =
            std::iter::from_fn(|| singles.pop()).find(|&v| self.slot_of[v as usize] == NONE)?;
        self.slot_of[single as usize] = RETIRED;
        Some(single)
    }

    /// Releases all of the active `singles`, or none.
    pub fn release(&mut self, singles: &[Vertex]) -> bool {
        if self.wasted > 16 * self.slot_of.len() {
            return false;
        }
        self.undo.clear();
        let mut steps = 0;
        for (index, &single) in singles.iter().enumerate() {
            let slot = self.slot_of[single as usize];
            self.assign(single, RETIRED);
            self.queue.clear();
            let released = slot == NONE || self.rematch(slot);
            steps += self.queue.len();
            if !released {
                // Only the first failure says something about the matching that is restored.
                if index > 0 {
                    self.clear_marks();
                }
                self.wasted += steps;
                self.roll_back();
                return false;
            }
        }
        true
    }

    fn assign(&mut self, single: Vertex, slot: u32) {
        self.undo.push((single, std::mem::replace(&mut self.slot_of[single as usize], slot)));
    }

    fn roll_back(&mut self) {
        while let Some((single, slot)) = self.undo.pop() {
            self.slot_of[single as usize] = slot;
            if slot != NONE {
                self.single_of[slot as usize] = single;
            }
        }
    }

    fn clear_marks(&mut self) {
        for &slot in &self.queue {
            self.came_from[slot as usize] = NONE;
        }
    }

    /// Gives `start` a new single, by a breadth-first search for an unmatched one.
    fn rematch(&mut self, start: u32) -> bool {
        self.queue.clear();
        if self.came_from[start as usize] != NONE {
            return false;
        }
        self.came_from[start as usize] = start;
        self.queue.push(start);
        let mut index = 0;
        while let Some(&slot) = self.queue.get(index) {
            for &single in &self.linked[slot as usize] {
                let next = self.slot_of[single as usize];
                if next == NONE {
                    self.shift(start, slot, single);
                    self.clear_marks();
                    return true;
                }
                if next != RETIRED && self.came_from[next as usize] == NONE {
                    self.came_from[next as usize] = slot;
                    self.queue.push(next);
                }
            }
            index += 1;
        }
        false
    }

    fn shift(&mut self, start: u32, mut slot: u32, mut single: Vertex) {
        loop {
            self.assign(single, slot);
            single = std::mem::replace(&mut self.single_of[slot as usize], single);
            if slot == start {
                return;
            }
            slot = self.came_from[slot as usize];
        }
    }
}
