//! Outcomes and winning moves in the solved cases.

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::game::{Answer, Coverage, Goal, Oracle, Solver};
use sprague_core::value::{Known, Trail};

use super::cases::Theory;
use super::descent::{Descent, columns};
use super::system::System;
use super::{Circle, set_of};
use crate::catalogue::heap_lists::moves::{Heaps, offer};
use crate::{AnyGame, Convention, Flow, Game, Moves, Natural, Outcome, Part, Result, Value};

/// The theory for each number of heaps met so far.
#[derive(Default)]
pub(super) struct SolvedCases(HashMap<usize, Option<Known<Theory>>>);

impl SolvedCases {
    /// The theory of the position, with a trail that starts from it.
    fn of(&mut self, game: &Circle, at: &Heaps) -> Result<Option<(&Theory, Trail)>> {
        if !self.0.contains_key(&at.len()) {
            self.0.insert(at.len(), game.theory(at.len())?);
        }
        Ok(self.0[&at.len()].as_ref().map(|known| {
            let mut trail = Trail::default();
            trail.take(Known::new((), known.basis, known.method.clone()));
            (&known.answer, trail)
        }))
    }
}

fn arranged<'a>(heaps: &'a [Natural], order: &[usize]) -> Vec<&'a Natural> {
    order.iter().map(|&place| &heaps[place]).collect()
}

fn parts(game: &AnyGame, groups: &[Vec<usize>], heaps: &[Natural]) -> Result<Vec<Part>> {
    let part = |group: &Vec<usize>| {
        game.position(&group.iter().map(|&place| heaps[place].clone()).collect_vec())
    };
    groups.iter().map(part).collect()
}

fn nim_sum_from(heaps: &[Natural], first: usize) -> Natural {
    heaps.iter().skip(first).step_by(2).fold(Natural::ZERO, |sum, heap| sum ^ heap)
}

/// The losing positions with an empty heap at `empty` that keep as much as they can: one of its two
/// neighbours, and either the other neighbour or the least far heap.
fn facing_positions(heaps: &[Natural], empty: usize, apart: usize) -> impl Iterator<Item = Heaps> {
    let count = heaps.len();
    let sides = [(empty + apart) % count, (empty + count - apart) % count];
    let far = (0..count).filter(|place| *place != empty && !sides.contains(place));
    let level =
        far.map(|place| heaps[place].clone()).fold(&heaps[sides[0]] + &heaps[sides[1]], Ord::min);
    (0..2).filter_map(move |kept| {
        let size = Some(&heaps[sides[kept]]).filter(|&size| *size <= level)?;
        let mut to = vec![level.clone(); count];
        (to[empty], to[sides[kept]], to[sides[1 - kept]]) =
            (Natural::ZERO, size.clone(), &level - size);
        Some(to)
    })
}

fn offer_solutions(
    game: &Circle,
    at: &Heaps,
    (systems, orders): (&[System], &[Vec<usize>]),
    moves: &mut Moves<'_, Heaps>,
) -> Flow {
    let facets = game.facets(at.len()).unwrap_or_default();
    for order in orders {
        let old = columns(&arranged(at, order));
        for (facet, system) in facets.iter().cartesian_product(systems) {
            let free = set_of(order.iter().positions(|place| facet >> place & 1 == 1)) as u8;
            Descent::new(system, free).each_solution(&old, moves.budget(), |heap| {
                let mut to = at.clone();
                order.iter().enumerate().for_each(|(index, &place)| to[place] = heap(index));
                if to == *at { Ok(()) } else { offer(at, &to, moves) }
            })?;
        }
    }
    Ok(())
}

fn offer_two_nims(at: &Heaps, moves: &mut Moves<'_, Heaps>) -> Flow {
    let [even, odd] = [0, 1].map(|first| {
        let sum = nim_sum_from(at, first);
        let sizes = (first..at.len()).step_by(2).map(|place| (place, &at[place] ^ &sum));
        // A half that already loses has one choice, which is to change nothing.
        let most = if sum.is_zero() { 1 } else { at.len() };
        sizes.filter(|(place, size)| *size <= at[*place]).take(most).collect_vec()
    });
    even.into_iter().cartesian_product(odd).try_for_each(|(even, odd)| {
        let mut to = at.clone();
        (to[even.0], to[odd.0]) = (even.1, odd.1);
        if to == *at { Ok(()) } else { offer(at, &to, moves) }
    })
}

/// The options that meet `goal`, found in the parts of another game.
fn options_through(
    (game, groups): (&AnyGame, &[Vec<usize>]),
    at: &Heaps,
    goal: &Goal,
    oracle: &mut dyn Oracle,
    trail: &mut Trail,
) -> Result<(Vec<Heaps>, Coverage)> {
    let (parts, most) = (parts(game, groups, at)?, oracle.options().max_moves.saturating_add(1));
    let mut options = Vec::new();
    let mut coverage = Coverage::All;
    for (index, group) in groups.iter().enumerate() {
        let rest = trail.take(oracle.value(&[&parts[..index], &parts[index + 1..]].concat())?);
        let goal = match (goal, rest.nimber()) {
            (Goal::Value(target), Some(rest)) => Goal::Value(target ^ rest),
            _ => goal.clone(),
        };
        let found = match oracle.moves_to(&parts[index], &goal, most) {
            Err(error) if error.kind() == crate::ErrorKind::Size => None,
            found => Some(trail.take(found?)),
        };
        if found.as_ref().is_none_or(|found| found.coverage == Coverage::Some) {
            coverage = Coverage::Some;
        }
        for sizes in found
            .iter()
            .flat_map(|found| &found.steps)
            .filter_map(|step| step.to.first()?.numbers())
        {
            let mut to = at.clone();
            group.iter().zip(sizes).for_each(|(&place, size)| to[place] = size);
            options.push(to);
        }
    }
    Ok((options, coverage))
}

impl Solver<Circle> for SolvedCases {
    fn value(&mut self, game: &Circle, at: &Heaps, oracle: &mut dyn Oracle) -> Answer<Value> {
        let Some((Theory::Another { game, groups, has_values: true }, mut trail)) =
            self.of(game, at)?
        else {
            return Ok(None);
        };
        let value = trail.take(oracle.value(&parts(game, groups, at)?)?);
        Ok(Some(trail.conclude(value)))
    }

    fn outcome(
        &mut self,
        game: &Circle,
        at: &Heaps,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        let Some((theory, mut trail)) = self.of(game, at)? else { return Ok(None) };
        let loses = match theory {
            Theory::Another { game, groups, .. } if groups.len() == 1 => {
                trail.take(oracle.outcome(&parts(game, groups, at)?, convention)?) == Outcome::P
            }
            _ if convention == Convention::Misere => return Ok(None),
            Theory::Another { .. } => return Ok(None),
            Theory::Systems { systems, orders } => orders.iter().any(|order| {
                let heaps = arranged(at, order);
                systems.iter().any(|system| system.holds(&heaps))
            }),
            Theory::TwoNims => (0..2).all(|first| nim_sum_from(at, first).is_zero()),
            &Theory::Facing { apart } => {
                (0..at.len()).any(|empty| facing_positions(at, empty, apart).contains(at))
            }
        };
        Ok(Some(trail.conclude(Outcome::losing_if(loses))))
    }

    fn moves_to(
        &mut self,
        game: &Circle,
        at: &Heaps,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Heaps>,
    ) -> Answer<Coverage> {
        let Some((theory, mut trail)) = self.of(game, at)? else { return Ok(None) };
        let wins = matches!(goal, Goal::Value(zero) if zero.is_zero());
        let (listed, coverage) = match theory {
            Theory::Another { game, groups, has_values } => {
                let is_value = matches!(goal, Goal::Value(_));
                if !(wins || if is_value { *has_values } else { groups.len() == 1 }) {
                    return Ok(None);
                }
                let (options, coverage) =
                    options_through((game, groups), at, goal, oracle, &mut trail)?;
                (options.iter().try_for_each(|to| offer(at, to, moves)), coverage)
            }
            _ if !wins => return Ok(None),
            Theory::Systems { systems, orders } => {
                (offer_solutions(game, at, (systems, orders), moves), Coverage::All)
            }
            Theory::TwoNims => (offer_two_nims(at, moves), Coverage::All),
            &Theory::Facing { apart } => {
                let is_legal = |to: &Heaps| {
                    let kept = (0..at.len()).filter(|&place| at[place] == to[place]).collect_vec();
                    let mut gaps = kept.iter().array_combinations().map(|[a, b]| b - a);
                    to != at && gaps.any(|gap| gap != apart && gap != at.len() - apart)
                };
                let options = (0..at.len()).flat_map(|empty| facing_positions(at, empty, apart));
                (options.filter(is_legal).try_for_each(|to| offer(at, &to, moves)), Coverage::Some)
            }
        };
        trail.conclude(coverage).listing(listed)
    }
}
