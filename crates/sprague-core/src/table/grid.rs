//! A box of cells, each only as wide as the largest of them needs.

use bytemuck::{cast_slice, cast_slice_mut};

use super::cell::Cell;
use crate::{Budget, Result};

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
}

impl Grid {
    pub fn new(extents: &[u64], budget: &Budget) -> Result<Self> {
        Self::of_width(extents, 1, budget)
    }

    pub fn of_width(extents: &[u64], width: usize, budget: &Budget) -> Result<Self> {
        const ADDRESSABLE: u64 = 1 << 36;
        let bytes = volume(extents).saturating_mul(width as u128);
        let budget = budget.clone().with_memory(budget.memory().min(ADDRESSABLE));
        budget.check_memory(bytes, "the table")?;
        Ok(Self { extents: extents.to_vec(), width, words: vec![0; (bytes as usize).div_ceil(4)] })
    }

    pub fn extents(&self) -> &[u64] {
        &self.extents
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bytes(&self) -> u64 {
        4 * self.words.len() as u64
    }

    pub fn largest_cell(&self) -> Cell {
        Cell::MAX >> (32 - 8 * self.width)
    }

    pub fn cells<T: bytemuck::Pod>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut self.words)
    }

    pub fn holds(&self, at: &[u64]) -> bool {
        at.iter().zip(&self.extents).all(|(coordinate, extent)| coordinate < extent)
    }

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
            1 => self.cells()[index] = cell as u8,
            2 => self.cells()[index] = cell as u16,
            _ => self.words[index] = cell,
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
            let mut at = whole.low.clone();
            loop {
                let (from, to) = (self.index(&at), larger.index(&at));
                for offset in 0..self.extents[last] as usize {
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
