//! Heaps that repeat with a period, of their values or of the misère quotient.

use itertools::Itertools;
use sprague_core::game::{Answer, Oracle};
use sprague_core::table::{Region, TableEntry};
use sprague_core::value::Period;
use sprague_engines::misere::Monoid;
use sprague_prove::{Automaton, System};

use crate::planner::Planner;
use crate::planner::misere_sums::SumQuotient;
use crate::planner::tables::heaps;
use crate::{AnyGame, Convention, Error, Game, Meter, Natural, Result, Shape};

/// The most tuples of heaps up to the end of the first period, and within that period.
const MAX_TUPLES: [u64; 2] = [1 << 20, 1 << 16];

/// Heaps of one class can stand for each other in a sum. The empty sum is of class 0.
pub(crate) struct Periodic {
    pub period: Period,
    /// By heap, up to the end of the first period. A heap that the rules forbid has none.
    pub classes: Vec<Option<u32>>,
    /// How the classes multiply in misère play. In normal play they add as nimbers.
    monoid: Option<Monoid>,
}

/// How classes add up: in a misère quotient, or as nimbers.
#[derive(Clone, Copy)]
pub(crate) struct ClassSums<'a>(Option<&'a Monoid>);

impl ClassSums<'_> {
    pub const NIMBERS: Self = Self(None);

    pub fn are_nimbers(self) -> bool {
        self.0.is_none()
    }

    /// How many classes the sums can have, if those of their parts are below `bound`.
    pub fn order(self, bound: usize) -> usize {
        self.0.map_or(bound.next_power_of_two(), Monoid::order)
    }

    pub fn times(self, a: u32, b: u32) -> u32 {
        self.0.map_or(a ^ b, |monoid| monoid.times(a, b))
    }

    pub fn is_losing(self, class: u32) -> bool {
        self.0.map_or(class == 0, |monoid| monoid.is_losing(class))
    }
}

impl Periodic {
    /// What a proved period says of the sums of so many heaps.
    pub fn of(game: &AnyGame, count: usize, planner: &mut Planner) -> Answer<Self> {
        match planner.options().convention {
            Convention::Misere if game.code().is_some() => Self::of_quotient(game, planner),
            Convention::Normal if count == 1 && game.has_sequence() => {
                let known = Self::of_values(game, planner)?;
                planner.spend(known.as_ref().map_or(0, |it| 10 * it.answer.classes.len()))?;
                Ok(known.map(|known| known.map(Self::outcomes)))
            }
            Convention::Normal if game.shape() == Shape::Heap => {
                Ok(Self::of_values(game, planner)?.filter(|it| it.answer.period.saltus == 0))
            }
            _ => Ok(None),
        }
    }

    fn of_quotient(game: &AnyGame, planner: &Planner) -> Answer<Self> {
        let huge = [game.position(&[Natural::ONE << 64])?];
        let Some(sums) = SumQuotient::quick(&huge, planner.options())? else { return Ok(None) };
        let Some(periodic @ (_, period)) = sums.period_of(&huge[0]) else { return Ok(None) };
        let class = |heap: u64| Some(sums.periodic_value(periodic, &heap.into()));
        let classes = (0..period.start + period.length).map(class).collect();
        Ok(Some(sums.known(Self { period, classes, monoid: Some(sums.monoid().clone()) }, &huge)))
    }

    fn of_values(game: &AnyGame, planner: &mut Planner) -> Answer<Self> {
        let Some(known) = planner.period(game)? else { return Ok(None) };
        let end = known.answer.start + known.answer.length;
        let first = heaps(game, &Region::up_to(&[end - 1]), planner)?.answer;
        planner.budget().check_room(8 * u128::from(end), "the values of a period")?;
        let class = |heap: usize| match first.small(heap) {
            None => (first.entry(heap) == TableEntry::Illegal).then_some(None),
            value => Some(value),
        };
        let classes: Option<Vec<_>> = (0..end as usize).map(class).collect();
        Ok(classes.map(|classes| known.map(|period| Self { period, classes, monoid: None })))
    }

    /// Keeps only whether a heap is lost. In most long periods of octal games none is, and with a
    /// saltus none after the first period, so that a period of 1 is left.
    fn outcomes(mut self) -> Self {
        self.classes.iter_mut().flatten().for_each(|value| *value = u32::from(*value > 0));
        let Period { start, saltus, .. } = self.period;
        if saltus != 0 || self.classes[start as usize..].iter().all(|&class| class == Some(1)) {
            let start = self.classes.iter().rposition(|&it| it != Some(1)).map_or(0, |at| at + 1);
            self.classes.truncate(start);
            self.classes.push(Some(1));
            self.period = Period { start: start as u64, length: 1, saltus: 0 };
        }
        self
    }

    /// How many classes the sums can have.
    pub fn order(&self) -> usize {
        self.sums().order(self.classes.iter().flatten().max().map_or(1, |&most| most as usize + 1))
    }

    pub fn sums(&self) -> ClassSums<'_> {
        ClassSums(self.monoid.as_ref())
    }

    /// The heap before the end of the first period that stands for this one.
    pub fn reduced(&self, heap: u64) -> u64 {
        let Period { start, length, .. } = self.period;
        if heap < start + length { heap } else { start + (heap - start) % length }
    }

    /// The losing sums of so many heaps, and all. A state is the heaps that stand for those read so far.
    pub(super) fn automata(
        &self,
        count: usize,
        system: &System,
        meter: &mut Meter,
    ) -> Result<[Automaton; 2]> {
        let System::Base(base) = *system else {
            let message = format!("a period is read in a base, and not in {system}");
            return Err(Error::too_large(message));
        };
        let (period, end) = (self.period, self.classes.len() as u64);
        let tuples = [end, period.length].map(|side| side.max(2).saturating_pow(count as u32));
        if tuples.iter().zip(MAX_TUPLES).any(|(&tuples, most)| tuples > most) {
            let unless = match count {
                1 => ", and the condition does not repeat".to_owned(),
                _ => {
                    format!(" to list {count} heaps, or to count them with this link between them")
                }
            };
            return Err(Error::too_large(format!("{period} needs too many states{unless}")));
        }
        let tuple =
            |state: usize| (0..count as u32).map(move |at| state as u64 / end.pow(at) % end);
        let step = |state: usize, column: &[u8]| {
            let longer = tuple(state).zip(column);
            let longer = longer.map(|(heap, &digit)| heap * u64::from(base) + u64::from(digit));
            (0..).zip(longer).map(|(at, heap)| self.reduced(heap) * end.pow(at)).sum::<u64>()
                as usize
        };
        let class = |state: usize| {
            let mut classes = tuple(state).map(|heap| self.classes[heap as usize]);
            classes.fold_options(0, |sum, class| self.sums().times(sum, class))
        };
        let loses = |state| class(state).is_some_and(|class| self.sums().is_losing(class));
        let all = match self.classes.contains(&None) {
            true => Automaton::from_function(system, count, step, |it| class(it).is_some(), meter),
            false => Automaton::all(system, count, meter),
        };
        Ok([Automaton::from_function(system, count, step, loses, meter)?, all?])
    }
}
