//! Smith's theorems on compounds, which hold whatever the games are.

use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_engines::explore::bounded;

use super::{Connective, HypergraphCompound, offer_together};
use crate::catalogue::deduction::{Deduction, unless_too_large};
use crate::compounds::components::{
    Components, Play, STEPS_PER_OPTION, each_option, live, nim_heap, settle,
};
use crate::{Convention, Moves, Natural, Nimber, Outcome, Part, Result, Stop, Value};

/// Where every edge is one vertex, the compound is the ordinary sum.
pub(super) struct Disjunctive;

const SUM: &str = "the nim-sum of the games";

impl Solver<HypergraphCompound> for Disjunctive {
    fn value(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        oracle: &mut dyn Oracle,
    ) -> Answer<Value> {
        if game.kind(at.len()) != Connective::Disjunctive {
            return Ok(None);
        }
        let mut deduction = Deduction::new(oracle, SUM);
        let value = deduction.nimber(&at.concat())?;
        Ok(Some(deduction.conclude(value.into())))
    }

    fn moves_to(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Components>,
    ) -> Answer<Coverage> {
        let (Goal::Value(target), Connective::Disjunctive) = (goal, game.kind(at.len())) else {
            return Ok(None);
        };
        let mut deduction = Deduction::new(oracle, SUM);
        let change = &deduction.nimber(&at.concat())? ^ target;
        let listed = at.iter().enumerate().try_for_each(|(place, parts)| {
            let wanted = &deduction.nimber(parts)? ^ &change;
            offer_together(at, &[(place, deduction.plays_to(parts, &wanted)?)], moves)
        });
        deduction.listing(listed)
    }
}

/// The compound is lost when every game is, so a winner moves in just the games that are won.
pub(super) struct Selective;

const ALL_LOST: &str = "Smith's rule for selective compounds";

impl Solver<HypergraphCompound> for Selective {
    fn outcome(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        if convention == Convention::Misere || game.kind(at.len()) != Connective::Selective {
            return Ok(None);
        }
        let mut deduction = Deduction::new(oracle, ALL_LOST);
        let won = won_games(at, &mut deduction)?;
        Ok(won.map(|won| deduction.conclude(Outcome::losing_if(won.is_empty()))))
    }

    fn moves_to(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Components>,
    ) -> Answer<Coverage> {
        if *goal != Goal::Value(Nimber::ZERO) || game.kind(at.len()) != Connective::Selective {
            return Ok(None);
        }
        let mut deduction = Deduction::new(oracle, ALL_LOST);
        let Some(won) = won_games(at, &mut deduction)? else { return Ok(None) };
        let wins = |place: usize| Ok((place, deduction.plays_to(&at[place], &Nimber::ZERO)?));
        let choices: Vec<_> = won.into_iter().map(wins).collect::<Result<_>>()?;
        deduction.listing(offer_together(at, &choices, moves))
    }
}

/// The places of the games that the player to move wins, unless one is a draw.
fn won_games(at: &Components, deduction: &mut Deduction<'_>) -> Result<Option<Vec<usize>>> {
    let mut won = Vec::new();
    for (place, parts) in at.iter().enumerate() {
        match deduction.outcome(parts, Convention::Normal)? {
            Outcome::N => won.push(place),
            Outcome::P => {}
            Outcome::D => return Ok(None),
        }
    }
    Ok(Some(won))
}

/// The game that ends first decides, so each player hurries where he wins and stalls elsewhere.
pub(super) struct Conjunctive;

const FIRST_END: &str = "the least remoteness of the games";

fn remoteness(
    parts: &[Part],
    convention: Convention,
    deduction: &mut Deduction<'_>,
) -> Result<Natural> {
    let longest = Natural::from(if convention == Convention::Misere { 2u8 } else { 1 });
    match parts {
        [] => Ok(Natural::ZERO),
        [part] if let Some(heap) = nim_heap(part) => Ok(heap.min(longest)),
        _ => deduction.remoteness(parts, convention),
    }
}

/// A move that lowers the remoteness by exactly one.
fn best_play(
    parts: &[Part],
    convention: Convention,
    deduction: &mut Deduction<'_>,
) -> Result<Vec<Play>> {
    let wanted = remoteness(parts, convention, deduction)? - 1u8;
    if matches!(parts, [part] if nim_heap(part).is_some()) {
        return deduction.plays_to(parts, &wanted.into());
    }
    let mut best = Vec::new();
    bounded(parts, &deduction.budget().clone(), |meter| {
        settle(each_option(parts, &meter.budget().clone(), &mut |to, label| {
            meter.spend(STEPS_PER_OPTION)?;
            if remoteness(&to, convention, deduction)? != wanted {
                return Ok(());
            }
            best.push(Play { to, label: label() });
            Err(Stop::Enough)
        }))
    })?;
    Ok(best)
}

fn is_lost(remoteness: &Natural, convention: Convention) -> bool {
    remoteness % 2u8 == u8::from(convention == Convention::Misere)
}

impl Solver<HypergraphCompound> for Conjunctive {
    fn remoteness(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Natural> {
        if game.kind(at.len()) != Connective::Conjunctive {
            return Ok(None);
        }
        let mut deduction = Deduction::new(oracle, FIRST_END);
        if live(at, deduction.budget())?.len() < at.len() {
            return Ok(Some(deduction.conclude(Natural::ZERO)));
        }
        let lengths = at.iter().map(|parts| remoteness(parts, convention, &mut deduction));
        let lengths = unless_too_large(lengths.collect::<Result<Vec<_>>>())?;
        Ok(lengths.into_iter().flatten().min().map(|least| deduction.conclude(least)))
    }

    fn outcome(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        let outcome = |length| Outcome::losing_if(is_lost(&length, convention));
        Ok(self.remoteness(game, at, convention, oracle)?.map(|length| length.map(outcome)))
    }

    fn moves_to(
        &mut self,
        game: &HypergraphCompound,
        at: &Components,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Components>,
    ) -> Answer<Coverage> {
        let convention = match goal {
            Goal::Value(target) if target.is_zero() => Convention::Normal,
            Goal::MisereWin => Convention::Misere,
            _ => return Ok(None),
        };
        let Some(length) = self.remoteness(game, at, convention, oracle)? else { return Ok(None) };
        let mut deduction = Deduction::new(oracle, FIRST_END);
        let length = deduction.rely_on(length);
        if length.is_zero() || is_lost(&length, convention) {
            return deduction.listing(Ok(()));
        }
        let best = at.iter().map(|parts| best_play(parts, convention, &mut deduction));
        let choices: Vec<_> = best.collect::<Result<Vec<_>>>()?.into_iter().enumerate().collect();
        deduction.coverage = Coverage::Some;
        deduction.listing(offer_together(at, &choices, moves))
    }
}
