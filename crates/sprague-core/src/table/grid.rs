//! A box of cells, each only as wide as the largest of them needs.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell::Cell;
use crate::{Budget, Error, ErrorKind, Meter, Result};

/// The most bytes in a grid. Compiled code relies on it to bound coordinates.
const MAX_BYTES: u128 = 1 << 36;

/// The positions whose coordinates lie between `low` and `high`, both included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub low: Vec<u64>,
    pub high: Vec<u64>,
}

impl Region {
    pub fn up_to(high: &[u64]) -> Self {
        Self { low: vec![0; high.len()], high: high.to_vec() }
    }

    pub fn extents(&self) -> Vec<u64> {
        self.low.iter().zip(&self.high).map(|(low, high)| (high - low).saturating_add(1)).collect()
    }

    pub fn count(&self) -> u128 {
        volume(&self.extents())
    }

    /// Steps the coordinates in `at`, which may be the first few only, to the next in
    /// lexicographic order. False after the last.
    #[inline]
    pub fn advance(&self, at: &mut [u64]) -> bool {
        for axis in (0..at.len()).rev() {
            if at[axis] < self.high[axis] {
                at[axis] += 1;
                return true;
            }
            at[axis] = self.low[axis];
        }
        false
    }

    /// Visits every position in lexicographic order.
    pub fn each<E>(&self, mut visit: impl FnMut(&[u64]) -> Result<(), E>) -> Result<(), E> {
        let mut at = self.low.clone();
        loop {
            visit(&at)?;
            if !self.advance(&mut at) {
                return Ok(());
            }
        }
    }
}

pub fn volume(extents: &[u64]) -> u128 {
    extents.iter().fold(1, |volume, &extent| volume.saturating_mul(extent.into()))
}

/// The last coordinate varies fastest. Pages that are never written take no memory.
#[derive(Clone, Debug)]
pub struct Grid {
    extents: Vec<u64>,
    /// The bytes in a cell: 1, 2 or 4.
    width: usize,
    words: Vec<u32>,
    /// No cell of four bytes is larger. Compiled code relies on it to index by values.
    ceiling: Cell,
}

impl Grid {
    pub fn new(extents: &[u64], budget: &Budget) -> Result<Self> {
        Self::of_width(extents, 1, budget)
    }

    /// A grid of no cells.
    pub fn empty(axes: usize) -> Self {
        Self { extents: vec![0; axes], width: 1, words: Vec::new(), ceiling: 0 }
    }

    fn of_width(extents: &[u64], width: usize, budget: &Budget) -> Result<Self> {
        assert!(matches!(width, 1 | 2 | 4));
        let bytes = volume(extents).saturating_mul(width as u128);
        budget.check_room(bytes, "the table")?;
        if bytes > MAX_BYTES {
            return Err(Error::new(ErrorKind::Memory, "the table is over the limit of 64 GiB"));
        }
        let words = budget.zeroed(bytes.div_ceil(4), "the table")?;
        Ok(Self { extents: extents.to_vec(), width, words, ceiling: 0 })
    }

    #[inline]
    pub fn extents(&self) -> &[u64] {
        &self.extents
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes(&self) -> u64 {
        4 * self.words.len() as u64
    }

    #[inline]
    fn largest_cell(&self) -> Cell {
        Cell::MAX >> (32 - 8 * self.width)
    }

    /// The cells, as numbers of their own width.
    pub fn cells<T: bytemuck::Pod>(&self) -> &[T] {
        cast_slice(&self.words)
    }

    /// The cells of a grid whose width is one byte.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        assert_eq!(self.width, 1);
        cast_slice_mut(&mut self.words)
    }

    /// The address of the cells, if none can be above `ceiling`. Whoever writes through it must
    /// keep to that ceiling too.
    #[inline]
    pub fn address_if_at_most(&mut self, ceiling: Cell) -> Option<*mut u8> {
        let largest = if self.width == 4 { self.ceiling } else { self.largest_cell() };
        (largest <= ceiling).then(|| {
            self.ceiling = ceiling;
            self.words.as_mut_ptr().cast()
        })
    }

    #[inline]
    pub fn holds(&self, at: &[u64]) -> bool {
        at.iter().zip(&self.extents).all(|(coordinate, extent)| coordinate < extent)
    }

    #[inline]
    pub fn index(&self, at: &[u64]) -> usize {
        at.iter().zip(&self.extents).fold(0, |index, (at, extent)| index * extent + at) as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> Cell {
        match self.width {
            1 => cast_slice::<_, u8>(&self.words)[index].into(),
            2 => cast_slice::<_, u16>(&self.words)[index].into(),
            _ => self.words[index],
        }
    }

    /// Stores a cell, widening them all if it does not fit.
    #[inline]
    pub fn set(&mut self, index: usize, cell: Cell, budget: &Budget) -> Result<()> {
        if cell > self.largest_cell() {
            self.reshape(&self.extents.clone(), if cell > 0xffff { 4 } else { 2 }, budget)?;
        }
        self.put(index, cell);
        Ok(())
    }

    /// Stores a cell that fits.
    #[inline]
    pub fn put(&mut self, index: usize, cell: Cell) {
        match self.width {
            1 => cast_slice_mut(&mut self.words)[index] = cell as u8,
            2 => cast_slice_mut(&mut self.words)[index] = cell as u16,
            _ => {
                self.words[index] = cell;
                self.ceiling = self.ceiling.max(cell);
            }
        }
    }

    /// Moves the cells to a box that is no smaller and no narrower.
    #[cold]
    pub fn reshape(&mut self, extents: &[u64], width: usize, budget: &Budget) -> Result<()> {
        let mut larger = Self::of_width(extents, width, budget)?;
        if let Some(high) =
            self.extents.iter().map(|n| n.checked_sub(1)).collect::<Option<Vec<_>>>()
        {
            let (whole, last) = (Region::up_to(&high), high.len() - 1);
            let (mut at, mut meter) = (whole.low.clone(), Meter::new(budget));
            loop {
                let (from, to) = (self.index(&at), larger.index(&at));
                for offset in 0..self.extents[last] as usize {
                    meter.spend(1)?;
                    match self.get(from + offset) {
                        0 => {}
                        cell => larger.put(to + offset, cell),
                    }
                }
                if !whole.advance(&mut at[..last]) {
                    break;
                }
            }
        }
        *self = larger;
        Ok(())
    }
}

#[test]
fn no_address_is_given_for_cells_above_the_ceiling() {
    let budget = Budget::default();
    let mut grid = Grid::new(&[3], &budget).unwrap();
    assert!(grid.address_if_at_most(254).is_none() && grid.address_if_at_most(255).is_some());
    grid.set(1, 70_000, &budget).unwrap();
    grid.reshape(&[5], 4, &budget).unwrap();
    assert!(grid.address_if_at_most(69_999).is_none() && grid.address_if_at_most(80_000).is_some());
    assert!(grid.address_if_at_most(70_000).is_none());
}
