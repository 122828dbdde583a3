//! Who wins a position, its value, and the winning moves.

use sprague_core::game::{Coverage, Oracle, Step};
use sprague_core::value::Trail;

use super::move_list::MoveList;
use super::{Heading, PartValue, PlayedMove, Solution};
use crate::planner::{Planner, add, certificate, keep_limit};
use crate::{
    AnyGame, Convention, Error, ErrorKind, MoveKind, Natural, Options, Outcome, Part, Remedy,
    Result, Setting, Sum, Value,
};

/// What the report and the work on it keep for each part of a sum.
const BYTES_PER_PART: u128 = 192;
const STEPS_PER_PART: usize = 100;
const NO_VALUE: &str = "the value is out of reach";

/// Solves a position: who wins, its value, and the winning moves.
///
/// ```
/// let position = sprague::expression("sticks(3, 5, 7)")?;
/// let solution = sprague::solve(&position, &Default::default())?;
/// assert_eq!(solution.outcome, sprague::Outcome::N);
/// assert_eq!(solution.winning_moves.len(), 4);
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn solve(position: &Sum, options: &Options) -> Result<Solution> {
    solve_by(solve_with, position, options)
}

/// As [`solve`], with the number of the winning moves in place of their list.
///
/// ```
/// let position = sprague::expression("hackenbush(star:1001)")?;
/// let solution = sprague::count_winning_moves(&position, &Default::default())?;
/// assert_eq!(solution.count, Some(1001u16.into()));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn count_winning_moves(position: &Sum, options: &Options) -> Result<Solution> {
    if options.value_only {
        return Err(Error::input("winning moves cannot be both counted and left out")
            .with_help(Remedy::from("leave out ") + Setting::Field("value_only")));
    }
    solve_by(|planner, position| report(Wanted::Count, planner, position), position, options)
}

/// What is wanted of the winning moves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    List,
    Count,
}

fn solve_by(
    report: fn(&mut Planner, &Sum) -> Result<Solution>,
    position: &Sum,
    options: &Options,
) -> Result<Solution> {
    let certify = certificate::plan(position, options)?;
    let mut planner = Planner::new(options);
    let _checkpoint = planner.hold_checkpoint(position)?;
    planner.share_memory(&position.parts)?;
    let solution = report(&mut planner, position)?;
    // The proof has a search of its own, which needs the memory.
    drop(planner);
    certify.map_or(Ok(()), |write| write())?;
    Ok(solution)
}

/// As [`solve`], with a planner that keeps its tables from one position to the next.
pub(crate) fn solve_with(planner: &mut Planner, position: &Sum) -> Result<Solution> {
    report(Wanted::List, planner, position)
}

fn report(wanted: Wanted, planner: &mut Planner, position: &Sum) -> Result<Solution> {
    let options = &planner.options().clone();
    options.budget.check_room(BYTES_PER_PART * position.parts.len() as u128, "the sum")?;
    // What takes long only in a very long sum comes first, so that a deadline does not cut it off
    // from a finished answer.
    let mut parts = Vec::with_capacity(position.parts.len());
    for part in &position.parts {
        planner.spend(STEPS_PER_PART)?;
        parts.push(PartValue { part: position.name_part(part), grundy: None });
    }
    let heading = Heading::of_position(position, options.convention, &options.budget)?;
    let mut solving = Solving {
        sum: position,
        planner,
        trail: Trail::default(),
        out_of_reach: None,
        omitted: None,
        opening: None,
    };
    let (outcome, values) = solving.outcome_and_values()?;
    let remoteness = match options.remoteness {
        true => Some(solving.remoteness()?),
        false => None,
    };
    let mut wins = Wins { moves: Vec::new(), complete: outcome != Outcome::N, stopped: None };
    let mut count = (wanted == Wanted::Count && wins.complete).then_some(Natural::ZERO);
    if outcome == Outcome::N && !options.value_only {
        match &solving.out_of_reach {
            Some(limit) => wins.stopped = Some(limit.clone()),
            None if let Some(step) = &solving.opening => match wanted {
                Wanted::List => wins.moves.push(PlayedMove::new(position, 0, step)),
                Wanted::Count => wins.stopped = solving.omitted.take(),
            },
            None if wanted == Wanted::Count => {
                (count, wins.stopped) = keep_limit(solving.count(&values))?;
            }
            None => wins = solving.winning_moves(&values)?,
        }
    }
    let grundy = match values.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() {
        Some(values) if options.convention == Convention::Normal => {
            Some(values.into_iter().try_fold(Value::ZERO, |sum, value| add(&sum, value))?)
        }
        _ => solving.out_of_reach.is_some().then_some(Value::Loony),
    };
    parts.iter_mut().zip(values).for_each(|(part, value)| part.grundy = value);
    let found = solving.trail.conclude(());
    let is_capped = wins.moves.len() >= options.max_moves;
    let omitted = solving.omitted.or(solving.out_of_reach.filter(|_| wins.stopped.is_none()));
    Ok(Solution {
        heading,
        outcome,
        entailed: position.entailed,
        grundy,
        parts,
        remoteness,
        count,
        vertices: None,
        winning_moves: wins.moves,
        all_moves_listed: wins.complete,
        is_capped,
        max_moves: Default::default(),
        method: found.method.into_owned(),
        basis: found.basis,
        limit: wins.stopped.as_ref().or(omitted.as_ref()).map(|limit| limit.message().to_owned()),
        stopped: wins.stopped,
        omitted,
    })
}

struct Solving<'a> {
    sum: &'a Sum,
    planner: &'a mut Planner,
    trail: Trail,
    /// Why a part of a loony sum has no value. The winner is known then, but not the way to win.
    out_of_reach: Option<Error>,
    /// Why the value or further winning moves are missing.
    omitted: Option<Error>,
    /// The first move of the mirror strategy that gave the winner, where the value is out of reach.
    opening: Option<Step>,
}

struct Wins {
    moves: Vec<PlayedMove>,
    complete: bool,
    stopped: Option<Error>,
}

impl Solving<'_> {
    fn outcome_and_values(&mut self) -> Result<(Outcome, Vec<Option<Value>>)> {
        let parts = &self.sum.parts;
        if self.sum.entailed {
            return self.entailed_outcome_and_values();
        }
        if self.planner.options().convention == Convention::Misere {
            let outcome = self.trail.take(self.planner.outcome(parts, Convention::Misere)?);
            return Ok((outcome, vec![None; parts.len()]));
        }
        let live = self.planner.live_parts(parts)?;
        if let [alone] = live.as_slice()
            && let Some((outcome, value)) = self.by_outcome_theorem(alone)?
        {
            let value_of = |part| if part == alone { value.clone() } else { Some(Value::ZERO) };
            return Ok((outcome, parts.iter().map(value_of).collect()));
        }
        let (mut total, mut values) = (Value::ZERO, Vec::new());
        for part in parts {
            let (value, opening) = match parts.len() {
                1 => self.planner.value_and_opening(part),
                _ => (self.planner.part_value(part), None),
            };
            let value = match value {
                Err(error)
                    if error.is_limit()
                        && error.kind() != ErrorKind::Cancelled
                        && let Some(opening) = opening =>
                {
                    self.opening = Some(self.trail.take(opening));
                    self.omitted = Some(error.context(NO_VALUE));
                    return Ok((Outcome::N, vec![None]));
                }
                // Where play is unbounded, a horizon may decide the outcome and not the value.
                Err(error) if error.is_limit() && parts.len() == 1 => {
                    let Some(outcome) = self.planner.endless_outcome(parts)? else {
                        return Err(error);
                    };
                    let outcome = self.trail.take(outcome);
                    self.omitted = (outcome != Outcome::P).then(|| error.context(NO_VALUE));
                    return Ok((outcome, vec![(outcome == Outcome::P).then_some(Value::ZERO)]));
                }
                Err(error) if error.is_limit() && error.kind() != ErrorKind::Cancelled => {
                    return self.absorbed(values.len(), error);
                }
                value => self.trail.take(value?),
            };
            total = add(&total, &value)?;
            values.push(Some(value));
        }
        Ok((total.outcome(), values))
    }

    /// The outcome of a sum whose part `beyond` is out of reach, if a loony part absorbs it. That
    /// needs every play to end, which is known of codes and catalogue games.
    fn absorbed(&mut self, beyond: usize, limit: Error) -> Result<(Outcome, Vec<Option<Value>>)> {
        let parts = &self.sum.parts;
        if parts.len() == 1 || !parts.iter().map(Part::game).all(AnyGame::play_ends) {
            return Err(limit);
        }
        if limit.kind() == ErrorKind::Memory {
            self.planner.free_tables();
        }
        let mut values = vec![None; parts.len()];
        for index in (0..parts.len()).filter(|&index| index != beyond) {
            let value = self.planner.attempt(|planner| planner.part_value(&parts[index]))?;
            if self.planner.spend(STEPS_PER_PART).is_err() {
                break;
            }
            values[index] = value.ok().map(|value| self.trail.take(value));
            if values[index] == Some(Value::Loony) {
                self.out_of_reach = Some(limit);
                return Ok((Outcome::N, values));
            }
        }
        Err(limit)
    }

    /// A part in which a reply is entailed has no value, and so neither has the whole.
    fn entailed_outcome_and_values(&mut self) -> Result<(Outcome, Vec<Option<Value>>)> {
        let (parts, convention) = (&self.sum.parts, self.planner.options().convention);
        let outcome = self.trail.take(self.planner.entailed_outcome(parts, convention)?);
        let mut values = vec![None; parts.len()];
        if convention == Convention::Normal {
            for (value, part) in values.iter_mut().zip(parts).skip(1) {
                *value = Some(self.trail.take(self.planner.part_value(part)?));
            }
        }
        Ok((outcome, values))
    }

    fn remoteness(&mut self) -> Result<Natural> {
        let (parts, convention) = (&self.sum.parts, self.planner.options().convention);
        Ok(self.trail.take(match self.sum.entailed {
            true => self.planner.entailed_remoteness(parts, convention)?,
            false => self.planner.remoteness(parts, convention)?,
        }))
    }

    /// The outcome of a lone part by a theorem, with the value too if that comes cheaply.
    fn by_outcome_theorem(&mut self, part: &Part) -> Result<Option<(Outcome, Option<Value>)>> {
        let Some(outcome) = self.planner.theorem_outcome(part)? else { return Ok(None) };
        let outcome = self.trail.take(outcome);
        if outcome == Outcome::P {
            return Ok(Some((outcome, Some(Value::ZERO))));
        }
        match self.planner.extra_value(part)? {
            Ok(value) => Ok(Some((outcome, Some(self.trail.take(value))))),
            Err(limit) => {
                self.omitted = Some(limit.context(NO_VALUE));
                Ok(Some((outcome, None)))
            }
        }
    }

    /// The number of the winning moves. They are listed only in the parts that no solver counts.
    fn count(&mut self, values: &[Option<Value>]) -> Result<Natural> {
        let (sum, mut list, mut count) = (self.sum, MoveList::new(self.sum), Natural::ZERO);
        let rests = self.planner.rests(&sum.parts, values)?;
        for (index, part) in sum.playable() {
            if let Some(counted) = self.planner.count_wins(part, &rests[index])? {
                count += self.trail.take(counted);
                continue;
            }
            let found =
                self.trail.take(self.planner.wins_in(sum, index, &rests[index], usize::MAX)?);
            if found.coverage == Coverage::Some {
                return Err(Error::too_large("no method in reach counts all the winning moves"));
            }
            found.steps.into_iter().for_each(|step| list.add(index, step));
        }
        Ok(count + list.steps.len())
    }

    fn winning_moves(&mut self, values: &[Option<Value>]) -> Result<Wins> {
        let (sum, most) = (self.sum, self.planner.options().max_moves);
        let (mut list, mut complete, mut stopped) = (MoveList::new(sum), true, None::<Error>);
        let rests = self.planner.rests(&sum.parts, values)?;
        for (index, _) in sum.playable() {
            if list.steps.len() > most && !self.planner.cycles().is_used() {
                break;
            }
            let found = self.planner.wins_in(sum, index, &rests[index], most.saturating_add(1));
            let (found, limit) = keep_limit(found)?;
            let found = found.map(|found| self.trail.take(found));
            complete &= found.as_ref().is_some_and(|found| found.coverage == Coverage::All);
            found.into_iter().flat_map(|found| found.steps).for_each(|step| list.add(index, step));
            // One part's limit leaves the others to try, but the whole question's does not.
            let whole_limit = limit.as_ref().and_then(|_| self.planner.budget().check().err());
            stopped = stopped.or(limit);
            if let Some(limit) = whole_limit {
                stopped = stopped.filter(|first| first.kind() != ErrorKind::Size).or(Some(limit));
                break;
            }
        }
        let budget = self.planner.budget().clone();
        let (convention, cycles) = (self.planner.options().convention, self.planner.cycles());
        if let Err(limit) = cycles.find_ending(&budget) {
            // Out of order, the first move might make no progress.
            return Ok(Wins { moves: Vec::new(), complete: false, stopped: Some(limit) });
        }
        if cycles.is_used() {
            // The first move makes progress; the others may lead round in a cycle.
            list.steps.sort_by_cached_key(|(index, step)| {
                let is_ordinary = step.kind == MoveKind::Ordinary;
                is_ordinary.then(|| cycles.distance(&sum.after(*index, step).parts, convention))
            });
        }
        let count = list.steps.len();
        // A part with too many moves to try costs only completeness, once another part has a win.
        let untried = stopped.take_if(|error| error.kind() == ErrorKind::Size && count > 0);
        if !complete && count < most && self.omitted.is_none() {
            let unlisted = || Error::too_large("no method in reach lists all the winning moves");
            self.omitted = stopped.is_none().then(|| untried.unwrap_or_else(unlisted));
        }
        let (moves, unwritten) = list.finish(most, self.planner.budget());
        complete &= moves.len() == count;
        Ok(Wins { moves, complete, stopped: stopped.or(unwritten) })
    }
}
