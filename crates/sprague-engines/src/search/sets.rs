//! Searches of the subsets of a board or a graph, with the width of a set hidden.

use std::path::Path;

use fixedbitset::FixedBitSet;
use sprague_core::{Budget, Convention, Methods, Options, Result};

use super::bits::Bits;
use super::checkpoint::Checkpoint;
use super::driver::Search;
use super::spaces::graph::{GraphGame, GraphSpace};
use super::{Grundy, Space};

pub(super) const METHOD: &str = "a search of the components, pruned on nimbers";

/// Nimbers of what can be left of one board, each a set of its cells or vertices.
pub trait SetSearch: Send {
    /// How the answers are found, as a noun phrase.
    fn method(&self) -> &'static str {
        METHOD
    }

    fn value(&mut self, set: &FixedBitSet, budget: &Budget) -> Result<Grundy>;

    fn has_value(&mut self, set: &FixedBitSet, nimber: Grundy, budget: &Budget) -> Result<bool> {
        Ok(self.value(set, budget)? == nimber)
    }

    /// The nimber, if that takes no search.
    fn recall(&mut self, set: &FixedBitSet, budget: &Budget) -> Result<Option<Grundy>>;

    /// Whether a mirror strategy is known to win normal play for the second player.
    fn is_mirrored(&self, _set: &FixedBitSet) -> bool {
        false
    }

    /// Gives the search a limit, if the set looks far beyond its reach.
    fn limit_if_hopeless(&mut self, _set: &FixedBitSet, _budget: &Budget) -> Result<()> {
        Ok(())
    }
}

/// What a search is opened with.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub convention: Convention,
    pub budget: &'a Budget,
    /// The most bytes that its tables may take, if the question has that many left.
    pub memory: u64,
    pub checkpoint: Option<&'a Path>,
    /// Whether mirror strategies, and what the rules assume, may be used.
    pub mirrors: bool,
    /// Whether a search that looks far too large gets a limit.
    pub forecasts: bool,
}

impl<'a> Setup<'a> {
    pub fn new(options: &'a Options, convention: Convention) -> Self {
        Self {
            convention,
            budget: &options.budget,
            memory: options.budget.memory(),
            checkpoint: options.checkpoint.as_deref(),
            mirrors: options.methods == Methods::Best,
            forecasts: true,
        }
    }

    pub(super) fn checkpoint(
        &self,
        kind: &str,
        numbers: impl FnOnce() -> Vec<usize>,
    ) -> Result<Option<Checkpoint>> {
        let play = if self.convention == Convention::Normal { "normal" } else { "misere" };
        self.checkpoint
            .map(|path| Checkpoint::new(path, &format!("{kind}, {play}"), &numbers()))
            .transpose()
    }

    /// A search of `space`, resumed from the section that `kind` and `numbers` name.
    pub(super) fn search<S: Space<W>, const W: usize>(
        &self,
        space: S,
        kind: &str,
        numbers: impl FnOnce() -> Vec<usize>,
    ) -> Result<Search<S, W>> {
        let mut search = Search::new(space, self.convention, self.memory, self.budget)?;
        if let Some(checkpoint) = self.checkpoint(&format!("{kind}, {W} words"), numbers)? {
            search.resume(checkpoint, self.budget)?;
        } else if self.forecasts {
            search.limit_if_vast();
        }
        Ok(search)
    }

    /// A search of a game on a graph, in which the member `m` of a set is the vertex `places[m]`.
    pub(super) fn graph(&self, game: &GraphGame, places: Vec<usize>) -> Result<Box<dyn SetSearch>> {
        fn open<const N: usize, const W: usize>(
            setup: &Setup<'_>,
            game: &GraphGame,
            places: Vec<usize>,
        ) -> Result<Box<dyn SetSearch>> {
            let space = GraphSpace::<N>::new(game, setup.convention);
            Ok(placed::<_, N, W>(setup.search(space, "graph", || game.identity())?, places))
        }
        // A key has at least one word more than a set, which tells a code from a set.
        match game.neighbours.len() {
            0..=64 => open::<1, 3>(self, game, places),
            65..=256 => open::<4, 5>(self, game, places),
            _ => open::<16, 17>(self, game, places),
        }
    }
}

struct Placed<S: Space<W>, const W: usize> {
    search: Search<S, W>,
    places: Vec<usize>,
}

/// The search as one of sets, whose member `m` is the bit `places[m]` of a node.
pub(super) fn placed<S, const N: usize, const W: usize>(
    search: Search<S, W>,
    places: Vec<usize>,
) -> Box<dyn SetSearch>
where
    S: Space<W, Node = Bits<N>> + 'static,
{
    Box::new(Placed { search, places })
}

impl<S: Space<W>, const W: usize> Placed<S, W> {
    fn node<const N: usize>(&self, set: &FixedBitSet) -> Bits<N> {
        set.ones().map(|member| self.places[member]).collect()
    }
}

impl<S: Space<W, Node = Bits<N>>, const N: usize, const W: usize> SetSearch for Placed<S, W> {
    fn value(&mut self, set: &FixedBitSet, budget: &Budget) -> Result<Grundy> {
        self.search.value(&self.node(set), budget)
    }

    fn has_value(&mut self, set: &FixedBitSet, nimber: Grundy, budget: &Budget) -> Result<bool> {
        self.search.has_value(&self.node(set), nimber, budget)
    }

    fn recall(&mut self, set: &FixedBitSet, budget: &Budget) -> Result<Option<Grundy>> {
        self.search.recall(&self.node(set), budget)
    }

    fn is_mirrored(&self, set: &FixedBitSet) -> bool {
        self.search.space().is_mirrored(&self.node(set))
    }

    fn limit_if_hopeless(&mut self, set: &FixedBitSet, budget: &Budget) -> Result<()> {
        self.search.limit_if_hopeless(&self.node(set), budget)
    }
}

/// For each number below the set's capacity, how many members lie below it.
pub(super) fn ranks(set: &FixedBitSet) -> Vec<usize> {
    let rank = |below: &mut usize, member| {
        Some(std::mem::replace(below, *below + usize::from(set[member])))
    };
    (0..set.len()).scan(0, rank).collect()
}

/// The lists of the members of a set, cut down to its members and renumbered by [`ranks`].
pub(super) fn induced(lists: &[Vec<usize>], set: &FixedBitSet) -> Vec<Vec<usize>> {
    let ranks = ranks(set);
    let list =
        |member: usize| lists[member].iter().filter(|&&v| set[v]).map(|&v| ranks[v]).collect();
    set.ones().map(list).collect()
}
