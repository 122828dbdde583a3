//! A compound of SG-decreasing games is hypergraph Nim on their values, since the options of such a
//! game have exactly the values that the options of a Nim heap have.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};

use super::{HypergraphCompound, is_decreasing_by_theorem, offer_together};
use crate::catalogue::deduction::{Deduction, unless_too_large};
use crate::compounds::components::Components;
use crate::compounds::traits::{Inspection, Trait};
use crate::{Convention, Game, Moves, Outcome, Part, Result, Value};

const METHOD: &str = "hypergraph Nim on the values of SG-decreasing games";

pub(super) struct ByValues(Inspection);

impl ByValues {
    pub fn new() -> Self {
        Self(Inspection::brief(Trait::SgDecreasing))
    }

    /// The position of hypergraph Nim that plays like `at`.
    fn reduce(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        deduction: &mut Deduction<'_>,
    ) -> Result<Option<Part>> {
        let mut heaps = Vec::new();
        for parts in at {
            if !is_decreasing_by_theorem(parts) && !self.0.confirms(parts, deduction)? {
                return Ok(None);
            }
            heaps.push(deduction.nimber(parts)?.size().clone());
        }
        game.nim.position(&heaps).map(Some)
    }
}

impl Solver<HypergraphCompound> for ByValues {
    fn value(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        let mut deduction = Deduction::new(oracle, METHOD);
        let Some(nim) = self.reduce(game, at, &mut deduction)? else { return Ok(None) };
        Ok(unless_too_large(deduction.nimber(&[nim]))?
            .map(|value| deduction.conclude(value.into())))
    }

    fn outcome(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        let mut deduction = Deduction::new(oracle, METHOD);
        let Some(nim) = self.reduce(game, at, &mut deduction)? else { return Ok(None) };
        Ok(unless_too_large(deduction.outcome(&[nim], convention))?
            .map(|outcome| deduction.conclude(outcome)))
    }

    fn moves_to(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Components>,
    ) -> Answer<Coverage> {
        let mut deduction = Deduction::new(oracle, METHOD);
        let Some(nim) = self.reduce(game, at, &mut deduction)? else { return Ok(None) };
        let heaps = nim.numbers().unwrap_or_default();
        let listed = deduction.steps(&nim, goal)?.into_iter().try_for_each(|step| {
            let after = step.to[0].numbers().unwrap_or_default().into_iter().enumerate();
            let lowered = after.filter(|(place, left)| *left != heaps[*place]);
            let choices = lowered
                .map(|(place, left)| Ok((place, deduction.plays_to(&at[place], &left.into())?)));
            offer_together(at, &choices.collect::<Result<Vec<_>>>()?, moves)
        });
        deduction.listing(listed)
    }
}
