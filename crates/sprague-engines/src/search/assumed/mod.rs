//! The search of interpreted rules, with the parts and symmetries that `assume` lines state.

mod space;

use sprague_core::game::{Answer, Oracle, Solver, cycle};
use sprague_core::{
    AnyGame, Budget, Convention, Error, ErrorKind, Limit, Meter, Options, Outcome, Result, Value,
};
use sprague_rules::language::assumed::{Claim, Tester};
use sprague_rules::language::ir::{Kind, Program};
use sprague_rules::language::{RuleGame, Target};

use super::Grundy;
use super::driver::Search;
use super::ground::rules::{Grounded, size};
use super::packed::PackedSolver;
use super::sets::{METHOD, Setup};
use super::solver::{Answers, SearchSolver};
use space::{AssumedSpace, solve};

/// The steps of the tests that come before any answer.
const FIRST_TEST_STEPS: u64 = 5_000_000;
/// A search tests every position until that has taken these steps more than the rest of its work.
const FREE_TEST_STEPS: i64 = 100_000_000;
/// The steps that compiled rules must take for a position, before the lines are tried on it.
const TRIAL_STEPS: u64 = 5_000_000;
/// The most steps that compiled rules get for all such positions.
const MAX_TRIAL_STEPS: u64 = 40_000_000;

/// Tests the `assume` lines near the positions that are asked about, and answers nothing.
#[derive(Default)]
pub(super) struct FirstTests {
    spent: u64,
}

impl FirstTests {
    fn run<G: Grounded, T>(&mut self, game: &G, at: &G::Position, budget: &Budget) -> Answer<T> {
        let left = FIRST_TEST_STEPS.saturating_sub(self.spent);
        let Some(root) = G::target(at).filter(|_| left > 0) else { return Ok(None) };
        let (mut tester, mut meter) = (Tester::new(game.rules()), Meter::new(budget));
        meter.attempt(left, |meter| tester.explore(&root, meter, Tester::test, false))?;
        self.spent += meter.spent();
        Ok(None)
    }
}

impl<G: Grounded> Solver<G> for FirstTests {
    fn value(&mut self, game: &G, at: &G::Position, oracle: &mut dyn Oracle) -> Answer<Value> {
        self.run(game, at, oracle.budget())
    }

    fn outcome(
        &mut self,
        game: &G,
        at: &G::Position,
        _: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        self.run(game, at, oracle.budget())
    }
}

/// The error of a search that relied on play to end, or the cycle that may have caused it.
pub(super) fn blame_cycle(rules: &RuleGame, root: &Target, error: Error, budget: &Budget) -> Error {
    if error.kind() != ErrorKind::Size {
        return error;
    }
    let mut meter = Meter::new(&budget.capped(Limit::EXTRA));
    match Tester::new(rules).explore(root, &mut meter, |_, _, _| Ok(()), true) {
        Ok(true) => cycle(),
        Err(refuted) if !refuted.is_limit() => refuted,
        _ => error,
    }
}

/// Whether the search gains from what is stated. Tables of numbers gain nothing from a symmetry.
pub(super) fn is_suited(program: &Program) -> bool {
    let mut kinds = program.games.iter().flat_map(|game| &game.coordinates);
    let has_table = kinds.all(|(_, kind)| *kind == Kind::Number);
    let helps = |claim: &Claim| claim.is_on_parts() || !has_table && !claim.is_on_ending();
    program.assumptions().any(|it| helps(&it.claim))
        && program.games.iter().all(|game| game.foreign.is_none())
}

/// The rules with no engine but the search that rests on their lines, whether or not those pay.
pub fn assuming(rules: RuleGame) -> AnyGame {
    let search = || AssumedSearch { pays: Some(true), ..AssumedSearch::default() };
    AnyGame::new(rules).with_engine::<RuleGame, _>(move || SearchSolver(search()))
}

/// One line of play, through the largest part of each middle option.
fn line_of_play(rules: &RuleGame, root: &Target, meter: &mut Meter) -> Result<Vec<Target>> {
    let mut line = vec![root.clone()];
    meter.attempt(TRIAL_STEPS, |meter| {
        loop {
            let mut sums = rules.option_list(&line[line.len() - 1], meter)?;
            let middle = (!sums.is_empty()).then(|| sums.swap_remove(sums.len() / 2));
            let Some(next) = middle.into_iter().flatten().max_by_key(size) else { return Ok(()) };
            line.push(next);
        }
    })?;
    Ok(line)
}

#[derive(Default)]
pub(super) struct AssumedSearch {
    opened: Option<(Convention, Search<AssumedSpace, 1>)>,
    /// Whether the lines save more than compiling does, once a position has been large enough to tell.
    pays: Option<bool>,
    /// Until then, the compiled rules and the steps that they have taken.
    rival: Option<(Convention, PackedSolver)>,
    rival_steps: u64,
}

impl AssumedSearch {
    fn solve(&mut self, root: &Target, wanted: Option<Grundy>, budget: &Budget) -> Result<Grundy> {
        let search = &mut self.opened.as_mut().expect("the search was prepared").1;
        let found = solve(search, root, wanted, &budget.limited(Limit::SEARCH));
        search.space().finish(found.is_err())?;
        found.map_err(|error| blame_cycle(&search.space().rules, root, error, budget))
    }

    /// Lets compiled rules solve a line of play from its end, until that has taken long enough.
    /// The lines pay if they solve the last of those positions in no more steps.
    fn judge(
        &mut self,
        rules: &RuleGame,
        root: &Target,
        setup: &Setup<'_>,
    ) -> Result<Option<bool>> {
        let (convention, splits) = (setup.convention, setup.convention == Convention::Normal);
        self.rival.take_if(|(own, _)| *own != convention);
        let new = || (convention, PackedSolver::new(rules, convention));
        let (_, rival) = self.rival.get_or_insert_with(new);
        if !rival.covers(root) && !rival.start_from(root, setup.budget) {
            return Ok(Some(true));
        }
        let budget = setup.budget.capped(Limit::given(MAX_TRIAL_STEPS - self.rival_steps));
        let options = Options { convention, budget, ..Options::default() };
        for at in line_of_play(rules, root, &mut Meter::new(setup.budget))?.iter().rev() {
            let found = rival.solve(at, (!splits).then_some(0), &options);
            setup.budget.check()?;
            let steps = options.budget.spent();
            let is_open = found.as_ref().is_err_and(Error::is_limit);
            if !is_open && !matches!(found, Ok(Some(_))) {
                return Ok(Some(true));
            } else if is_open || steps >= TRIAL_STEPS {
                // It is the search that is measured. Its tests take at most as long again.
                let space = AssumedSpace::new(rules, splits, i64::MIN);
                let mut search = space.search(&Setup { checkpoint: None, ..*setup })?;
                let allowed = setup.budget.capped(Limit::given(steps));
                let found = solve(&mut search, at, (!splits).then_some(0), &allowed);
                return setup.budget.check().map(|()| Some(found.is_ok()));
            }
        }
        self.rival_steps += options.budget.spent();
        Ok((self.rival_steps >= MAX_TRIAL_STEPS).then_some(false))
    }
}

impl<G: Grounded> Answers<G> for AssumedSearch {
    fn prepare(
        &mut self,
        game: &G,
        at: &G::Position,
        setup: &Setup<'_>,
    ) -> Result<Option<&'static str>> {
        let (rules, splits) = (game.rules(), setup.convention == Convention::Normal);
        let program = rules.program();
        let serves_misere = || {
            program.rules().all(|rule| rule.only_game().is_some())
                && program.assumptions().any(|it| is_used(&it.claim, false))
        };
        let Some(root) = G::target(at).filter(|_| setup.mirrors && (splits || serves_misere()))
        else {
            return Ok(None);
        };
        if self.pays.is_none() {
            self.pays = self.judge(rules, &root, setup)?;
            self.rival.take_if(|_| self.pays.is_some());
        }
        if self.pays != Some(true) {
            return Ok(None);
        }
        if self.opened.as_ref().is_none_or(|(convention, _)| *convention != setup.convention) {
            let search = AssumedSpace::new(rules, splits, FREE_TEST_STEPS).search(setup)?;
            self.opened = Some((setup.convention, search));
        }
        Ok(Some(METHOD))
    }

    fn assumptions(&self, game: &G) -> Option<String> {
        let splits = self.opened.as_ref()?.1.space().splits;
        game.rules().program().quote_assumptions(|claim| is_used(claim, splits))
    }

    fn value(&mut self, at: &G::Position, budget: &Budget) -> Result<Grundy> {
        self.solve(&G::target(at).expect("no move leaves the file"), None, budget)
    }

    fn has_value(&mut self, at: &G::Position, nimber: Grundy, budget: &Budget) -> Result<bool> {
        let root = G::target(at).expect("no move leaves the file");
        Ok(self.solve(&root, Some(nimber), budget)? == nimber)
    }
}

/// What the search finds is a finite strategy, so it never relies on play to end.
fn is_used(claim: &Claim, splits: bool) -> bool {
    !claim.is_on_ending() && (splits || !claim.is_on_parts())
}
