//! A game of [patterns](super::patterns) on a bitboard.
//!
//! A cell is alive while any of its facts is true. A move changes only cells that it needs, so a
//! dead cell stays dead, and cells that no shape joins belong to different parts for good.

use itertools::Itertools;
use sprague_core::processor::accelerated;
use sprague_core::{Meter, Result};
use sprague_rules::ground::Place;

use super::patterns::{MAX_LINKS, Pattern, Patterns};
use super::reflections::Reflections;
use crate::search::bits::Bits;
use crate::search::space::Expansion;
use crate::search::spaces::rows;
use crate::search::{Grundy, Space};

const ENDGAME_BITS: usize = 21;
/// How many boards are worked on side by side.
const LANES: usize = 16;
/// What an option costs for each word of the board, in a lane and on its own.
const STEPS_PER_LANE: usize = 25;
const STEPS_PER_OPTION: usize = 50;

/// A pattern, by the distances of its bits from its first cell.
struct Stamp<const N: usize> {
    needs: Vec<usize>,
    clears: Bits<N>,
    sets: Bits<N>,
}

/// A shape, by the distances of its cells from the first.
struct Shape {
    cells: Vec<usize>,
    /// The lower cell of each link, and the place of its length in the list of lengths.
    links: Vec<(usize, usize)>,
}

/// The cells that some shape covers, and for each length those that are linked to a higher cell.
struct Joints<const N: usize, const L: usize> {
    covered: [Bits<N>; L],
    links: [[Bits<N>; L]; MAX_LINKS],
}

pub(super) struct GridSpace<const N: usize> {
    stamps: Vec<Stamp<N>>,
    shapes: Vec<Shape>,
    link_lengths: Vec<usize>,
    /// Layers that every move needs, so that a part without one of them has no move.
    required: Vec<Bits<N>>,
    reflections: Reflections<N>,
    /// The distances between the cells of one move, if a mirror strategy may be used.
    reaches: Option<Vec<usize>>,
}

impl<const N: usize> GridSpace<N> {
    /// A board of many words is mostly a long strip, whose parts are met again and again. So they
    /// are turned only when they are to be searched.
    const IS_LAZY: bool = N > 4;

    pub fn new(patterns: &Patterns, mirrors: bool) -> Self {
        let link_lengths = patterns.link_lengths();
        let reflections = Reflections::of(patterns);
        let cells = |it: &Pattern| it.cells().into_iter().map(|at| patterns.bit(at)).collect_vec();
        let stamp = |pattern: &Pattern| {
            let first = cells(pattern)[0];
            let bits =
                |list: &[Place]| list.iter().map(|at| patterns.bit_of(at) - first).collect_vec();
            let set = |list: &[Place]| bits(list).into_iter().collect();
            Stamp {
                needs: bits(&pattern.needs),
                clears: set(&pattern.clears),
                sets: set(&pattern.sets),
            }
        };
        let shape = |pairs: &Vec<_>| {
            let pairs = pairs.iter().map(|&(from, to)| [patterns.bit(from), patterns.bit(to)]);
            let cells = pairs.clone().flatten().sorted().dedup().collect_vec();
            let link = |[from, to]: [usize; 2]| {
                Some((
                    from.min(to) - cells[0],
                    link_lengths.binary_search(&from.abs_diff(to)).ok()?,
                ))
            };
            let links = pairs.filter_map(link).collect();
            Shape { cells: cells.iter().map(|cell| cell - cells[0]).collect(), links }
        };
        let is_required = |&layer: &usize| {
            patterns.layers > 1
                && patterns.list.iter().all(|it| it.needs.iter().any(|at| at.layer == layer))
        };
        let required = (0..patterns.layers).filter(is_required);
        let pairs = patterns.list.iter().flat_map(|it| cells(it).into_iter().array_combinations());
        let reaches = pairs.map(|[low, high]| high - low).chain([0]).sorted().dedup().collect();
        Self {
            stamps: patterns.list.iter().map(stamp).collect(),
            shapes: patterns.shapes.iter().map(shape).collect(),
            required: required.map(|layer| reflections.cells << layer).collect(),
            link_lengths,
            reflections,
            reaches: mirrors.then_some(reaches),
        }
    }

    #[inline(always)]
    fn each_option(&self, board: Bits<N>, mut visit: impl FnMut(Bits<N>)) {
        for stamp in &self.stamps {
            let mut anchors = self.reflections.cells;
            for &bit in &stamp.needs {
                anchors = anchors & board.moved_down(bit);
            }
            for at in anchors.members() {
                visit((board - stamp.clears.moved_up(at)) | stamp.sets.moved_up(at));
            }
        }
    }

    /// The first bit of each cell that is alive.
    #[inline(always)]
    fn alive(&self, board: Bits<N>) -> Bits<N> {
        let layers = self.reflections.layers;
        let pairs = board | board >> (layers / 2).min(1);
        (pairs | pairs >> (layers / 4 * 2)) & self.reflections.cells
    }

    /// All the bits of these cells.
    #[inline(always)]
    fn whole(&self, cells: Bits<N>) -> Bits<N> {
        let layers = self.reflections.layers;
        let pairs = cells | cells << (layers / 2).min(1);
        pairs | pairs << (layers / 4 * 2)
    }

    #[inline(always)]
    fn joints<const L: usize>(&self, boards: &[Bits<N>; L]) -> Joints<N, L> {
        let mut alive = *boards;
        for board in &mut alive {
            *board = self.alive(*board);
        }
        let mut joints = Joints { covered: [Bits::EMPTY; L], links: [[Bits::EMPTY; L]; MAX_LINKS] };
        for shape in &self.shapes {
            let mut anchors = alive;
            for &cell in &shape.cells[1..] {
                for lane in 0..L {
                    anchors[lane] = anchors[lane] & alive[lane] >> cell;
                }
            }
            for &cell in &shape.cells {
                for (covered, &anchors) in joints.covered.iter_mut().zip(&anchors) {
                    *covered = *covered | anchors << cell;
                }
            }
            for &(cell, length) in &shape.links {
                for (links, &anchors) in joints.links[length].iter_mut().zip(&anchors) {
                    *links = *links | anchors << cell;
                }
            }
        }
        joints
    }

    /// The cells that are joined to the first that is covered.
    #[inline(always)]
    fn first_cells<const L: usize>(&self, joints: &Joints<N, L>) -> [Bits<N>; L] {
        let mut parts = joints.covered;
        if self.link_lengths == [self.reflections.layers] {
            for (part, &links) in parts.iter_mut().zip(&joints.links[0]) {
                *part = *part & Bits::below((*part - links).first().unwrap_or(0) as u32 + 1);
            }
            return parts;
        }
        for part in &mut parts {
            *part = part.least();
        }
        loop {
            let before = parts;
            for (&length, links) in self.link_lengths.iter().zip(&joints.links) {
                for lane in 0..L {
                    for _ in 0..2 {
                        let part = parts[lane];
                        parts[lane] =
                            part | (part & links[lane]) << length | part >> length & links[lane];
                    }
                }
            }
            let (mut new, mut outside) = (Bits::EMPTY, Bits::EMPTY);
            for lane in 0..L {
                new = new | (parts[lane] ^ before[lane]);
                outside = outside | (parts[lane] ^ joints.covered[lane]);
            }
            if new.is_empty() || outside.is_empty() {
                return parts;
            }
        }
    }

    /// Takes the first part off each board, and all that belongs to no part.
    #[inline(always)]
    fn take_first_parts<const L: usize>(&self, boards: &mut [Bits<N>; L]) -> [Bits<N>; L] {
        let joints = self.joints(boards);
        let mut parts = self.first_cells(&joints);
        for lane in 0..L {
            let (board, cells) = (boards[lane], parts[lane]);
            parts[lane] = board & self.whole(cells);
            boards[lane] = board & self.whole(joints.covered[lane] - cells);
        }
        parts
    }

    #[inline(always)]
    fn may_have_moves(&self, part: Bits<N>) -> bool {
        !part.is_empty() && self.required.iter().all(|&layer| !(part & layer).is_empty())
    }

    /// The key of each board, and whether a half turn may leave it as it is.
    #[inline(always)]
    fn keys<const L: usize>(&self, boards: &[Bits<N>; L]) -> ([Bits<N>; L], [bool; L]) {
        if Self::IS_LAZY {
            return (boards.map(|board| self.reflections.lowered(board)), [true; L]);
        }
        self.reflections.least_images(boards)
    }

    /// Splits every option, [`LANES`] at a time, in loops that compile to vector instructions.
    #[inline(always)]
    fn expand_together(&self, board: Bits<N>, expansion: &mut Expansion<Bits<N>, N>) {
        let mut waiting = Vec::with_capacity(128);
        self.each_option(board, |option| waiting.push((option, waiting.len() as u32)));
        expansion.heaps.resize(waiting.len(), 0);
        let mut done = 0;
        while done < waiting.len() {
            let count = LANES.min(waiting.len() - done);
            let (mut boards, mut options) = ([Bits::EMPTY; LANES], [0; LANES]);
            for lane in 0..count {
                (boards[lane], options[lane]) = waiting[done + lane];
            }
            done += count;
            let nodes = self.take_first_parts(&mut boards);
            let (keys, is_symmetric) = self.keys(&nodes);
            for lane in 0..count {
                let (node, option) = (nodes[lane], options[lane]);
                if !boards[lane].is_empty() {
                    waiting.push((boards[lane], option));
                }
                let is_large = rows::slot(keys[lane], ENDGAME_BITS, 0).is_none();
                let is_zero = is_symmetric[lane] & is_large && self.is_mirrored(&node);
                if self.may_have_moves(node) && !is_zero {
                    expansion.push(node, keys[lane].0, option);
                }
            }
        }
    }
}

impl<const N: usize> Space<N> for GridSpace<N> {
    type Node = Bits<N>;

    const ENDGAME_SLOTS: usize = 1 << ENDGAME_BITS;
    const SHORT_KEYS: bool = N == 1;
    const LOOK_AHEAD_FROM: u32 = if N <= 4 { 140 * 140 } else { u32::MAX };

    fn options(
        &self,
        &board: &Bits<N>,
        meter: &mut Meter,
        mut visit: impl FnMut(&[Bits<N>], Grundy),
    ) -> Result<()> {
        let mut count = 0;
        self.each_option(board, |option| {
            visit(&[option & self.whole(self.joints(&[option]).covered[0])], 0);
            count += 1;
        });
        meter.spend(N * (STEPS_PER_OPTION * count + 4 * self.stamps.len()))
    }

    fn key(&self, &board: &Bits<N>) -> [u64; N] {
        self.keys(&[board]).0[0].0
    }

    fn split(&self, &board: &Bits<N>, mut visit: impl FnMut(Bits<N>)) -> Grundy {
        let mut left = [board];
        while !left[0].is_empty() {
            let [part] = self.take_first_parts(&mut left);
            if self.may_have_moves(part) && !self.is_mirrored(&part) {
                visit(part);
            }
        }
        0
    }

    fn expand(
        &self,
        &board: &Bits<N>,
        meter: &mut Meter,
        into: &mut Expansion<Bits<N>, N>,
    ) -> Result<()> {
        accelerated(
            #[inline(always)]
            || self.expand_together(board, into),
        );
        meter.spend(N * (STEPS_PER_LANE * into.heaps.len() + 4 * self.stamps.len()))
    }

    fn class_key(&self, &part: &Bits<N>) -> Option<[u64; N]> {
        let least = |board| self.reflections.least_images(&[board]).0[0];
        match self.reflections.transposed(part) {
            Some(image) => Some(least(part).lesser(least(image)).0),
            None => Self::IS_LAZY.then(|| least(part).0),
        }
    }

    #[inline(always)]
    fn difficulty(&self, &board: &Bits<N>) -> u32 {
        rows::weigh(self.alive(board), self.reflections.layers, self.reflections.stride)
    }

    fn weigh(&self, parts: &[Bits<N>], _: &mut Meter, difficulties: &mut Vec<u32>) {
        rows::weigh_all(self, parts, difficulties);
    }

    #[inline(always)]
    fn endgame_slot(&self, _: &Bits<N>, &key: &[u64; N]) -> Option<u32> {
        rows::slot(Bits(key), ENDGAME_BITS, 0)
    }

    /// A half turn keeps the board, and no move can reach from a cell to its image.
    fn is_mirrored(&self, &board: &Bits<N>) -> bool {
        let Some(reaches) = &self.reaches else { return false };
        let cells = self.alive(board).lowered();
        let last = (cells.span() as usize).saturating_sub(1);
        let is_spanned = |&reach: &usize| {
            let twice = last.checked_sub(reach).filter(|twice| twice.is_multiple_of(2));
            twice.is_some_and(|twice| cells.contains(twice / 2))
        };
        !reaches.iter().any(is_spanned) && self.reflections.has_half_turn(board)
    }
}
