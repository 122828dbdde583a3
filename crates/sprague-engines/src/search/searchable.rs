//! The search for a game of the library user's own.

use sprague_core::game::{Move, SearchedBy, visit_moves};
use sprague_core::{AnyGame, Budget, Convention, Error, Game, Meter, MoveKind, Result};

use super::driver::Search;
use super::sets::{METHOD, Setup};
use super::solver::{Answers, SearchSolver};
use super::{Grundy, Space};

/// The least that it costs to split and key a part of an option.
const STEPS_PER_PART: usize = 10;

/// What the search engine needs beyond the rules: a key of `WORDS` words for each position. The
/// other methods only make it faster. Every play must end, and every move must be ordinary.
///
/// [`AnyGame::searched`] then gives the game pruning on nimbers, a table within the memory limit,
/// threads and checkpoints.
///
/// ```
/// # mod sprague { pub use {sprague_core::*, sprague_engines::search::Searchable}; }
/// use sprague::{AnyGame, Flow, Game, Moves, Searchable};
///
/// /// Knock down two adjacent pins of a row; the bits are the pins that stand.
/// struct Pairs;
///
/// impl Game for Pairs {
///     type Position = u64;
///
///     fn moves(&self, &pins: &u64, moves: &mut Moves<'_, u64>) -> Flow {
///         let mut pairs = (0..63).filter(|pin| pins >> pin & 3 == 3);
///         pairs.try_for_each(|pin| moves.to(pins ^ 3 << pin, || format!("hit {pin}")))
///     }
/// }
///
/// impl Searchable<1> for Pairs {
///     fn key(&self, &pins: &u64) -> [u64; 1] {
///         [pins.unbounded_shr(pins.trailing_zeros())]
///     }
///
///     fn components(&self, &(mut pins): &u64, mut visit: impl FnMut(u64)) {
///         while pins != 0 {
///             let rest = pins & pins.wrapping_add(1 << pins.trailing_zeros());
///             visit(pins ^ rest);
///             pins = rest;
///         }
///     }
/// }
///
/// let row = AnyGame::searched(Pairs).at::<Pairs>((1 << 52) - 1);
/// assert!(row.game().is_searched());
/// ```
pub trait Searchable<const WORDS: usize>: Game {
    /// Positions may share a key only if they have the same nimber, as mirror images do. The whole
    /// key is stored and compared, so it must not be a hash.
    fn key(&self, position: &Self::Position) -> [u64; WORDS];

    /// Hands over independent parts whose sum has the position's nimber. Parts worth 0 may be left
    /// out, and each may be simplified. The default is the position itself.
    fn components(&self, position: &Self::Position, mut visit: impl FnMut(Self::Position)) {
        visit(position.clone());
    }

    /// A guess at the work that a part takes, such as the square of its size. The easiest options
    /// are tried first; by default they are tried as they are offered.
    fn difficulty(&self, _part: &Self::Position) -> u32 {
        1
    }

    /// The place of a very small part in a table of endgames, which are solved on sight and never
    /// forgotten. Parts may share a place only if they have the same nimber.
    fn endgame(&self, _part: &Self::Position) -> Option<u16> {
        None
    }
}

/// Names this engine in [`SearchedBy`].
pub struct SearchEngine<const WORDS: usize>;

impl<G: Searchable<WORDS>, const WORDS: usize> SearchedBy<SearchEngine<WORDS>, G> for AnyGame {
    fn with_search(self) -> Self {
        // The solver's own handle has no solver attached, so the two do not keep each other alive.
        let handle = self.clone();
        self.with_engine(move || SearchSolver(OwnSearch::<G, WORDS>(handle.clone(), None)))
    }
}

struct OwnSpace<G>(AnyGame, std::marker::PhantomData<fn(&G)>);

impl<G: Game> OwnSpace<G> {
    fn rules(&self) -> &G {
        self.0.rules().expect("the game was made from these rules")
    }
}

impl<G: Searchable<W>, const W: usize> Space<W> for OwnSpace<G> {
    type Node = G::Position;

    const ENDGAME_SLOTS: usize = 1 << u16::BITS;

    fn options(
        &self,
        node: &G::Position,
        meter: &mut Meter,
        mut visit: impl FnMut(&[G::Position], Grundy),
    ) -> Result<()> {
        let (mut count, budget) = (0, &meter.budget().clone());
        let add = |option: Move<'_, G::Position>| {
            if option.kind != MoveKind::Ordinary {
                return Err(Error::input("the search engine takes only ordinary moves").into());
            }
            meter.spend(STEPS_PER_PART * option.to.len())?;
            count += 1;
            if count > 1 << 16 {
                budget.check_memory(
                    count * 8 * (size_of::<G::Position>() + 8 * W) as u128,
                    "the list of options",
                )?;
            }
            visit(option.to, 0);
            Ok(())
        };
        visit_moves(budget, |moves| self.rules().moves(node, moves), add).map(drop)
    }

    fn key(&self, node: &G::Position) -> [u64; W] {
        self.rules().key(node)
    }

    fn split(&self, node: &G::Position, visit: impl FnMut(G::Position)) -> Grundy {
        self.rules().components(node, visit);
        0
    }

    fn difficulty(&self, part: &G::Position) -> u32 {
        self.rules().difficulty(part)
    }

    fn endgame_slot(&self, part: &G::Position, _: &[u64; W]) -> Option<u32> {
        self.rules().endgame(part).map(u32::from)
    }
}

struct OwnSearch<G: Searchable<W>, const W: usize>(AnyGame, Option<Search<OwnSpace<G>, W>>);

impl<G: Searchable<W>, const W: usize> Answers<G> for OwnSearch<G, W> {
    fn prepare(
        &mut self,
        game: &G,
        _: &G::Position,
        setup: &Setup<'_>,
    ) -> Result<Option<&'static str>> {
        if setup.convention == Convention::Misere {
            return Ok(None);
        }
        if self.1.is_none() {
            let space = OwnSpace(self.0.clone(), std::marker::PhantomData);
            let setup = Setup { forecasts: false, ..*setup };
            self.1 = Some(setup.search(space, &format!("own game {}", game.name()), Vec::new)?);
        }
        Ok(Some(METHOD))
    }

    fn value(&mut self, at: &G::Position, budget: &Budget) -> Result<Grundy> {
        self.1.as_mut().expect("the search was prepared").value(at, budget)
    }

    fn has_value(&mut self, at: &G::Position, nimber: Grundy, budget: &Budget) -> Result<bool> {
        self.1.as_mut().expect("the search was prepared").has_value(at, nimber, budget)
    }
}
