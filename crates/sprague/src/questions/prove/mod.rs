//! Proves a claim at every position of a game, or finds the solution and proves that.

mod report;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use sprague_prove::{Automaton, Counterexample, Solution};

use super::Heading;
use super::ranges::{Bounds, NamedGames, Space, check, validate_claim};
use crate::planner::keep_limit;
use crate::planner::proofs::{Decision, Problem, Theory, method};
use crate::{
    AnyGame, Basis, Conjecture, Convention, Error, GuessSettings, Limit, Meter, Methods, Options,
    Outcome, Remedy, Result, Setting, Subject,
};
pub use report::{ProofReport, ProvedSet};

/// The positions on which formulas are guessed.
const TABLE: f64 = 25_000.0;
/// An undecided claim is tested on about 2 to this power positions.
const TESTED_BITS: u8 = 18;

/// Decides whether a claim holds at every position. With no claim it finds the losing positions,
/// and the values if it can, and proves them. `heaps` is as in [`Bounds`]. With
/// [`Options::certificate`] a proof is written there, for [`crate::verify`].
///
/// ```
/// let game = sprague::game("game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x")?;
/// let report = sprague::prove(&game, Some("P == (abs(x - y) <= 1)"), None, &Default::default())?;
/// assert_eq!(report.proved, Some(true));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn prove(
    game: &AnyGame,
    claim: Option<&str>,
    heaps: Option<usize>,
    options: &Options,
) -> Result<ProofReport> {
    let space = Space::new(game, &Bounds { heaps, ..Bounds::default() })?;
    let names = space.axes.iter().map(|axis| axis.name.clone()).collect_vec();
    if let Some(claim) = claim {
        // A claim that reads well on more heaps lacks only their number.
        let suits = |count: &usize| {
            Space::new(game, &Bounds { heaps: Some(*count), ..Bounds::default() })
                .is_ok_and(|space| validate_claim(&space, claim).is_ok())
        };
        validate_claim(&space, claim).map_err(|error| {
            match (2..=3).find(|count| heaps.is_none() && suits(count)) {
                Some(count) => error.with_help(
                    Remedy::from("say how many heaps there are, as in ")
                        + Setting::Heaps
                        + format!(" {count}").as_str(),
                ),
                None => error,
            }
        })?;
    }
    if let Some(path) = &options.certificate {
        sprague_verify::check_place(path, None)?;
    }
    let report = ProofReport::undecided(Heading::of_game(game, options), names, claim);
    let mut proving = Proving { game, heaps, options, report };
    let meter = &mut Meter::new(&options.budget.limited(Limit::PROOF));
    let problem = Problem::new(game, &proving.report.coordinates, options.convention, meter);
    let done = problem.and_then(|problem| match claim {
        Some(claim) => proving.decide(&problem, claim, meter),
        None => proving.find(&problem, meter),
    });
    proving.report.stopped = keep_limit(done)?.1;
    if let Some(claim) = claim.filter(|_| proving.report.proved.is_none()) {
        proving.test_on_tables(claim, Limit::PROOF.with_steps(Limit::PROOF.steps / 10));
    }
    Ok(proving.report)
}

/// Marks the guesses that are proved soon, and takes out those that are false at or above `from`.
pub(crate) fn settle_guesses(
    game: &AnyGame,
    (names, from): (&[String], u64),
    guesses: &mut Vec<Conjecture>,
    options: &Options,
) -> Vec<crate::Refutation> {
    let mut refuted = Vec::new();
    if options.methods != Methods::Best || guesses.iter().all(|it| it.basis == Basis::Proved) {
        return refuted;
    }
    let share = Limit::UNASKED_PROOF.with_steps(Limit::UNASKED_PROOF.steps / guesses.len() as u64);
    let meter = || Meter::new(&options.budget.capped(share));
    let Ok(problem) = Problem::new(game, names, options.convention, &mut meter()) else {
        return refuted;
    };
    guesses.retain_mut(|guess| {
        let meter = &mut meter();
        let claim = problem.read(&guess.claim, meter).ok().filter(|_| guess.basis != Basis::Proved);
        match claim.and_then(|claim| problem.decide(&claim, share, meter).ok()) {
            Some(Decision::Proved(_)) => {
                guess.basis = Basis::Proved;
                guess.method += ", proved for every size";
                true
            }
            Some(Decision::Refuted(_, wrong)) => {
                let at = wrong.position.into_iter().take(names.len()).collect_vec();
                let is_outside = at.iter().any(|number| *number < from.into());
                refuted.extend((!is_outside).then(|| guess.refuted_at(at)));
                is_outside
            }
            None => true,
        }
    });
    refuted
}

/// The formulas that [`guess`](crate::guess) finds soon on a small table, of those that give the
/// answer outright.
pub(crate) fn quick_guesses(
    game: &AnyGame,
    mut settings: GuessSettings,
    (axes, limit): (usize, Limit),
    options: &Options,
) -> Option<crate::GuessReport> {
    (settings.to, settings.for_proof) = (Some(settings.from + side(axes)), true);
    let budget = options.budget.capped(limit);
    let options = Options { budget, methods: Methods::NoShortcuts, ..options.clone() };
    let mut report = crate::guess(game, &settings, &options).ok()?;
    report.conjectures.retain(|guess| formula(guess).is_some());
    Some(report)
}

/// What a guess says that `P` or `grundy` equals, unless that needs other positions.
pub(crate) fn formula(guess: &Conjecture) -> Option<&str> {
    let start = if guess.about == Subject::Losing { "P == " } else { "grundy == " };
    guess.claim.strip_prefix(start).filter(|rest| !rest.contains("P(") && !rest.contains("grundy("))
}

fn side(axes: usize) -> u64 {
    (TABLE.powf(1.0 / axes as f64).ceil() as u64).clamp(3, 2_000)
}

struct Proving<'a> {
    game: &'a AnyGame,
    heaps: Option<usize>,
    options: &'a Options,
    report: ProofReport,
}

impl Proving<'_> {
    fn decide(&mut self, problem: &Problem, text: &str, meter: &mut Meter) -> Result<()> {
        let claim = problem.read(text, meter).map_err(|error| match error.place() {
            Some(place) if NamedGames::in_text(text).has(&place.text[place.span.clone()]) => {
                Error::too_large("automata cannot decide the values of another game")
                    .at(&place.origin, &place.text, place.span.clone())
                    .with_help("write its formula in its place")
            }
            _ => error,
        })?;
        let decision = match problem.prove(&claim, meter)? {
            Some(decision) => decision,
            // The values that sums need may never be learnt, however plainly the claim is false.
            None if problem.has_sums() && self.test_on_tables(text, self.share(4)) => return Ok(()),
            None => problem.compare(&claim, Limit::PROOF, meter)?,
        };
        match decision {
            Decision::Proved(mut theory) => {
                self.conclude(problem, &theory, meter)?;
                self.certify(problem, &mut theory)
            }
            Decision::Refuted(system, Counterexample { position, loses, value }) => {
                let position = problem.as_written(&system, position, meter)?;
                let report = &mut self.report;
                report.coordinates = problem.tracks()[..position.len()].to_vec();
                (report.proved, report.basis) = (Some(false), Some(Basis::Proved));
                (report.counterexample, report.system) = (Some(position), Some(system.to_string()));
                report.outcome = loses.map(Outcome::losing_if);
                report.grundy = value.filter(|_| claim.needs_values()).map(Into::into);
                report.method = Some(format!("automata in {system}"));
                Ok(())
            }
        }
    }

    fn conclude(&mut self, problem: &Problem, theory: &Theory, meter: &mut Meter) -> Result<()> {
        if !theory.has_positions() {
            return Err(Error::input(
                "the rules forbid every position, so there is nothing to prove",
            )
            .with_help("look at their `require` and `forbid` statements"));
        }
        let (report, losing) = (&mut self.report, theory.losing(meter)?);
        let proved = if report.claim.is_some() { theory.solution.automaton() } else { &losing };
        (report.proved, report.basis) = (Some(true), Some(Basis::Proved));
        (report.system, report.states) = (Some(proved.system().to_string()), Some(proved.states()));
        report.method = Some(method(theory.solution.automaton()));
        report.losing = Some(ProvedSet::new(losing, problem.tracks()));
        if let Solution::Values(values) = &theory.solution {
            self.add_values(problem, values);
        }
        Ok(())
    }

    fn add_values(&mut self, problem: &Problem, values: &Automaton) {
        let tracks = [problem.tracks(), vec!["grundy".to_owned()]].concat();
        self.report.values = Some(ProvedSet::new(values.clone(), tracks));
    }

    fn find(&mut self, problem: &Problem, meter: &mut Meter) -> Result<()> {
        let learnt = problem.learn(false, &problem.systems(None)?, Limit::PROOF, meter);
        if let Err(limit) = self.options.budget.check() {
            return Err(learnt.err().filter(|error| error.kind() == limit.kind()).unwrap_or(limit));
        }
        let settings = GuessSettings { heaps: self.heaps, ..GuessSettings::default() };
        let guessed = quick_guesses(
            self.game,
            settings,
            (self.report.coordinates.len(), Limit::UNASKED_PROOF),
            self.options,
        );
        let guesses = guessed.map_or(Vec::new(), |report| report.conjectures);
        let mut theory =
            learnt.or_else(|error| self.prove_guess(problem, &guesses).ok_or(error))?;
        self.conclude(problem, &theory, &mut self.extra())?;
        if self.report.values.is_none()
            && self.options.convention == Convention::Normal
            && let Some(values) = self.find_values(problem, &theory, &guesses)
        {
            self.add_values(problem, values.solution.automaton());
            // Formulas for both are compared with the values, which must be in their system.
            if values.solution.automaton().system() == theory.solution.automaton().system() {
                theory = values;
            }
        }
        let meter = &mut self.extra();
        for guess in guesses {
            let set = match guess.about {
                Subject::Losing => &mut self.report.losing,
                Subject::Values => &mut self.report.values,
            };
            let Some(set) = set.as_mut().filter(|set| set.claim.is_none()) else { continue };
            let compared = problem
                .read(&guess.claim, meter)
                .and_then(|claim| problem.counterexample(&claim, &mut theory, meter));
            set.claim = matches!(compared, Ok(None)).then_some(guess.claim);
        }
        self.report.claim = self.report.losing.as_ref().and_then(|losing| losing.claim.clone());
        self.certify(problem, &mut theory)
    }

    fn certify(&self, problem: &Problem, theory: &mut Theory) -> Result<()> {
        let Some(path) = &self.options.certificate else { return Ok(()) };
        problem.certify(
            self.game,
            (theory, self.report.claim.as_deref()),
            path,
            &self.options.budget,
        )
    }

    /// For work that the answer can do without.
    fn extra(&self) -> Meter {
        Meter::new(&self.options.budget.capped(Limit::UNASKED_PROOF))
    }

    /// A part of that, or all of it if the user allowed more time.
    fn share(&self, parts: u64) -> Limit {
        let parts = if self.options.budget.is_lifted() { 1 } else { parts };
        Limit::UNASKED_PROOF.with_steps(Limit::UNASKED_PROOF.steps / parts)
    }

    /// With many coordinates a table is too shallow to learn from, but may suggest a formula.
    fn prove_guess(&self, problem: &Problem, guesses: &[Conjecture]) -> Option<Theory> {
        let meter = &mut Meter::new(&self.options.budget.limited(Limit::PROOF));
        guesses.iter().find_map(|guess| proved(problem, guess, meter))
    }

    fn find_values(
        &self,
        problem: &Problem,
        losing: &Theory,
        guesses: &[Conjecture],
    ) -> Option<Theory> {
        let system = losing.solution.automaton().system().clone();
        let (limit, budget) = (self.share(4), &self.options.budget);
        let learnt = problem.learn(true, &[system], limit, &mut Meter::new(&budget.capped(limit)));
        let mut formulas = guesses.iter().filter(|guess| guess.about == Subject::Values);
        let meter = &mut self.extra();
        learnt.ok().or_else(|| formulas.find_map(|guess| proved(problem, guess, meter)))
    }

    /// Whether a claim that no automaton decides is seen to be false. The tables grow until the
    /// limit stops one.
    fn test_on_tables(&mut self, claim: &str, limit: Limit) -> bool {
        let budget = self.options.budget.capped(limit);
        let options =
            Options { budget, conjectures: false, certificate: None, ..self.options.clone() };
        let axes = self.report.coordinates.len() as f64;
        let sides = (4..=TESTED_BITS).step_by(2).map(|bits| (f64::from(bits) / axes).exp2() as u64);
        let mut checked = sides.dedup().map_while(|side| {
            let bounds = Bounds { heaps: self.heaps, ..Bounds::up_to(side) };
            check(self.game, claim, &bounds, &options).ok().filter(|found| found.holds.is_some())
        });
        let Some(found) = checked.find(|found| found.holds == Some(false)) else { return false };
        let report = &mut self.report;
        (report.proved, report.basis, report.stopped) = (Some(false), Some(found.basis), None);
        (report.counterexample, report.method) = (found.counterexample, Some("a table".into()));
        (report.outcome, report.grundy) = (found.outcome, found.grundy);
        true
    }
}

fn proved(problem: &Problem, guess: &Conjecture, meter: &mut Meter) -> Option<Theory> {
    match problem.prove(&problem.read(&guess.claim, meter).ok()?, meter).ok()?? {
        Decision::Proved(theory) => Some(*theory),
        Decision::Refuted(..) => None,
    }
}
