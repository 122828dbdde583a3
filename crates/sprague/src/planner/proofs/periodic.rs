//! The losing sums of heaps that repeat with a period, as an automaton.

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::table::Region;
use sprague_core::value::Period;
use sprague_engines::misere::Monoid;
use sprague_prove::{Automaton, System};

use crate::planner::Planner;
use crate::planner::misere_sums::SumQuotient;
use crate::planner::tables::heaps;
use crate::{AnyGame, Convention, Error, Game, Meter, Natural, Options, Result};

/// The most tuples of heaps up to the end of the first period, and within that period.
const MAX_TUPLES: [u64; 2] = [1 << 20, 1 << 16];

/// The losing sums of so many heaps, if a period of the values or of the misère quotient is proved.
pub(super) fn losing(
    game: &AnyGame,
    (count, system): (usize, &System),
    options: &Options,
    meter: &mut Meter,
) -> Answer<Automaton> {
    if options.convention == Convention::Misere {
        let huge = [game.position(&[Natural::ONE << 64])?];
        let sums = game.code().map(|_| SumQuotient::quick(&huge, options)).transpose()?.flatten();
        let Some(sums) = sums else { return Ok(None) };
        let Some(periodic @ (_, period)) = sums.period_of(&huge[0]) else { return Ok(None) };
        let loses = |at: &[u64]| {
            let elements = at.iter().map(|&heap| sums.periodic_value(periodic, &heap.into()));
            sums.monoid().is_losing(elements.fold(Monoid::IDENTITY, |a, b| sums.times(a, b)))
        };
        return Ok(Some(sums.known(repeating(period, (count, system), loses, meter)?, &huge)));
    }
    let mut planner = Planner::new(options);
    let Some(known) = planner.period(game)?.filter(|known| known.answer.saltus == 0) else {
        return Ok(None);
    };
    let period @ Period { start, length, .. } = known.answer;
    let first = heaps(game, &Region::up_to(&[start + length - 1]), &mut planner)?.answer;
    let values = (0..(start + length) as usize).map(|heap| first.small(heap));
    let Some(values) = values.collect::<Option<Vec<u32>>>() else { return Ok(None) };
    let loses = |at: &[u64]| at.iter().fold(0, |sum, &heap| sum ^ values[heap as usize]) == 0;
    let losing = repeating(period, (count, system), loses, meter)?;
    Ok(Some(known.map(|_| losing)))
}

/// A state is the heaps that stand for those read so far.
fn repeating(
    period @ Period { start, length, .. }: Period,
    (count, system): (usize, &System),
    loses: impl Fn(&[u64]) -> bool,
    meter: &mut Meter,
) -> Result<Automaton> {
    let System::Base(base) = *system else {
        return Err(Error::too_large(format!("a period is read in a base, and not in {system}")));
    };
    let tuples = [start + length, length].map(|side| side.max(2).saturating_pow(count as u32));
    if tuples.iter().zip(MAX_TUPLES).any(|(&tuples, most)| tuples > most) {
        let heaps = if count == 1 { String::new() } else { format!(" on {count} heaps") };
        return Err(Error::too_large(format!("{period} needs too many states{heaps}")));
    }
    let end = start + length;
    let tuple = |state: usize| (0..count as u32).map(move |at| state as u64 / end.pow(at) % end);
    let step = |state: usize, column: &[u8]| {
        let longer = tuple(state).zip(column).map(|(heap, &digit)| {
            let heap = heap * u64::from(base) + u64::from(digit);
            if heap < end { heap } else { start + (heap - start) % length }
        });
        (0..).zip(longer).map(|(at, heap)| heap * end.pow(at)).sum::<u64>() as usize
    };
    Automaton::from_function(system, count, step, |state| loses(&tuple(state).collect_vec()), meter)
}
