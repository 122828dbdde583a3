//! Who wins a position, its value, and the winning moves.

use std::time::Duration;

use hashbrown::HashSet;
use itertools::Itertools;
use sprague_core::game::{Coverage, Oracle, SolverKind};
use sprague_core::value::Trail;
use sprague_engines::is_huge;

use super::heading::keep_limit;
use super::{Heading, PartValue, PlayedMove, Solution};
use crate::planner::{Planner, add};
use crate::{
    AnyGame, Convention, Error, ErrorKind, Natural, Options, Outcome, Part, Result, Sum, Value,
};

/// The time spent on a value when a theorem has already given the outcome.
const TIME_FOR_EXTRA_VALUE: Duration = Duration::from_secs(2);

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
    let certify = crate::planner::certificate::plan(position, options)?;
    let _checkpoint = sprague_engines::search::hold_checkpoint(position, options)?;
    // Each game that is searched keeps a table of its own, so they share the memory.
    let games = position.parts.iter().map(Part::game);
    let searches = games.unique().filter(|game| game.is_searched()).count().max(1);
    let budget = options.budget.clone().with_memory(options.budget.memory() / searches as u64);
    let solution = solve_with(&mut Planner::new(&Options { budget, ..options.clone() }), position)
        .map_err(|error| match error.kind() {
            ErrorKind::Memory if searches > 1 => {
                error.context(format!("{searches} boards share the memory"))
            }
            _ => error,
        })?;
    certify.map_or(Ok(()), |write| write())?;
    Ok(solution)
}

/// As [`solve`], with a planner that keeps its tables from one position to the next.
pub(crate) fn solve_with(planner: &mut Planner, position: &Sum) -> Result<Solution> {
    let options = &planner.options().clone();
    let mut solving =
        Solving { sum: position, planner, trail: Trail::default(), out_of_reach: None };
    let (outcome, values) = solving.outcome_and_values()?;
    let remoteness = match options.remoteness {
        true => Some(solving.remoteness()?),
        false => None,
    };
    let mut wins = Wins { moves: Vec::new(), complete: outcome != Outcome::N, stopped: None };
    if outcome == Outcome::N && !options.value_only {
        match &solving.out_of_reach {
            Some(limit) => wins.stopped = Some(limit.clone()),
            None => wins = solving.winning_moves(&values)?,
        }
    }
    let grundy = match values.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() {
        Some(values) if options.convention == Convention::Normal => {
            Some(values.into_iter().try_fold(Value::ZERO, |sum, value| add(&sum, value))?)
        }
        _ => solving.out_of_reach.is_some().then_some(Value::Loony),
    };
    let parts = position.parts.iter().zip(values);
    let (found, is_capped) = (solving.trail.conclude(()), wins.moves.len() >= options.max_moves);
    Ok(Solution {
        heading: Heading::of_position(position, options),
        outcome,
        entailed: position.entailed,
        grundy,
        parts: parts
            .map(|(part, grundy)| PartValue { part: position.name_part(part), grundy })
            .collect(),
        remoteness,
        winning_moves: wins.moves,
        all_moves_listed: wins.complete,
        is_capped,
        method: found.method.into_owned(),
        basis: found.basis,
        stopped: wins.stopped,
    })
}

struct Solving<'a> {
    sum: &'a Sum,
    planner: &'a mut Planner,
    trail: Trail,
    /// Why a part of a loony sum has no value. The winner is known then, but not the way to win.
    out_of_reach: Option<Error>,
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
            let value = match self.planner.part_value(part) {
                // Where play is unbounded, a horizon may decide the outcome and not the value.
                Err(error) if error.is_limit() && parts.len() == 1 => {
                    let Some(outcome) = self.planner.endless_outcome(parts)? else {
                        return Err(error);
                    };
                    let outcome = self.trail.take(outcome);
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
        if !parts.iter().map(Part::game).all(AnyGame::play_ends) {
            return Err(limit);
        }
        let mut values = vec![None; parts.len()];
        for index in (0..parts.len()).filter(|&index| index != beyond) {
            let value = self
                .planner
                .attempt(TIME_FOR_EXTRA_VALUE, |planner| planner.part_value(&parts[index]))?;
            values[index] = value.map(|value| self.trail.take(value));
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
            true => self.planner.search(parts, true, convention, true)?.map(|found| found.1.into()),
            false => self.planner.remoteness(parts, convention)?,
        }))
    }

    /// The outcome of a lone part by a theorem, with the value too if that comes cheaply.
    fn by_outcome_theorem(&mut self, part: &Part) -> Result<Option<(Outcome, Option<Value>)>> {
        let (theorems, game) = (&[SolverKind::Theorem], part.game());
        let outcome = self.planner.ask_among(theorems, game, |solver, planner| {
            solver.outcome(game, part, Convention::Normal, planner)
        })?;
        let Some(outcome) = outcome else { return Ok(None) };
        let outcome = self.trail.take(outcome);
        let value = match outcome {
            Outcome::P => return Ok(Some((outcome, Some(Value::ZERO)))),
            _ if is_huge(part) => self
                .planner
                .ask_among(theorems, game, |solver, planner| solver.value(game, part, planner))?,
            _ => self.planner.attempt(TIME_FOR_EXTRA_VALUE, |planner| planner.part_value(part))?,
        };
        Ok(Some((outcome, value.map(|value| self.trail.take(value)))))
    }

    fn winning_moves(&mut self, values: &[Option<Value>]) -> Result<Wins> {
        let (sum, most) = (self.sum, self.planner.options().max_moves);
        let mut wins = Wins { moves: Vec::new(), complete: true, stopped: None };
        let (rests, mut reached) = (self.planner.rests(&sum.parts, values)?, HashSet::new());
        for (index, _) in sum.playable() {
            if wins.moves.len() > most && !self.planner.cycles().is_used() {
                break;
            }
            let found = self.planner.wins_in(sum, index, &rests[index], most.saturating_add(1));
            let (found, stopped) = keep_limit(found)?;
            wins.stopped = wins.stopped.or(stopped);
            let found = found.map(|found| self.trail.take(found));
            wins.complete &= found.as_ref().is_some_and(|found| found.coverage == Coverage::All);
            let played = found
                .iter()
                .flat_map(|found| &found.steps)
                .map(|step| PlayedMove::new(sum, index, step));
            wins.moves.extend(played.filter(|played| reached.insert(played.key())));
        }
        let (convention, cycles) = (self.planner.options().convention, self.planner.cycles());
        if cycles.is_used() {
            // The first move makes progress; the others may lead round in a cycle.
            wins.moves.sort_by_cached_key(|played| {
                let is_last = played.kind != crate::MoveKind::Ordinary;
                (!is_last).then(|| cycles.distance(&played.position.parts, convention))
            });
        }
        wins.complete &= wins.moves.len() <= most;
        wins.moves.truncate(most);
        // A part with too many moves to try costs only completeness, once another part has a win.
        wins.stopped.take_if(|error| error.kind() == ErrorKind::Size && !wins.moves.is_empty());
        Ok(wins)
    }
}
