//! The box of positions on which a property is checked.

use itertools::Itertools;

use super::PropertyScope;
use crate::{AnyGame, Budget, Error, Game, Part, Remedy, Result, Setting, Shape, Sum};

/// The default box has at most this many cells, since some checks compare every two of them.
const USUAL_CELLS: u64 = 4096;
/// The largest default heap, for one heap, for two and for more.
const USUAL_SIDES: [u64; 3] = [100, 20, 9];
const MAX_HEAPS: usize = 1_000_000;
const BYTES_PER_CELL: u128 = 512;

pub(super) struct HeapBox {
    pub game: AnyGame,
    pub heaps: usize,
    pub to: u64,
}

/// One legal position in the box.
pub(super) struct Cell {
    pub numbers: Vec<u64>,
    pub parts: Vec<Part>,
}

impl HeapBox {
    pub fn new(game: &AnyGame, scope: &PropertyScope) -> Result<Self> {
        let name = game.name();
        let heaps = match (game.shape(), scope.heaps) {
            (Shape::Other, _) => {
                return Err(Error::input(format!("{name} has no box of positions to check"))
                    .with_help("give a position too, to check all that can be reached from it"));
            }
            (Shape::Coordinates(count), Some(given)) if given != count => {
                return Err(Error::input(format!("{name} has {count} heaps, not {given}"))
                    .with_help(Remedy::from("leave out ") + Setting::Heaps));
            }
            (Shape::Coordinates(count), _) | (_, Some(count)) => count,
            (Shape::Heap, None) => 1,
            (Shape::AnyLength, None) => {
                game.theory().and_then(|theory| theory.usual_heaps()).unwrap_or(3)
            }
        };
        if !(1..=MAX_HEAPS).contains(&heaps) {
            return Err(Error::input(format!("the number of heaps must be from 1 to {MAX_HEAPS}")));
        }
        Ok(Self { game: game.clone(), heaps, to: scope.to.unwrap_or_else(|| usual_side(heaps)) })
    }

    /// Saturation says little of one heap, so a heap game is tested on two unless told otherwise.
    pub fn for_saturation(&self, scope: &PropertyScope) -> Self {
        match (self.game.shape(), scope.heaps) {
            (Shape::Heap, None) => {
                Self { game: self.game.clone(), heaps: 2, to: self.to.min(usual_side(2)) }
            }
            _ => Self { game: self.game.clone(), ..*self },
        }
    }

    /// The legal positions by total, and then in lexicographic order.
    pub fn cells(&self, budget: &Budget) -> Result<Vec<Cell>> {
        let count = (u128::from(self.to) + 1).saturating_pow(self.heaps as u32);
        let checked = budget.check_room(count.saturating_mul(BYTES_PER_CELL), "the box");
        let lower = Remedy::from("lower ") + Setting::To + " or " + Setting::Heaps;
        checked
            .map_err(|error| error.with_help(lower.or(Remedy::from("raise ") + Setting::Memory)))?;
        let mut cells = Vec::new();
        for numbers in (0..self.heaps).map(|_| 0..=self.to).multi_cartesian_product() {
            budget.spend(100 * self.heaps as u64)?;
            let size = if self.game.shape() == Shape::Heap { 1 } else { self.heaps };
            let parts: Result<_> =
                numbers.chunks(size).map(|own| self.game.at_numbers(own)).collect();
            cells.extend(parts.ok().map(|parts| Cell { numbers, parts }));
        }
        if cells.is_empty() {
            let message = format!("{} has no position with {}", self.game.name(), self.range());
            let raise = Remedy::from("raise ") + Setting::To;
            return Err(
                Error::input(message).with_help(raise.or(Remedy::from("change ") + Setting::Heaps))
            );
        }
        cells.sort_by_key(|cell| cell.numbers.iter().sum::<u64>());
        Ok(cells)
    }

    /// The box in words.
    pub fn range(&self) -> String {
        format!("{} of at most {}", self.heaps_in_words(), self.to)
    }

    /// The range of a theorem.
    pub fn everywhere(&self) -> String {
        format!("{} of any size", self.heaps_in_words())
    }

    fn heaps_in_words(&self) -> String {
        if self.heaps == 1 { "one heap".to_owned() } else { format!("{} heaps", self.heaps) }
    }

    /// A position as text that reads back beside the game's name.
    pub fn write(&self, parts: &[Part]) -> String {
        Sum { game: Some(self.game.clone()), ..Sum::new(parts.to_vec()) }.to_string()
    }
}

fn usual_side(heaps: usize) -> u64 {
    let fits = |to: &u64| (to + 1).saturating_pow(heaps as u32) <= USUAL_CELLS;
    (1..=USUAL_SIDES[heaps.min(3) - 1]).rev().find(fits).unwrap_or(1)
}
