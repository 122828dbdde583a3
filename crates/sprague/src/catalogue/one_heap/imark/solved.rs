//! The solved cases with one divisor. `docs/internals/proofs-heaps.md` proves their forms.

use std::iter::successors;

use sprague_core::game::{Answer, Oracle, Solver};
use sprague_core::value::Known;

use super::{IMark, small};
use crate::catalogue::losses::Losses;
use crate::{Budget, Convention, Natural, Outcome, Result, Value};

const SOPENA: &str = "Sopena's periodic outcomes";

pub(super) struct SolvedCases;

/// `t` and `d`, if the amounts are 1 to `t - 1` and `d` is the only divisor.
fn interval_case(game: &IMark) -> Option<(usize, &Natural)> {
    let [divisor] = &game.divisors[..] else { return None };
    (game.memory() == game.amounts.len()).then_some((game.amounts.len() + 1, divisor))
}

/// The losing heaps, where they are periodic.
pub(super) fn losses(game: &IMark, play: Convention) -> Option<Known<Losses>> {
    let (t, d) = interval_case(game).filter(|&(t, d)| d % t != 1)?;
    let change = if play == Convention::Misere { Natural::ZERO } else { d * t };
    let lost = format!("h[0] % {t} == (0 if h[0] < {change} else 1)");
    Some(Known::proved(Losses::when(lost), SOPENA))
}

/// How many of `first`, `d(first + step)`, ... lie below `heap`; `None` if the heap is among them.
fn passed(
    first: Natural,
    (d, step): (&Natural, u8),
    heap: &Natural,
    budget: &Budget,
) -> Result<Option<usize>> {
    let mut count = 0;
    for member in successors(Some(first), |x| Some(d * (x + step))).take_while(|x| x <= heap) {
        if member == *heap {
            return Ok(None);
        }
        count += 1;
        budget.spend(30 + member.as_words().len() as u64)?;
    }
    Ok(Some(count))
}

/// S = {1}, D = {2}.
fn halving(heap: &Natural) -> usize {
    match heap.trailing_zeros() {
        _ if *heap < Natural::from(4u8) => usize::from(heap % 2u8),
        Some(0) | None => 0,
        Some(twos) => {
            1 + usize::from(twos.is_multiple_of(2) != (heap >> twos == Natural::from(3u8)))
        }
    }
}

/// S = {1, ..., t - 1} and d mod t = 1. The pattern `n mod t` slips one place at each member of the
/// orbit of `td`, and is bent from the member of the orbit of `d` before it.
fn slipping(t: usize, d: &Natural, heap: &Natural, budget: &Budget) -> Result<usize> {
    let Some(slips) = passed(d * t, (d, 1), heap, budget)? else { return Ok(t) };
    let place = (heap % t + t - slips % t) % t;
    if t == 2 {
        return Ok(if heap == d { 2 } else { place });
    }
    Ok(match (passed(d.clone(), (d, 1), heap, budget)?, place) {
        (None, _) => t,
        (Some(bends), _) if bends == slips => place,
        (_, 0) => 0,
        (_, 1) => t - 1,
        _ => place - 1,
    })
}

/// S = {2} and d odd. Even heaps play as S = {1} on their halves.
fn by_twos(d: &Natural, heap: &Natural, budget: &Budget) -> Result<usize> {
    if heap % 2u8 == 0 {
        return slipping(2, d, &(heap >> 1), budget);
    }
    let slips = if d % 4u8 == 1 { passed(d.clone(), (d, 2), heap, budget)? } else { Some(0) };
    Ok(slips.map_or(2, |slips| (usize::from(heap % 4u8 / 2) + slips) % 2))
}

impl Solver<IMark> for SolvedCases {
    fn value(&mut self, game: &IMark, at: &Natural, oracle: &mut dyn Oracle) -> Answer<Value> {
        let value = match (interval_case(game), &game.divisors[..]) {
            (Some((2, d)), _) if *d == Natural::from(2u8) => halving(at),
            (Some((t, d)), _) if d % t == 1 => slipping(t, d, at, oracle.budget())?,
            (_, [d]) if small(&game.amounts) == [2] && d % 2u8 == 1 => {
                by_twos(d, at, oracle.budget())?
            }
            _ => return Ok(None),
        };
        Ok(Some(Known::proved((value as u64).into(), "the closed form of a solved case of i-Mark")))
    }

    fn outcome(
        &mut self,
        game: &IMark,
        at: &Natural,
        convention: Convention,
        _: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        Ok(interval_case(game).filter(|&(t, d)| d % t != 1).map(|(t, d)| {
            let losing = usize::from(convention == Convention::Misere || *at >= d * t);
            Known::proved(Outcome::losing_if(at % t == losing), SOPENA)
        }))
    }
}
