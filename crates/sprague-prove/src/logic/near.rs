//! What a formula says near the origin, where its comparisons with large constants never change.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;
use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use sprague_core::Natural;

use super::{Formula, Logic, Node, truth};
use crate::automaton::Comparison;

impl Logic {
    /// The sizes of the constants in a formula's comparisons, from the largest down.
    pub fn constants(&self, formula: Formula) -> Vec<Natural> {
        let (mut pending, mut seen, mut sizes) = (vec![formula], HashSet::new(), Vec::new());
        while let Some(formula) = pending.pop() {
            match self.node(formula) {
                _ if !seen.insert(formula) => {}
                Node::Compare(_, form) => sizes.push((&form.constant).unsigned_abs()),
                Node::Not(inner) | Node::Exists(_, inner) => pending.push(*inner),
                Node::And(all) | Node::Or(all) => pending.extend(all),
                _ => {}
            }
        }
        sizes.into_iter().sorted().rev().dedup().collect()
    }

    /// The formula in which each comparison with a constant of at least this size has the truth
    /// that it has at the origin.
    pub fn near_origin(&mut self, formula: Formula, horizon: &Natural) -> Formula {
        self.settled(formula, horizon, &mut HashMap::new())
    }

    fn settled(
        &mut self,
        formula: Formula,
        horizon: &Natural,
        known: &mut HashMap<Formula, Formula>,
    ) -> Formula {
        if let Some(&near) = known.get(&formula) {
            return near;
        }
        let mut each = |this: &mut Self, all: &[Formula]| {
            all.iter().map(|&one| this.settled(one, horizon, known)).collect_vec()
        };
        let near = match self.node(formula).clone() {
            Node::Compare(comparison, form) if (&form.constant).unsigned_abs() >= *horizon => {
                truth(comparison == Comparison::AtMost && form.constant < IBig::ZERO)
            }
            Node::Not(inner) => {
                let inner = each(self, &[inner])[0];
                self.not(inner)
            }
            Node::Exists(hidden, inner) => {
                let inner = each(self, &[inner])[0];
                self.exists(&hidden, inner)
            }
            Node::And(all) => {
                let all = each(self, &all);
                self.and(all)
            }
            Node::Or(any) => {
                let any = each(self, &any);
                self.or(any)
            }
            _ => formula,
        };
        known.insert(formula, near);
        near
    }
}
