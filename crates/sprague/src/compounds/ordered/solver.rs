//! Values, Grundy sets and moves of an ordered join, module by module.

use std::sync::Arc;

use hashbrown::HashMap;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::NimberSet;

use super::OrderedJoin;
use super::modules::Module;
use super::prime::{Opening, PrimeSearch};
use crate::catalogue::deduction::{Deduction, unless_too_large};
use crate::compounds::components::{Components, Play, live};
use crate::{Moves, Natural, Result, Value};

const METHOD: &str = "Grundy sets over the modules of the order";

/// The decomposition of the order on each set of live elements met so far.
#[derive(Default)]
pub(super) struct ByModules(HashMap<Vec<usize>, Arc<Module>>);

struct Join<'a> {
    at: &'a Components,
    deduction: Deduction<'a>,
}

impl ByModules {
    fn start<'a>(
        &mut self,
        order: &OrderedJoin,
        at: &'a Components,
        oracle: &'a mut dyn Oracle,
    ) -> Result<(Arc<Module>, Join<'a>)> {
        let live = live(at, oracle.budget())?;
        if !self.0.contains_key(&live) {
            self.0.insert(live.clone(), Arc::new(order.decompose(&live, oracle.budget())?));
        }
        Ok((Arc::clone(&self.0[&live]), Join { at, deduction: Deduction::new(oracle, METHOD) }))
    }
}

impl Join<'_> {
    fn value(&mut self, module: &Module) -> Result<Natural> {
        match module {
            Module::Element(place) => Ok(self.deduction.nimber(&self.at[*place])?.size().clone()),
            Module::Antichain(members) => {
                members.iter().try_fold(Natural::ZERO, |sum, member| Ok(sum ^ self.value(member)?))
            }
            Module::Chain(members) => {
                let top = members.len() - 1;
                let value = self.value(&members[top])?;
                members[..top]
                    .iter()
                    .try_rfold(value, |above, lower| Ok(self.set(lower)?.missing(&above)))
            }
            Module::Prime { members, above } => {
                Ok(values_of(&self.openings(members, above, false)?).mex())
            }
        }
    }

    fn set(&mut self, module: &Module) -> Result<NimberSet> {
        let none = NimberSet::default();
        match module {
            Module::Element(place) => self.deduction.option_values(&self.at[*place]),
            Module::Antichain(members) => {
                members.iter().try_fold(none, |sum, member| Ok(sum.beside(&self.set(member)?)))
            }
            Module::Chain(members) => {
                members.iter().try_rfold(none, |above, lower| Ok(self.set(lower)?.under(&above)))
            }
            Module::Prime { members, above } => {
                Ok(values_of(&self.openings(members, above, true)?))
            }
        }
    }

    /// The moves of a prime module. Unless `all` are needed, a member with nothing above it stands
    /// as a Nim heap, which keeps the value.
    fn openings(
        &mut self,
        members: &[Module],
        above: &[Vec<usize>],
        all: bool,
    ) -> Result<Vec<Opening>> {
        let set = |(member, above): (&Module, &Vec<usize>)| match all || !above.is_empty() {
            true => self.set(member),
            false => self.value(member).map(NimberSet::below),
        };
        let sets: Vec<NimberSet> = members.iter().zip(above).map(set).collect::<Result<_>>()?;
        PrimeSearch::new(above, &sets, self.deduction.budget())?.openings()
    }

    /// Adds the moves that give `module` the value `target`, each with its place.
    fn plays(
        &mut self,
        module: &Module,
        target: &Natural,
        found: &mut Vec<(usize, Play)>,
    ) -> Result<()> {
        match module {
            Module::Element(place) => {
                let plays = self.deduction.plays_to(&self.at[*place], &target.clone().into())?;
                found.extend(plays.into_iter().map(|play| (*place, play)));
            }
            Module::Antichain(members) => {
                let change = self.value(module)? ^ target;
                for member in members {
                    let wanted = self.value(member)? ^ &change;
                    self.plays(member, &wanted, found)?;
                }
            }
            Module::Chain(members) => {
                let mut wanted = target.clone();
                let mut level = 0;
                while level + 1 < members.len()
                    && let Some(rank) = self.set(&members[level])?.rank_of_missing(&wanted)
                {
                    (wanted, level) = (rank, level + 1);
                }
                self.plays(&members[level], &wanted, found)?;
            }
            Module::Prime { members, above } => {
                let all = unless_too_large(self.openings(members, above, true))?;
                if all.is_none() {
                    self.deduction.coverage = Coverage::Some;
                }
                for opening in all.map_or_else(|| self.openings(members, above, false), Ok)? {
                    if Natural::from(opening.value) == *target {
                        self.plays(&members[opening.member], &opening.left.into(), found)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn values_of(openings: &[Opening]) -> NimberSet {
    openings.iter().map(|opening| opening.value.into()).collect()
}

impl Solver<OrderedJoin> for ByModules {
    fn value(
        &mut self,
        order: &OrderedJoin,
        at: &Components,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        let (module, mut join) = self.start(order, at, oracle)?;
        let value = join.value(&module)?;
        Ok(Some(join.deduction.conclude(value.into())))
    }

    fn option_values(
        &mut self,
        order: &OrderedJoin,
        at: &Components,
        oracle: &mut dyn Oracle,
    ) -> Answer<NimberSet> {
        let (module, mut join) = self.start(order, at, oracle)?;
        let set = join.set(&module)?;
        Ok(Some(join.deduction.conclude(set)))
    }

    fn moves_to(
        &mut self,
        order: &OrderedJoin,
        at: &Components,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Components>,
    ) -> Answer<Coverage> {
        let Goal::Value(target) = goal else { return Ok(None) };
        let ((module, mut join), mut found) = (self.start(order, at, oracle)?, Vec::new());
        join.plays(&module, target.size(), &mut found)?;
        let offer =
            |(place, Play { to, label })| order.offer(at, place, to, &|| label.clone(), moves);
        join.deduction.listing(found.into_iter().try_for_each(offer))
    }
}
