//! Cram on a bitboard.
//!
//! Rows lie end to end with an unused bit between them, so two cells touch exactly when their bits
//! are 1 or a row apart. A pattern moved down to bit 0 is therefore the same game, wherever it lay.

#[cfg(test)]
mod tests;

use sprague_core::processor::InstructionSet;
use sprague_core::{Meter, Result};

use super::rows;
use crate::search::bits::{Bits, from_fn};
use crate::search::lanes::{Boards, LANES, Portable, Words, with_words};
use crate::search::space::Expansion;
use crate::search::{Grundy, Space};

const ENDGAME_BITS: usize = 20;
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

#[inline(always)]
fn around<V: Words, const N: usize>(cells: Boards<V, N>, stride: usize) -> Boards<V, N> {
    cells << 1 | cells >> 1 | cells << stride | cells >> stride
}

fn alone<const N: usize>(cells: Bits<N>) -> Boards<Portable, N> {
    Boards::load((), &[cells; LANES])
}

#[inline(always)]
fn lanes<T>(column: &mut [T], at: usize) -> &mut [T; LANES] {
    (&mut column[at..at + LANES]).try_into().expect("the slice is one vector long")
}

impl<const N: usize> CramSpace<N> {
    /// Boards of this width, which is below 63. The cell in `row` and `column` is the bit
    /// `row * (width + 1) + column`.
    pub fn new(width: usize, mirrors: bool) -> Self {
        let stride = width + 1;
        let columns = (0..width).map(|column| (column..64 * N).step_by(stride).collect()).collect();
        Self { stride, columns, mirrors }
    }

    /// Drops the cells that cannot matter. A leaf is a cell with one neighbour, its stem. Of a
    /// stem's leaves one is enough, and a domino from a stem to a cell that touches only stems does
    /// no more than one to its leaf.
    #[inline(always)]
    fn reduce<V: Words>(&self, cells: Boards<V, N>) -> Boards<V, N> {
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
        cells & around(cells - stems, stride) | kept
    }

    /// The part of each board that holds its first cell.
    #[inline(always)]
    fn first_parts<V: Words, const K: usize>(
        &self,
        boards: &[Boards<V, N>; K],
    ) -> [Boards<V, N>; K] {
        let stride = self.stride;
        let mut parts = *boards;
        for part in &mut parts {
            *part = part.least();
        }
        loop {
            let mut new = boards[0].all(Bits::EMPTY);
            for _ in 0..3 {
                for vector in 0..K {
                    parts[vector] = parts[vector].spread(boards[vector], stride);
                }
            }
            for vector in 0..K {
                let before = parts[vector];
                parts[vector] = before.spread(boards[vector], stride);
                new = new | (parts[vector] ^ before);
            }
            if new.nonempty() == 0 {
                return parts;
            }
        }
    }

    /// The least of each board's images under the two reflections and the half turn, and the lanes
    /// of the large boards that the turn keeps.
    #[inline(always)]
    fn least_images<V: Words>(&self, boards: Boards<V, N>) -> (Boards<V, N>, u8) {
        let (mut image, last) = (boards.all(Bits::EMPTY), self.columns.len() - 1);
        for (column, &mask) in self.columns[..=last / 2].iter().enumerate() {
            let (mask, gap) = (boards.all(mask), last - 2 * column);
            image = image | (boards & mask) << gap | boards >> gap & mask;
        }
        let (low, turned) = (boards.lowered(), boards.reversed().lowered());
        let least = image.lowered().lesser(image.reversed().lowered());
        let kept = (low >> ENDGAME_BITS).nonempty() & !(low ^ turned).nonempty();
        (low.lesser(turned).lesser(least), kept)
    }

    /// Leaves each board in `K` vectors from `start` on its first part, and appends any rest to the
    /// same option.
    #[inline(always)]
    fn split_off<V: Words, const K: usize>(
        &self,
        evidence: V::Evidence,
        (parts, options, count): (&mut [Bits<N>], &mut [u32], &mut usize),
        start: usize,
    ) {
        let mut boards = [Boards::<V, N>::load(evidence, lanes(parts, start)); K];
        let mut places = [V::load(evidence, [0; LANES]); K];
        for vector in 0..K {
            let at = start + LANES * vector;
            boards[vector] = Boards::load(evidence, lanes(parts, at));
            let options = lanes(options, at);
            places[vector] = V::load(evidence, from_fn(|lane| options[lane].into()));
        }
        let firsts = self.first_parts(&boards);
        for (vector, first) in firsts.iter().enumerate() {
            *lanes(parts, start + LANES * vector) = first.sets();
        }
        for vector in 0..K {
            let rests = boards[vector] - firsts[vector];
            let chosen = rests.nonempty();
            *lanes(parts, *count) = rests.packed(chosen).sets();
            for (option, place) in
                lanes(options, *count).iter_mut().zip(places[vector].packed(chosen).words())
            {
                *option = place as u32;
            }
            *count += chosen.count_ones() as usize;
        }
    }

    /// Lists the options, split and keyed, several at a time.
    #[inline(always)]
    fn list<V: Words>(
        &self,
        evidence: V::Evidence,
        cells: Bits<N>,
        into: &mut Expansion<Bits<N>, N>,
    ) {
        let (across, down) = (cells & cells >> 1, cells & cells >> self.stride);
        let moves = (across.len() + down.len()) as usize;
        into.heaps.resize(moves, 0);
        into.lengthen(3 * moves + 2 * LANES, &cells);
        let (parts, options) = (&mut into.parts[..], &mut into.options[..]);
        let mut count = 0;
        for (mut starts, step) in [(across, 1), (down, self.stride)] {
            let end = count + starts.len() as usize;
            while count < end {
                for domino in lanes(parts, count) {
                    *domino = starts.least();
                    starts = starts.without_least();
                }
                for domino in lanes(parts, count) {
                    *domino = *domino | *domino << step;
                }
                count += LANES;
            }
            count = end;
        }
        for at in (0..moves.div_ceil(LANES)).map(|vector| LANES * vector) {
            let dominoes = Boards::<V, N>::load(evidence, lanes(parts, at));
            *lanes(parts, at) = self.reduce(dominoes.all(cells) - dominoes).sets();
            for (option, place) in lanes(options, at).iter_mut().zip(at as u32..) {
                *option = place;
            }
        }
        // Few options have a fourth part, and it is left with the third.
        let mut start = 0;
        for _ in 0..2 {
            *lanes(parts, count) = [Bits::EMPTY; LANES];
            let (end, mut vectors) = (count, (count - start).div_ceil(LANES));
            // The last vector goes first, since the rests are written over its empty lanes.
            while vectors > 0 {
                let held = vectors.min(V::HELD);
                vectors -= held;
                let (columns, at) =
                    ((&mut *parts, &mut *options, &mut count), start + LANES * vectors);
                match held {
                    1 => self.split_off::<V, 1>(evidence, columns, at),
                    2 => self.split_off::<V, 2>(evidence, columns, at),
                    3 => self.split_off::<V, 3>(evidence, columns, at),
                    _ => self.split_off::<V, 4>(evidence, columns, at),
                }
            }
            start = end;
        }
        *lanes(parts, count) = [Bits::EMPTY; LANES];
        for at in (0..count.div_ceil(LANES)).map(|vector| LANES * vector) {
            let (parts, keys) = (lanes(parts, at), lanes(&mut into.keys, at));
            let (images, kept) = self.least_images(Boards::<V, N>::load(evidence, parts));
            for (key, image) in keys.iter_mut().zip(images.sets()) {
                *key = image.0;
            }
            for lane in Bits([kept.into()]).members().filter(|&lane| lane < LANES) {
                if self.is_mirrored(parts[lane]) {
                    (parts[lane], keys[lane]) = (Bits::EMPTY, [0; N]);
                }
            }
        }
        into.count = count;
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
    #[inline(always)]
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
    const SHORT_KEYS: bool = true;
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
        self.least_images(alone(cells)).0.sets()[0].0
    }

    fn split(&self, &cells: &Bits<N>, mut visit: impl FnMut(Bits<N>)) -> Grundy {
        let mut left = self.reduce(alone(cells));
        while left.nonempty() != 0 {
            let [part] = self.first_parts(&[left]);
            left = left - part;
            let part = part.sets()[0];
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
        with_words!(InstructionSet::chosen(), V, evidence => self.list::<V>(evidence, cells, into));
        meter.spend(STEPS_PER_LANE * N * into.heaps.len())
    }

    fn is_mirrored(&self, &cells: &Bits<N>) -> bool {
        self.is_mirrored(cells)
    }

    #[inline(always)]
    fn difficulty(&self, &cells: &Bits<N>) -> u32 {
        rows::weigh(cells, 1, self.stride)
    }

    fn weigh(&self, parts: &[Bits<N>], _: &mut Meter, difficulties: &mut Vec<u32>) {
        rows::weigh_all(self, parts, difficulties);
    }

    #[inline(always)]
    fn endgame_slot(&self, _: &Bits<N>, &key: &[u64; N]) -> Option<u32> {
        rows::slot(Bits(key), ENDGAME_BITS, 1)
    }
}
