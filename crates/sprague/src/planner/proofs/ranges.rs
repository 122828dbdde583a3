//! The losing positions of a range that is too large for a table, as automata.

use std::ops::RangeInclusive;

use itertools::Itertools;
use sprague_core::game::Answer;
use sprague_core::value::Known;
use sprague_prove::{Automaton, Claim, Comparison, Members, Model, Prover, System};
use sprague_rules::boards::FamilyGame;

use super::claims::agreed;
use super::positions::{unasked, unless_failed};
use super::progressions::of_numbers;
use super::statement::{Statement, further_names, read_claim, rules_of, written};
use super::{
    Group, Order, Periodic, Problem, Progression, ascending, method, products, sums, widened,
    with_value,
};
use crate::catalogue::Entry;
use crate::catalogue::boards::family_losses;
use crate::catalogue::losses::{Census, Counter, Lost, Pairs};
use crate::planner::Planner;
use crate::planner::tables::parts_at;
use crate::registry::entries;
use crate::{
    AnyGame, Basis, Convention, Error, ErrorKind, Game, Limit, Meter, Natural, Options, Result,
    Shape,
};

/// The most values that a formula may give in a range, if no automaton relates heaps to them.
const MAX_LEVELS: u32 = 1024;
const MAX_HEAPS: usize = 12;
/// No automaton is learnt for a period whose odd part is longer.
const LONGEST_LEARNT: u64 = 1 << 12;
/// A range of so many positions is solved one by one sooner than a period becomes an automaton.
const FEW_POSITIONS: u32 = 1 << 16;
const CONDITION: &str = "the condition";
/// Rules for a condition that needs none.
const NO_RULES: &str = "game g(n): move n - 1";

/// What a range asks about.
pub(crate) struct Counting<'a> {
    pub game: &'a AnyGame,
    pub names: Vec<String>,
    pub ranges: Vec<RangeInclusive<Natural>>,
    pub sorted: bool,
    pub condition: Option<&'a str>,
    /// The step with which the condition probably repeats.
    pub modulus: u64,
    /// Whether the positions are listed as well as counted.
    pub is_listed: bool,
    /// Whether the period of a game on one heap was sought already.
    pub lacks_period: bool,
    pub options: &'a Options,
}

/// What is known of every position.
pub(crate) enum Sets {
    /// The losing positions, and all.
    Positions([Automaton; 2]),
    /// The values of the heaps of which a position is a sum.
    Heaps(Automaton),
    /// The losing pairs, and all positions.
    Pairs(Pairs, Automaton),
    /// The tallies of the losing positions in boxes, and all positions.
    Counted(Counter, Automaton),
    /// A period, and the sums that are kept, as disjoint products.
    Periodic(Periodic, Vec<Vec<Group>>),
    /// The same with the tallies of each value, where every progression is an interval.
    Valued(Census, Vec<Vec<Group>>),
    /// The positions that are kept, which are few enough to solve one by one.
    Few(Members),
    /// Why nothing is.
    Unknown(Error),
}

fn too_many_heaps() -> Error {
    Error::too_large(format!("an automaton is limited to {MAX_HEAPS} heaps"))
}

impl Counting<'_> {
    /// Whether the values of single heaps decide.
    pub fn adds_values(&self) -> bool {
        self.game.shape() == Shape::Heap
            && self.names.len() > 1
            && self.options.convention == Convention::Normal
    }

    /// Reads a condition on numbers with these names, which may use the game's definitions.
    fn read(&self, text: &str, names: &[String], meter: &mut Meter) -> Result<(Model, Claim)> {
        let rules = match self.game.rule_source() {
            Some(_) => rules_of(self.game, names.len())?,
            None => written(NO_RULES.to_owned())?,
        };
        let model = Model::new(&rules.without_moves(names), 1, meter)?;
        let claim = model.claim_called(CONDITION, text, &further_names(&model), meter)?;
        Ok((model, claim))
    }

    /// The systems to try, unless the condition allows only one.
    fn systems(&self, wanted: Vec<System>, meter: &mut Meter) -> Result<Vec<System>> {
        let Some(text) = self.condition else { return Ok(wanted) };
        let (model, claim) = self.read(text, &self.names, meter)?;
        Ok(agreed(wanted, model.systems(Some(&claim))?))
    }

    /// Base 2, unless the condition needs another system.
    fn system(&self, meter: &mut Meter) -> Result<System> {
        Ok(self.systems(vec![System::Base(2)], meter)?.swap_remove(0))
    }

    fn holding(
        &self,
        text: &str,
        names: &[String],
        system: Option<&System>,
        meter: &mut Meter,
    ) -> Result<Automaton> {
        let (model, claim) = self.read(text, names, meter)?;
        let system = match system {
            Some(system) => system.clone(),
            None => self.systems(model.systems(Some(&claim))?, meter)?.swap_remove(0),
        };
        Prover::new(&model, &system, meter)?.condition(&claim, None, meter)
    }

    /// What a theorem, a period or a quick proof gives. The inner error says why none does.
    pub fn proved(&self, is_beyond_tables: bool) -> Result<Result<Known<Sets>>> {
        let budget = &self.options.budget;
        let (mut obstacle, mut counted) = (None, None);
        for source in [Self::by_theorem, Self::by_period].into_iter().filter(|_| is_beyond_tables) {
            let found = source(self, &mut Meter::new(&budget.limited(Limit::PROOF)));
            match found {
                // A period or an automaton, if there is one, takes more conditions.
                Ok(Some(known)) if matches!(known.answer, Sets::Counted(..) | Sets::Valued(..)) => {
                    counted = Some(known)
                }
                Ok(Some(known)) if matches!(known.answer, Sets::Unknown(_)) => {
                    return Ok(Ok(counted.unwrap_or(known)));
                }
                Ok(Some(known)) => return Ok(Ok(known)),
                Ok(None) => {}
                Err(error) => obstacle = budget.check().map(|()| obstacle.or(Some(error)))?,
            }
        }
        if let Some(known) = counted.take_if(|known| self.is_enough(&mut known.answer)) {
            return Ok(Ok(known));
        }
        // The values of a finite octal code have an automaton only if they have a period.
        let is_octal = self.game.code().is_some_and(|it| it.is_finite() && it.most_heaps() == 2);
        let needs_period = is_octal && self.options.convention == Convention::Normal;
        if needs_period && is_beyond_tables && obstacle.is_none() && counted.is_none() {
            return budget.check().map(|()| Err(Error::too_large("no period was found")));
        }
        let (mut meter, limit) = unasked(budget, 1);
        let found = self.learn(limit, &mut meter);
        drop(meter);
        let Err(error) = found else { return Ok(found) };
        let is_of_condition = error.place().is_some_and(|place| place.origin == CONDITION);
        let obstacle = obstacle.filter(|_| !is_of_condition).unwrap_or(error);
        budget.check().map(|()| counted.ok_or(obstacle))
    }

    /// Whether a theorem's tallies of heaps answer the question, so that no proof need be tried.
    fn is_enough(&self, sets: &mut Sets) -> bool {
        let meter = &mut Meter::new(&self.options.budget.limited(Limit::PROOF));
        let is_plain = self.condition.is_none() && !self.is_listed && self.ranges.len() == 1;
        match sets {
            Sets::Counted(counter, _) => is_plain && counter(&self.ranges, meter).is_ok(),
            Sets::Valued(census, _) => {
                self.ranges.iter().dedup().all(|range| census(&(range.end() + 1u8), meter).is_ok())
            }
            _ => false,
        }
    }

    fn by_theorem(&self, meter: &mut Meter) -> Answer<Sets> {
        let (count, options) = (self.names.len(), self.options);
        // A count of numbers that the game does not allow has no position.
        if parts_at(self.game, &(1..=count).rev().map(Natural::from).collect_vec())?.is_none() {
            return Ok(None);
        }
        let entry = Entry::among(entries(), self.game);
        let known = match (self.game.rules::<FamilyGame>(), entry) {
            (Some(family), _) if options.convention == Convention::Normal => {
                family_losses(family, count)
            }
            (None, Some(entry)) => {
                (entry.losses)(self.game, count, options.convention, &mut Planner::new(options))?
            }
            _ => None,
        };
        let known = known.filter(|it| it.basis != Basis::Conjectured || options.conjectures);
        let Some(Known { answer: losses, basis, method }) = known else { return Ok(None) };
        if count > MAX_HEAPS && !matches!(losses.lost, Lost::Valued(_)) {
            return Err(too_many_heaps());
        }
        let rules = written(format!("{NO_RULES}\n{}", losses.definitions))?;
        let model = Model::new(&rules.without_moves(&self.names), 1, meter)?;
        let holding = |claim: &Claim, system: &System, meter: &mut Meter| {
            Prover::new(&model, system, meter)?.condition(claim, None, meter)
        };
        let all = |system: &System, meter: &mut Meter| {
            holding(&read_claim(&model, &losses.allowed, meter)?, system, meter)
        };
        let among = |lost: Automaton, meter: &mut Meter| {
            all(lost.system(), meter).map(|all| Sets::Positions([lost, all]))
        };
        if let Some(covered) = &losses.covered {
            let system = self.system(meter)?;
            let covered = holding(&read_claim(&model, covered, meter)?, &system, meter)?;
            let beyond = self.kept(all(&system, meter)?, meter)?.minus(&covered, meter)?;
            if !beyond.within(&self.ranges, meter)?.count.is_zero() {
                return Err(Error::too_large(format!(
                    "{method} settles only some of the positions"
                )));
            }
        }
        let sets = match losses.lost {
            Lost::Valued(_) if self.is_listed => match self.few(meter)? {
                Some(few) => few,
                None => return Ok(None),
            },
            Lost::Valued(census) => {
                let kept = self.products(1, meter)?.ok_or_else(|| {
                    Error::too_large("only intervals of heaps can be tallied by their values")
                })?;
                Sets::Valued(census, kept)
            }
            Lost::Pairs(pairs) => Sets::Pairs(pairs, all(&self.system(meter)?, meter)?),
            Lost::Unknown(reason) => Sets::Unknown(Error::too_large(reason)),
            Lost::Counted(counter) => Sets::Counted(counter, all(&self.system(meter)?, meter)?),
            Lost::Among(lost) => among(lost, meter)?,
            Lost::Where(text) => {
                let claim = read_claim(&model, &text, meter)?;
                let own = model.systems(Some(&claim))?;
                let systems = agreed(self.systems(own.clone(), meter)?, own);
                among(holding(&claim, &systems[0], meter)?, meter)?
            }
        };
        Ok(Some(Known::new(sets, basis, method)))
    }

    fn by_period(&self, meter: &mut Meter) -> Answer<Sets> {
        if self.lacks_period {
            return Ok(None);
        }
        let count = self.names.len();
        let known = Periodic::of(self.game, count, &mut Planner::new(self.options))?;
        let Some(Known { answer: periodic, basis, method }) = known else { return Ok(None) };
        let length = periodic.period.length;
        let is_hopeless = length >> length.trailing_zeros() > LONGEST_LEARNT;
        let is_linked = count > 1 && (self.sorted || self.is_listed || self.condition.is_some());
        if is_linked && let Some(few) = self.few(meter)? {
            return Ok(Some(Known::new(few, basis, method)));
        }
        let sets = match self.products(self.modulus, meter)? {
            Some(kept) => Sets::Periodic(periodic, kept),
            None => match periodic.automata(count, &self.system(meter)?, meter) {
                Err(error) if is_hopeless && error.kind() == ErrorKind::Size => {
                    Sets::Unknown(error)
                }
                automata => Sets::Positions(automata?),
            },
        };
        Ok(Some(Known::new(sets, basis, method)))
    }

    /// The positions that are kept, if the range is small, however far out it lies.
    fn few(&self, meter: &mut Meter) -> Result<Option<Sets>> {
        let size: Natural = self.ranges.iter().map(|it| it.end() + 1u8 - it.start()).product();
        if size > FEW_POSITIONS.into() || self.names.len() > MAX_HEAPS {
            return Ok(None);
        }
        let all = Automaton::all(&self.system(meter)?, self.names.len(), meter)?;
        Ok(Some(Sets::Few(self.kept(all, meter)?.within(&self.ranges, meter)?)))
    }

    /// The sums that are kept, if they can be counted from the tallies of progressions with this step.
    fn products(&self, step: u64, meter: &mut Meter) -> Result<Option<Vec<Vec<Group>>>> {
        let (count, ranges) = (self.names.len(), &self.ranges);
        if self.is_listed && count > 1 {
            return Ok(None);
        } else if self.condition.is_none() && (!self.sorted || ranges.iter().all_equal()) {
            let whole = |(count, it): (usize, &RangeInclusive<_>)| Group {
                heaps: vec![Progression::between(it.start(), it.end(), 1)],
                count,
                order: Order::sorted_if(self.sorted),
            };
            return Ok(Some(vec![ranges.iter().dedup_with_count().map(whole).collect()]));
        } else if count > MAX_HEAPS {
            return Err(too_many_heaps());
        }
        let all = Automaton::all(&self.system(meter)?, count, meter)?;
        if let (Some(text), true) = (self.condition, self.sorted && ranges.iter().all_equal()) {
            let set = self.holding(text, &self.names, Some(all.system()), meter)?;
            if let Some(heaps) = products::side_of_cube(&set, meter)? {
                let heaps = of_numbers(&heaps, &ranges[0], step, meter)?;
                return Ok(
                    heaps.map(|heaps| vec![vec![Group { heaps, count, order: Order::Weak }]])
                );
            }
        }
        products::of(&self.kept(all, meter)?, ranges, step, meter)
    }

    fn learn(&self, limit: Limit, meter: &mut Meter) -> Result<Known<Sets>> {
        if self.adds_values() {
            let heap = Statement::of_game(self.game, 1, meter)?;
            let systems = self.systems(heap.model.systems(None)?, meter)?;
            let (theory, values) = heap.learn_summand(&systems, limit, meter)?;
            return Ok(Known::proved(Sets::Heaps(values), method(theory.solution.automaton())));
        }
        let problem = Problem::new(self.game, &self.names, self.options.convention, meter)?;
        let theory =
            problem.learn(false, &self.systems(problem.systems(None)?, meter)?, limit, meter)?;
        Ok(Known::proved(
            Sets::Positions(problem.starts(&theory, meter)?),
            method(theory.solution.automaton()),
        ))
    }

    /// What a formula gives that is not proved: for the values of one heap with this name, if they
    /// add, and otherwise for the losing positions. `None` if no automaton has it.
    pub fn guessed(&self, formula: &str, heap: &str) -> Result<Option<Sets>> {
        let (mut meter, _) = unasked(&self.options.budget, 1);
        let meter = &mut meter;
        let found = match self.adds_values() {
            true => self.heap_values(formula, heap, meter).map(Sets::Heaps),
            false => self.holding(formula, &self.names, None, meter).and_then(|losing| {
                let all = Automaton::all(losing.system(), losing.tracks(), meter)?;
                Ok(Sets::Positions([losing, all]))
            }),
        };
        unless_failed(found, &self.options.budget)
    }

    /// A value that grows as a logarithm has no automaton, but each of the few in a range has.
    fn heap_values(&self, formula: &str, heap: &str, meter: &mut Meter) -> Result<Automaton> {
        let names = [heap.to_owned(), format!("{heap}_value")];
        let whole = self.holding(&format!("({formula}) == {}", names[1]), &names, None, meter);
        if !whole.as_ref().is_err_and(|error| !error.is_limit()) {
            return whole;
        }
        let (first, last) = self
            .ranges
            .iter()
            .flat_map(|it| [it.start(), it.end()])
            .minmax()
            .into_option()
            .expect("a range has an axis");
        let (heaps, mut left) = ([first.clone()..=last.clone()], last - first + 1u8);
        let mut values: Option<Automaton> = None;
        for value in 0..MAX_LEVELS {
            let system = values.as_ref().map(Automaton::system);
            let level =
                self.holding(&format!("({formula}) == {value}"), &names[..1], system, meter)?;
            left -= level.within(&heaps, meter)?.count;
            let is_value = Automaton::linear(
                level.system(),
                &[0, 1],
                Comparison::Equal,
                &value.into(),
                meter,
            )?;
            let level = widened(&level, 2, meter)?.and(&is_value, meter)?;
            let all = values.map_or(Ok(level.clone()), |values| values.or(&level, meter))?;
            if left.is_zero() {
                return Ok(all);
            }
            values = Some(all);
        }
        Err(Error::too_large("the formula gives too many values"))
    }

    /// The losing sums of heaps with these values, and all sums.
    pub fn sums(&self, values: &Automaton, meter: &mut Meter) -> Result<[Automaton; 2]> {
        let count = self.names.len();
        if count > MAX_HEAPS {
            return Err(too_many_heaps());
        }
        let values = sums::of_parts(values, count, meter)?;
        Ok([with_value(&values, &Natural::ZERO, meter)?, values.exists(count, meter)?])
    }

    /// Those of these positions that are in order and meet the condition.
    pub fn kept(&self, all: Automaton, meter: &mut Meter) -> Result<Automaton> {
        let kept = if self.sorted { ascending(all, meter)? } else { all };
        let Some(text) = self.condition else { return Ok(kept) };
        kept.and(&self.holding(text, &self.names, Some(kept.system()), meter)?, meter)
    }
}
