//! Solves the positions of one layout: by the search if a measure falls with every move and pruning
//! pays, and otherwise by a walk.

use std::sync::Arc;

use sprague_core::value::Known;
use sprague_core::{Convention, Error, ErrorKind, Meter};
use sprague_rules::language::RuleGame;
use sprague_rules::packed::{Images, Layout, Locality, Measure, Regions, Rows};

use super::lists::Lists;
use super::race::race;
use super::space::PackedSpace;
use super::walk::Walk;
use crate::compiled::Lister;
use crate::explore::bounded;
use crate::search::Grundy;
use crate::search::driver::Search;
use crate::search::sets::Setup;

const SEARCHED: &str = "a search with the rules compiled, pruned on nimbers";
const SEARCHED_IN_MISERE: &str = "a search in misère play, with the rules compiled";
const WALKED: &str = "mex over the reachable positions, with the rules compiled";
/// The moves from which a measure is first guessed, and the most that one position gives.
const SAMPLED_MOVES: usize = 1500;
const SAMPLED_AT_ONCE: usize = 16;
const STEPS_PER_SAMPLE: usize = 200;
/// How many guesses may turn out wrong.
const MAX_MEASURES: usize = 4;

/// Why a position was not solved.
pub(super) enum Setback {
    /// The code cannot list the options of this position.
    Unfit(Vec<u64>),
    /// The options of one position take longer than the code may run without polling.
    TooLong,
    /// This move does not lower the measure.
    Rises(Vec<u64>, Vec<u64>),
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// An [`Engine`] with its width hidden.
pub(super) trait Packed: Send {
    fn layout(&self) -> &Layout;

    fn solve(
        &mut self,
        root: &[u64],
        wanted: Option<Grundy>,
        setup: &Setup<'_>,
    ) -> Result<Known<Grundy>, Setback>;
}

pub(super) struct Engine<const W: usize> {
    rules: RuleGame,
    layout: Layout,
    lists: Arc<Lists<W>>,
    moves: Vec<(Vec<u64>, Vec<u64>)>,
    /// How many measures have been guessed; more than the most once none is left.
    measures: usize,
    search: Option<Search<PackedSpace<W>, W>>,
    walk: Walk<W>,
    pruning_pays: bool,
}

impl<const W: usize> Engine<W> {
    pub fn new(rules: RuleGame, layout: Layout, lister: Lister, convention: Convention) -> Self {
        let images = Images::new(&layout, lister.symmetries());
        let locality = Locality::of(rules.program()).filter(|_| convention == Convention::Normal);
        let regions = locality.and_then(|locality| Regions::new(&layout, locality));
        let rows = locality.and_then(|locality| Rows::new(&layout, locality, lister.symmetries()));
        let lists = Arc::new(Lists { lister, images, regions, rows, convention });
        let (moves, measures, search, walk, pruning_pays) = Default::default();
        Self { rules, layout, lists, moves, measures, search, walk, pruning_pays }
    }

    /// Notes some moves along lines of play that are random, but the same on every run.
    fn sample(&mut self, root: [u64; W], meter: &mut Meter) -> Result<(), Setback> {
        let (mut at, mut seed, mut parts) = (root, 1u64, Vec::new());
        let enough = self.moves.len() + SAMPLED_MOVES;
        // Lines that end at once must not go on for ever.
        for _ in 0..SAMPLED_MOVES {
            parts.clear();
            self.lists.each_part(&at, meter, |part, _| parts.push(part))?;
            let from = std::mem::replace(&mut at, root);
            for _ in 0..parts.len().min(SAMPLED_AT_ONCE) {
                seed = seed.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
                at = parts.swap_remove((seed >> 33) as usize % parts.len());
                meter.spend(STEPS_PER_SAMPLE)?;
                self.moves.push((from.to_vec(), at.to_vec()));
            }
            if self.moves.len() >= enough {
                break;
            }
        }
        Ok(())
    }

    fn walk_alone(&mut self, root: [u64; W], setup: &Setup<'_>) -> Result<Grundy, Setback> {
        let (mut walk, program) = (std::mem::take(&mut self.walk), self.rules.program());
        let identity = || format!("{:?} {:?} {:?}", program.games, program.functions, self.layout);
        walk.resume(setup, identity)?;
        let value =
            bounded(&[], setup.budget, |meter| match walk.finish(&self.lists, root, meter) {
                Err(Setback::Failed(error)) => Err(error),
                walked => Ok(walked),
            })??;
        self.walk = walk;
        Ok(value)
    }

    fn open(
        &mut self,
        root: [u64; W],
        setup: &Setup<'_>,
    ) -> Result<Option<Search<PackedSpace<W>, W>>, Setback> {
        self.sample(root, &mut Meter::new(setup.budget))?;
        self.measures += 1;
        let moves = self.moves.iter().map(|(from, to)| (&from[..], &to[..])).collect();
        let measure = Measure::fitting(&self.layout, moves);
        let Some(measure) = measure.filter(|_| self.measures <= MAX_MEASURES) else {
            self.measures = usize::MAX;
            return Ok(None);
        };
        let identity = || {
            let (program, layout) = (self.rules.program(), &self.layout);
            let text =
                format!("{:?} {:?} {layout:?} {measure:?}", program.games, program.functions);
            text.bytes().map(usize::from).collect()
        };
        let space = PackedSpace::new(self.lists.clone(), measure.clone());
        Ok(Some(setup.search(space, "packed rules", identity)?))
    }
}

impl<const W: usize> Packed for Engine<W> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn solve(
        &mut self,
        root: &[u64],
        wanted: Option<Grundy>,
        setup: &Setup<'_>,
    ) -> Result<Known<Grundy>, Setback> {
        let (root, budget) =
            (self.lists.least(std::array::from_fn(|word| root[word])), setup.budget);
        if let Some(value) = self.walk.recall(root) {
            return Ok(Known::computed(value, WALKED));
        }
        loop {
            if self.search.is_none() && self.measures <= MAX_MEASURES {
                self.search = self.open(root, setup)?;
            }
            let Some(search) = &mut self.search else {
                return Ok(Known::computed(self.walk_alone(root, setup)?, WALKED));
            };
            // A race is not saved in a checkpoint, and an outcome leaves far more to prune.
            let may_walk = wanted.is_none() || self.walk.positions() > 0;
            if may_walk && setup.checkpoint.is_none() && !self.pruning_pays {
                match race(&mut self.walk, search, &self.lists, root, budget) {
                    Ok(Some(value)) => return Ok(Known::computed(value, WALKED)),
                    found => {
                        self.walk = Walk::default();
                        self.pruning_pays = found?.is_none();
                    }
                }
            }
            let found = match wanted {
                Some(nimber) => {
                    search.has_value(&root, nimber, budget).map(|has| nimber ^ u32::from(!has))
                }
                None => search.value(&root, budget),
            };
            let method =
                if setup.convention == Convention::Normal { SEARCHED } else { SEARCHED_IN_MISERE };
            match (found, search.space().take_setback()) {
                (Ok(value), _) => return Ok(Known::computed(value, method)),
                (_, Some(Setback::Rises(from, to))) => self.moves.push((from, to)),
                (_, Some(setback)) => return Err(setback),
                // Play lasts too long for the stack of the search.
                (Err(error), None) if error.kind() == ErrorKind::Size && budget.check().is_ok() => {
                    self.measures = usize::MAX;
                }
                (Err(error), None) => return Err(error.into()),
            }
            self.search = None;
        }
    }
}
