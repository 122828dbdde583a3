//! P-positions as a union of a few clauses, up to the symmetries of the game.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use itertools::iproduct;

use super::atoms::atoms;
use super::clauses::{best_clause, scopes};
use super::comparisons::{Comparison, bounds, comparisons, linear_comparisons};
use super::symmetry::Group;
use super::{Findings, Formula, Sample};
use crate::questions::guess::Subject;
use crate::{Budget, Result};

const MAX_CLAUSES: usize = 6;
/// A dearer equivalence is shorter than the same condition in clauses, but harder to read.
const DEAREST_EQUIVALENCE: usize = 13;
/// A clause must explain at least one in so many of the points that are left.
const LEAST_SHARE: usize = 6;
/// The same, before its images are counted.
const LEAST_SHARE_OF_AN_IMAGE: usize = 40;

/// Describes the P-positions, or else the others, in the sample's own variables. With a group, it
/// describes them by a condition that some image of each one meets.
pub fn search(sample: &Sample, group: Option<&Group>, budget: &Budget) -> Result<Vec<Findings>> {
    let (view, sides, method) = match group {
        Some(group) => (&group.view, &[1][..], "conditions up to symmetry"),
        None => (sample, &[1, 0][..], "conditions"),
    };
    let any = Cover { sample, comparisons: comparisons(view, &atoms(view)), group };
    let mut formulas = any.search(sides, budget)?;
    formulas.extend(any.equivalence());
    let mut found = Vec::new();
    for with_nim_sums in [false, true] {
        let linear = Cover { sample, comparisons: linear_comparisons(view, with_nim_sums), group };
        found.push((method, linear.search(sides, budget)?));
    }
    found.push((method, formulas));
    Ok(found)
}

/// The P-positions as a union of boxes, up to symmetry. Near the axes, richer comparisons fit by
/// accident.
pub fn boxes(sample: &Sample, budget: &Budget) -> Result<Vec<Formula>> {
    if sample.subject != Subject::Losing {
        return Ok(Vec::new());
    }
    let group = Group::of(sample, &[]);
    let view = group.as_ref().map_or(sample, |group| &group.view);
    Cover { sample, comparisons: bounds(view), group: group.as_ref() }.search(&[1], budget)
}

struct Cover<'a> {
    sample: &'a Sample,
    comparisons: Vec<Comparison>,
    group: Option<&'a Group>,
}

impl Cover<'_> {
    fn search(&self, sides: &[i64], budget: &Budget) -> Result<Vec<Formula>> {
        let mut found = Vec::new();
        for (scope, &side) in iproduct!(&scopes(self.sample), sides) {
            self.cover(scope, side, &mut found, budget)?;
        }
        Ok(found)
    }

    /// The P-positions as those at which two comparisons agree, or at which they differ.
    fn equivalence(&self) -> Option<Formula> {
        let comparisons = self.comparisons.iter().filter(|_| self.group.is_none());
        let by_set: HashMap<_, _> = comparisons.clone().map(|test| (&test.holds, test)).collect();
        let sides = [("!=", 1), ("==", 0)].map(|(sign, side)| {
            (sign, self.sample.mask(|place| self.sample.values[place] == side))
        });
        let pairs = iproduct!(comparisons, &sides).filter_map(|(first, (sign, differing))| {
            let second = by_set.get(&(&first.holds ^ differing))?;
            (first.cost + second.cost <= DEAREST_EQUIVALENCE)
                .then(|| first.write(true).join(sign, &second.write(true)))
        });
        pairs.min_by_key(Formula::size)
    }

    /// Adds clauses until they take in every point of the scope that has the value `side`.
    fn cover(
        &self,
        scope: &FixedBitSet,
        side: i64,
        found: &mut Vec<Formula>,
        budget: &Budget,
    ) -> Result<()> {
        let Self { sample, comparisons, group } = self;
        let [mut wanted, forbidden] = [side, 1 - side]
            .map(|value| sample.mask(|place| scope[place] && sample.values[place] == value));
        let mut clauses = Vec::new();
        let mut covered = sample.mask(|_| false);
        while clauses.len() < MAX_CLAUSES && !wanted.is_clear() {
            budget.spend((comparisons.len() * scope.len() / 8) as u64)?;
            let left = wanted.count_ones(..);
            let least = left / if group.is_some() { LEAST_SHARE_OF_AN_IMAGE } else { LEAST_SHARE };
            let Some(clause) = best_clause(sample, comparisons, [&wanted, &forbidden], least)
            else {
                break;
            };
            covered |= group.map_or(clause.holds.clone(), |group| group.closure(&clause.holds));
            wanted.difference_with(&covered);
            clauses.push(clause.formula);
            let union = Formula::chain("or", clauses.iter().cloned());
            let union = group.map_or(union.clone(), |group| group.any(&union));
            let formula = if side == 1 { union } else { union.negated() };
            found.extend(
                sample.amend(formula, |place| if covered[place] { side } else { 1 - side }),
            );
            if left - wanted.count_ones(..) < left / LEAST_SHARE {
                break;
            }
        }
        Ok(())
    }
}
