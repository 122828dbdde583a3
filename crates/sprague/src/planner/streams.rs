//! The values of consecutive heaps: from the sequence engine, from whole tables, or one by one.

use itertools::Itertools;
use sprague_core::code::Code;
use sprague_core::game::Oracle;
use sprague_core::table::{Mode, Region};
use sprague_core::value::{Known, Trail};
use sprague_sequence::Sequence;

use super::{Planner, keep_limit};
use crate::catalogue::take_and_break::{stars, theorem_for};
use crate::{AnyGame, Convention, Error, Game, Methods, Natural, Options, Result, Value};

const STEPS_PER_HEAP: usize = 40;

/// The values of the next heaps.
pub(crate) enum Run<'a> {
    Small(&'a [u32]),
    Other(Option<Value>),
}

/// Hands `sink` the values of `count` heaps in order. The answer is the limit that cut them short,
/// if one did after the first value.
pub(crate) fn each_run(
    game: &AnyGame,
    from: &Natural,
    count: u64,
    options: &Options,
    sink: &mut dyn FnMut(Run<'_>) -> Result<()>,
) -> Result<Known<Option<Error>>> {
    let (mut trail, mut any) = (Trail::default(), false);
    let mut sink = |run: Run<'_>| {
        sink(run)?;
        any = true;
        Ok(())
    };
    let listed = match streamable(game, from, count, options) {
        Some((code, from)) => stream(code, from..from + count, options, &mut trail, &mut sink),
        None => heap_by_heap(game, from, count, options, &mut trail, &mut sink),
    };
    match keep_limit(listed)? {
        (_, Some(limit)) if !any => Err(limit),
        (_, stopped) => Ok(trail.conclude(stopped)),
    }
}

/// The code and first heap, if computing from heap 0 is the best way to the range.
fn streamable<'a>(
    game: &'a AnyGame,
    from: &Natural,
    count: u64,
    options: &Options,
) -> Option<(&'a Code, u64)> {
    let code = game.code().filter(|_| options.convention == Convention::Normal)?;
    let from = u64::try_from(from).ok().filter(|&from| from <= 1 << 48)?;
    match options.methods {
        Methods::Best => (from <= 4 * count && theorem_for(code).is_none()).then_some((code, from)),
        Methods::NoShortcuts => Some((code, from)),
        Methods::Plain => None,
    }
}

fn stream(
    code: &Code,
    heaps: std::ops::Range<u64>,
    options: &Options,
    trail: &mut Trail,
    sink: &mut dyn FnMut(Run<'_>) -> Result<()>,
) -> Result<()> {
    let (budget, use_period, mut done) = (&options.budget, options.methods == Methods::Best, 0);
    Sequence::new(code).stream(heaps.end, use_period, budget, trail, &mut |run| {
        let wanted = &run[heaps.start.saturating_sub(done).min(run.len() as u64) as usize..];
        done += run.len() as u64;
        if wanted.is_empty() { Ok(()) } else { sink(Run::Small(wanted)) }
    })
}

fn heap_by_heap(
    game: &AnyGame,
    from: &Natural,
    count: u64,
    options: &Options,
    trail: &mut Trail,
    sink: &mut dyn FnMut(Run<'_>) -> Result<()>,
) -> Result<()> {
    let (mut planner, nim) = (Planner::new(options), stars());
    let tabulated = stream_heaps(game, from, count, &mut planner, trail, sink)?;
    for done in tabulated..count {
        planner.spend(STEPS_PER_HEAP)?;
        if done.is_multiple_of(64) {
            options.budget.check()?;
            options.budget.report("heaps", done, Some(count), "");
        }
        let value = match (game.position(&[from + done]), options.convention) {
            (Err(error), _) if error.is_limit() => return Err(error),
            (Err(_), _) => None,
            (Ok(heap), Convention::Normal) => Some(trail.take(planner.part_value(&heap)?)),
            (Ok(heap), Convention::Misere) => Some(planner.misere_value(&[heap], &nim, trail)?),
        };
        match value.as_ref().and_then(|value| u32::try_from(value.nimber()?.size()).ok()) {
            Some(small) => sink(Run::Small(&[small]))?,
            None => sink(Run::Other(value))?,
        }
    }
    Ok(())
}

/// Hands `sink` the values of heaps from an engine for whole tables, and says how many.
fn stream_heaps(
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
        let Some(sheet) = planner.whole_table(game, &region, mode)?.map(|known| trail.take(known))
        else {
            break;
        };
        let first = sheet.index(&region.low).expect("the sheet covers the region");
        for indices in &(first..first + (end - done) as usize).chunks(RUN) {
            planner.spend(2 * RUN)?;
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
