//! A table of boards, filled from the smallest as far as it is in reach.

use sprague_core::game::Oracle;
use sprague_core::table::{Mode, Region, Sheet, TableEntry};
use sprague_core::value::{Known, Trail};
use sprague_rules::boards::Member;

use super::tables::{entry, naturals, parts_at};
use super::{Planner, keep_limit};
use crate::{AnyGame, Error, Limit, Result};

const STEPS_PER_BOARD: usize = 100;

/// The entries that are in reach, with the first limit that left one undecided. A board is not
/// tried if one that is no larger in any size was out of reach, unless a theorem gives it.
pub(crate) fn fill_in_reach(
    game: &AnyGame,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<(Known<Sheet>, Option<Error>)> {
    let budget = planner.budget().clone();
    budget.check_room(region.count().saturating_mul(128), "the table")?;
    let (mut sheet, mut trail) = (Sheet::blank(region, &budget)?, Trail::default());
    let mut boards = Vec::new();
    region.each(|at| {
        let area = at.iter().fold(1u64, |area, &size| area.saturating_mul(size));
        boards.push((area, boards.len(), at.to_vec()));
        planner.spend(STEPS_PER_BOARD)
    })?;
    boards.sort_unstable();
    let by_theorem = by_theorem(game, boards.iter().map(|it| (it.0, &it.2[..])), mode, planner)?;
    let (easy, hard): (Vec<_>, Vec<_>) =
        (0..).zip(boards).partition(|(place, _)| by_theorem.binary_search(place).is_ok());
    let (easy_count, boards) = (easy.len(), [easy, hard].concat());
    let (mut beyond, mut stopped) = (Vec::<&[u64]>::new(), None);
    for (done, (_, (_, index, at))) in boards.iter().enumerate() {
        if done >= easy_count
            && beyond.iter().any(|other| other.iter().zip(at).all(|(other, size)| other <= size))
        {
            continue;
        }
        budget.report("positions", done as u64, Some(boards.len() as u64), "");
        let whole = planner.switch_budget(budget.limited(Limit::SEARCH));
        let found = budget.check().and_then(|()| match parts_at(game, &naturals(at))? {
            Some(parts) => entry(&parts, mode, planner, &mut trail),
            None => Ok(TableEntry::Illegal),
        });
        planner.restore_budget(whole);
        let (found, limit) = keep_limit(found)?;
        if let Some(found) = found {
            sheet.set(*index, found, &budget)?;
            continue;
        }
        let place = format!("the table is not decided at ({})", itertools::join(at, ", "));
        stopped = stopped.or(limit.map(|limit| limit.context(place)));
        beyond.push(at);
        planner.free_tables();
        if budget.check().is_err() {
            break;
        }
    }
    Ok((trail.conclude(sheet), stopped))
}

/// The places of the boards, each given with its area, that a short look finds a theorem for.
fn by_theorem<'a>(
    game: &AnyGame,
    boards: impl Iterator<Item = (u64, &'a [u64])>,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Vec<usize>> {
    let (budget, mut places) = (planner.budget().clone(), Vec::new());
    let whole = planner.switch_budget(budget.capped(Limit::RULE_ANALYSIS));
    let looked = boards.enumerate().try_for_each(|(place, (area, at))| {
        planner.spend((area.min(1 << 20) as usize + 1) * STEPS_PER_BOARD)?;
        if let Some([part]) = parts_at(game, &naturals(at))?.as_deref() {
            let board = part.position::<Member>().map_or(part, |member| &member.part);
            places.extend(planner.has_theorem(board, mode)?.then_some(place));
        }
        Ok(())
    });
    planner.restore_budget(whole);
    keep_limit(looked).map(|_| places)
}
