//! Outcomes under linear rules that raise no coordinate. Each losing position marks those that
//! can move to it, and the next without a mark is losing too. So only the moves into the few
//! losing positions cost anything.

use sprague_core::table::cell::{FIRST_VALUE, Mode, UNKNOWN};
use sprague_core::table::grid::{Grid, Region};
use sprague_rules::language::recognise::{LinearMove, Nest, Row};

use super::lines::interval_from;
use super::no_answer::NoAnswer;
use super::progress::Filling;
use crate::pages::whole_grid;

pub(super) const METHOD: &str = "a sieve from the losing positions, with the rules run backwards";
const LOSING: u8 = FIRST_VALUE as u8;
const WINNING: u8 = LOSING + 1;
/// Within this bound on the variable of a loop, no form overflows.
const FURTHEST: i64 = 1 << 40;
const STEPS_PER_ROW: usize = 4;

/// The turns of an innermost loop that are moves.
struct Run<'a> {
    /// 1, the given position, and the variables of the outer loops.
    values: &'a [i64],
    turns: (i64, i64),
    /// Turns within those that are left out.
    gaps: &'a [i64],
}

/// The table of the box up to `high`.
pub(super) fn fill(
    moves: &[LinearMove],
    high: &[u64],
    mode: Mode,
    filling: &mut Filling,
) -> Result<Grid, NoAnswer> {
    let extents = Region::up_to(high).extents();
    let mut grid = whole_grid(&extents, filling.budget())?;
    let cells = &mut grid.bytes_mut()[..extents.iter().product::<u64>() as usize];
    let indices: Vec<Row> = moves.iter().map(|it| index(&it.backwards, &extents)).collect();
    let (mut values, mut gaps, mut next) = (vec![1; 1 + high.len()], Vec::new(), 0);
    while let Some(skipped) = cells[next..].iter().position(|&cell| u32::from(cell) == UNKNOWN) {
        next += skipped;
        filling.done = next as u64;
        filling.spend(skipped / 2 + 8 * high.len())?;
        let mut rest = next as u64;
        for (value, extent) in values[1..].iter_mut().zip(&extents).rev() {
            (*value, rest) = ((rest % extent) as i64, rest / extent);
        }
        let mut is_terminal = mode.is_misere();
        for linear in moves {
            is_terminal = is_terminal
                && each_run(&linear.forwards, &mut values, &mut gaps, filling, &mut |run| {
                    (run.turns.1 - run.turns.0 < run.gaps.len() as i64).then_some(0)
                })?;
        }
        cells[next] = if is_terminal { WINNING } else { LOSING };
        for (linear, index) in moves.iter().zip(&indices).filter(|_| !is_terminal) {
            let mark = &mut |run: Run<'_>| Some(run.mark(index, cells));
            each_run(&linear.backwards, &mut values, &mut gaps, filling, mark)?;
        }
        // It can move to itself.
        if !is_terminal && cells[next] != LOSING {
            return Err(NoAnswer::Unsuited);
        }
    }
    Ok(grid)
}

/// The index in the table of the position that a nest leads to. Sums may wrap on their way to it.
fn index(nest: &Nest, extents: &[u64]) -> Row {
    let entry = |place: usize| {
        let axes = nest.position.iter().zip(extents);
        axes.fold(0i64, |sum, (row, &extent)| {
            sum.wrapping_mul(extent as i64).wrapping_add(row[place])
        })
    };
    (0..nest.position[0].len()).map(entry).collect()
}

/// The value of a form where the next variable is 0, and its coefficient of that variable.
#[inline]
fn start_and_rate(row: &Row, values: &[i64]) -> (i64, i64) {
    let terms = row.iter().zip(values).map(|(factor, value)| factor.wrapping_mul(*value));
    (terms.fold(0, i64::wrapping_add), row[values.len()])
}

/// Runs the loops that `values` does not yet fix. `visit` gives its steps, or `None` to stop, and
/// the result is whether it never stopped.
fn each_run(
    nest: &Nest,
    values: &mut Vec<i64>,
    gaps: &mut Vec<i64>,
    filling: &mut Filling,
    visit: &mut impl FnMut(Run<'_>) -> Option<usize>,
) -> Result<bool, NoAnswer> {
    let depth = values.len() - 1 - nest.position.len();
    let bounds = nest.loops[depth].iter().map(|row| start_and_rate(row, values));
    let (first, last) = interval_from(-FURTHEST, bounds);
    filling.spend(STEPS_PER_ROW * (2 + nest.loops[depth].len()))?;
    if first > last {
        return Ok(true);
    } else if first == -FURTHEST || last > FURTHEST {
        return Err(NoAnswer::Unsuited);
    } else if depth + 1 < nest.loops.len() {
        for turn in first..=last {
            values.push(turn);
            let goes_on = each_run(nest, values, gaps, filling, visit)?;
            values.pop();
            if !goes_on {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    gaps.clear();
    for (start, rate) in nest.unequal.iter().map(|row| start_and_rate(row, values)) {
        match interval_from(first, [(start, rate), (-start, -rate)].into_iter()) {
            (_, i64::MAX) => return Ok(true),
            (gap, end) if gap <= end.min(last) && !gaps.contains(&gap) => gaps.push(gap),
            _ => {}
        }
    }
    gaps.sort_unstable();
    let Some(steps) = visit(Run { values, turns: (first, last), gaps }) else { return Ok(false) };
    filling.spend(steps)?;
    Ok(true)
}

impl Run<'_> {
    /// Marks the positions as won, and gives the steps that it took.
    #[inline]
    fn mark(&self, index: &Row, cells: &mut [u8]) -> usize {
        let ((start, rate), (mut first, last)) = (start_and_rate(index, self.values), self.turns);
        let cell = |turn: i64| start.wrapping_add(rate.wrapping_mul(turn)) as usize;
        for end in self.gaps.iter().copied().chain([last + 1]) {
            match rate {
                _ if first == end => {}
                0 | 1 => cells[cell(first)..=cell(end - 1)].fill(WINNING),
                _ => (first..end).for_each(|turn| cells[cell(turn)] = WINNING),
            }
            first = end + 1;
        }
        (last - self.turns.0) as usize / if rate.unsigned_abs() > 1 { 1 } else { 16 }
    }
}
