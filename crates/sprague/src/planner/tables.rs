//! Fills a table by the cheapest means: a stream of heaps, an engine for whole tables, or the
//! planner one position at a time.

use sprague_core::game::{Oracle, SolverKind, TableSpeed};
use sprague_core::table::{Mode, Region, Sheet, TableEntry};
use sprague_core::value::{Known, Trail};

use super::streams::{Run, each_run};
use super::{Planner, add, count_entry};
use crate::catalogue::take_and_break::stars;
use crate::{AnyGame, Convention, Game, Meter, Natural, Part, Result, Shape, Value};

/// What it costs to make a position and store its entry, besides finding that.
const STEPS_PER_POSITION: usize = 100;

/// The parts of the position with these numbers; `None` if the rules forbid it.
pub(crate) fn parts_at(game: &AnyGame, numbers: &[Natural]) -> Result<Option<Vec<Part>>> {
    let groups = numbers.chunks(if game.shape() == Shape::Heap { 1 } else { numbers.len().max(1) });
    match groups.map(|group| game.position(group)).collect() {
        Ok(parts) => Ok(Some(parts)),
        Err(error) if error.is_limit() || sprague_rules::language::is_fault(&error) => Err(error),
        Err(_) => Ok(None),
    }
}

pub(crate) fn naturals(at: &[u64]) -> Vec<Natural> {
    at.iter().map(|&number| number.into()).collect()
}

/// The entries of a region. Asked for outcomes, it may give whole values.
pub(crate) fn fill(
    game: &AnyGame,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Known<Sheet>> {
    planner.budget().check_room(region.count(), "the table")?;
    let is_normal = mode.convention == Convention::Normal;
    let found = match (game.shape(), region.low.len()) {
        (Shape::Heap, 2..) if is_normal => Some(sums(game, region, planner)?),
        (Shape::Heap, 2..) => None,
        (Shape::Heap, _) if is_normal && game.code().is_some() => {
            Some(stream(game, region, planner)?)
        }
        _ => planner.whole_table(game, region, mode)?,
    };
    found.map_or_else(|| one_by_one(game, region, mode, planner), Ok)
}

impl Planner {
    /// The table from an engine, unless a theorem for each position would be quicker.
    pub(super) fn whole_table(
        &mut self,
        game: &AnyGame,
        region: &Region,
        mode: Mode,
    ) -> Result<Option<Known<Sheet>>> {
        if let Ok(corner) = game.at_numbers(&region.high)
            && game.table_speed(region.high.len()).is_some_and(|speed| speed < TableSpeed::Direct)
            && self.has_theorem(&corner, mode)?
        {
            return Ok(None);
        }
        self.ask(game, |solver, planner| solver.table(game, region, mode, planner))
    }

    pub(super) fn has_theorem(&mut self, part: &Part, mode: Mode) -> Result<bool> {
        let game = part.game();
        let answer = self.ask_among(&[SolverKind::Theorem], game, |solver, planner| {
            if mode.outcomes_only
                && let Some(known) = solver.outcome(game, part, mode.convention, planner)?
            {
                return Ok(Some(known.map(drop)));
            }
            Ok(match mode.convention {
                Convention::Normal => {
                    solver.value(game, part, planner)?.map(|known| known.map(drop))
                }
                Convention::Misere => {
                    solver.tame(game, part, planner)?.map(|known| known.map(drop))
                }
            })
        });
        Ok(answer?.is_some())
    }
}

fn stream(game: &AnyGame, region: &Region, planner: &Planner) -> Result<Known<Sheet>> {
    let budget = planner.budget();
    let (mut sheet, mut indices) = (Sheet::blank(region, budget)?, 0..);
    let (from, count) = (region.low[0].into(), region.count() as u64);
    let found = each_run(game, &from, count, planner.options(), &mut |run| match run {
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
pub(crate) fn heaps(
    game: &AnyGame,
    region: &Region,
    planner: &mut Planner,
) -> Result<Known<Sheet>> {
    let (low, high) = (region.low.iter().min().copied(), region.high.iter().max().copied());
    fill(
        game,
        &Region { low: low.into_iter().collect(), high: high.into_iter().collect() },
        Mode::VALUES,
        planner,
    )
}

fn sums(game: &AnyGame, region: &Region, planner: &mut Planner) -> Result<Known<Sheet>> {
    let (known, budget) = (heaps(game, region, planner)?, planner.budget());
    let (mut sheet, mut index) = (Sheet::blank(region, budget)?, 0);
    let (heaps, total) = (&known.answer, region.count() as u64);
    let mut meter = Meter::new(budget);
    let place = |heap: &u64| heaps.index(&[*heap]).expect("the heaps cover the region");
    region.each(|at| {
        match at.iter().try_fold(0, |sum, heap| Some(sum ^ heaps.small(place(heap))?)) {
            Some(sum) => sheet.set_small(index, sum, budget)?,
            None => {
                sheet.set(index, sum_of(at.iter().map(|heap| heaps.entry(place(heap))))?, budget)?
            }
        }
        index += 1;
        count_entry(&mut meter, 3 * at.len(), index as u64, total)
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
pub(crate) fn entry(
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
            TableEntry::Value(planner.misere_value(parts, &stars(), trail)?)
        }
    })
}

fn one_by_one(
    game: &AnyGame,
    region: &Region,
    mode: Mode,
    planner: &mut Planner,
) -> Result<Known<Sheet>> {
    let budget = planner.budget().clone();
    let (mut sheet, mut trail) = (Sheet::blank(region, &budget)?, Trail::default());
    let mut meter = Meter::new(&budget);
    let (mut index, total) = (0, region.count() as u64);
    let has_labels = mode.outcomes_only || mode.convention == Convention::Normal;
    // Once play proves endless, the rest is explored together.
    let mut endless: Vec<(usize, Vec<Part>)> = Vec::new();
    region.each(|at| {
        match parts_at(game, &naturals(at))? {
            None => sheet.set(index, TableEntry::Illegal, &budget)?,
            Some(parts) if !endless.is_empty() => endless.push((index, parts)),
            Some(parts) => match entry(&parts, mode, planner, &mut trail) {
                _ if has_labels && planner.cycles().is_used() => endless.push((index, parts)),
                found => sheet.set(index, found?, &budget)?,
            },
        }
        index += 1;
        if !endless.is_empty() {
            budget.reserve(&mut endless, 1, "the list of positions")?;
        }
        count_entry(&mut meter, STEPS_PER_POSITION, index as u64, total)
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
