//! The losing positions of a range that is too large for a table, from an automaton.

use dashu_int::IBig;
use sprague_core::game::{Answer, Oracle};
use sprague_core::value::{Known, Trail};
use sprague_prove::{Automaton, Members};

use super::losing::{LIST, LosingReport, check_list};
use super::sums::Tally;
use crate::planner::Planner;
use crate::planner::proofs::{Counting, Sets};
use crate::planner::tables::parts_at;
use crate::questions::prove::{formula, quick_guesses};
use crate::{
    Error, ErrorKind, GuessSettings, Limit, Meter, Methods, Natural, Options, Outcome, Result,
    Subject,
};

/// A range is for a proof if its table would have more positions than this. A condition makes each
/// cost more.
const LARGE: [u128; 2] = [1 << 28, 1 << 22];
/// Sums are counted from the heaps of each value if no value passes this.
const FEW_VALUES: u32 = 1024;

impl LosingReport {
    /// Answers by a theorem or a proof, or by a guessed formula if that is allowed. False if a table
    /// is no trouble, or if none is found, which `obstacle` then explains.
    pub(super) fn by_automaton(
        &mut self,
        modulus: u64,
        options: &Options,
        trail: &mut Trail,
        obstacle: &mut Option<Error>,
    ) -> Result<bool> {
        let (space, condition) = (self.space.clone(), self.condition.clone());
        let counting = Counting {
            game: &space.game,
            names: self.coordinates().map(str::to_owned).collect(),
            ranges: space.axes.iter().map(|axis| axis.from.clone()..=axis.to.clone()).collect(),
            sorted: space.sorted,
            condition: condition.as_deref(),
            modulus,
            is_listed: self.positions.is_some(),
            lacks_period: condition.is_none()
                && space.is_cube()
                && !(space.is_sum() && self.positions.is_some()),
            options,
        };
        let by_values = counting.adds_values() && space.is_cube() && condition.is_none();
        let sides =
            space.axes.iter().map(|axis| u128::try_from(&axis.to + 1u8).unwrap_or(u128::MAX));
        let table =
            sides.take(if by_values { 1 } else { usize::MAX }).fold(1, u128::saturating_mul);
        if table <= LARGE[usize::from(condition.is_some())] || options.methods != Methods::Best {
            return Ok(false);
        }
        let found = match counting.proved(table > LARGE[0])? {
            Err(error) => guessed(&counting)?.ok_or(error),
            proved => proved,
        };
        let (mut counted, mut own) = (self.clone(), Trail::default());
        let found = found.and_then(|it| counted.count_sets(own.take(it), &counting, by_values));
        match found {
            Ok(()) => *self = counted,
            // No table makes a list shorter.
            Err(error) if !counted.count.is_zero() => return Err(error),
            Err(error) => *obstacle = options.budget.check().map(|()| Some(error))?,
        }
        if obstacle.is_none() {
            trail.take(own.conclude(()));
        }
        Ok(obstacle.is_none())
    }

    fn count_sets(&mut self, sets: Sets, counting: &Counting, by_values: bool) -> Result<()> {
        let (meter, ranges) =
            (&mut Meter::new(&counting.options.budget.limited(Limit::PROOF)), &counting.ranges);
        let [losing, all] = match sets {
            Sets::Unknown(error) => return Err(error),
            Sets::Few(kept) => return self.count_each(&kept, counting.options),
            Sets::Periodic(periodic, kept) => {
                return self.count_periodic(&periodic, &kept, meter);
            }
            Sets::Counted(counter, all) => {
                return self.count_boxes(counter, &counting.kept(all, meter)?, ranges, meter);
            }
            Sets::Valued(census, kept) => return self.count_valued(census, &kept, meter),
            Sets::Pairs(pairs, all) => {
                return self.count_pairs(&pairs, &counting.kept(all, meter)?, ranges, meter);
            }
            Sets::Heaps(values) => {
                if by_values
                    && self.positions.is_none()
                    && let Some(tallies) = tallies(&values, counting, meter)?
                {
                    return self.count_sums(tallies, meter.budget());
                }
                counting.sums(&values, meter)?
            }
            Sets::Positions(both) => both,
        };
        let all = counting.kept(all, meter)?;
        let losing = losing.and(&all, meter)?.within(ranges, meter)?;
        self.winning = all.within(ranges, meter)?.count - &losing.count;
        (self.count, self.total) = (losing.count.clone(), losing.total.clone());
        if let Some(positions) = &mut self.positions {
            check_list(&losing.count, ranges.len(), meter.budget())?;
            let digits = ranges.iter().map(|range| 64 * range.end().as_words().len()).max();
            for member in losing.iter() {
                meter.spend(10 * member.len() * digits.unwrap_or(1))?;
                meter.budget().reserve(positions, 1, LIST)?;
                positions.push(member);
            }
            positions.sort();
        }
        Ok(())
    }

    fn count_each(&mut self, kept: &Members, options: &Options) -> Result<()> {
        let (mut planner, mut losing) = (Planner::new(options), Vec::new());
        for at in kept.iter() {
            let Some(parts) = parts_at(&self.space.game, &at)? else { continue };
            match planner.outcome(&parts, options.convention)?.answer {
                Outcome::P => losing.push(at),
                Outcome::N => self.winning += 1u8,
                Outcome::D => self.draws += 1,
            }
        }
        losing.sort();
        (self.count, self.total) = (losing.len().into(), losing.iter().flatten().sum());
        self.positions = self.positions.take().and(Some(losing));
        Ok(())
    }
}

/// The refusal of a table, with the reason why nothing could take its place.
pub(super) fn explained(refusal: Error, obstacle: Option<&Error>) -> Error {
    let is_too_large = matches!(refusal.kind(), ErrorKind::Size | ErrorKind::Memory);
    let Some(obstacle) = obstacle.filter(|_| is_too_large) else { return refusal };
    let message =
        format!("{}; and nothing counts without one: {}", refusal.message(), obstacle.message());
    let mut error = Error::new(refusal.kind(), message);
    if let Some(place) = obstacle.place() {
        error = error.at(&place.origin, &place.text, place.span.clone());
    }
    refusal.remedy().cloned().into_iter().fold(error, Error::with_help)
}

/// What the first guess says that has an automaton.
fn guessed(counting: &Counting) -> Answer<Sets> {
    let Counting { game, options, ranges, .. } = counting;
    if !options.conjectures {
        return Ok(None);
    }
    let (about, axes) =
        if counting.adds_values() { (Subject::Values, 1) } else { (Subject::Losing, ranges.len()) };
    let from = ranges.iter().all(|range| !range.start().is_zero()).into();
    let settings = GuessSettings { from, heaps: Some(axes), ..GuessSettings::default() };
    // A formula does not say which positions the rules forbid.
    let is_whole =
        |it: &crate::Extent| Some(it.positions) == (it.to - it.from + 1).checked_pow(axes as u32);
    let report = quick_guesses(game, settings, (axes, Limit::GUESS_TABLE), options)
        .filter(|it| is_whole(&it.computed));
    let Some(report) = report else { return options.budget.check().map(|()| None) };
    for guess in report.conjectures.iter().filter(|guess| guess.about == about) {
        let sets = formula(guess).map(|formula| counting.guessed(formula, &report.coordinates[0]));
        if let Some(sets) = sets.transpose()?.flatten() {
            let method =
                format!("the guess {}, which holds up to {}", guess.claim, report.computed.to);
            return Ok(Some(Known::conjectured(sets, method)));
        }
    }
    Ok(None)
}

/// The heaps of each value in the range, unless there are many values.
fn tallies(
    values: &Automaton,
    counting: &Counting,
    meter: &mut Meter,
) -> Result<Option<Vec<Tally>>> {
    let heaps = &counting.ranges[0];
    let mut left = values.exists(1, meter)?.within(std::slice::from_ref(heaps), meter)?.count;
    let mut with_values =
        |first: u32, last: u32| values.within(&[heaps.clone(), first.into()..=last.into()], meter);
    if with_values(0, FEW_VALUES)?.count != left {
        return Ok(None);
    }
    let mut tallies = Vec::new();
    for value in 0..=FEW_VALUES {
        let found = with_values(value, value)?;
        left -= &found.count;
        let total: Natural = &found.total - &found.count * value;
        tallies.push(Tally { count: IBig::from(found.count), total: total.into() });
        if left.is_zero() {
            break;
        }
    }
    Ok(Some(tallies))
}
