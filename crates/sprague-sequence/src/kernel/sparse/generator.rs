//! Proposes the next heaps, on the assumption that all of them are common.
//!
//! The taps give the exact set of a heap's options in the common class, and the least index outside
//! that set is the proposal. A tap can serve as many heaps at once as its distance, so the taps are
//! sorted into levels:
//!
//! | Level | Distance | Applied |
//! |---|---|---|
//! | near | below a tile, or not in the blurred planes | for 64 heaps at once; within the block, by [`BlockSolver`] |
//! | far | from a tile | for a tile at once, one source plane after another |
//! | remote | from two stages | the same, by any thread, while the stage before is being solved |
//! | distant | beyond the window | heap by heap, from the history |

#![expect(unsafe_code, reason = "reads and writes the planes")]

use smallvec::{SmallVec, smallvec};
use sprague_core::processor::InstructionSet;

use super::Tap;
use super::block::{Block, BlockSolver, NARROW_PLANES};
use super::planes::{Planes, TILE, TileSets};
use super::stages::Stages;
use super::window::{Layout, Window};
use crate::kernel::lanes::{LANES, Lanes, with_lanes};
use crate::kernel::team::Team;

/// The offsets of the taps with each index.
#[derive(Default)]
struct TapGroups(Vec<(usize, Vec<i32>)>);

impl TapGroups {
    fn add(&mut self, index: usize, offset: i32) {
        let place = self.0.partition_point(|group| group.0 < index);
        if self.0.get(place).is_none_or(|group| group.0 != index) {
            self.0.insert(place, (index, Vec::new()));
        }
        self.0[place].1.push(offset);
    }

    /// Adds the options of the tile at `column` through one of so many parts of the groups.
    ///
    /// # Safety
    /// Every tap must find a tile in the planes that no thread is writing.
    #[inline(always)]
    unsafe fn apply<L: Lanes>(
        &self,
        (planes, column): (&Planes, usize),
        (part, parts): (usize, usize),
        sets: &mut [TileSets],
    ) {
        let groups = self.0.iter().skip(part).step_by(parts);
        // Each source stays in L1 while all its taps are applied.
        for bank in 0..planes.shape.banks {
            for (index, offsets) in groups.clone() {
                if 8 * (bank ^ (index / 64)) >= sets.len() {
                    continue;
                }
                for block in 0..TILE / LANES {
                    let at = (bank, column + block * LANES);
                    // SAFETY: the caller's promise.
                    let unions = unsafe { planes.bank_unions::<L>(at, offsets) };
                    for (plane, union) in unions.iter().enumerate() {
                        if let Some(sets) = sets.get_mut((8 * bank + plane) ^ (index / 8)) {
                            let options = union.xor_bit_numbers(index % 8);
                            sets.0[block] = L::load(&sets.0[block]).or(options).bytes();
                        }
                    }
                }
            }
        }
        for source in 8 * planes.shape.banks..planes.count() {
            for (index, offsets) in groups.clone() {
                if let Some(sets) = sets.get_mut(source ^ (index / 8)) {
                    let at = (planes.shape.blurred(source), column);
                    // SAFETY: the caller's promise.
                    unsafe { planes.add_tiles::<L>(at, offsets, index % 8, sets) };
                }
            }
        }
    }
}

pub(super) struct Generator {
    /// That of the window for which the offsets were worked out. Any other is refused.
    layout: Layout,
    isa: InstructionSet,
    /// The planes of options that are computed. A heap that fills them all is done the slow way.
    targets: usize,
    threads: usize,
    /// The heaps in a stage, if there are threads.
    stage: usize,
    /// All but the distant taps.
    taps: Vec<Tap>,
    /// For each target plane, the offsets of the near taps, grouped by their shuffles.
    near: Vec<TapGroups>,
    far: TapGroups,
    remote: TapGroups,
    solver: BlockSolver,
}

/// The heaps that one call proposes.
struct Run<'a> {
    planes: &'a Planes,
    indices: &'a mut [u16],
    first: usize,
    /// The options through each distant tap, for every heap of the run.
    distant: &'a [Vec<u16>],
    /// The first column whose index does not fit the planes, or else the end of the run.
    end: usize,
}

impl Generator {
    /// `taps` must be within the reach of `window`.
    pub fn new(
        isa: InstructionSet,
        window: &Window,
        taps: &[Tap],
        targets: usize,
        threads: usize,
    ) -> Self {
        let mut generator = Self {
            layout: window.layout(),
            isa,
            targets,
            threads,
            stage: if threads == 2 { 2 * TILE } else { TILE },
            taps: Vec::new(),
            near: (0..targets).map(|_| TapGroups::default()).collect(),
            far: TapGroups::default(),
            remote: TapGroups::default(),
            solver: BlockSolver::new(taps, window.planes.count(), targets),
        };
        generator.add(window, taps);
        generator
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Adds ascending taps within the reach of `window`. Only the first call may have any that are
    /// shorter than a block.
    pub fn add(&mut self, window: &Window, taps: &[Tap]) {
        assert!(window.layout() == self.layout);
        assert!(taps.iter().all(|tap| tap.distance <= window.reach() as u64));
        self.taps.extend(taps);
        let delays = || [0].iter().chain(&window.planes.shape.delays).map(|&delay| delay as u64);
        let mut is_done = vec![false; taps.len()];
        for (number, &tap) in taps.iter().enumerate() {
            if is_done[number] {
                continue;
            }
            // A blurred plane is complete only before the block in hand.
            let starts = delays().filter_map(|delay| tap.distance.checked_sub(delay));
            let family = starts.filter(|&start| start >= LANES as u64).find_map(|start| {
                let place =
                    |delay| taps.binary_search(&Tap { distance: start + delay, ..tap }).ok();
                delays().map(place).collect::<Option<SmallVec<[_; 4]>>>()
            });
            family.iter().flatten().for_each(|&member| is_done[member] = true);
            match family {
                Some(family) => self.place(&window.planes, taps[family[0]], true),
                None => self.place(&window.planes, tap, false),
            }
        }
    }

    fn place(&mut self, planes: &Planes, tap: Tap, is_blurred: bool) {
        let (distance, index) = (tap.distance as usize, tap.index.into());
        if is_blurred && self.threads > 1 && distance >= 2 * self.stage {
            self.remote.add(index, planes.offset(0, distance));
        } else if is_blurred && distance >= TILE {
            self.far.add(index, planes.offset(0, distance));
        } else {
            for (target, offsets) in self.near.iter_mut().enumerate() {
                let source = target ^ (index / 8);
                if source < planes.count() {
                    let row = if is_blurred { planes.shape.blurred(source) } else { source };
                    offsets.add(index % 8, planes.offset(row, distance));
                }
            }
        }
    }

    /// Fills `count` columns from `first` on, a whole number of tiles. Returns how many of them
    /// are proposals: all, unless an index outgrows the planes.
    pub fn propose(
        &self,
        team: &mut Team,
        window: &mut Window,
        (first, count): (usize, usize),
        distant: &[Vec<u16>],
    ) -> usize {
        assert!(window.layout() == self.layout, "the taps were laid out for another window");
        assert!(window.covers(first, count) && count.is_multiple_of(TILE));
        let (planes, indices) = (&window.planes, &mut window.indices[..]);
        let mut run = Run { planes, indices, first, distant, end: first + count };
        if self.threads > 1 {
            self.propose_in_stages(team, &mut run);
        } else {
            let mut sets = vec![TileSets::EMPTY; self.targets];
            let mut column = first;
            while column < run.end {
                sets.fill(TileSets::EMPTY);
                with_lanes!(self.isa, L => self.solve_tile::<L>(&mut run, column, &mut sets));
                column += TILE;
            }
        }
        run.end - first
    }

    fn propose_in_stages(&self, team: &mut Team, run: &mut Run) {
        let (planes, first, end) = (run.planes, run.first, run.end);
        let (tiles, parts) = (self.stage / TILE, 2 * self.threads);
        let task = |(stage, task): (usize, usize), sets: &mut [TileSets]| {
            let (tile, part) = (task / parts, (task % parts, parts));
            let at = (planes, first + stage * self.stage + tile * TILE);
            let sets = &mut sets[tile * self.targets..][..self.targets];
            if at.1 < end {
                // SAFETY: a remote tap is within reach, and longer than the two stages that may
                // be unsolved while its task runs.
                with_lanes!(self.isa, L => unsafe { self.remote.apply::<L>(at, part, sets) });
            }
        };
        let mut sets = vec![TileSets::EMPTY; tiles * self.targets];
        let count = (end - first).div_ceil(self.stage);
        Stages::new(count, tiles * parts, sets.len(), team.size(), task).run(
            team,
            |stage, shares| {
                sets.fill(TileSets::EMPTY);
                shares.for_each(|share| with_lanes!(self.isa, L => merge::<L>(&mut sets, share)));
                let start = first + stage * self.stage;
                for (column, sets) in (start..end).step_by(TILE).zip(sets.chunks_mut(self.targets))
                {
                    with_lanes!(self.isa, L => self.solve_tile::<L>(run, column, sets));
                }
                start + self.stage < run.end
            },
        );
    }

    /// Proposes the tile at `column`, given its options through the remote taps.
    #[inline(always)]
    fn solve_tile<L: Lanes>(&self, run: &mut Run, column: usize, sets: &mut [TileSets]) {
        let planes = run.planes;
        // SAFETY: the taps are within reach, and only this thread writes.
        unsafe { self.far.apply::<L>((planes, column), (0, 1), sets) };
        for options in run.distant {
            for (heap, &option) in options[column - run.first..][..TILE].iter().enumerate() {
                if let Some(sets) = sets.get_mut(usize::from(option / 8)) {
                    sets.0.as_flattened_mut()[heap] |= 1 << (option % 8);
                }
            }
        }
        let mut block_sets: SmallVec<[_; NARROW_PLANES]> = smallvec![[0; LANES]; self.targets];
        for block in 0..TILE / LANES {
            let column = column + block * LANES;
            // Near taps reach into the block itself, and must find nothing there.
            // SAFETY: other threads read only earlier stages.
            unsafe { planes.clear_block(column) };
            for ((set, far), near) in block_sets.iter_mut().zip(&*sets).zip(&self.near) {
                let mut options = L::load(&far.0[block]);
                for (shuffle, offsets) in &near.0 {
                    // SAFETY: the taps are within reach, and only this thread writes.
                    let union = unsafe { planes.block_union::<L>(column, offsets) };
                    options = options.or(union.xor_bit_numbers(*shuffle));
                }
                *set = options.bytes();
            }
            let Run { indices, first, distant, end, .. } = run;
            let mut overflow = |indices: &[u16], column: usize| {
                let distant = distant.iter().map(|options| options[column - *first]);
                self.slow_index(&indices[..column], distant, planes.count()).unwrap_or_else(|| {
                    *end = column.min(*end);
                    0
                })
            };
            let indices = &mut indices[..column + LANES];
            self.solver.solve::<L>(&block_sets, Block { indices, overflow: &mut overflow });
            let solved = indices.last_chunk().expect("the block is there");
            // SAFETY: other threads read only earlier stages.
            unsafe { planes.write_block::<L>(column, solved) };
        }
    }

    /// The index of the heap after `earlier`, tap by tap, if it fits in so many planes.
    #[cold]
    fn slow_index(
        &self,
        earlier: &[u16],
        distant: impl Iterator<Item = u16>,
        planes: usize,
    ) -> Option<u16> {
        let mut seen = [false; 2048];
        let option = |tap: &Tap| earlier[earlier.len() - tap.distance as usize] ^ tap.index;
        for option in self.taps.iter().map(option).chain(distant) {
            seen[usize::from(option).min(seen.len() - 1)] = true;
        }
        (8 * self.targets..8 * planes).find(|&index| !seen[index]).map(|index| index as u16)
    }
}

#[inline(always)]
fn merge<L: Lanes>(sets: &mut [TileSets], more: &[TileSets]) {
    for (sets, more) in sets.iter_mut().zip(more) {
        for (set, more) in sets.0.iter_mut().zip(&more.0) {
            *set = L::load(set).or(L::load(more)).bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::sparse::planes::Shape;

    #[test]
    #[should_panic(expected = "laid out for another window")]
    fn offsets_are_never_applied_to_a_window_of_another_layout() {
        let shape = Shape { planes: 2, ..Shape::default() };
        let (wide, mut narrow) =
            (Window::new(shape.clone(), 4096, 1, None), Window::new(shape, 64, 1, None));
        let taps = [Tap { distance: 4096, index: 0 }];
        let generator = Generator::new(InstructionSet::Portable, &wide, &taps, 1, 1);
        generator.propose(&mut Team::default(), &mut narrow, (64, TILE), &[]);
    }
}
