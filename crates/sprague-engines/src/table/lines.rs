//! Games whose moves run along lines to the edge, such as Wythoff's game and Yama Nim.
//!
//! The options of `p` along a ray are those of `p - step`, and one more. So each line keeps a bit
//! set of the values on it, and a position costs one insertion and one pass over each of its sets,
//! however many options it has.
//!
//! Positions are visited in lexicographic order of their *sweep coordinates*. These are the
//! position's own if no move raises a coordinate. Otherwise every move must lower the total, and
//! they are the total followed by all coordinates but the last.

use sprague_core::table::cell::{FIRST_VALUE, Mode};
use sprague_core::table::grid::{Grid, Region, volume};
use sprague_core::value::mex_of_bits;
use sprague_core::{Budget, Meter, Result};
use sprague_rules::language::recognise::Ray;

use super::no_answer::NoAnswer;
use super::progress::Filling;
use crate::pages::whole_grid;

pub(super) const METHOD: &str = "a table with a set of values for each line";
const SETS: &str = "the table of lines";
const STEPS_PER_ROW: usize = 32;
/// The work on one line at one position, as a number of words read. Two of those are a step.
const WORDS_PER_LINE: usize = 8;

/// The parallel lines of one ray. A line that has left the box passes its set to one that enters.
struct Pencil {
    ray: Ray,
    /// The step in sweep coordinates.
    step: Vec<u64>,
    /// The first axis along which the lines advance; `None` for a single option.
    leading: Option<usize>,
    /// How far back the nearest option lies among the recent values.
    lag: usize,
    /// The index of its first set.
    base: usize,
    /// In the current row: the first of its sets, their number, and the one in use.
    row_start: usize,
    row_length: usize,
    turn: usize,
    /// In the current row, the last coordinates at which a line goes on from an earlier position.
    continuing: (i64, i64),
    /// Those at which the nearest option has no negative coordinate.
    reaching: (i64, i64),
}

struct Sweep<'a> {
    mode: Mode,
    by_total: bool,
    extents: Vec<u64>,
    pencils: Vec<Pencil>,
    /// The values of the last positions, by their index in the sweep; the length is a power of two.
    recent: Vec<u32>,
    sets: Vec<u64>,
    words: usize,
    /// For each set, how many of its first words are full.
    full: Vec<u32>,
    /// Where the sets of the current position start.
    current: Vec<usize>,
    /// The words that have been read since steps were last counted.
    words_read: usize,
    budget: &'a Budget,
}

/// The table of the box up to `high`.
pub(super) fn fill(
    rays: &[Ray],
    high: &[u64],
    mode: Mode,
    filling: &mut Filling,
) -> Result<Grid, NoAnswer> {
    let by_total = rays.iter().any(|ray| ray.offset.iter().any(|&change| change > 0));
    if rays.iter().any(|ray| ray.offset.iter().sum::<i64>() >= 0) {
        return Err(NoAnswer::Unsuited);
    }
    let (budget, whole) = (filling.budget().clone(), Region::up_to(high));
    let mut grid = whole_grid(&whole.extents(), &budget)?;
    let swept = match by_total {
        true => Region::up_to(&vec![high.iter().sum(); high.len()]),
        false => whole,
    };
    let mut sweep = Sweep::new(rays, mode, by_total, swept.extents(), &budget)?;
    let (mut at, last) = (swept.low.clone(), high.len() - 1);
    loop {
        sweep.row(&at, &mut grid, filling)?;
        if !swept.advance(&mut at[..last]) {
            return Ok(grid);
        }
    }
}

impl<'a> Sweep<'a> {
    fn new(
        rays: &[Ray],
        mode: Mode,
        by_total: bool,
        extents: Vec<u64>,
        budget: &'a Budget,
    ) -> Result<Self, NoAnswer> {
        if volume(&extents) > 1 << 44 {
            return Err(NoAnswer::Unsuited);
        }
        let (mut pencils, mut sets, mut reach) = (Vec::new(), 0, 0);
        for ray in rays {
            let (offset, step) = (to_sweep(&ray.offset, by_total), to_sweep(&ray.step, by_total));
            let leading = step.iter().position(|&step| step > 0);
            let lag = -distance(&offset, &extents);
            // A line that starts near an edge may have several options behind it already.
            let behind =
                i128::from(ray.offset.iter().fold(0, |most, &change| change.max(most))) + 1;
            reach = reach.max(lag + behind * distance(&step, &extents));
            let step: Vec<u64> = step.into_iter().map(|step| step as u64).collect();
            let count =
                leading.map_or(1, |axis| u128::from(step[axis]) * volume(&extents[axis + 1..]));
            pencils.push(Pencil {
                ray: ray.clone(),
                step,
                leading,
                lag: lag as usize,
                base: sets as usize,
                row_start: 0,
                row_length: 1,
                turn: 0,
                continuing: (0, 0),
                reaching: (0, 0),
            });
            sets += count;
        }
        let recent = (reach.clamp(0, volume(&extents) as i128) as u128 + 1).next_power_of_two();
        let unsuited = |_| NoAnswer::Unsuited;
        budget.check_room(4 * recent + 12 * sets, SETS).map_err(unsuited)?;
        let recent = budget.zeroed(recent, SETS).map_err(unsuited)?;
        let full = budget.zeroed(sets, SETS).map_err(unsuited)?;
        let sets = budget.zeroed(sets, SETS).map_err(unsuited)?;
        Ok(Self {
            mode,
            by_total,
            extents,
            pencils,
            recent,
            sets,
            words: 1,
            full,
            current: vec![0; rays.len()],
            words_read: 0,
            budget,
        })
    }

    /// Visits the positions whose sweep coordinates differ from `at` in the last alone.
    fn row(&mut self, at: &[u64], grid: &mut Grid, filling: &mut Filling) -> Result<()> {
        let last = at.len() - 1;
        let mut position: Vec<i64> = at.iter().map(|&coordinate| coordinate as i64).collect();
        let mut length = self.extents[last] as i64;
        // How the position changes along the row.
        let mut motion = vec![0; at.len()];
        motion[last] = 1;
        if self.by_total {
            position.rotate_left(1);
            position[last] -= position[..last].iter().sum::<i64>();
            (length, motion[last - 1], motion[last]) = (position[last] + 1, 1, -1);
        }
        for pencil in &mut self.pencils {
            pencil.start_row(at, &self.extents, &position, &motion);
        }
        let extents =
            grid.extents().iter().zip(&position).map(|(&extent, at)| extent as i64 - 1 - at);
        let inside = interval(extents.zip(motion.iter().map(|change| -change)));
        let (first_cell, cell_step) =
            (distance(&position, grid.extents()), distance(&motion, grid.extents()));
        let first = at.iter().zip(&self.extents).fold(0, |index, (at, extent)| index * extent + at);
        for along in 0..length {
            let index = (first as i64 + along) as usize;
            let value = self.value(index, along, &position, &motion);
            let slot = index & (self.recent.len() - 1);
            self.recent[slot] = value;
            if value as usize >= 64 * self.words {
                self.widen()?;
            }
            if (inside.0..=inside.1).contains(&along) {
                let cell = first_cell as i64 + along * cell_step as i64;
                grid.set(cell as usize, FIRST_VALUE + value, self.budget)?;
                filling.done += 1;
            }
            if self.words_read > 1 << 16 {
                filling.spend(std::mem::take(&mut self.words_read) / 2)?;
            }
        }
        filling.spend(STEPS_PER_ROW * self.pencils.len() + std::mem::take(&mut self.words_read) / 2)
    }

    #[inline]
    fn value(&mut self, index: usize, along: i64, row: &[i64], motion: &[i64]) -> u32 {
        let (words, mask) = (self.words, self.recent.len() - 1);
        let mut first_open = 0;
        for (pencil, current) in self.pencils.iter_mut().zip(&mut self.current) {
            let slot = pencil.row_start + pencil.turn;
            pencil.turn = if pencil.turn + 1 == pencil.row_length { 0 } else { pencil.turn + 1 };
            *current = slot * words;
            let (set, full) = (&mut self.sets[*current..][..words], &mut self.full[slot]);
            let nearest = index.wrapping_sub(pencil.lag);
            if !(pencil.continuing.0..=pencil.continuing.1).contains(&along) {
                set.fill(0);
                *full = 0;
                self.words_read += words / 4;
                for back in pencil.lags(along, row, motion, &self.extents) {
                    self.words_read += 2;
                    insert(set, self.recent[nearest.wrapping_sub(back) & mask]);
                }
            } else if (pencil.reaching.0..=pencil.reaching.1).contains(&along) {
                insert(set, self.recent[nearest & mask]);
                while set.get(*full as usize) == Some(&u64::MAX) {
                    *full += 1;
                }
            }
            first_open = first_open.max(*full as usize);
        }
        let union =
            |word: usize| self.current.iter().fold(0, |union, set| union | self.sets[set + word]);
        let value = mex_of_bits(first_open, (first_open..words).map(union)) as u32;
        self.words_read += (WORDS_PER_LINE + value as usize / 64 - first_open) * self.current.len();
        if value == 0 && self.mode.is_misere() && (0..words).all(|word| union(word) == 0) {
            return 1;
        }
        if self.mode.outcomes_only { value.min(1) } else { value }
    }

    #[cold]
    fn widen(&mut self) -> Result<()> {
        let words = self.words + self.words.div_ceil(2);
        let mut sets = self.budget.zeroed(words as u128 * self.full.len() as u128, SETS)?;
        let mut meter = Meter::new(self.budget);
        for (new, old) in sets.chunks_mut(words).zip(self.sets.chunks(self.words)) {
            meter.spend(old.len())?;
            new[..old.len()].copy_from_slice(old);
        }
        (self.sets, self.words) = (sets, words);
        Ok(())
    }
}

impl Pencil {
    fn start_row(&mut self, at: &[u64], extents: &[u64], position: &[i64], motion: &[i64]) {
        let shifted = |shift: &[i64], sign: i64| {
            interval(
                position
                    .iter()
                    .zip(shift)
                    .map(|(at, shift)| at + sign * shift)
                    .zip(motion.iter().copied()),
            )
        };
        self.reaching = shifted(&self.ray.offset, 1);
        self.continuing = if self.leading.is_some() { shifted(&self.ray.step, -1) } else { (1, 0) };
        (self.row_start, self.row_length, self.turn) = (self.base, 1, 0);
        let Some(leading) = self.leading else { return };
        // A line is named by where it would cross the start of its leading axis.
        let (steps, mut slot) =
            (at[leading] / self.step[leading], at[leading] % self.step[leading]);
        let mut length = self.step[leading];
        for axis in leading + 1..at.len() {
            length = extents[axis];
            let back =
                (u128::from(steps) * u128::from(self.step[axis]) % u128::from(length)) as u64;
            slot = slot * length + (at[axis] + length - back) % length;
        }
        (self.row_length, self.turn) = (length as usize, (slot % length) as usize);
        self.row_start = self.base + slot as usize - self.turn;
    }

    /// For a position at which a line starts, how far each option lies behind the nearest.
    fn lags(
        &self,
        along: i64,
        row: &[i64],
        motion: &[i64],
        extents: &[u64],
    ) -> impl Iterator<Item = usize> {
        let nearest =
            (0..row.len()).map(|axis| row[axis] + along * motion[axis] + self.ray.offset[axis]);
        let (first, last) = interval(nearest.zip(self.ray.step.iter().map(|step| -step)));
        let last = if self.leading.is_some() { last } else { last.min(0) };
        let stride =
            self.step.iter().zip(extents).fold(0u64, |index, (step, extent)| {
                index.wrapping_mul(*extent).wrapping_add(*step)
            });
        (first..=last).map(move |steps| (steps as usize).wrapping_mul(stride as usize))
    }
}

fn insert(set: &mut [u64], value: u32) {
    set[value as usize / 64] |= 1 << (value % 64);
}

fn to_sweep(vector: &[i64], by_total: bool) -> Vec<i64> {
    match by_total {
        true => [&[vector.iter().sum()], &vector[..vector.len() - 1]].concat(),
        false => vector.to_vec(),
    }
}

/// How far a vector moves the index of a box.
fn distance(vector: &[i64], extents: &[u64]) -> i128 {
    vector
        .iter()
        .zip(extents)
        .fold(0, |index, (&change, &extent)| index * i128::from(extent) + i128::from(change))
}

/// The least and greatest `t >= 0` at which `start + t * rate` is at least zero for every pair.
fn interval(forms: impl Iterator<Item = (i64, i64)>) -> (i64, i64) {
    interval_from(0, forms)
}

/// The same for `t >= least`.
#[inline]
pub(super) fn interval_from(least: i64, forms: impl Iterator<Item = (i64, i64)>) -> (i64, i64) {
    forms.fold((least, i64::MAX), |(low, high), (start, rate)| match rate {
        0 => (low, if start < 0 { least - 1 } else { high }),
        1 => (low.max(-start), high),
        -1 => (low, high.min(start)),
        2.. => (low.max(-start.div_euclid(rate)), high),
        _ => (low, high.min(start.div_euclid(-rate))),
    })
}
