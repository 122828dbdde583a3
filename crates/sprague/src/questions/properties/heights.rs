//! The height of a position, and the properties that compare values with heights.

use hashbrown::HashMap;
use sprague_core::game::Oracle;
use sprague_core::text::shorten;
use sprague_engines::Effort;

use super::region::Region;
use super::report::Failure;
use super::{Property, Study};
use crate::catalogue::deduction::Deduction;
use crate::compounds::components::{component, nim_heap, write_component};
use crate::compounds::hypergraph::is_decreasing_by_theorem;
use crate::compounds::traits::{Fault, Inspection, Trait};
use crate::{Basis, Budget, Error, Game, Natural, Part, Result, Shape, Sum};

const FOLLOWERS: &str = "every position that can be reached";

fn name(wanted: Trait) -> &'static str {
    match wanted {
        Trait::SgDecreasing => "sg-decreasing",
        Trait::OneMove => "one-move",
    }
}

fn explain(wanted: Trait, fault: &Fault, write: impl Fn(&[Part]) -> String) -> Failure {
    let Fault { value, option_value, .. } = fault;
    let option = write(&fault.option);
    let reason = match wanted {
        Trait::SgDecreasing => {
            format!("its value is {value}, and its option {option} has the value {option_value}")
        }
        Trait::OneMove => format!("it can move, as to {option}, but no move ends the game"),
    };
    (write(&fault.at), reason)
}

impl Study {
    pub(super) fn trait_on_region(
        &mut self,
        wanted: Trait,
        region: &Region,
    ) -> Result<Vec<Property>> {
        let is_one_part = region.game.shape() != Shape::Heap || region.heaps == 1;
        // Heaps of one reach every induced hypergraph, so the theorem then covers all sizes.
        let ones = region.game.at_numbers(&vec![1; region.heaps]).ok().filter(|_| is_one_part);
        if self.allows_theorems() && ones.is_some_and(|ones| is_decreasing_by_theorem(&[ones])) {
            return Ok(vec![Property::proved(name(wanted), true, region.everywhere())]);
        }
        let cells = region.cells(self.planner.budget())?;
        let (mut inspection, mut deduction) =
            (Inspection::thorough(wanted), Deduction::open(&mut self.planner));
        let mut faults = cells
            .into_iter()
            .map(|cell| inspection.first_fault(&component(cell.parts), &mut deduction));
        let fault = faults.find_map(Result::transpose).transpose()?;
        let failure = fault.map(|fault| explain(wanted, &fault, |parts| region.write(parts)));
        Ok(vec![Property::checked(
            name(wanted),
            region.range(),
            failure,
            deduction.conclude(()).basis,
        )])
    }

    pub(super) fn trait_from(&mut self, wanted: Trait, position: &Sum) -> Result<Vec<Property>> {
        let parts = component(position.parts().to_vec());
        if self.allows_theorems() && is_decreasing_by_theorem(&parts) {
            return Ok(vec![Property::proved(name(wanted), true, FOLLOWERS.to_owned())]);
        }
        let mut deduction = Deduction::open(&mut self.planner);
        let fault = Inspection::thorough(wanted).first_fault(&parts, &mut deduction)?;
        let failure = fault.map(|fault| explain(wanted, &fault, write_component));
        Ok(vec![Property::checked(
            name(wanted),
            FOLLOWERS.to_owned(),
            failure,
            deduction.conclude(()).basis,
        )])
    }

    pub(super) fn jenkyns_mayberry(&mut self, region: &Region) -> Result<Vec<Property>> {
        let formula = region.game.theory().and_then(|theory| theory.jenkyns_mayberry(region.heaps));
        let Some(formula) = formula else { return Ok(Vec::new()) };
        if self.allows_theorems() && formula.is_proved() {
            return Ok(vec![Property::proved("jm", true, region.everywhere())]);
        }
        let cells = region.cells(self.planner.budget())?;
        let (mut deduction, mut failure) = (Deduction::open(&mut self.planner), None);
        for cell in cells {
            deduction.budget().check()?;
            let heaps: Vec<Natural> = cell.numbers.iter().map(|&heap| heap.into()).collect();
            let formula = formula.value(&heaps)?;
            let value = deduction.nimber(&cell.parts)?;
            if *value.size() != formula {
                let reason = format!("its value is {value}, and the formula gives {formula}");
                failure = Some((region.write(&cell.parts), reason));
                break;
            }
        }
        Ok(vec![Property::checked("jm", region.range(), failure, deduction.conclude(()).basis)])
    }

    pub(super) fn height(&mut self, position: &Sum) -> Result<Vec<Property>> {
        let (mut total, mut basis, mut known) = (Natural::ZERO, Basis::Computed, HashMap::new());
        for part in position.parts() {
            match self.allows_theorems().then(|| height_by_theorem(part)).flatten() {
                Some(height) => (total, basis) = (total + height, Basis::Proved),
                None => total += longest_play(part, &mut known, self.planner.budget())?,
            }
        }
        Ok(vec![Property::number("height", total, "this position".to_owned(), basis)])
    }
}

fn height_by_theorem(part: &Part) -> Option<Natural> {
    match part.game().theory() {
        Some(theory) => theory.height(&part.numbers()?),
        None => nim_heap(part),
    }
}

/// The most moves that play can last. In `known`, `None` marks the positions on the present path.
fn longest_play(
    root: &Part,
    known: &mut HashMap<Part, Option<u64>>,
    budget: &Budget,
) -> Result<u64> {
    let (mut effort, mut stack) =
        (Effort::new(budget, std::slice::from_ref(root)), vec![root.clone()]);
    while let Some(part) = stack.last().cloned() {
        let (waiting, mut longest) = (stack.len(), 0);
        if known.entry(part.clone()).or_default().is_some() {
            stack.pop();
            continue;
        }
        part.each_move(&effort.budget().clone(), |option| {
            effort.step(known.len(), 256 * (known.len() + stack.len()))?;
            let mut length = 1;
            for piece in option.to {
                match known.get(piece) {
                    Some(Some(height)) => length += height,
                    Some(None) => {
                        let message = format!("play from {} can go on for ever", shorten(root));
                        return Err(Error::input(message).into());
                    }
                    None => stack.push(piece.clone()),
                }
            }
            longest = longest.max(length);
            Ok(())
        })?;
        if stack.len() == waiting {
            known.insert(part, Some(longest));
        }
    }
    Ok(known[root].unwrap_or(0))
}
