//! Picks the cheapest sound method for each question: a theorem, then an engine, then the plain
//! solver. It lives for one analysis, and the solvers keep their tables meanwhile.

pub(crate) mod certificate;
pub(crate) mod claims;
mod goal_moves;
pub(crate) mod growing;
mod limits;
mod mirrors;
pub(crate) mod misere_sums;
mod misere_values;
mod periodic_wins;
pub(crate) mod periods;
pub(crate) mod proofs;
pub(crate) mod resume;
pub(crate) mod streams;
pub(crate) mod tables;
mod tame;
mod turns;
mod winning;

use hashbrown::{HashMap, HashSet};
use sprague_core::game::{Answer, AnySolver, Found, Goal, Oracle, Solver, SolverKind, cycle};
use sprague_core::text::shorten;
use sprague_core::value::{Known, NimberSet, Period, Trail};
use sprague_engines::cycles::Cycles;
use sprague_engines::is_huge;
use sprague_engines::sum_search::SumSearch;
use sprague_engines::walk::{Lookup, Walk};
use sprague_sequence::SequenceSolver;

use crate::catalogue::take_and_break::theorem_for;
use crate::{
    AnyGame, Basis, Budget, Convention, Error, ErrorKind, Limit, Meter, Methods, Natural, Options,
    Outcome, Part, Remedy, Result, Setting, Sum, Value,
};
pub(crate) use goal_moves::{in_order, option_key};
pub(crate) use limits::{count_entry, keep_limit};
use misere_sums::SumQuotient;

const THEOREMS_THEN_ENGINES: &[SolverKind] = &[SolverKind::Theorem, SolverKind::Engine];

/// What it costs to find a game's solvers and put one question to them.
const STEPS_PER_QUESTION: usize = 40;

pub(crate) struct Planner {
    options: Options,
    /// Counts against the budget in `options`.
    meter: Meter,
    /// The games whose searches share the memory; none unless there are several.
    searched_games: HashSet<AnyGame>,
    /// The sets of solvers that are not in use. A solver that asks about its own game finds its
    /// set taken, and gets a fresh one.
    idle: HashMap<(AnyGame, SolverKind), Vec<Vec<AnySolver>>>,
    walk: Walk,
    cycles: Cycles,
    searches: HashMap<(Convention, bool), SumSearch>,
    quotient: SumQuotient,
    code_values: misere_values::CodeValues,
    proofs: proofs::Proofs,
    opening: mirrors::Opening,
    /// A conjecture that would have answered, for the message if nothing else does.
    declined_conjecture: Option<String>,
}

impl Planner {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            meter: Meter::new(&options.budget),
            searched_games: HashSet::new(),
            idle: HashMap::new(),
            walk: Walk::default(),
            cycles: Cycles::default(),
            searches: HashMap::new(),
            quotient: SumQuotient::default(),
            code_values: Default::default(),
            proofs: Default::default(),
            opening: None,
            declined_conjecture: None,
        }
    }

    /// The first answer from the game's solvers that the options allow.
    pub fn ask<T>(
        &mut self,
        game: &AnyGame,
        question: impl FnMut(&mut dyn Solver<AnyGame>, &mut Self) -> Answer<T>,
    ) -> Answer<T> {
        self.ask_among(THEOREMS_THEN_ENGINES, game, question)
    }

    /// As [`ask`](Self::ask), among the solvers of these kinds alone.
    pub fn ask_among<T>(
        &mut self,
        kinds: &[SolverKind],
        game: &AnyGame,
        mut question: impl FnMut(&mut dyn Solver<AnyGame>, &mut Self) -> Answer<T>,
    ) -> Answer<T> {
        for &kind in kinds {
            if !self.allows(kind) {
                continue;
            }
            self.spend(STEPS_PER_QUESTION)?;
            let key = (game.clone(), kind);
            let idle = self.idle.get_mut(&key).and_then(Vec::pop);
            let mut solvers = idle.unwrap_or_else(|| solvers_of(game, kind));
            let answer = solvers.iter_mut().find_map(|solver| {
                let answer = match kind {
                    SolverKind::Theorem => question(solver.as_mut(), self),
                    SolverKind::Engine => {
                        self.within_share(game, |planner| question(solver.as_mut(), planner))
                    }
                };
                answer.map(|known| known.filter(|known| self.admits(known))).transpose()
            });
            self.idle.entry(key).or_default().push(solvers);
            if let Some(answer) = answer {
                return answer.map(Some).map_err(|error| self.mention_conjecture(error));
            }
        }
        Ok(None)
    }

    fn allows(&self, kind: SolverKind) -> bool {
        match self.options.methods {
            Methods::Best => true,
            Methods::NoShortcuts => kind == SolverKind::Engine,
            Methods::Plain => false,
        }
    }

    fn admits<T>(&mut self, known: &Known<T>) -> bool {
        let declined = known.basis == Basis::Conjectured && !self.options.conjectures;
        if declined {
            self.declined_conjecture = Some(known.method.to_string());
        }
        !declined
    }

    /// Points a refusal to the conjecture that could have answered.
    pub fn mention_conjecture(&self, error: Error) -> Error {
        match &self.declined_conjecture {
            Some(method) if error.is_limit() && error.kind() != ErrorKind::Cancelled => {
                let allows = format!(" allows an unproved answer from {method}");
                error.with_help(Remedy::from("") + Setting::Conjectures + allows.as_str())
            }
            _ => error,
        }
    }

    /// The normal-play value of one part.
    pub fn part_value(&mut self, part: &Part) -> Result<Known<Value>> {
        if let Some(known) = self.proved_value(part)? {
            return Ok(known);
        }
        let found = self.solver_value(part).transpose().unwrap_or_else(|| {
            self.walked(part, |walk, budget, lookup| walk.value(part, budget, lookup))
        });
        match found {
            Err(error) if error.kind() == ErrorKind::Cycle => {
                self.refuse_to_save_cycles()?;
                self.cycles.value(part, &self.options.budget)
            }
            found => found,
        }
    }

    /// The normal-play outcome of one part, if a theorem gives it.
    pub fn theorem_outcome(&mut self, part: &Part) -> Answer<Outcome> {
        let known = self.ask_among(&[SolverKind::Theorem], part.game(), |solver, planner| {
            solver.outcome(part.game(), part, Convention::Normal, planner)
        })?;
        known.map_or_else(|| self.proved_outcome(part, Convention::Normal), |known| Ok(Some(known)))
    }

    /// The value of a part whose outcome is known, or else the limit that keeps it out of reach.
    pub fn extra_value(&mut self, part: &Part) -> Result<Result<Known<Value>>> {
        if self.has_proved_outcome(part)
            && let Some(known) = self.proved_value(part)?
        {
            return Ok(Ok(known));
        }
        if !is_huge(part) {
            let by_engine = Remedy::from("compute the value with ") + Setting::NoShortcuts;
            // A search of written rules has nothing of what lets the theorem reach so far.
            let is_searched = part.game().written_rules().is_some() && part.game().is_searched();
            let is_brief = is_searched && !self.budget().is_lifted();
            let limit = Limit::EXTRA.with_steps(Limit::EXTRA.steps / if is_brief { 10 } else { 1 });
            let found = self.attempt_up_to(limit, |planner| planner.part_value(part))?;
            return Ok(found.map_err(|limit| limit.with_help(by_engine)));
        }
        let known = self.ask_among(&[SolverKind::Theorem], part.game(), |solver, planner| {
            solver.value(part.game(), part, planner)
        })?;
        let lack = || {
            Error::too_large("no theorem in use gives it, and the heaps are too large for a table")
        };
        Ok(known.ok_or_else(|| self.mention_conjecture(lack())))
    }

    /// Holds the checkpoint that the options name, for all the searches of a position.
    pub fn hold_checkpoint(&self, position: &Sum) -> Result<impl Sized + use<>> {
        sprague_engines::search::hold_checkpoint(position, &self.options)
    }

    fn solver_value(&mut self, part: &Part) -> Answer<Value> {
        self.ask(part.game(), |solver, planner| {
            planner.seek_opening(solver, part)?;
            solver.value(part.game(), part, planner)
        })
    }

    /// An answer of the plain solver about `part`, with the solvers' values for its followers.
    pub(super) fn walked<T>(
        &mut self,
        part: &Part,
        question: impl FnOnce(&mut Walk, &Budget, Lookup<'_>) -> Answer<T>,
    ) -> Result<Known<T>> {
        let (mut walk, budget) = (std::mem::take(&mut self.walk), self.options.budget.clone());
        let walked = question(&mut walk, &budget, &mut |follower| self.solver_value(follower));
        self.walk = walk;
        let cycle = || cycle().context(shorten(part));
        walked.map_err(|error| self.mention_conjecture(error))?.ok_or_else(cycle)
    }

    /// The engine for games that can go on for ever.
    pub fn cycles(&mut self) -> &mut Cycles {
        &mut self.cycles
    }

    /// The outcome of a sum that is known to allow endless play.
    pub fn endless_outcome(&mut self, parts: &[Part]) -> Answer<Outcome> {
        let Options { convention, budget, .. } = &self.options;
        let is_endless = self.cycles.knows(parts);
        is_endless.then(|| self.cycles.outcome(parts, *convention, budget)).transpose()
    }

    /// The outcome of a lone part, from a solver that gives outcomes directly.
    pub fn solver_outcome(&mut self, part: &Part, convention: Convention) -> Answer<Outcome> {
        if let Some(known) = self.proved_outcome(part, convention)? {
            return Ok(Some(known));
        }
        let (game, mut is_searched) = (part.game(), None);
        let found = self.ask(game, |solver, planner| {
            let known = solver.outcome(game, part, convention, planner)?;
            // A value that takes no search is cheaper than an outcome that does.
            if known.is_none()
                && convention == Convention::Normal
                && !solver.is_search()
                && *is_searched.get_or_insert_with(|| game.is_searched())
            {
                let value = solver.value(game, part, planner)?;
                return Ok(value.map(|known| known.map(|value| value.outcome())));
            }
            Ok(known)
        });
        match found {
            Err(error) if error.kind() == ErrorKind::Cycle => {
                self.refuse_to_save_cycles()?;
                let sum = std::slice::from_ref(part);
                self.cycles.outcome(sum, convention, &self.options.budget).map(Some)
            }
            found => found,
        }
    }

    /// The parts that still have a move. The others change no answer.
    pub fn live_parts(&mut self, parts: &[Part]) -> Result<Vec<Part>> {
        if parts.len() == 1 {
            return Ok(parts.to_vec());
        }
        let mut live = Vec::new();
        for part in parts {
            self.spend(STEPS_PER_QUESTION)?;
            if !part.is_over(self.budget())? {
                self.budget().reserve(&mut live, 1, "the list of parts")?;
                live.push(part.clone());
            }
        }
        Ok(live)
    }

    fn misere_outcome(&mut self, parts: &[Part]) -> Result<Known<Outcome>> {
        if let Some(tame) = self.tame_sum(parts)? {
            return Ok(tame.map(|tame| tame.misere_outcome()));
        }
        let search = self.searches.entry((Convention::Misere, false));
        let search = search.or_insert_with(|| SumSearch::new(Convention::Misere, false));
        let outcome = self.quotient.outcome(parts, &self.options, |budget| {
            let found = search.solve(parts, budget);
            if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::Memory) {
                // The quotient goes on alone, and needs the room.
                *search = SumSearch::new(Convention::Misere, false);
            }
            Ok(found?.map(|(outcome, _)| outcome))
        });
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cycle => {
                self.refuse_to_save_cycles()?;
                self.cycles.outcome(parts, Convention::Misere, &self.options.budget)
            }
            outcome => outcome.map_err(|error| self.mention_conjecture(error)),
        }
    }

    fn search(
        &mut self,
        parts: &[Part],
        entailed: bool,
        convention: Convention,
        exact_lengths: bool,
    ) -> Result<Known<(Outcome, u32)>> {
        let search = self.searches.entry((convention, exact_lengths));
        let search = search.or_insert_with(|| SumSearch::new(convention, exact_lengths));
        let found = search.solve_from(parts, entailed, &self.options.budget);
        found.map_err(|error| self.mention_conjecture(error))
    }
}

/// The solvers attached to a game, and those that serve the code it amounts to.
fn solvers_of(game: &AnyGame, kind: SolverKind) -> Vec<AnySolver> {
    let of_code = game.code().and_then(|code| match kind {
        SolverKind::Theorem => theorem_for(code),
        SolverKind::Engine => Some(Box::new(SequenceSolver::new(code))),
    });
    of_code.into_iter().chain(game.solvers(kind)).collect()
}

/// The value of two positions side by side.
pub(crate) fn add(sum: &Value, part: &Value) -> Result<Value> {
    sum.plus(part).ok_or_else(|| Error::input("no theory adds a loony game to one with cycles"))
}

impl Oracle for Planner {
    fn options(&self) -> &Options {
        &self.options
    }

    fn value(&mut self, parts: &[Part]) -> Result<Known<Value>> {
        if let [part] = parts {
            return self.part_value(part);
        }
        let (mut sum, mut trail) = (Value::ZERO, Trail::default());
        for part in parts {
            sum = add(&sum, &trail.take(self.part_value(part)?))?;
        }
        Ok(trail.conclude(sum))
    }

    fn outcome(&mut self, parts: &[Part], convention: Convention) -> Result<Known<Outcome>> {
        let parts = self.live_parts(parts)?;
        if let [part] = parts.as_slice()
            && let Some(known) = self.solver_outcome(part, convention)?
        {
            return Ok(known);
        }
        match convention {
            Convention::Normal => Ok(self.value(&parts)?.map(|value| value.outcome())),
            Convention::Misere => self.misere_outcome(&parts),
        }
    }

    fn remoteness(&mut self, parts: &[Part], convention: Convention) -> Result<Known<Natural>> {
        let parts = self.live_parts(parts)?;
        if let [part] = parts.as_slice()
            && let Some(known) = self.ask(part.game(), |solver, planner| {
                solver.remoteness(part.game(), part, convention, planner)
            })?
        {
            return Ok(known);
        }
        Ok(self.search(&parts, false, convention, true)?.map(|(_, length)| length.into()))
    }

    fn option_values(&mut self, part: &Part) -> Result<Known<NimberSet>> {
        let game = part.game();
        let known = self.ask(game, |solver, planner| solver.option_values(game, part, planner))?;
        known.map_or_else(|| self.listed_option_values(part), Ok)
    }

    fn moves_to(&mut self, part: &Part, goal: &Goal, most: usize) -> Result<Known<Found>> {
        self.goal_moves(part, goal, most).map_err(|error| self.mention_conjecture(error))
    }

    fn period(&mut self, game: &AnyGame) -> Answer<Period> {
        self.ask(game, |solver, planner| solver.period(game, planner))
    }

    fn one_move(&mut self, part: &Part, emptied: bool) -> Answer<()> {
        self.proved_one_move(part, emptied)
    }
}
