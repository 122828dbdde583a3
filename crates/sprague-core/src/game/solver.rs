//! What a theorem or an engine can say about a game, and what it may ask in return.

use std::path::Path;

use super::{AnyGame, Game, Moves, Part, Step, Stop};
use crate::table::{Mode, Region, Sheet};
use crate::value::{Known, LongPeriod, NimberSet, Period};
use crate::{Budget, Convention, Error, Natural, Nimber, Options, Outcome, Result, Value};

/// A solver's reply: `None` where the question lies outside its domain.
pub type Answer<T> = Result<Option<Known<T>>>;

/// The options that are wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Those of this value, which may exceed the position's own. Zero asks for the winning moves,
    /// so a solver that knows only outcomes can answer that. A carry-on or entailing move meets
    /// the goal if it wins beside this value.
    Value(Nimber),
    /// Those that win the position, played alone, in misère play.
    MisereWin,
    /// The fickle options of a tame position.
    Fickle,
}

/// Whether the moves offered are all that meet the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coverage {
    /// There is no other.
    All,
    /// There may be others. The planner looks for them when the options are few.
    Some,
}

/// A position that adds in misère play as a Nim position does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tame {
    /// Its normal-play value.
    pub value: Nimber,
    /// Whether it plays like heaps of one counter, so that its two outcomes differ.
    pub fickle: bool,
}

impl Tame {
    /// The empty sum.
    pub const NOTHING: Self = Self { value: Nimber::ZERO, fickle: true };

    /// The sum, which is fickle if both parts are.
    pub fn plus(&self, other: &Self) -> Self {
        Self { value: &self.value ^ &other.value, fickle: self.fickle && other.fickle }
    }

    /// A fickle position is lost on the value 1, and any other on 0.
    pub fn misere_outcome(&self) -> Outcome {
        Outcome::losing_if(self.value == Nimber::from(u64::from(self.fickle)))
    }
}

/// How an engine fills a table, from the slowest way to the quickest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TableSpeed {
    /// It interprets the rules.
    Interpreted,
    /// It runs the rules compiled.
    Compiled,
    /// It lists no options, and is quicker than a theorem for each position.
    Direct,
}

/// A theorem or an engine for the game `G`. Every capability is optional.
///
/// Attach it with [`AnyGame::with_theorem`] or [`AnyGame::with_engine`]; the front page of the
/// `sprague` crate has an example. The planner makes one for each analysis, so it may keep tables
/// between calls. It believes every answer, so give a formula that is not proved as
/// [`Known::conjectured`], and test a new one against [`Methods::Plain`](crate::Methods::Plain).
#[allow(unused_variables)]
pub trait Solver<G: Game>: Send + 'static {
    /// The normal-play value.
    fn value(&mut self, game: &G, at: &G::Position, oracle: &mut dyn Oracle) -> Answer<Value> {
        Ok(None)
    }

    /// The outcome of the position played alone. In normal play `value` makes this needless.
    fn outcome(
        &mut self,
        game: &G,
        at: &G::Position,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Outcome> {
        Ok(None)
    }

    /// Offers moves that meet the goal, labelled as the rules label them.
    ///
    /// `moves` stops the listing once it has enough, so the basis is settled first: return
    /// `Ok(Some(known))` through [`Known::listing`].
    fn moves_to(
        &mut self,
        game: &G,
        at: &G::Position,
        goal: &Goal,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, G::Position>,
    ) -> Answer<Coverage> {
        Ok(None)
    }

    /// Offers a move after which its maker wins normal play by a mirror strategy. With `before`,
    /// a position that such a strategy holds, it is the image of the move from there to `at`.
    fn mirror_move(
        &mut self,
        game: &G,
        at: &G::Position,
        before: Option<&G::Position>,
        oracle: &mut dyn Oracle,
        moves: &mut Moves<'_, G::Position>,
    ) -> Answer<Coverage> {
        Ok(None)
    }

    /// The number of different options that meet the goal, if it can be had without making them.
    fn count_to(
        &mut self,
        game: &G,
        at: &G::Position,
        goal: &Goal,
        oracle: &mut dyn Oracle,
    ) -> Answer<Natural> {
        Ok(None)
    }

    /// Whether a player who must move in this position wins normal play beside parts worth `rest`.
    fn wins_beside(
        &mut self,
        game: &G,
        at: &G::Position,
        rest: &Value,
        oracle: &mut dyn Oracle,
    ) -> Answer<bool> {
        Ok(None)
    }

    /// The values of the options, on which an ordinal sum depends.
    fn option_values(
        &mut self,
        game: &G,
        at: &G::Position,
        oracle: &mut dyn Oracle,
    ) -> Answer<NimberSet> {
        Ok(None)
    }

    /// The length of best play, when the winner hurries and the loser stalls.
    fn remoteness(
        &mut self,
        game: &G,
        at: &G::Position,
        convention: Convention,
        oracle: &mut dyn Oracle,
    ) -> Answer<Natural> {
        Ok(None)
    }

    /// How the position adds in misère play, if it and all its followers are tame.
    fn tame(&mut self, game: &G, at: &G::Position, oracle: &mut dyn Oracle) -> Answer<Tame> {
        Ok(None)
    }

    /// The values or outcomes of a whole region of positions at once, by their numbers.
    fn table(
        &mut self,
        game: &G,
        region: &Region,
        mode: Mode,
        oracle: &mut dyn Oracle,
    ) -> Answer<Sheet> {
        Ok(None)
    }

    /// How [`table`](Self::table) would fill a region with so many axes.
    fn table_speed(&self, axes: usize) -> Option<TableSpeed> {
        None
    }

    /// The least period of a one-heap game's values.
    fn period(&mut self, game: &G, oracle: &mut dyn Oracle) -> Answer<Period> {
        Ok(None)
    }

    /// The least period, where a formula gives it however long it is.
    fn long_period(&self, game: &G) -> Option<Known<LongPeriod>> {
        None
    }

    /// Whether this is a search, whose table fills the memory that it is given and is saved in
    /// [`Options::checkpoint`].
    fn is_search(&self) -> bool {
        false
    }

    /// Whether [`certify`](Self::certify) can be asked, which is settled before any work is done.
    fn can_certify(&self) -> bool {
        false
    }

    /// Writes to `path` a proof of the normal-play value.
    fn certify(
        &mut self,
        game: &G,
        at: &G::Position,
        path: &Path,
        options: &Options,
    ) -> Result<()> {
        Err(Error::input("this position has no certificate"))
    }
}

impl Known<Coverage> {
    /// The reply of [`Solver::moves_to`], once `listed` has offered the moves.
    pub fn listing(self, listed: Result<(), Stop>) -> Answer<Coverage> {
        match listed {
            Ok(()) => Ok(Some(self)),
            Err(Stop::Enough) => Ok(Some(self.map(|_| Coverage::Some))),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

/// Moves that meet a goal, each to a different option.
#[derive(Clone, Debug)]
pub struct Found {
    /// The moves.
    pub steps: Vec<Step>,
    /// Whether there may be others.
    pub coverage: Coverage,
}

/// The planner as a solver sees it: the way to the values of other games.
///
/// An answer built on these must rest on their bases too.
pub trait Oracle {
    /// The settings of this analysis.
    fn options(&self) -> &Options;

    /// The limits of this analysis.
    fn budget(&self) -> &Budget {
        &self.options().budget
    }

    /// The normal-play value of a sum.
    fn value(&mut self, parts: &[Part]) -> Result<Known<Value>>;

    /// The outcome of a sum.
    fn outcome(&mut self, parts: &[Part], convention: Convention) -> Result<Known<Outcome>>;

    /// The length of best play in a sum.
    fn remoteness(&mut self, parts: &[Part], convention: Convention) -> Result<Known<Natural>>;

    /// The values of the options of one part.
    fn option_values(&mut self, part: &Part) -> Result<Known<NimberSet>>;

    /// Up to `most` moves in one part that meet the goal.
    fn moves_to(&mut self, part: &Part, goal: &Goal, most: usize) -> Result<Known<Found>>;

    /// The period of a one-heap game, if one is found within the default limit.
    fn period(&mut self, game: &AnyGame) -> Answer<Period>;

    /// A proof from the rules of this part's game that every position with a move has one that ends
    /// the game; and with `emptied`, that it ends only where every number is 0.
    fn one_move(&mut self, _part: &Part, _emptied: bool) -> Answer<()> {
        Ok(None)
    }
}
