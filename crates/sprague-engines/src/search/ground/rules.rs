//! The search for a game in the rule language, through its ground form.

use fixedbitset::FixedBitSet;
use hashbrown::{HashMap, HashSet};
use sprague_core::{AnyGame, Budget, Convention, Game, Meter, Result};
use sprague_rules::ground::{Grounding, MAX_STEPS, few_followers, ground_within, is_suited};
use sprague_rules::language::assumed::Claim;
use sprague_rules::language::{Datum, Position, RuleGame, Target};

use super::prove::Prover;
use crate::search::Grundy;
use crate::search::assumed::{self, AssumedSearch, FirstTests};
use crate::search::sets::{SetSearch, Setup};
use crate::search::solver::{Answers, MIRROR_METHOD, SearchSolver};

/// The steps that go into a ground form before it is asked whether the game is worth one.
const FIRST_STEPS: u64 = 20_000_000;

/// A game whose moves are those of a program.
pub(in crate::search) trait Grounded: Game {
    fn rules(&self) -> &RuleGame;

    fn target(at: &Self::Position) -> Option<Target>;

    /// Whether the checkpoint holds another search of this position, which should go on.
    fn has_other_work(&self, _root: &Self::Position, _setup: &Setup<'_>) -> Result<bool> {
        Ok(false)
    }
}

impl Grounded for RuleGame {
    fn rules(&self) -> &RuleGame {
        self
    }

    fn target(at: &Position) -> Option<Target> {
        let Position::Own(state) = at else { return None };
        Some((state.game, state.values.clone()))
    }
}

/// The game, which was made from these rules, with the searches attached that may suit them.
pub fn with_rule_search(game: AnyGame, rules: &RuleGame) -> AnyGame {
    with_ground_search::<RuleGame>(game, rules)
}

pub(in crate::search) fn with_ground_search<G: Grounded>(
    mut game: AnyGame,
    rules: &RuleGame,
) -> AnyGame {
    let program = rules.program();
    if program.assumptions().next().is_some() {
        game = game.with_theorem::<G, _>(FirstTests::default);
    }
    if (0..program.games.len()).any(|index| is_suited(program, index)) {
        let search = || GroundSearch { may_assume: true, ..GroundSearch::default() };
        game = game.with_engine::<G, _>(move || SearchSolver(search()));
    }
    if assumed::is_suited(program) {
        game = game.with_engine::<G, _>(|| SearchSolver(AssumedSearch::default()));
    }
    game.with_engine(Prover::<G>::new)
}

struct Opened {
    rules: RuleGame,
    game: usize,
    convention: Convention,
    grounding: Grounding,
    search: Box<dyn SetSearch>,
}

/// What was declined of one game of the file. The plain solver asks about each position that it
/// meets, and they would be declined at the same cost. But an empty board says nothing of the
/// rest of its family, so a larger position is tried while that has been cheap.
#[derive(Default)]
struct Declined {
    size: usize,
    steps: u64,
}

pub(in crate::search) fn size((_, values): &Target) -> usize {
    values.iter().map(Datum::weight).sum()
}

#[derive(Default)]
pub(super) struct GroundSearch {
    /// Whether a line that says that play ends may be believed.
    may_assume: bool,
    opened: Option<Opened>,
    declined: HashMap<usize, Declined>,
    /// The positions of a game that is quicker interpreted than grounded.
    few: HashSet<Target>,
}

impl GroundSearch {
    fn facts<G: Grounded>(&self, at: &G::Position) -> Option<(&Opened, FixedBitSet)> {
        let opened = self.opened.as_ref()?;
        Some((opened, opened.grounding.facts(&G::target(at)?.1)?))
    }

    /// How many facts are true, and the sums of their rows and of their columns.
    fn moments<G: Grounded>(&self, at: &G::Position) -> Option<(usize, [usize; 2])> {
        let (opened, facts) = self.facts::<G>(at)?;
        let places = opened.grounding.system.places.as_ref()?;
        let rows = facts.ones().map(|fact| places[fact].row).sum();
        let columns = facts.ones().map(|fact| places[fact].column).sum();
        Some((facts.count_ones(..), [rows, columns]))
    }

    fn ask<G: Grounded, T>(
        &mut self,
        at: &G::Position,
        budget: &Budget,
        question: impl FnOnce(&mut dyn SetSearch, &FixedBitSet) -> Result<T>,
    ) -> Result<T> {
        let Opened { rules, grounding, search, .. } =
            self.opened.as_mut().expect("the search was prepared");
        let target = G::target(at).expect("no move leaves the game");
        let facts = grounding.facts(&target.1).expect("no move leaves the ground form");
        question(search.as_mut(), &facts).map_err(|error| match grounding.is_shown_to_end {
            true => error,
            false => assumed::blame_cycle(rules, &target, error, budget),
        })
    }

    fn open(&mut self, rules: &RuleGame, start: &Target, setup: &Setup<'_>) -> Result<()> {
        let (program, mut meter) = (rules.program(), Meter::new(setup.budget));
        let (game, convention) = (start.0, setup.convention);
        let mut found = ground_within(FIRST_STEPS, program, (game, &start.1), &mut meter)?;
        if found.is_none() {
            if let Some(few) = few_followers(rules, start, &mut meter)? {
                self.few = few;
                return Ok(());
            }
            found = ground_within(MAX_STEPS, program, (game, &start.1), &mut meter)?;
        }
        let is_assumed =
            self.may_assume && setup.mirrors && program.games[game].assumes(Claim::is_on_ending);
        if let Some(grounding) = found.flatten().filter(|it| it.is_shown_to_end || is_assumed)
            && let Some(search) = super::open(&grounding.system, setup)?
        {
            self.opened =
                Some(Opened { rules: rules.clone(), game, convention, grounding, search });
        } else {
            let declined = self.declined.entry(game).or_default();
            *declined = Declined { size: size(start), steps: declined.steps + meter.spent() };
        }
        Ok(())
    }
}

impl<G: Grounded> Answers<G> for GroundSearch {
    const HAS_MIRRORS: bool = true;

    fn prepare(
        &mut self,
        game: &G,
        at: &G::Position,
        setup: &Setup<'_>,
    ) -> Result<Option<&'static str>> {
        let is_hopeful = |target: &Target| {
            let declined = self.declined.get(&target.0);
            declined.is_none_or(|it| it.steps < FIRST_STEPS && it.size < size(target))
                && is_suited(game.rules().program(), target.0)
                && !self.few.contains(target)
        };
        let Some(target) = G::target(at).filter(is_hopeful) else { return Ok(None) };
        // The old tables go first, to make room.
        self.opened.take_if(|it| {
            (it.game, it.convention) != (target.0, setup.convention)
                || it.grounding.facts(&target.1).is_none()
        });
        match self.opened {
            None if game.has_other_work(at, setup)? => {
                self.declined.entry(target.0).or_default().size = size(&target);
            }
            None => self.open(game.rules(), &target, setup)?,
            Some(_) => {}
        }
        let Some(Opened { grounding, search, .. }) = &self.opened else { return Ok(None) };
        let facts = grounding.facts(&target.1).expect("the ground form covers its start");
        let is_mirrored = setup.convention == Convention::Normal
            && search.is_mirrored(&facts)
            && grounding.system.actions.iter().any(|action| action.is_legal(&facts));
        Ok(Some(if is_mirrored { MIRROR_METHOD } else { search.method() }))
    }

    fn is_mirrored(&mut self, at: &G::Position) -> bool {
        self.facts::<G>(at).is_some_and(|(opened, facts)| opened.search.is_mirrored(&facts))
    }

    fn is_off_centre(&self, before: &G::Position, after: &G::Position) -> bool {
        let both = self.moments::<G>(before).zip(self.moments::<G>(after));
        both.is_some_and(|((m, old), (n, new))| old.map(|sum| sum * n) != new.map(|sum| sum * m))
    }

    fn assumptions(&self, game: &G) -> Option<String> {
        self.opened.as_ref().filter(|it| !it.grounding.is_shown_to_end)?;
        game.rules().program().quote_assumptions(Claim::is_on_ending)
    }

    fn value(&mut self, at: &G::Position, budget: &Budget) -> Result<Grundy> {
        self.ask::<G, _>(at, budget, |search, facts| search.value(facts, budget))
    }

    fn has_value(&mut self, at: &G::Position, nimber: Grundy, budget: &Budget) -> Result<bool> {
        self.ask::<G, _>(at, budget, |search, facts| search.has_value(facts, nimber, budget))
    }
}
