//! Cram on a bitboard.
//!
//! Rows lie end to end with an unused bit between them, so two cells touch exactly when their bits
//! are 1 or a row apart. A pattern moved down to bit 0 is therefore the same game, wherever it lay.

use sprague_core::{Meter, Result};

use super::rows;
use crate::search::bits::Bits;
use crate::search::space::{Expansion, KeyedPart, NO_SLOT};
use crate::search::transpositions::Key;
use crate::search::{Grundy, Space};
use sprague_core::processor::accelerated;

const ENDGAME_BITS: usize = 20;
/// How many boards are worked on side by side.
const LANES: usize = 16;
/// What an option costs for each word of the board, in a lane and on its own.
const STEPS_PER_LANE: usize = 14;
const STEPS_PER_OPTION: usize = 25;

pub struct CramSpace<const N: usize> {
    /// The bits from one row to the next: one more than the width.
    stride: usize,
    columns: Vec<Bits<N>>,
    /// Whether a half-turn strategy may prove a part to be 0.
    mirrors: bool,
}

impl<const N: usize> CramSpace<N> {
    /// Boards of this width, which is below 63. The cell in `row` and `column` is the bit
    /// `row * (width + 1) + column`.
    pub fn new(width: usize, mirrors: bool) -> Self {
        let stride = width + 1;
        let columns = (0..width).map(|column| (column..64 * N).step_by(stride).collect()).collect();
        Self { stride, columns, mirrors }
    }

    #[inline(always)]
    fn around(&self, cells: Bits<N>) -> Bits<N> {
        cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride
    }

    /// Drops the cells that cannot matter. A leaf is a cell with one neighbour, its stem. Of a
    /// stem's leaves one is enough, and a domino from a stem to a cell that touches only stems does
    /// no more than one to its leaf.
    #[inline(always)]
    fn reduce(&self, cells: Bits<N>) -> Bits<N> {
        let stride = self.stride;
        let (a, b, c, d) = (cells << 1, cells >> 1, cells << stride, cells >> stride);
        let leaves = (cells & (a ^ b ^ c ^ d)) - (a & b | c & d);
        let mut stems = leaves << 1 & cells;
        let mut kept = stems >> 1;
        let new = (leaves >> 1 & cells) - stems;
        (stems, kept) = (stems | new, kept | new << 1);
        let new = (leaves << stride & cells) - stems;
        (stems, kept) = (stems | new, kept | new >> stride);
        let new = (leaves >> stride & cells) - stems;
        (stems, kept) = (stems | new, kept | new << stride);
        cells & self.around(cells - stems) | kept
    }

    /// The part of each board that holds its first cell.
    #[inline(always)]
    fn first_parts<const L: usize>(&self, boards: &[Bits<N>; L]) -> [Bits<N>; L] {
        let mut parts = *boards;
        for part in &mut parts {
            *part = part.least();
        }
        loop {
            let mut new = Bits::EMPTY;
            for lane in 0..L {
                let mut part = parts[lane];
                for _ in 0..3 {
                    part = (part | self.around(part)) & boards[lane];
                }
                new = new | self.around(part) & (boards[lane] - part);
                parts[lane] = part;
            }
            if new.is_empty() {
                return parts;
            }
        }
    }

    /// The least of each board's images under the two reflections and the half turn.
    #[inline(always)]
    fn least_images<const L: usize>(&self, boards: &[Bits<N>; L]) -> [Bits<N>; L] {
        let mut images = rows::flipped(boards, &self.columns, 1);
        for lane in 0..L {
            let (board, image) = (boards[lane], images[lane]);
            let turned = board.reversed().lowered().lesser(image.reversed().lowered());
            images[lane] = board.lowered().lesser(image.lowered()).lesser(turned);
        }
        images
    }

    /// Takes the first part off each board, and adds it to the option beside the board.
    #[inline(always)]
    fn take_first_parts(
        &self,
        boards: &mut [Bits<N>; LANES],
        options: &[u32],
        parts: &mut Vec<KeyedPart<Bits<N>, N>>,
    ) {
        let nodes = self.first_parts(boards);
        let keys = self.least_images(&nodes);
        let (mut weights, mut slots, mut is_symmetric) = ([0; LANES], [0; LANES], [false; LANES]);
        for lane in 0..LANES {
            let node = nodes[lane];
            boards[lane] = boards[lane] - node;
            (weights[lane], slots[lane]) =
                (rows::weigh(node, 1, self.stride), rows::slot(keys[lane], ENDGAME_BITS, 1));
            is_symmetric[lane] = node.lowered() == node.reversed().lowered();
        }
        for (lane, &option) in options.iter().enumerate().take(LANES) {
            let (node, difficulty, slot) = (nodes[lane], weights[lane], slots[lane]);
            if !(is_symmetric[lane] & (slot == NO_SLOT) && self.is_mirrored(node)) {
                let key = Key::new(keys[lane].0);
                parts.push(KeyedPart { node, key, option, difficulty, slot });
            }
        }
    }

    /// Splits every option, [`LANES`] at a time, in loops that compile to vector instructions.
    #[inline(always)]
    fn expand_together(&self, cells: Bits<N>, expansion: &mut Expansion<Bits<N>, N>) {
        let mut boards = [[[Bits::EMPTY; LANES]; 128 / LANES]; N];
        let boards = boards.as_flattened_mut();
        let mut count = 0;
        self.each_option(cells, |option| {
            boards.as_flattened_mut()[count] = option;
            count += 1;
        });
        expansion.heaps.resize(count, 0);
        let mut options = [[0; 128]; N];
        let options = options.as_flattened_mut();
        options.iter_mut().zip(0..).for_each(|(option, place)| *option = place);
        for chunk in &mut boards[..count.div_ceil(LANES)] {
            for board in chunk {
                *board = self.reduce(*board);
            }
        }
        loop {
            let (flat, mut left) = (boards.as_flattened_mut(), 0);
            for at in 0..count {
                (flat[left], options[left]) = (flat[at], options[at]);
                left += usize::from(!flat[at].is_empty());
            }
            if left == 0 {
                return;
            }
            count = left;
            for (chunk, options) in boards.iter_mut().zip(options[..count].chunks(LANES)) {
                self.take_first_parts(chunk, options, &mut expansion.parts);
            }
        }
    }

    #[inline(always)]
    fn each_option(&self, cells: Bits<N>, mut visit: impl FnMut(Bits<N>)) {
        for step in [1, self.stride] {
            for cell in (cells & cells >> step).members() {
                let cell = Bits::single(cell);
                visit(cells - (cell | cell << step));
            }
        }
    }

    /// Whether a half turn maps the cells onto themselves and no domino meets its own image, so
    /// that the second player can answer every move with its image.
    fn is_mirrored(&self, cells: Bits<N>) -> bool {
        let low = cells.lowered();
        if !self.mirrors || low != cells.reversed().lowered() {
            return false;
        }
        let last = low.members().last().unwrap_or(0);
        low.members().all(|cell| ![0, 1, self.stride].contains(&cell.abs_diff(last - cell)))
    }
}

impl<const N: usize> Space<N> for CramSpace<N> {
    type Node = Bits<N>;

    const MAX_DEPTH: usize = 64 * N;
    const ENDGAME_SLOTS: usize = 1 << ENDGAME_BITS;
    const LOOK_AHEAD_FROM: u32 = 140 * 140;

    fn options(
        &self,
        &cells: &Bits<N>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Bits<N>], Grundy),
    ) -> Result<()> {
        let mut count = 0;
        self.each_option(cells, |option| {
            visit(&[option], 0);
            count += 1;
        });
        meter.spend(STEPS_PER_OPTION * N * count)
    }

    fn key(&self, &cells: &Bits<N>) -> [u64; N] {
        self.least_images(&[cells])[0].0
    }

    fn split(&self, &cells: &Bits<N>, mut visit: impl FnMut(Bits<N>)) -> Grundy {
        let mut left = self.reduce(cells);
        while !left.is_empty() {
            let [part] = self.first_parts(&[left]);
            left = left - part;
            if !self.is_mirrored(part) {
                visit(part);
            }
        }
        0
    }

    fn expand(
        &self,
        &cells: &Bits<N>,
        meter: &mut Meter,
        into: &mut Expansion<Bits<N>, N>,
    ) -> Result<()> {
        accelerated(
            #[inline(always)]
            || self.expand_together(cells, into),
        );
        meter.spend(STEPS_PER_LANE * N * into.heaps.len())
    }

    fn is_mirrored(&self, &cells: &Bits<N>) -> bool {
        self.is_mirrored(cells)
    }

    fn difficulty(&self, &cells: &Bits<N>) -> u32 {
        rows::weigh(cells, 1, self.stride)
    }

    fn endgame_slot(&self, &cells: &Bits<N>) -> Option<u32> {
        Some(rows::slot(self.least_images(&[cells])[0], ENDGAME_BITS, 1))
    }
}
