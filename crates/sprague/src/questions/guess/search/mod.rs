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
mod lines;
mod lookup;
mod nim_sums;
pub mod periodic;
mod recurrence;
mod residues;
mod sample;
mod sequences;
mod steps;
mod symmetry;
mod terms;
mod translation;

use super::Subject;
use crate::{Budget, Result};
pub use formula::Formula;
pub use sample::Sample;
use sample::UNDEFINED;
pub use sequences::Form;

/// What one search found, under the name that reports give it.
pub type Findings = (&'static str, Vec<Formula>);

/// The searches that fit a form are quick. Those that enumerate expressions are thorough.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    Quick,
    Thorough,
}

/// The searches whose formulas state lines, curves or steps, which no enumeration would better.
pub const SAY_WHERE: [&str; 3] =
    ["conditions", "a sequence of positions", "the inverse of a sequence"];

/// The formulas of the searches of this effort, but that for a period.
pub fn all(sample: &Sample, effort: Effort, budget: &Budget) -> Result<Vec<Findings>> {
    if effort == Effort::Quick {
        return budget.check().map(|()| quick(sample));
    }
    let mut found = thorough(sample, budget)?;
    let is_short_of_formulas = found.iter().all(|(_, formulas)| formulas.is_empty());
    if let Some(translation) = translation::Translation::of(sample).filter(|_| is_short_of_formulas)
    {
        let rest = &translation.rest;
        let others = quick(rest).into_iter().chain(thorough(rest, budget)?).flat_map(|it| it.1);
        for formulas in [conditions::boxes(rest, budget)?, others.collect()] {
            let widened = formulas.iter().map(|formula| translation.widen(formula));
            found.push(("a translation", widened.collect()));
        }
    }
    Ok(found)
}

/// The formulas for a sample whose first coordinates are parameters.
pub fn with_parameters(sample: &Sample, budget: &Budget) -> Result<Vec<Formula>> {
    let found = thorough(sample, budget)?.into_iter().flat_map(|found| found.1);
    Ok(found.chain(lookup::search(sample)).collect())
}

fn quick(sample: &Sample) -> Vec<Findings> {
    let sorted = symmetry::sorted(sample);
    let mut found = match sample.subject {
        Subject::Losing => vec![
            (SAY_WHERE[0], Vec::from_iter(lines::search(&sorted))),
            (SAY_WHERE[1], curves::losing(&sorted)),
        ],
        Subject::Values => vec![("a closed form", Vec::from_iter(curves::values(sample)))],
    };
    found.extend([
        ("a table of residues", lookup::search(&sorted)),
        ("one digit", lookup::by_digit(sample)),
        (SAY_WHERE[2], steps::search(sample)),
        ("self-similarity", recurrence::search(sample)),
        ("columns of digits", digits::search(sample)),
    ]);
    found
}

fn thorough(sample: &Sample, budget: &Budget) -> Result<Vec<Findings>> {
    let sorted = symmetry::sorted(sample);
    if sample.subject == Subject::Values {
        return Ok(vec![
            ("an expression, by cases", cases::search(&sorted, budget)?),
            ("a nim-sum", Vec::from_iter(nim_sums::search(sample, budget)?)),
        ]);
    }
    let mut found = conditions::search(&sorted, None, budget)?;
    if let Some(group) = symmetry::Group::of(sample, &sorted.classes) {
        if !sorted.classes.is_empty() {
            found.extend(conditions::search(sample, None, budget)?);
        }
        found.extend(conditions::search(sample, Some(&group), budget)?);
    }
    Ok(found)
}
