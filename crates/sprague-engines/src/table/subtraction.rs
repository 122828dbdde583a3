//! One heap and a fixed set of amounts, such as the squares.
//!
//! Heaps are taken a block at a time. Each amount that is no smaller than a block then reads one
//! short run of earlier values, in place of one cache line for each heap. Outcomes alone come from
//! a sieve: each losing heap marks the heaps from which it can be reached.

use bytemuck::Pod;
use sprague_core::Result;
use sprague_core::processor::prefetch;
use sprague_core::table::cell::{FIRST_VALUE, Mode, UNKNOWN};
use sprague_core::table::grid::Grid;

use super::progress::Filling;
use crate::pages::whole_grid;

pub(super) const METHOD: &str = "a table for a fixed subtraction set";
const BLOCK: usize = 32;
/// There are too many runs for the processor to foresee, so each is asked for this many early.
const LOOK_AHEAD: usize = 16;

/// For each cell, which heaps of the block have an option with that cell.
type Marks = Vec<[u8; BLOCK]>;

/// The table of the heaps up to `last`. The amounts are positive and ascending.
pub(super) fn fill(amounts: &[u64], last: u64, mode: Mode, filling: &mut Filling) -> Result<Grid> {
    let budget = filling.budget().clone();
    let mut grid = whole_grid(&[(last + 1).next_multiple_of(BLOCK as u64)], &budget)?;
    budget.check_room(8 * amounts.len() as u128, "the subtraction set")?;
    let amounts: Vec<usize> = amounts.iter().map_while(|&amount| amount.try_into().ok()).collect();
    let (end, terminal) = (last as usize + 1, amounts.first().copied().unwrap_or(usize::MAX));
    if mode.outcomes_only {
        sieve(
            &amounts,
            &mut grid.bytes_mut()[..end],
            if mode.is_misere() { terminal } else { 0 },
            filling,
        )?;
        return Ok(grid);
    }
    let mut marks: Marks = vec![[0; BLOCK]; 1 << 8];
    let mut largest = FIRST_VALUE as usize + 1;
    for start in (0..end).step_by(BLOCK) {
        marks[..=largest].fill([0; BLOCK]);
        let near = amounts.partition_point(|&amount| amount < BLOCK);
        let far = amounts.partition_point(|&amount| amount <= start).max(near);
        let new = amounts.partition_point(|&amount| amount < start + BLOCK).max(far);
        filling.done = start as u64;
        filling.spend(BLOCK * (4 + near + 3 * (new - near) / 4) + 4 * largest)?;
        match grid.width() {
            1 => mark::<u8>(&amounts[near..far], &grid.cells()[..start], &mut marks),
            2 => mark::<u16>(&amounts[near..far], &grid.cells()[..start], &mut marks),
            _ => mark::<u32>(&amounts[near..far], &grid.cells()[..start], &mut marks),
        }
        for heap in start..end.min(start + BLOCK) {
            let lane = heap - start;
            for amount in
                amounts[..near].iter().chain(&amounts[far..new]).take_while(|&&a| a <= heap)
            {
                marks[grid.get(heap - amount) as usize][lane] = 1;
            }
            let values = &marks[FIRST_VALUE as usize..];
            let least = values.iter().position(|lanes| lanes[lane] == 0).unwrap_or(values.len());
            let cell = FIRST_VALUE + if heap < terminal { mode.terminal() } else { least as u32 };
            grid.set(heap, cell, &budget)?;
            largest = largest.max(cell as usize);
            if largest >= marks.len() {
                let length = (2 * marks.len()).max(1 << 16);
                let more = length - marks.len();
                budget.reserve(&mut marks, more, "the sets of values")?;
                marks.resize(length, [0; BLOCK]);
            }
        }
    }
    Ok(grid)
}

/// Marks the options, by these amounts, of the block that follows `earlier`.
fn mark<T: Pod + Into<u32>>(amounts: &[usize], earlier: &[T], marks: &mut Marks) {
    // With room for every possible cell, the compiler drops the check on each index.
    let marks = match size_of::<T>() {
        1 => &mut marks[..1 << 8],
        2 => &mut marks[..1 << 16],
        _ => &mut marks[..],
    };
    for (index, amount) in amounts.iter().enumerate() {
        if let Some(later) = amounts.get(index + LOOK_AHEAD) {
            prefetch(&earlier[earlier.len() - later]);
            prefetch(&earlier[earlier.len() - later + BLOCK - 1]);
        }
        let run = &earlier[earlier.len() - amount..][..BLOCK];
        for (lane, &cell) in run.iter().enumerate() {
            marks[cell.into() as usize][lane] = 1;
        }
    }
}

/// The heaps below `first` are won without a move, as in misère play.
fn sieve(amounts: &[usize], cells: &mut [u8], first: usize, filling: &mut Filling) -> Result<()> {
    const STRETCH: usize = 64;
    const WON: u8 = FIRST_VALUE as u8 + 1;
    let (end, first) = (cells.len(), first.min(cells.len()));
    cells[..first].fill(WON);
    let mut fitting = amounts;
    for start in (first..end).step_by(STRETCH) {
        while let [smaller @ .., largest] = fitting
            && *largest >= end - start
        {
            fitting = smaller;
        }
        let mut losing = 0;
        for heap in start..end.min(start + STRETCH) {
            if cells[heap] == UNKNOWN as u8 {
                losing += 1;
                cells[heap] = FIRST_VALUE as u8;
                fitting
                    .iter()
                    .take_while(|&&amount| amount < end - heap)
                    .for_each(|amount| cells[heap + amount] = WON);
            }
        }
        filling.done = start as u64;
        filling.spend(STRETCH / 2 + losing * (1 + fitting.len()))?;
    }
    Ok(())
}
