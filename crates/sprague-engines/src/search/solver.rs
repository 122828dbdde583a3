//! The search as a solver that the planner can ask.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use sprague_core::game::{Answer, Coverage, Goal, Move, Oracle, Sketched, Solver, visit_moves};
use sprague_core::value::{Basis, Known};
use sprague_core::{AnyGame, Budget, Convention, Game, Moves, Outcome, Result, Stop, Value};

use super::Grundy;
use super::sets::{METHOD, SetSearch, Setup};

pub(crate) const MIRROR_METHOD: &str =
    "a mirror strategy: the second player answers each move with its image";
pub(crate) const OPENING_METHOD: &str =
    "a mirror strategy: after one move, the first player answers each move with its image";
const MISERE_METHOD: &str = "a search of the whole position in misère play";

/// A game whose positions are subsets of the position that play started from.
pub trait SubsetGame: Sketched {
    /// Whether the rules are a user's, so that nothing is known of the sizes within reach.
    const IS_FROM_RULES: bool = false;

    /// A search of the positions within `root`.
    fn open(&self, root: &Self::Position, setup: &Setup<'_>) -> Result<Box<dyn SetSearch>>;

    /// The set that stands for `at` in the search opened at `root`, if that search covers it.
    fn members<'a>(root: &Self::Position, at: &'a Self::Position) -> Option<Cow<'a, FixedBitSet>>;

    /// Whether every option is one position, as the misère search needs.
    fn has_single_options(&self) -> bool {
        true
    }
}

/// The game with the search attached.
pub fn searched<G: SubsetGame>(rules: G) -> AnyGame {
    with_search::<G>(AnyGame::new(rules))
}

pub(super) fn with_search<G: SubsetGame>(game: AnyGame) -> AnyGame {
    game.with_engine(|| SearchSolver(BoardSearch::<G>(None))).with_sketches::<G>()
}

/// Questions about positions of `G`, from a search that is opened when it is first needed.
pub(super) trait Answers<G: Game>: Send + 'static {
    /// Whether it ever finds a mirror strategy.
    const HAS_MIRRORS: bool = false;

    /// Prepares for questions about `root` and its options. The answer names the method, or is
    /// `None` if the position or the convention is not served.
    fn prepare(
        &mut self,
        game: &G,
        root: &G::Position,
        setup: &Setup<'_>,
    ) -> Result<Option<&'static str>>;

    /// The lines of the rules on which the prepared search relies.
    fn assumptions(&self, _game: &G) -> Option<String> {
        None
    }

    /// Whether a mirror strategy wins normal play for the second player.
    fn is_mirrored(&mut self, _at: &G::Position) -> bool {
        false
    }

    /// Whether two such positions are known to be symmetric about different points.
    fn is_off_centre(&self, _before: &G::Position, _after: &G::Position) -> bool {
        false
    }

    /// Hears that the winner is known, so that a hopeless search for the value may end.
    fn note_winner(&mut self, _at: &G::Position, _budget: &Budget) -> Result<()> {
        Ok(())
    }

    fn value(&mut self, at: &G::Position, budget: &Budget) -> Result<Grundy>;

    fn has_value(&mut self, at: &G::Position, nimber: Grundy, budget: &Budget) -> Result<bool>;
}

/// The one search that is kept, with its root and its convention.
struct BoardSearch<G: SubsetGame>(Option<(G::Position, Convention, Box<dyn SetSearch>)>);

impl<G: SubsetGame> BoardSearch<G> {
    fn locate<'a>(&mut self, at: &'a G::Position) -> (&mut dyn SetSearch, Cow<'a, FixedBitSet>) {
        let (root, _, search) = self.0.as_mut().expect("the search was prepared");
        (search.as_mut(), G::members(root, at).expect("play stays within the root"))
    }
}

impl<G: SubsetGame> Answers<G> for BoardSearch<G> {
    const HAS_MIRRORS: bool = !G::IS_FROM_RULES;

    fn prepare(
        &mut self,
        game: &G,
        at: &G::Position,
        setup: &Setup<'_>,
    ) -> Result<Option<&'static str>> {
        if setup.convention == Convention::Misere && !game.has_single_options() {
            return Ok(None);
        }
        let kept = self.0.take().filter(|(root, convention, _)| {
            *convention == setup.convention && G::members(root, at).is_some()
        });
        let setup = &Setup { forecasts: G::IS_FROM_RULES, ..*setup };
        let opened = match kept {
            Some(kept) => kept,
            None => (at.clone(), setup.convention, game.open(at, setup)?),
        };
        Ok(Some(self.0.insert(opened).2.method()))
    }

    fn is_mirrored(&mut self, at: &G::Position) -> bool {
        let (search, set) = self.locate(at);
        search.is_mirrored(&set)
    }

    fn note_winner(&mut self, at: &G::Position, budget: &Budget) -> Result<()> {
        let (search, set) = self.locate(at);
        search.limit_if_hopeless(&set, budget)
    }

    fn value(&mut self, at: &G::Position, budget: &Budget) -> Result<Grundy> {
        let (search, set) = self.locate(at);
        search.value(&set, budget)
    }

    fn has_value(&mut self, at: &G::Position, nimber: Grundy, budget: &Budget) -> Result<bool> {
        let (search, set) = self.locate(at);
        search.has_value(&set, nimber, budget)
    }
}

pub(super) struct SearchSolver<A>(pub A);

impl<A> SearchSolver<A> {
    fn prepare<G: Game>(
        &mut self,
        game: &G,
        at: &G::Position,
        convention: Convention,
        oracle: &dyn Oracle,
    ) -> Answer<()>
    where
        A: Answers<G>,
    {
        let method = self.0.prepare(game, at, &Setup::new(oracle.options(), convention))?;
        let is_misere = convention == Convention::Misere;
        let Some(method) = method else { return Ok(None) };
        let method = if is_misere && method == METHOD { MISERE_METHOD } else { method };
        Ok(Some(self.known(game, method)))
    }

    fn known<G: Game>(&self, game: &G, method: &'static str) -> Known<()>
    where
        A: Answers<G>,
    {
        match self.0.assumptions(game) {
            Some(lines) => {
                let method = format!("{method}, resting on {lines}, which tests did not refute");
                Known::new((), Basis::Assumed, method)
            }
            None if [MIRROR_METHOD, OPENING_METHOD].contains(&method) => Known::proved((), method),
            None => Known::computed((), method),
        }
    }
}

impl<G: Game, A: Answers<G>> Solver<G> for SearchSolver<A> {
    fn is_search(&self) -> bool {
        true
    }

    fn value(&mut self, game: &G, at: &G::Position, oracle: &mut dyn Oracle) -> Answer<Value> {
        let Some(known) = self.prepare(game, at, Convention::Normal, oracle)? else {
            return Ok(None);
        };
        let value = u64::from(self.0.value(at, oracle.budget())?);
        Ok(Some(known.map(|()| value.into())))
    }

    fn outcome(
        &mut self,
        game: &G,
        at: &G::Position,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        let Some(known) = self.prepare(game, at, convention, oracle)? else { return Ok(None) };
        let loses = self.0.has_value(at, 0, oracle.budget())?;
        Ok(Some(known.map(|()| Outcome::losing_if(loses))))
    }

    fn mirror_move(
        &mut self,
        game: &G,
        at: &G::Position,
        before: Option<&G::Position>,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, G::Position>,
    ) -> Answer<Coverage> {
        let root = before.unwrap_or(at);
        if !A::HAS_MIRRORS
            || self.prepare(game, root, Convention::Normal, oracle)?.is_none()
            || self.0.is_mirrored(root) != before.is_some()
        {
            return Ok(None);
        }
        let (search, mut best) = (&mut self.0, None);
        let keep_if_mirrored = |option: Move<'_, G::Position>| {
            let [to] = option.to else { return Ok(()) };
            if !search.is_mirrored(to) {
                return Ok(());
            }
            best = Some((to.clone(), (option.label)()));
            let is_astray = before.is_some_and(|before| search.is_off_centre(before, to));
            if is_astray { Ok(()) } else { Err(Stop::Enough) }
        };
        visit_moves(oracle.budget(), |all| game.moves(at, all), keep_if_mirrored)?;
        let Some((to, label)) = best else { return Ok(None) };
        if before.is_none() && oracle.options().checkpoint.is_none() {
            self.0.note_winner(at, oracle.budget())?;
        }
        let known = self.known(game, if before.is_some() { MIRROR_METHOD } else { OPENING_METHOD });
        known.map(|()| Coverage::Some).listing(moves.to(to, || label.clone()))
    }

    fn moves_to(
        &mut self,
        game: &G,
        at: &G::Position,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, G::Position>,
    ) -> Answer<Coverage> {
        let (convention, target) = match goal {
            Goal::Value(nimber) => (Convention::Normal, Grundy::try_from(nimber.size()).ok()),
            Goal::MisereWin => (Convention::Misere, Some(0)),
            Goal::Fickle => return Ok(None),
        };
        let Some(known) = self.prepare(game, at, convention, oracle)? else { return Ok(None) };
        let (known, budget) = (known.map(|()| Coverage::All), oracle.budget());
        let Some(target) = target else { return Ok(Some(known)) };
        let offer_if_wanted = |option: Move<'_, G::Position>| {
            let is_wanted = match option.to {
                [] => target == 0,
                [others @ .., last] => {
                    let add = |sum, part| self.0.value(part, budget).map(|value| sum ^ value);
                    let rest = others.iter().try_fold(target, add)?;
                    self.0.has_value(last, rest, budget)?
                }
            };
            if is_wanted { moves.offer(option.kind, option.to, option.label) } else { Ok(()) }
        };
        let finished = visit_moves(budget, |all| game.moves(at, all), offer_if_wanted)?;
        known.listing(if finished { Ok(()) } else { Err(Stop::Enough) })
    }
}
