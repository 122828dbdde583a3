//! The first losing positions, in a range that grows until it holds enough.

use sprague_core::text::shorten;

use super::{Bounds, LosingReport, count_losing, losing};
use crate::planner::keep_limit;
use crate::{AnyGame, Error, Limit, Natural, Options, Remedy, Result, Setting};

/// A range with no end stops growing when so many doublings in a row have found nothing.
const FRUITLESS_DOUBLINGS: usize = 64;
/// A longer range has no table, and may hold far too many positions to list.
const LONGEST_LISTED: u64 = 1 << 24;

/// The first `count` losing positions: by their largest coordinate, leaving aside those
/// that have a slice, and then lexicographically. The range ends at `last`, if there is one.
pub(crate) fn first_losing(
    game: &AnyGame,
    count: usize,
    mut bounds: Bounds,
    last: Option<&Natural>,
    options: &Options,
) -> Result<LosingReport> {
    if count == 0 {
        return Err(Error::input("the number of first positions starts from 1"));
    }
    let options = &Options { budget: options.budget.limited(Limit::TABLE), ..options.clone() };
    bounds.to = last.map_or(&bounds.from, |last| last.min(&bounds.from)).clone();
    let find = |bounds: &Bounds, options| losing(game, bounds, options);
    let mut report = find(&bounds, options)?;
    let is_free = |(index, name): (usize, &str)| {
        bounds.slices.iter().all(|(sliced, _)| sliced != name && *sliced != format!("h[{index}]"))
    };
    let free: Vec<bool> = report.coordinates().enumerate().map(is_free).collect();
    let axes = free.iter().filter(|&&is_free| is_free).count();
    let goes_on = |report: &LosingReport, to: &Natural| {
        report.count < count.into() && report.undecided == 0 && axes > 0 && Some(to) != last
    };
    let (mut stopped, mut fruitless) = (None, 0);
    while stopped.is_none() && goes_on(&report, &bounds.to) {
        // Each range has about twice the positions of the one before.
        let further = &bounds.to + (&bounds.to - &bounds.from) / axes + 1u8;
        let further = last.map_or(&further, |last| last.min(&further)).clone();
        let short = std::mem::replace(&mut bounds.to, further);
        let larger =
            trim(game, count, short, &mut bounds, options).and_then(|()| find(&bounds, options));
        let (larger, limit) = keep_limit(larger)?;
        let has_more = larger.as_ref().is_some_and(|larger| larger.count > report.count);
        fruitless = if has_more { 0 } else { fruitless + 1 };
        report = larger.unwrap_or(report);
        let gives_up = last.is_none() && fruitless >= FRUITLESS_DOUBLINGS * axes;
        let limit = limit.or_else(|| {
            let message = || format!("there is no other up to {}", shorten(&bounds.to));
            let help = Remedy::from("look further with ") + Setting::To;
            gives_up.then(|| Error::too_large(message()).with_help(help))
        });
        let found = format!("{} of the {count} positions found", report.count);
        stopped = limit.map(|limit| limit.context(found));
    }
    let largest = |at: &Vec<Natural>| {
        at.iter()
            .zip(&free)
            .filter(|(_, is_free)| **is_free)
            .map(|(number, _)| number)
            .max()
            .cloned()
    };
    let mut positions = report.positions.take().unwrap_or_default();
    positions.sort_by_cached_key(largest);
    positions.truncate(count);
    // The other counts are then those of the least range that holds these positions.
    if let Some(to) = positions.get(count - 1).and_then(largest).filter(|to| *to < bounds.to) {
        report = find(&Bounds { to, ..bounds }, options)?;
    }
    report.stopped = stopped.or(report.stopped);
    (report.count, report.total) = (positions.len().into(), positions.iter().flatten().sum());
    (report.positions, report.is_first) = (Some(positions), true);
    Ok(report)
}

/// Halves a long range towards `short`, which has too few positions, while it has far too many.
fn trim(
    game: &AnyGame,
    count: usize,
    mut short: Natural,
    bounds: &mut Bounds,
    options: &Options,
) -> Result<()> {
    let up_to = |to: &Natural| {
        let bounds = Bounds { to: to.clone(), ..bounds.clone() };
        count_losing(game, &bounds, options).map(|report| report.count)
    };
    let (mut long, ample) = (bounds.to.clone(), Natural::from(count) * 4u8 + 1000u16);
    if bounds.condition.is_none() || &long - &bounds.from <= LONGEST_LISTED.into() {
        return Ok(());
    }
    let mut found = up_to(&long)?;
    while found > ample && &short + 1u8 < long {
        let middle = (&short + &long) / 2u8;
        match up_to(&middle)? {
            few if few < count.into() => short = middle,
            enough => (long, found) = (middle, enough),
        }
    }
    bounds.to = long;
    Ok(())
}
