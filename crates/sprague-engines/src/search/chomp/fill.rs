//! Fills the Chomp table with a few set operations for each row of a bar, not one for each bite.
//!
//! The bites in one row of a bar are its last bite there, and the bites in the same row of the bar
//! that this leaves. So the set of their values grows by one member as the row grows, for all tails
//! at once. Those sets would be larger than the table for the top rows, whose bites are read instead.

use bytemuck::Pod;
use sprague_core::{Convention, Meter, Result};

use super::ranking::Ranking;
use crate::search::bits::Bits;
use crate::search::sets::Setup;

/// Sets of this many bytes stay near the cache; a large table gains from more all the same.
const SMALL_BLOCK: u64 = 4 << 20;
const SAVED_BLOCK: usize = 1 << 20;
/// What a bar costs, beside two steps for each word of its sets.
const STEPS_PER_BAR: usize = 20;

/// The nimber of every bar by rank, or `None` if one does not fit `T` or a set of `N` words.
pub(super) fn fill<T, const N: usize>(
    ranking: &Ranking,
    setup: &Setup<'_>,
) -> Result<Option<Vec<T>>>
where
    T: Pod + Into<usize> + TryFrom<usize>,
{
    let (budget, count, shape) = (setup.budget, ranking.count(), ranking.shape());
    let bytes = u128::from(count) * size_of::<T>() as u128;
    let values = budget.zeroed::<T>(count.into(), "the table of smaller bars")?;
    let left = setup.memory.saturating_sub(bytes as u64).min(budget.memory_left());
    // The sets of the block being filled take as much again as those that are kept.
    let spare = (left / 2).min(4 * SMALL_BLOCK.max(count / 8));
    let mut filler = Filler::<T, N>::new(ranking, values, spare, setup)?;
    // Values are saved as they lie in memory, so the byte order is part of the name.
    let kind = format!("chomp, {N} words, {:?}", 1u16.to_ne_bytes());
    let (mut checkpoint, mut done) = (setup.checkpoint(&kind, || shape.to_vec())?, 0);
    if let Some(checkpoint) = &checkpoint {
        let table: &mut [u8] = bytemuck::cast_slice_mut(&mut filler.values);
        checkpoint.load(|block| {
            let length = block.len().min(table.len() - done);
            table[done..done + length].copy_from_slice(&block[..length]);
            done += length;
            Ok(())
        })?;
        done /= size_of::<T>();
    }
    let (mut top, mut sets) = (vec![0; filler.top_rows], Vec::new());
    loop {
        let filled = filler.fill_block(&top, done, &mut sets);
        if filler.overflowed {
            return Ok(None);
        }
        done = done.max(*filled.as_ref().unwrap_or(&0));
        budget.report("bars", done as u64, Some(count), "");
        let is_last = filled.is_ok() && !advance(&mut top, shape);
        let stopped = filled.and_then(|_| budget.check());
        if let Some(file) =
            checkpoint.as_mut().filter(|file| is_last || stopped.is_err() || file.is_due())
        {
            file.save(bytemuck::cast_slice::<T, u8>(&filler.values[..done]).chunks(SAVED_BLOCK))?;
        }
        if is_last {
            return Ok(Some(filler.values));
        }
        stopped?;
    }
}

/// Steps to the next top rows in order. False after the last.
fn advance(top: &mut [usize], shape: &[usize]) -> bool {
    let can_grow = |&row: &usize| top[row] < shape[row] && (row == 0 || top[row] < top[row - 1]);
    let Some(row) = (0..top.len()).rev().find(can_grow) else { return false };
    top[row] += 1;
    top[row + 1..].fill(0);
    true
}

struct Filler<'a, T, const N: usize> {
    ranking: &'a Ranking,
    values: Vec<T>,
    top_rows: usize,
    /// By row: [`Ranking::narrower`], and room for the values of the bites in the row above.
    narrower: Vec<Vec<u32>>,
    bites: Vec<Vec<Bits<N>>>,
    /// The value of the corner alone. Misère play differs in nothing else.
    last_value: usize,
    overflowed: bool,
    meter: Meter,
}

impl<'a, T: Pod + Into<usize> + TryFrom<usize>, const N: usize> Filler<'a, T, N> {
    /// Keeps sets for as many of the lower rows as `spare` bytes allow.
    fn new(ranking: &'a Ranking, values: Vec<T>, spare: u64, setup: &Setup<'_>) -> Result<Self> {
        let mut meter = Meter::new(setup.budget);
        let rows = ranking.shape().len();
        let cost = |row| {
            (ranking.tails(row, usize::MAX) * (size_of::<Bits<N>>() + size_of::<u32>())) as u64
        };
        let (mut top_rows, mut spent) = (rows, 0);
        let mut narrower = vec![vec![0]; rows + 1];
        while top_rows > 0 && spent + cost(top_rows - 1) <= spare {
            top_rows -= 1;
            spent += cost(top_rows);
            meter.spend(cost(top_rows) as usize / 8)?;
            narrower[top_rows] = ranking.narrower(top_rows, &narrower[top_rows + 1]);
        }
        let room = |row| if row > top_rows { ranking.tails(row, usize::MAX) } else { 0 };
        let bites = (0..=rows).map(|row| vec![Bits::EMPTY; room(row)]).collect();
        let last_value = usize::from(setup.convention == Convention::Misere);
        Ok(Self {
            ranking,
            values,
            top_rows,
            narrower,
            bites,
            last_value,
            overflowed: false,
            meter,
        })
    }

    /// Fills the bars with these top rows, unless they end by `done`. Returns where they end.
    fn fill_block(&mut self, top: &[usize], done: usize, sets: &mut Vec<Bits<N>>) -> Result<usize> {
        let (ranking, row) = (self.ranking, top.len());
        let (start, width) =
            (ranking.rank(top.iter().copied()), top.last().copied().unwrap_or(usize::MAX));
        let count = ranking.tails(row, width);
        if start + count > done {
            sets.clear();
            sets.resize(count, Bits::EMPTY);
            for column in 0..top.first().copied().unwrap_or(0) {
                let tails = ranking.tails(row, column.min(width));
                for bitten in
                    (usize::from(column == 0)..row).take_while(|&bitten| top[bitten] > column)
                {
                    self.meter.spend(row + tails / 4)?;
                    let after = top
                        .iter()
                        .enumerate()
                        .map(|(at, &n)| if at < bitten { n } else { n.min(column) });
                    add_values(&mut sets[..tails], &self.values[ranking.rank(after)..]);
                }
                widen(
                    &mut sets[..ranking.tails(row, (column + 1).min(width))],
                    tails,
                    &self.narrower[row],
                );
            }
            self.fill_tails(row, start, width, sets)?;
        }
        Ok(start + count)
    }

    /// Fills the tails from `row` that are at most `width` wide. Their bars lie from `start` on, and
    /// `sets` holds the values of their bites in higher rows.
    fn fill_tails(
        &mut self,
        row: usize,
        start: usize,
        width: usize,
        sets: &mut [Bits<N>],
    ) -> Result<()> {
        let ranking = self.ranking;
        let mut bitten = Bits::single(self.settle(start, sets[0]));
        if start == 0 {
            // The empty bar is no option, and the corner alone has none.
            bitten = Bits::EMPTY;
        }
        if row + 1 >= ranking.shape().len() {
            for (length, &set) in sets.iter().enumerate().skip(1) {
                bitten = bitten | Bits::single(self.settle(start + length, set | bitten));
            }
            return self.meter.spend((STEPS_PER_BAR + 2 * N) * sets.len());
        }
        let mut bites = std::mem::take(&mut self.bites[row + 1]);
        bites[0] = bitten;
        let mut before = 1;
        for length in 1..=width.min(ranking.shape()[row]) {
            let (offset, tails) = (ranking.start(row, length), ranking.tails(row + 1, length));
            if length > 1 {
                add_values(&mut bites[..before], &self.values[start + offset - before..]);
            }
            widen(&mut bites[..tails], before, &self.narrower[row + 1]);
            let sets = &mut sets[offset..offset + tails];
            sets.iter_mut().zip(&bites).for_each(|(set, &bitten)| *set = *set | bitten);
            self.fill_tails(row + 1, start + offset, length, sets)?;
            before = tails;
        }
        self.bites[row + 1] = bites;
        self.meter.spend(STEPS_PER_BAR + 2 * N)
    }

    /// Stores and returns the value of the bar whose options have the values in `set`.
    #[inline]
    fn settle(&mut self, rank: usize, set: Bits<N>) -> usize {
        let mex =
            if rank == 1 { Some(self.last_value) } else { (Bits([u64::MAX; N]) - set).first() };
        match mex.and_then(|mex| T::try_from(mex).ok()) {
            Some(value) => self.values[rank] = value,
            None => self.overflowed = true,
        }
        mex.unwrap_or(0)
    }
}

#[inline]
fn add_values<T: Copy + Into<usize>, const N: usize>(sets: &mut [Bits<N>], values: &[T]) {
    for (set, &value) in sets.iter_mut().zip(values) {
        set.0[value.into() / 64 % N] |= 1 << (value.into() % 64);
    }
}

/// Gives each tail from `first` on the set of the tail that is one column narrower.
#[inline]
fn widen<const N: usize>(sets: &mut [Bits<N>], first: usize, narrower: &[u32]) {
    let (narrow, wide) = sets.split_at_mut(first);
    wide.iter_mut().zip(&narrower[first..]).for_each(|(set, &tail)| *set = narrow[tail as usize]);
}
