//! The adapters from the generic traits to their type-erased forms.
//!
//! Invariant: a [`Part`] holds a position of its game's own type, so the downcasts here succeed.

use std::any::Any;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use super::{
    Answer, AnyGame, Coverage, Flow, Game, Goal, Move, Moves, Oracle, Part, Shape, Solver,
    TableSpeed, Tame,
};
use crate::table::{Mode, Region, Sheet};
use crate::value::{Known, LongPeriod, NimberSet, Period};
use crate::{Convention, Natural, Options, Outcome, Result, Value};

pub type AnySolver = Box<dyn Solver<AnyGame>>;

pub(super) trait AnyPosition: Any + Send + Sync {
    fn compare(&self, other: &dyn AnyPosition) -> Ordering;
    fn feed(&self, state: &mut dyn Hasher);
}

impl<P: Ord + Hash + Send + Sync + 'static> AnyPosition for P {
    fn compare(&self, other: &dyn AnyPosition) -> Ordering {
        self.cmp((other as &dyn Any).downcast_ref().expect("positions of one game"))
    }

    fn feed(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }
}

pub(super) fn own<G: Game>(part: &Part) -> &G::Position {
    part.position().expect("a position of this game")
}

pub(super) fn rules<G: Game>(game: &AnyGame) -> &G {
    game.rules().expect("the solver belongs to this game")
}

fn erase<G: Game>(rules: &G, game: &AnyGame, position: &G::Position) -> Part {
    let own = || Part { game: game.clone(), position: Arc::new(position.clone()) };
    rules.foreign(position).unwrap_or_else(own)
}

/// Runs `list` on a receiver that erases each move and passes it on to `moves`.
fn relay<G: Game, T>(
    rules: &G,
    game: &AnyGame,
    moves: &mut Moves<'_, Part>,
    list: impl FnOnce(&mut Moves<'_, G::Position>) -> T,
) -> T {
    let budget = moves.budget();
    let mut parts = Vec::new();
    let mut pass_on = |offered: Move<'_, G::Position>| {
        parts.clear();
        parts.extend(offered.to.iter().map(|position| erase(rules, game, position)));
        moves.offer(offered.kind, &parts, offered.label)
    };
    list(&mut Moves::new(budget, &mut pass_on))
}

pub(super) trait AnyRules: Any + Send + Sync {
    fn moves(&self, from: &Part, moves: &mut Moves<'_, Part>) -> Flow;
    fn allows(&self, from: &Part, to: &[Part]) -> Option<bool>;
    fn describe(&self) -> String;
    fn shape(&self) -> Shape;
    fn coordinate_names(&self) -> Option<Vec<String>>;
    fn is_symmetric(&self) -> bool;
    fn rule_text(&self, numbers: usize) -> Option<String>;
    fn position(&self, game: &AnyGame, numbers: &[Natural]) -> Result<Part>;
    fn numbers(&self, part: &Part) -> Option<Vec<Natural>>;
    fn read(&self, game: &AnyGame, text: &str) -> Result<Option<Part>>;
    fn write(&self, part: &Part) -> String;
    fn draw(&self, part: &Part) -> Option<String>;
}

pub(super) struct ErasedRules<G>(pub G);

impl<G: Game> AnyRules for ErasedRules<G> {
    fn moves(&self, from: &Part, moves: &mut Moves<'_, Part>) -> Flow {
        relay(&self.0, &from.game, moves, |moves| self.0.moves(own::<G>(from), moves))
    }

    fn allows(&self, from: &Part, to: &[Part]) -> Option<bool> {
        let to = to.iter().map(|part| (part.game == from.game).then(|| own::<G>(part).clone()));
        self.0.allows(own::<G>(from), &to.collect::<Option<Vec<_>>>()?)
    }

    fn describe(&self) -> String {
        self.0.describe()
    }

    fn shape(&self) -> Shape {
        self.0.shape()
    }

    fn coordinate_names(&self) -> Option<Vec<String>> {
        self.0.coordinate_names()
    }

    fn is_symmetric(&self) -> bool {
        self.0.is_symmetric()
    }

    fn rule_text(&self, numbers: usize) -> Option<String> {
        self.0.rule_text(numbers)
    }

    fn position(&self, game: &AnyGame, numbers: &[Natural]) -> Result<Part> {
        let position = self.0.position(numbers)?;
        self.0.validate(&position)?;
        Ok(erase(&self.0, game, &position))
    }

    fn numbers(&self, part: &Part) -> Option<Vec<Natural>> {
        self.0.numbers(own::<G>(part))
    }

    fn read(&self, game: &AnyGame, text: &str) -> Result<Option<Part>> {
        let Some(position) = self.0.read(text)? else { return Ok(None) };
        self.0.validate(&position)?;
        Ok(Some(erase(&self.0, game, &position)))
    }

    fn write(&self, part: &Part) -> String {
        self.0.write(own::<G>(part))
    }

    fn draw(&self, part: &Part) -> Option<String> {
        self.0.draw(own::<G>(part))
    }
}

pub(super) struct ErasedSolver<G, S>(S, PhantomData<fn(&G)>);

impl<G, S> ErasedSolver<G, S> {
    pub fn new(solver: S) -> Self {
        Self(solver, PhantomData)
    }
}

impl<G: Game, S: Solver<G>> Solver<AnyGame> for ErasedSolver<G, S> {
    fn value(&mut self, game: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Value> {
        self.0.value(rules(game), own::<G>(at), oracle)
    }

    fn outcome(
        &mut self,
        game: &AnyGame,
        at: &Part,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        self.0.outcome(rules(game), own::<G>(at), convention, oracle)
    }

    fn moves_to(
        &mut self,
        game: &AnyGame,
        at: &Part,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        let rules = rules::<G>(game);
        relay(rules, game, moves, |moves| self.0.moves_to(rules, own::<G>(at), goal, oracle, moves))
    }

    fn mirror_move(
        &mut self,
        game: &AnyGame,
        at: &Part,
        before: Option<&Part>,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, Part>,
    ) -> Answer<Coverage> {
        let (rules, at, before) = (rules::<G>(game), own::<G>(at), before.map(own::<G>));
        relay(rules, game, moves, |moves| self.0.mirror_move(rules, at, before, oracle, moves))
    }

    fn count_to(
        &mut self,
        game: &AnyGame,
        at: &Part,
        goal: &Goal,
        oracle: &mut dyn Oracle,
    ) -> Answer<Natural> {
        self.0.count_to(rules(game), own::<G>(at), goal, oracle)
    }

    fn wins_beside(
        &mut self,
        game: &AnyGame,
        at: &Part,
        rest: &Value,
        oracle: &mut dyn Oracle,
    ) -> Answer<bool> {
        self.0.wins_beside(rules(game), own::<G>(at), rest, oracle)
    }

    fn remoteness(
        &mut self,
        game: &AnyGame,
        at: &Part,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Natural> {
        self.0.remoteness(rules(game), own::<G>(at), convention, oracle)
    }

    fn option_values(
        &mut self,
        game: &AnyGame,
        at: &Part,
        oracle: &mut dyn Oracle,
    ) -> Answer<NimberSet> {
        self.0.option_values(rules(game), own::<G>(at), oracle)
    }

    fn tame(&mut self, game: &AnyGame, at: &Part, oracle: &mut dyn Oracle) -> Answer<Tame> {
        self.0.tame(rules(game), own::<G>(at), oracle)
    }

    fn table(
        &mut self,
        game: &AnyGame,
        region: &Region,
        mode: Mode,
        oracle: &mut dyn Oracle,
    ) -> Answer<Sheet> {
        self.0.table(rules(game), region, mode, oracle)
    }

    fn period(&mut self, game: &AnyGame, oracle: &mut dyn Oracle) -> Answer<Period> {
        self.0.period(rules(game), oracle)
    }

    fn long_period(&self, game: &AnyGame) -> Option<Known<LongPeriod>> {
        self.0.long_period(rules(game))
    }

    fn table_speed(&self, axes: usize) -> Option<TableSpeed> {
        self.0.table_speed(axes)
    }

    fn is_search(&self) -> bool {
        self.0.is_search()
    }

    fn can_certify(&self) -> bool {
        self.0.can_certify()
    }

    fn certify(&mut self, game: &AnyGame, at: &Part, path: &Path, options: &Options) -> Result<()> {
        self.0.certify(rules(game), own::<G>(at), path, options)
    }
}
