//! The searches for formulas. They see a table of numbers and nothing of the game, and each is
//! bounded by a count of work, so that it gives the same formulas on any machine.
//!
//! Whatever a search returns is right on the whole sample, with its exceptions listed.

mod atoms;
mod cases;
mod clauses;
mod comparisons;
mod conditions;
mod curves;
mod digits;
mod formula;
mod lookup;
mod nim_sums;
pub mod periodic;
mod recurrence;
mod sample;
mod sequences;
mod symmetry;
mod terms;
mod translation;

use super::Subject;
use crate::{Budget, Result};
pub use formula::Formula;
pub use sample::Sample;
use sample::UNDEFINED;

/// What one search found, under the name that reports give it.
pub type Findings = (&'static str, Vec<Formula>);

/// The formulas of every search but that for a period.
pub fn all(sample: &Sample, budget: &Budget) -> Result<Vec<Findings>> {
    let mut found = direct(sample, budget)?;
    let is_short_of_formulas = found.iter().all(|(_, formulas)| formulas.is_empty());
    if let Some(translation) = translation::Translation::of(sample).filter(|_| is_short_of_formulas)
    {
        let formulas = direct(&translation.rest, budget)?.into_iter().flat_map(|found| found.1);
        found.push(("a translation", formulas.map(|rest| translation.widen(&rest)).collect()));
    }
    Ok(found)
}

fn direct(sample: &Sample, budget: &Budget) -> Result<Vec<Findings>> {
    let sorted = symmetry::sorted(sample);
    let mut found = vec![
        ("a table of residues", lookup::search(&sorted)),
        ("self-similarity", recurrence::search(sample)),
        ("columns of digits", digits::search(sample)),
    ];
    budget.check()?;
    match sample.subject {
        Subject::Losing => {
            found.push(("a sequence of positions", curves::losing(&sorted)));
            found.extend(conditions::search(&sorted, None, budget)?);
            if let Some(group) = symmetry::Group::of(sample, &sorted.classes) {
                if !sorted.classes.is_empty() {
                    found.extend(conditions::search(sample, None, budget)?);
                }
                found.extend(conditions::search(sample, Some(&group), budget)?);
            }
        }
        Subject::Values => found.extend([
            ("a closed form", Vec::from_iter(curves::values(sample))),
            ("an expression, by cases", cases::search(&sorted, budget)?),
            ("a nim-sum", Vec::from_iter(nim_sums::search(sample, budget)?)),
        ]),
    }
    Ok(found)
}
