//! The sliding window of recent heaps that taps read, as planes and as plain indices.

#![expect(unsafe_code, reason = "writes to the planes")]

use super::planes::{Planes, RARE, Shape, TILE};
use crate::kernel::classes::Classes;
use crate::kernel::digits::Digits;
use crate::kernel::lanes::{LANES, Lanes};

/// The most heaps that are generated before they are verified.
pub(super) const LONGEST_RUN: usize = 32 * TILE;

/// All that the offset of a tap depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    planes: usize,
    longest_delay: usize,
    columns: usize,
    reach: usize,
}

pub(super) struct Window {
    pub planes: Planes,
    /// The index of the heap in each column, or [`RARE`].
    pub indices: Vec<u16>,
    /// The longest distance that a tap may have. So many columns always precede `column`.
    reach: usize,
    /// The first heap that is not in the window, and its column.
    end: u64,
    column: usize,
}

impl Window {
    /// An empty window that will start `reach` heaps before `heap`, or at heap 1. It takes over the
    /// memory of an `old` one, since fresh pages cost more than filling them.
    pub fn new(shape: Shape, reach: usize, heap: u64, old: Option<Self>) -> Self {
        let (old, mut indices) = old.map_or((None, vec![]), |old| (Some(old.planes), old.indices));
        let planes = Planes::new(shape, Self::columns(reach), old);
        indices.clear();
        indices.reserve_exact(planes.columns());
        indices.resize(planes.columns(), RARE);
        let end = heap.saturating_sub(reach as u64).max(1);
        let column = reach - (heap - end) as usize;
        Self { indices, planes, reach, end, column }
    }

    /// The memory that a window of this shape takes.
    pub fn bytes(shape: &Shape, reach: usize) -> u64 {
        ((shape.rows() + size_of::<u16>()) * Self::columns(reach)) as u64
    }

    fn columns(reach: usize) -> usize {
        reach + reach / 2 + LONGEST_RUN + 2 * TILE
    }

    pub fn reach(&self) -> usize {
        self.reach
    }

    pub fn layout(&self) -> Layout {
        let Shape { planes, .. } = self.planes.shape;
        let longest_delay = self.planes.shape.longest_delay();
        Layout { planes, longest_delay, columns: self.planes.columns(), reach: self.reach }
    }

    /// Whether every tap within reach finds its heaps, for `count` columns from `first` on.
    pub fn covers(&self, first: usize, count: usize) -> bool {
        let room = self.planes.columns().checked_sub(first);
        self.reach <= first && room.is_some_and(|room| count <= room)
    }

    /// Takes in the heaps of `values` that it lacks, which the planes must have room for, and
    /// returns the column of the next heap. `run` more columns then follow it.
    #[inline(always)]
    pub fn catch_up<L: Lanes>(&mut self, values: &Digits, classes: Classes, run: usize) -> usize {
        while self.end < values.end() {
            self.make_room(LANES);
            let count = (values.end() - self.end).min(LANES as u64);
            let block: &mut [u16; LANES] =
                self.indices[self.column..].first_chunk_mut().expect("there is room");
            classes.common_indices((values, self.end), RARE, &mut block[..count as usize]);
            // SAFETY: the borrow is exclusive.
            unsafe { self.planes.write_block::<L>(self.column, block) };
            self.accept(count as usize);
        }
        self.make_room(run);
        self.column
    }

    /// Keeps the next `count` columns, which have been written.
    pub fn accept(&mut self, count: usize) {
        self.end += count as u64;
        self.column += count;
    }

    fn make_room(&mut self, count: usize) {
        if self.column + count > self.planes.columns() {
            let start = self.column - self.reach;
            self.planes.slide(start, self.reach);
            self.indices.copy_within(start..self.column, 0);
            self.column = self.reach;
        }
    }
}
