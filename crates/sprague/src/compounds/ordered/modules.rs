//! The modular decomposition of an order. A module is a set that every other element lies wholly
//! above, wholly below or wholly beside.

use std::cmp::Reverse;

use super::OrderedJoin;
use crate::catalogue::vertex_lists::classes;
use crate::{Budget, Result};

pub(super) enum Module {
    Element(usize),
    /// Modules side by side: an ordinary sum.
    Antichain(Vec<Module>),
    /// Modules from the lowest up, and at least two: an ordinal sum.
    Chain(Vec<Module>),
    /// Modules in an order that has no module of its own, with those above each.
    Prime {
        members: Vec<Module>,
        above: Vec<Vec<usize>>,
    },
}

impl OrderedJoin {
    pub(super) fn decompose(&self, elements: &[usize], budget: &Budget) -> Result<Module> {
        if let [element] = elements {
            return Ok(Module::Element(*element));
        }
        let each = |sets: &[Vec<usize>]| -> Result<Vec<Module>> {
            sets.iter().map(|set| self.decompose(set, budget)).collect()
        };
        let are_related = |a, b| self.is_below(a, b) || self.is_below(b, a);
        let pieces = classes(elements, are_related);
        if pieces.len() != 1 {
            return each(&pieces).map(Module::Antichain);
        }
        let mut layers = classes(elements, |a, b| !are_related(a, b));
        if layers.len() > 1 {
            // A lower element has more above it.
            layers.sort_by_key(|layer| Reverse(self.above[layer[0]].count_ones(..)));
            return each(&layers).map(Module::Chain);
        }
        let sets = self.largest_modules(elements, budget)?;
        let above = |lower: &Vec<usize>| {
            (0..sets.len()).filter(|&upper| self.is_below(lower[0], sets[upper][0])).collect()
        };
        Ok(Module::Prime { members: each(&sets)?, above: sets.iter().map(above).collect() })
    }

    /// Where the order is neither a sum nor a chain, its largest proper modules are disjoint.
    fn largest_modules(&self, elements: &[usize], budget: &Budget) -> Result<Vec<Vec<usize>>> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for &element in elements {
            budget.spend((sets.len() * elements.len().pow(2)) as u64)?;
            match sets.iter_mut().find(|set| self.share_a_module(set[0], element, elements)) {
                Some(set) => set.push(element),
                None => sets.push(vec![element]),
            }
        }
        Ok(sets)
    }

    /// Whether some module short of all the elements holds both.
    fn share_a_module(&self, first: usize, second: usize, elements: &[usize]) -> bool {
        let relation = |a, b| (self.is_below(a, b), self.is_below(b, a));
        let mut outside: Vec<usize> = elements.to_vec();
        outside.retain(|&element| element != first && element != second);
        let mut added = vec![second];
        while let Some(member) = added.pop() {
            let tells_apart =
                |other: &mut usize| relation(*other, member) != relation(*other, first);
            added.extend(outside.extract_if(.., tells_apart));
        }
        !outside.is_empty()
    }
}
