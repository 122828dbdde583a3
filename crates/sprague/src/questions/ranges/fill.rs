//! Fills a table by the cheapest means: a stream of heaps, an engine for whole tables, or the
//! planner one position at a time.

use itertools::Itertools;
use sprague_core::game::{Oracle, SolverKind, TableSpeed};
use sprague_core::value::{Known, Trail};
use sprague_engines::table::{Mode, Pace, Region, Sheet, TableEntry};

use super::bounds::Space;
use crate::catalogue::take_and_break::stars;
use crate::planner::{Planner, add};
use crate::questions::values::{Run, each_run, misere_value};
use crate::{AnyGame, Convention, Error, Game, Natural, Part, Result, Shape, Value};

pub(super) fn naturals(at: &[u64]) -> Vec<Natural> {
    at.iter().map(|&number| number.into()).collect()
}

/// The entries of a region. Asked for outcomes, it may give whole values.
pub(super) fn fill(
    space: &Space,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Known<Sheet>> {
    planner.budget().check_memory(region.count(), "the table")?;
    let is_normal = mode.convention == Convention::Normal;
    let found = match (space.game.shape(), region.low.len()) {
        (Shape::Heap, 2..) if is_normal => Some(sums(space, region, planner)?),
        (Shape::Heap, 2..) => None,
        (Shape::Heap, _) if is_normal && space.game.code().is_some() => {
            Some(stream(space, region, planner)?)
        }
        _ => at_once(&space.game, region, mode, planner)?,
    };
    found.map_or_else(|| one_by_one(space, region, mode, planner), Ok)
}

/// The table from an engine, unless a theorem for each position would be quicker.
fn at_once(
    game: &AnyGame,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Option<Known<Sheet>>> {
    if let Ok(corner) = game.at_numbers(&region.high)
        && game.table_speed(region.high.len()).is_some_and(|speed| speed < TableSpeed::Direct)
        && has_theorem(&corner, mode, planner)?
    {
        return Ok(None);
    }
    planner.ask(game, |solver, planner| solver.table(game, region, mode, planner))
}

fn has_theorem(part: &Part, mode: Mode, planner: &mut Planner) -> Result<bool> {
    let game = part.game();
    let answer = planner.ask_among(&[SolverKind::Theorem], game, |solver, planner| {
        if mode.outcomes_only
            && let Some(known) = solver.outcome(game, part, mode.convention, planner)?
        {
            return Ok(Some(known.map(drop)));
        }
        Ok(match mode.convention {
            Convention::Normal => solver.value(game, part, planner)?.map(|known| known.map(drop)),
            Convention::Misere => solver.tame(game, part, planner)?.map(|known| known.map(drop)),
        })
    });
    Ok(answer?.is_some())
}

fn stream(space: &Space, region: &Region, planner: &Planner) -> Result<Known<Sheet>> {
    let budget = planner.budget();
    let (mut sheet, mut indices) = (Sheet::blank(region, budget)?, 0..);
    let (from, count) = (region.low[0].into(), region.count() as u64);
    let found = each_run(&space.game, &from, count, planner.options(), &mut |run| match run {
        Run::Small(values) => values
            .iter()
            .zip(&mut indices)
            .try_for_each(|(&value, index)| sheet.set_small(index, value, budget)),
        Run::Other(value) => {
            let entry = value.map_or(TableEntry::Illegal, TableEntry::Value);
            sheet.set(indices.next().unwrap_or_default(), entry, budget)
        }
    })?;
    found.answer.clone().map_or(Ok(found.map(|_| sheet)), Err)
}

/// The values of the single heaps that the sums of a region are made of.
pub(super) fn heaps(space: &Space, region: &Region, planner: &mut Planner) -> Result<Known<Sheet>> {
    let (low, high) = (region.low.iter().min().copied(), region.high.iter().max().copied());
    fill(
        space,
        &Region { low: low.into_iter().collect(), high: high.into_iter().collect() },
        Mode::VALUES,
        planner,
    )
}

fn sums(space: &Space, region: &Region, planner: &mut Planner) -> Result<Known<Sheet>> {
    let (known, budget) = (heaps(space, region, planner)?, planner.budget());
    let (mut sheet, mut index) = (Sheet::blank(region, budget)?, 0);
    let (heaps, mut pace) = (&known.answer, Pace::new(budget, region.count()));
    let place = |heap: &u64| heaps.index(&[*heap]).expect("the heaps cover the region");
    region.each(|at| {
        match at.iter().try_fold(0, |sum, heap| Some(sum ^ heaps.small(place(heap))?)) {
            Some(sum) => sheet.set_small(index, sum, budget)?,
            None => {
                sheet.set(index, sum_of(at.iter().map(|heap| heaps.entry(place(heap))))?, budget)?
            }
        }
        index += 1;
        pace.tick(index as u64)
    })?;
    Ok(known.map(|_| sheet))
}

fn sum_of(mut entries: impl Iterator<Item = TableEntry>) -> Result<TableEntry> {
    entries.try_fold(TableEntry::Value(Value::ZERO), |sum, entry| {
        Ok(match (sum, entry) {
            (TableEntry::Value(sum), TableEntry::Value(value)) => {
                TableEntry::Value(add(&sum, &value)?)
            }
            (TableEntry::Illegal, _) | (_, TableEntry::Illegal) => TableEntry::Illegal,
            _ => TableEntry::Undecided,
        })
    })
}

/// The entry of one position, from the planner.
pub(super) fn entry(
    parts: &[Part],
    mode: Mode,
    planner: &mut Planner,
    trail: &mut Trail,
) -> Result<TableEntry> {
    Ok(match (mode.convention, parts) {
        _ if mode.outcomes_only => {
            TableEntry::of_outcome(trail.take(planner.outcome(parts, mode.convention)?))
        }
        (Convention::Normal, _) => TableEntry::Value(trail.take(planner.value(parts)?)),
        (Convention::Misere, _) => {
            TableEntry::Value(misere_value(parts, &stars(), planner, trail)?)
        }
    })
}

fn one_by_one(
    space: &Space,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Known<Sheet>> {
    let budget = planner.budget().clone();
    let (mut sheet, mut trail) = (Sheet::blank(region, &budget)?, Trail::default());
    let (mut pace, mut index) = (Pace::new(&budget, region.count()), 0);
    let has_labels = mode.outcomes_only || mode.convention == Convention::Normal;
    // Once play proves endless, the rest is explored together.
    let mut endless: Vec<(usize, Vec<Part>)> = Vec::new();
    region.each(|at| {
        match space.parts(&naturals(at))? {
            None => sheet.set(index, TableEntry::Illegal, &budget)?,
            Some(parts) if !endless.is_empty() => endless.push((index, parts)),
            Some(parts) => match entry(&parts, mode, planner, &mut trail) {
                _ if has_labels && planner.cycles().is_used() => endless.push((index, parts)),
                found => sheet.set(index, found?, &budget)?,
            },
        }
        index += 1;
        budget.check_memory(256 * endless.len() as u128, "the list of positions")?;
        pace.tick(index as u64)
    })?;
    if !endless.is_empty() {
        trail.take(explore(&endless, mode, &mut sheet, planner)?);
    }
    Ok(trail.conclude(sheet))
}

fn explore(
    positions: &[(usize, Vec<Part>)],
    mode: Mode,
    sheet: &mut Sheet,
    planner: &mut Planner,
) -> Result<Known<()>> {
    let (budget, cycles) = (planner.budget().clone(), planner.cycles());
    match cycles.explore(positions.iter().map(|(_, parts)| &parts[..]), mode, &budget) {
        // What has been decided within the time allowed is certain all the same.
        Err(error) if error.kind() != crate::ErrorKind::Time => return Err(error),
        _ => {}
    }
    for (index, parts) in positions {
        let entry = match mode.outcomes_only {
            true => cycles.found_outcome(parts, mode.convention).map(TableEntry::of_outcome),
            false => cycles.found_value(parts).map(TableEntry::Value),
        };
        sheet.set(*index, entry.unwrap_or(TableEntry::Undecided), &budget)?;
    }
    Ok(cycles.known(()))
}

/// The limit to report beside a result in which so many positions are undecided.
pub(super) fn undecided(count: u64) -> Option<Error> {
    (count > 0).then(|| {
        Error::too_large(format!("play is unbounded, and {count} of the positions are not decided"))
            .with_help("bound the positions with `require`, or look further with --timeout SECONDS")
    })
}

/// Hands `sink` the values of heaps from an engine for whole tables, and says how many.
pub(crate) fn stream_heaps(
    game: &AnyGame,
    from: &Natural,
    count: u64,
    planner: &mut Planner,
    trail: &mut Trail,
    sink: &mut dyn FnMut(Run<'_>) -> Result<()>,
) -> Result<u64> {
    const RUN: usize = 1 << 12;
    let Ok(from) = u32::try_from(from).map(u64::from) else { return Ok(0) };
    let (mode, mut done) =
        (Mode { convention: planner.options().convention, outcomes_only: false }, 0);
    // The short first table leaves something to show if a limit stops the long one.
    for end in [count / 64, count].into_iter().filter(|&end| end == count || end >= 1024) {
        let region = Region { low: vec![from + done], high: vec![from + end - 1] };
        let Some(sheet) = at_once(game, &region, mode, planner)?.map(|known| trail.take(known))
        else {
            break;
        };
        let first = sheet.index(&region.low).expect("the sheet covers the region");
        for indices in &(first..first + (end - done) as usize).chunks(RUN) {
            let mut indices = indices.collect_vec().into_iter();
            match indices.clone().map(|index| sheet.small(index)).collect::<Option<Vec<_>>>() {
                Some(values) => sink(Run::Small(&values))?,
                None => indices
                    .try_for_each(|index| sink(Run::Other(sheet.entry(index).value().cloned())))?,
            }
        }
        done = end;
    }
    Ok(done)
}
