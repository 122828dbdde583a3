//! Positions that are too large for a table: their outcomes, values and winning moves, by a proof
//! that nobody asked for.

use dashu_base::BitTest;
use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::game::{Answer, Found, Goal, Oracle};
use sprague_core::value::Known;
use sprague_prove::{Automaton, Solution, Sought};
use sprague_rules::language::ir::Kind;
use sprague_rules::language::{Datum, Position, RuleGame, State};
use sprague_rules::take_and_break;

use super::{Statement, Theory, VALUES, method, sums, widened};
use crate::catalogue::heap_lists::moves::label;
use crate::planner::Planner;
use crate::planner::goal_moves::collect;
use crate::{
    AnyGame, Budget, Convention, Game, Limit, Meter, Methods, Natural, Options, Outcome, Part,
    Result, Shape, Value,
};

/// A position is large if the box below it has more positions than this.
const LARGE: u128 = 1 << 28;
/// With more numbers no table that is quick to fill is deep enough to learn from.
const MAX_NUMBERS: usize = 6;
/// The shares of [`Limit::UNASKED_PROOF`] that the other methods get first: before the rules are
/// read, and once they are known to suit the prover.
const HEAD_STARTS: [u64; 2] = [200, 8];

/// A game, how many numbers a position has, and what is wanted.
type Key = (AnyGame, usize, Sought);

#[derive(Default)]
pub(in crate::planner) struct Proofs {
    is_off: bool,
    /// `None` where the attempt failed.
    found: HashMap<Key, Option<(Statement, Theory)>>,
    /// The bits of the largest number with which the other methods were quick.
    sufficed: HashMap<Key, usize>,
}

/// The budget and the limit for a proof that was not asked for. A time that the user allowed is
/// shared with the methods that follow.
pub(super) fn unasked(budget: &Budget, share: u64) -> (Meter, Limit) {
    let whole = if budget.is_lifted() { 10 } else { 1 } * Limit::UNASKED_PROOF.steps;
    let limit = Limit::UNASKED_PROOF.with_steps(whole / share);
    (Meter::new(&budget.capped(limit)), limit)
}

/// The answer of an attempt that has a fallback. Only a limit of the whole question is an error.
pub(super) fn unless_failed<T>(result: Result<T>, budget: &Budget) -> Result<Option<T>> {
    result.map(Some).or_else(|_| budget.check().map(|()| None))
}

/// A number beyond all that an automaton relates to these, if those are finitely many.
fn bound(relation: &Automaton, numbers: &[Natural]) -> Natural {
    let digits = relation.system().columns(numbers).len() + relation.states();
    relation.system().places(digits + 1).swap_remove(digits)
}

/// The value that a relation gives to a position.
pub(super) fn value_at(
    values: &Automaton,
    at: &[Natural],
    meter: &mut Meter,
) -> Result<Option<Natural>> {
    let fixed = at.iter().map(|number| number.clone()..=number.clone());
    let ranges = fixed.chain([Natural::ZERO..=bound(values, at)]).collect_vec();
    Ok(values.within(&ranges, meter)?.iter().next().and_then(|mut member| member.pop()))
}

/// Every coordinate of a position, and the index of its game in the rules.
fn coordinates(part: &Part) -> Option<(Vec<Natural>, usize)> {
    match state(part) {
        Some(state) => {
            let numbers = state.values.iter().map(Datum::naturals).collect::<Option<Vec<_>>>()?;
            Some((numbers.concat(), state.game))
        }
        None => Some((part.numbers()?, 0)),
    }
}

/// How many numbers a starting position has, if this position is one to try a proof for.
fn numbers_if_large(part: &Part) -> Option<(usize, usize)> {
    let game = part.game();
    // A finite code has an automaton only if it has a period, and that has its own search.
    if game.shape() == Shape::Other || game.code().is_some_and(|code| code.is_finite()) {
        return None;
    }
    let (numbers, _) = coordinates(part).filter(|(numbers, _)| numbers.len() <= MAX_NUMBERS)?;
    let sides = numbers.iter().map(|number| u128::try_from(number + 1u8).unwrap_or(u128::MAX));
    if sides.fold(1, u128::saturating_mul) <= LARGE {
        return None;
    }
    Some((given_numbers(part)?, numbers.iter().map(BitTest::bit_len).max()?))
}

/// How many numbers the starting positions have from which play may reach this one.
pub(super) fn given_numbers(part: &Part) -> Option<usize> {
    match part.game().shape() {
        Shape::Heap => Some(1),
        Shape::Coordinates(count) => Some(count),
        Shape::Other => None,
        _ => Some(part.numbers()?.len()),
    }
}

impl Statement {
    pub(super) fn tracks_of(&self, part: &Part) -> Option<Vec<Natural>> {
        let (mut numbers, game) = coordinates(part)?;
        let room = self.model.width() - usize::from(self.model.tag().is_some());
        if numbers.len() > room || game > 0 && self.model.tag().is_none() {
            return None;
        }
        numbers.resize(room, Natural::ZERO);
        numbers.extend(self.model.tag().map(|_| game.into()));
        Some(numbers)
    }

    /// The position with these tracks, in the game of `like`.
    fn part_at(&self, like: &Part, tracks: &[Natural]) -> Result<Part> {
        if like.position::<Position>().is_none() {
            return like.game().position(tracks);
        }
        let rules = self.model.rules();
        let game = self.model.tag().and_then(|track| (&tracks[track]).try_into().ok()).unwrap_or(0);
        let mut numbers = tracks.iter().cloned().map(Datum::of);
        let values = rules.program().games[game].coordinates.iter().map(|(_, kind)| match kind {
            Kind::Heaps => Datum::list(numbers.by_ref().take(self.heaps)),
            _ => numbers.next().unwrap_or(Datum::ZERO),
        });
        Ok(like.game().at::<RuleGame>(rules.target((game, values.collect()), 0)?))
    }

    fn words(&self, from: &Part, to: &[Part]) -> String {
        if let Some(from) = state(from) {
            let targets = to.iter().filter_map(state).map(|it| (it.game, it.values.clone()));
            return self.model.rules().unnamed_label(from, &targets.collect_vec());
        }
        let left = to.iter().filter_map(Part::numbers).concat();
        match from.heap() {
            Some(heap) => take_and_break::label(&heap, &left),
            None => label(&from.numbers().unwrap_or_default(), &left),
        }
    }
}

fn state(part: &Part) -> Option<&State> {
    match part.position()? {
        Position::Own(state) => Some(state),
        _ => None,
    }
}

impl Planner {
    /// The key of a theory that serves, once one has been proved.
    fn proved_key(&self, part: &Part, count: usize, sought: Sought) -> Option<Key> {
        let values = (sought == Sought::Losing(Convention::Normal)).then_some(VALUES);
        let mut keys =
            values.into_iter().chain([sought]).map(|it| (part.game().clone(), count, it));
        keys.find(|key| matches!(self.proofs.found.get(key), Some(Some(_))))
    }

    /// The key of a theory for a large position, which is proved now unless another method is quick.
    fn key_for(&mut self, part: &Part, sought: Sought) -> Result<Option<Key>> {
        let Options { methods, checkpoint, certificate, .. } = &self.options;
        let is_allowed = *methods == Methods::Best && checkpoint.is_none() && certificate.is_none();
        let large = (is_allowed && !self.proofs.is_off).then(|| numbers_if_large(part));
        let Some((count, bits)) = large.flatten() else { return Ok(None) };
        let key = (part.game().clone(), count, sought);
        if self.proved_key(part, count, sought).is_none()
            && !self.proofs.found.contains_key(&key)
            && self.proofs.sufficed.get(&key).is_none_or(|&most| bits > most)
        {
            self.try_proof(part, key, bits)?;
        }
        Ok(self.proved_key(part, count, sought))
    }

    fn try_proof(&mut self, part: &Part, key: Key, bits: usize) -> Result<()> {
        let ((game, count, sought), budget) = (&key, self.budget().clone());
        // A value that only adds to a known outcome is worth less.
        let is_extra = self.proved_key(part, *count, Sought::Losing(Convention::Normal)).is_some();
        let (mut meter, limit) = unasked(&budget, if is_extra { 3 } else { 1 });
        let mut statement = None;
        for share in HEAD_STARTS {
            if self.is_quick(part, *sought, share)? {
                self.proofs.sufficed.insert(key, bits);
                return Ok(());
            }
            if statement.is_none() {
                statement = unless_failed(Statement::of_game(game, *count, &mut meter), &budget)?;
                // A move that wins at once has no option to list.
                statement.take_if(|it| {
                    it.model.rules().program().rules().any(|rule| rule.terms.is_none())
                });
            }
            if statement.is_none() {
                self.proofs.found.insert(key, None);
                return Ok(());
            }
        }
        let learnt = statement.map(|statement| {
            let theory =
                statement.learn(*sought, &statement.model.systems(None)?, limit, &mut meter)?;
            Ok((statement, theory))
        });
        let found = unless_failed(learnt.transpose(), &budget)?.flatten();
        let has_values = matches!(&found, Some((_, Theory { solution: Solution::Values(_), .. })));
        self.proofs.found.insert((key.0, key.1, if has_values { VALUES } else { key.2 }), found);
        Ok(())
    }

    /// Whether the other methods answer within a share of the limit.
    fn is_quick(&self, part: &Part, sought: Sought, share: u64) -> Result<bool> {
        let limit = Limit::UNASKED_PROOF.with_steps(Limit::UNASKED_PROOF.steps / share);
        let mut other =
            Self::new(&Options { budget: self.budget().capped(limit), ..self.options.clone() });
        other.proofs.is_off = true;
        let answered = match sought {
            Sought::Losing(play) => other.outcome(std::slice::from_ref(part), play).map(drop),
            Sought::Values(_) => other.part_value(part).map(drop),
        };
        drop(other);
        Ok(unless_failed(answered, self.budget())?.is_some())
    }

    /// What a theory says of a position: its value, or 0 and 1 for its outcome.
    fn look_up(&mut self, part: &Part, sought: Sought) -> Answer<Natural> {
        let found = self.key_for(part, sought)?.and_then(|key| self.proofs.found[&key].as_ref());
        let Some((statement, theory)) = found else { return Ok(None) };
        let at = statement.tracks_of(part).filter(|at| theory.prover.legal().accepts(at));
        let answer = match (at, &theory.solution) {
            (Some(at), Solution::Losing(losing)) => Some(u8::from(!losing.accepts(&at)).into()),
            (Some(at), Solution::Values(values)) => value_at(values, &at, &mut self.meter)?,
            (None, _) => None,
        };
        Ok(answer.map(|answer| Known::proved(answer, method(theory.solution.automaton()))))
    }

    pub(in crate::planner) fn proved_outcome(
        &mut self,
        part: &Part,
        play: Convention,
    ) -> Answer<Outcome> {
        let known = self.look_up(part, Sought::Losing(play))?;
        Ok(known.map(|known| known.map(|value| Outcome::losing_if(value.is_zero()))))
    }

    pub(in crate::planner) fn proved_value(&mut self, part: &Part) -> Answer<Value> {
        Ok(self.look_up(part, VALUES)?.map(|known| known.map(Value::from)))
    }

    /// Whether a proof gave the outcome of this position in normal play.
    pub(in crate::planner) fn has_proved_outcome(&self, part: &Part) -> bool {
        let losing = Sought::Losing(Convention::Normal);
        numbers_if_large(part)
            .is_some_and(|(count, _)| self.proved_key(part, count, losing).is_some())
    }

    /// The moves that meet a goal, if the game has been solved by a proof.
    pub(in crate::planner) fn proved_moves(
        &mut self,
        part: &Part,
        goal: &Goal,
        most: usize,
    ) -> Answer<Found> {
        let (sought, target) = match goal {
            _ if self.proofs.found.is_empty() => return Ok(None),
            Goal::Value(value) if value.is_zero() => {
                (Sought::Losing(Convention::Normal), Natural::ZERO)
            }
            Goal::Value(value) => (VALUES, value.size().clone()),
            Goal::MisereWin => (Sought::Losing(Convention::Misere), Natural::ZERO),
            Goal::Fickle => return Ok(None),
        };
        let key =
            numbers_if_large(part).and_then(|(count, _)| self.proved_key(part, count, sought));
        let found = key.and_then(|key| self.proofs.found.get_mut(&key)?.as_mut());
        let Some((statement, Theory { prover, solution, .. })) = found else { return Ok(None) };
        let Some(at) = statement.tracks_of(part).filter(|at| prover.legal().accepts(at)) else {
            return Ok(None);
        };
        let (meter, width) = (&mut self.meter, at.len());
        let (kinds, fixed) =
            (prover.moves(meter)?, |number: &Natural| number.clone()..=number.clone());
        let found = collect(&self.options.budget, most, |moves| {
            for (count, relation) in kinds {
                let free = count * width;
                let wanted = match &*solution {
                    Solution::Values(values) => sums::of_parts(values, count, meter)?,
                    Solution::Losing(losing) if count == 1 => losing.clone(),
                    Solution::Losing(_) if *goal == Goal::MisereWin => continue,
                    Solution::Losing(losing) => Automaton::all(losing.system(), 0, meter)?,
                };
                let tracks = width + wanted.tracks();
                let wanted = wanted.spread(&Vec::from_iter(width..tracks), tracks, meter)?;
                let relation = widened(&relation, tracks, meter)?.and(&wanted, meter)?;
                let ranges =
                    at.iter().map(fixed).chain(vec![Natural::ZERO..=bound(&relation, &at); free]);
                let ranges = ranges.chain([fixed(&target)]).take(tracks).collect_vec();
                for member in relation.within(&ranges, meter)?.iter() {
                    meter.spend(20 * member.len() * (1 + at[0].bit_len()))?;
                    let parts = member[width..width + free].chunks(width);
                    let to: Vec<Part> =
                        parts.map(|tracks| statement.part_at(part, tracks)).try_collect()?;
                    let to = to
                        .into_iter()
                        .filter(|it| {
                            state(it).is_some() || it.game().code().is_none() || !it.is_empty_heap()
                        })
                        .collect_vec();
                    moves.to_sum(&to, || statement.words(part, &to))?;
                }
            }
            Ok(())
        })?;
        Ok(Some(Known::proved(found, method(solution.automaton()))))
    }
}
