//! Ranks the options whose values the tables do not know.

use std::ops::Range;

use super::Worker;
use super::ranks::sort_distinct;
use crate::search::knowledge::Knowledge;
use crate::search::round::Unwind;
use crate::search::space::Expansion;
use crate::search::transpositions::Key;
use crate::search::{Grundy, Space};

/// How many of an option's own cheapest options rank it, when looking ahead.
const REPLIES_AVERAGED: usize = 6;

/// A part whose value is not known.
#[derive(Clone)]
pub(super) struct KeyedPart<N, const W: usize> {
    pub node: N,
    pub key: Key<W>,
    difficulty: u32,
}

impl<N: Clone, const W: usize> KeyedPart<N, W> {
    pub fn of(expansion: &Expansion<N, W>, at: usize, difficulty: u32) -> Self {
        Self { node: expansion.parts[at].clone(), key: Key::new(expansion.keys[at]), difficulty }
    }
}

/// An option: a Nim heap plus the parts whose values are not known, with the hardest last.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub heap: Grundy,
    start: u32,
    end: u32,
    cost: u32,
}

impl Choice {
    pub fn parts(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn value(self) -> Option<Grundy> {
        (self.start == self.end).then_some(self.heap)
    }

    pub fn fold_first_part(&mut self, nimber: Grundy) {
        self.heap ^= nimber;
        self.start += 1;
    }
}

impl<S: Space<W>, const W: usize> Worker<'_, S, W> {
    /// Lists the difficulties of the open parts.
    fn weigh(&mut self) {
        self.weighed.clear();
        self.weighed.extend(self.open.iter().map(|&at| self.expansion.parts[at as usize].clone()));
        self.difficulties.clear();
        self.round.space.weigh(&self.weighed, &mut self.meter, &mut self.difficulties);
    }

    /// Moves the options in `expansion` onto the stacks, cheapest first.
    pub(super) fn stack_choices(&mut self) -> Range<usize> {
        self.weigh();
        let Expansion { heaps, options, .. } = &self.expansion;
        let (first, mut end) = (self.choices.len(), self.parts.len() as u32);
        self.choices.extend(heaps.iter().zip(&self.unknown).map(|(&heap, &unknown)| {
            end += unknown;
            Choice { heap, start: end, end, cost: 0 }
        }));
        let choices = &mut self.choices[first..];
        if let Some(&filler) = self.open.first() {
            self.parts.resize(end as usize, KeyedPart::of(&self.expansion, filler as usize, 0));
        }
        for (&at, &difficulty) in self.open.iter().zip(&self.difficulties) {
            let choice = &mut choices[options[at as usize] as usize];
            choice.start -= 1;
            choice.cost = choice.cost.saturating_add(difficulty);
            let part = KeyedPart::of(&self.expansion, at as usize, difficulty);
            self.round.table.prefetch(&part.key);
            self.parts[choice.start as usize] = part;
        }
        for choice in choices.iter_mut().filter(|choice| choice.parts().len() > 1) {
            cancel_and_sort(choice, &mut self.parts, S::ENDS);
        }
        self.sort(first..self.choices.len());
        first..self.choices.len()
    }

    /// Puts the cheapest option first.
    fn sort(&mut self, options: Range<usize>) {
        let choices = &mut self.choices[options];
        self.ranks.clear();
        let rank = |(at, choice): (usize, &Choice)| u64::from(choice.cost) << 32 | at as u64;
        self.ranks.extend(choices.iter().enumerate().map(rank));
        sort_distinct(&mut self.ranks);
        self.sorted.clear();
        self.sorted.extend(self.ranks.iter().map(|&rank| choices[rank as u32 as usize]));
        choices.copy_from_slice(&self.sorted);
    }

    /// Ranks hard options again, by how cheap their own best options are. The one that has the
    /// wanted value must then be proved to, and a board that is about to split makes that far easier.
    pub(super) fn look_ahead(
        &mut self,
        options: Range<usize>,
        wanted: Grundy,
    ) -> Result<(), Unwind> {
        let open = self.choices[options.clone()].iter().find(|choice| choice.value().is_none());
        let open = open.map(|choice| &self.parts[choice.parts()]);
        if open.is_none_or(|parts| parts[parts.len() - 1].difficulty < S::LOOK_AHEAD_FROM) {
            return Ok(());
        }
        for option in options.clone() {
            let choice = self.choices[option];
            let Some(hardest) = self.parts[choice.parts()].last().cloned() else { continue };
            let is_refuted = self.round.table.get(&hardest.key).excludes(wanted ^ choice.heap);
            if is_refuted && choice.parts().len() == 1 {
                self.choices[option].cost = 0;
                continue;
            }
            self.tick()?;
            let known = self.expand(&hardest.node, None)?;
            if known != Knowledge::NONE {
                self.store(&hardest.key, known, self.searched);
            }
            for &at in &self.open {
                self.round.table.prefetch(&Key::new(self.expansion.keys[at as usize]));
            }
            let cost = self.cost_of_cheapest_options().saturating_add(hardest.difficulty / 3);
            let (left, all) = self.unrefuted_options(wanted ^ choice.heap);
            self.choices[option].cost = (u64::from(cost) * (left + 1) / (all + 1)) as u32;
        }
        self.sort(options);
        Ok(())
    }

    /// How many of the open options in `expansion` may still have this value, and how many are open.
    /// To prove that a position has a value, each of its options must be shown to lack it.
    fn unrefuted_options(&self, value: Grundy) -> (u64, u64) {
        let Expansion { heaps, keys, options, .. } = &self.expansion;
        let is_refuted = |&&at: &&u32| {
            let (option, key) = (options[at as usize] as usize, Key::new(keys[at as usize]));
            self.unknown[option] == 1 && self.round.table.get(&key).excludes(value ^ heaps[option])
        };
        let all = self.unknown.iter().filter(|&&parts| parts > 0).count();
        ((all - self.open.iter().filter(is_refuted).count()) as u64, all as u64)
    }

    /// The mean cost of the few cheapest options in `expansion`.
    fn cost_of_cheapest_options(&mut self) -> u32 {
        self.weigh();
        let costs = &mut self.ranks;
        costs.clear();
        costs.extend(0..self.unknown.len() as u64);
        for (&at, &difficulty) in self.open.iter().zip(&self.difficulties) {
            let cost = &mut costs[self.expansion.options[at as usize] as usize];
            *cost = cost.saturating_add(u64::from(difficulty) << 32);
        }
        sort_distinct(costs);
        let count = costs.len().min(REPLIES_AVERAGED);
        (costs[..count].iter().map(|cost| cost >> 32).sum::<u64>() / count.max(1) as u64) as u32
    }
}

/// Drops pairs of equal parts, whose sum is 0 if play `ends`, and puts the hardest of the rest last.
fn cancel_and_sort<N, const W: usize>(
    choice: &mut Choice,
    parts: &mut [KeyedPart<N, W>],
    ends: bool,
) {
    parts[choice.parts()].sort_unstable_by_key(|part| part.key.hash);
    for second in choice.parts().skip(1).filter(|_| ends) {
        if second > choice.start as usize && parts[second - 1].key == parts[second].key {
            parts[choice.start as usize..=second].rotate_right(2);
            choice.start += 2;
        }
    }
    let left = &mut parts[choice.parts()];
    left.sort_unstable_by_key(|part| part.difficulty);
    choice.cost = left.iter().fold(0, |cost, part| cost.saturating_add(part.difficulty));
}
