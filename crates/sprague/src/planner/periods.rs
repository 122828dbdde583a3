//! Seeks the period of a one-heap game: by a theorem, by the sequence engine, or as a pattern.

use std::path::Path;

use hashbrown::HashMap;
use sprague_core::code::Code;
use sprague_core::game::{Oracle, SolverKind};
use sprague_core::text::shorten;
use sprague_core::value::{Known, LongPeriod, Period};
use sprague_sequence::hunt::{Finding, Hunt};
use sprague_sequence::kernel::Kernel;
use sprague_sequence::{Sequence, checkpoint, repeats};
use sprague_verify::period::{Certificate, FORMAT, VERSION};

use super::resume::{is_saved_by_searches, saveable};
use super::streams::{Run, each_run};
use super::{Planner, keep_limit};
use crate::{AnyGame, Error, Game, Methods, Natural, Options, Remedy, Result, Setting};

/// What a search keeps for each heap: its value, and its place in the search for a repeat.
const BYTES_PER_HEAP: u128 = 16;

/// Hears of the values that a search passes, in order from heap 0.
pub(crate) type Seen<'a> = &'a mut dyn FnMut(&[u32]);

/// What a search found among its first `len` heaps.
#[derive(Default)]
pub(crate) struct PeriodSearch {
    pub period: Option<Known<Period>>,
    pub len: u64,
    pub stopped: Option<Error>,
    /// What more there is to say if no period was established.
    pub outlook: String,
}

/// The period that a formula gives, if it is long. A short one is found from the values, which the
/// caller may want certified or counted.
pub(crate) fn by_formula(game: &AnyGame, options: &Options) -> Option<Known<LongPeriod>> {
    const SHORT: u32 = 1 << 16;
    let needs_values = options.certificate.is_some() || options.checkpoint.is_some();
    if options.methods != Methods::Best || needs_values {
        return None;
    }
    let mut periods = game.solvers(SolverKind::Theorem).filter_map(|it| it.long_period(game));
    periods.find(|period| period.answer.length > SHORT.into())
}

/// Searches the heaps below `end`. `named` is the largest number that the rules name.
pub(crate) fn search(
    game: &AnyGame,
    named: &Natural,
    end: Option<u64>,
    options: &Options,
    seen: Seen<'_>,
) -> Result<PeriodSearch> {
    let code = game.code().filter(|_| options.methods != Methods::Plain);
    if let Some(path) = &options.certificate {
        check_certifiable(game, code, path, options)?;
    }
    if options.checkpoint.is_some() && !is_saved_by_searches(game, options) {
        return hunt(saveable(game, options)?, end, options, seen);
    }
    let mut planner = Planner::new(options);
    let known = match code {
        Some(_) if options.certificate.is_some() => None,
        Some(_) => planner.ask_among(&[SolverKind::Theorem], game, |solver, planner| {
            solver.period(game, planner)
        })?,
        None => planner.period(game)?,
    };
    match (known, code) {
        (Some(known), _) => Ok(PeriodSearch { period: Some(known), ..PeriodSearch::default() }),
        (None, Some(code)) if Kernel::takes(code) => hunt(code, end, options, seen),
        (None, Some(code)) => search_code(code, end, options, seen),
        (None, None) => search_without_code(game, named, end, options, seen),
    }
}

fn hunt(code: &Code, end: Option<u64>, options: &Options, seen: Seen<'_>) -> Result<PeriodSearch> {
    let (mut hunt, task) = (Hunt::new(code), format!("the search for the period of {code}"));
    let hunted = checkpoint::run(options.checkpoint.as_deref(), &task, &mut hunt, |hunt| {
        let mut sink = |run: &[u32]| {
            seen(run);
            Ok(())
        };
        Ok(hunt.step_with(code, end, &options.budget, &mut sink)?.then_some(()))
    });
    let stopped = keep_limit(hunted)?.1;
    certify(code, hunt.finding(), options)?;
    let outlook = match hunt.candidate(code) {
        Some((Finding { period, preperiod, .. }, heaps)) => format!(
            "; period {period} is seen from heap {preperiod}, and its proof needs at least heap {}",
            heaps - 1
        ),
        None if code.splits_unequally() => "; no theorem could prove a period of this game".into(),
        None => String::new(),
    };
    Ok(PeriodSearch {
        period: hunt.finding().map(Finding::proved),
        len: hunt.len(code),
        stopped,
        outlook,
    })
}

/// Refuses before the work what could not be written after it.
fn check_certifiable(
    game: &AnyGame,
    code: Option<&Code>,
    path: &Path,
    options: &Options,
) -> Result<()> {
    if !code
        .is_some_and(|code| code.is_finite() && code.most_heaps() <= 2 && !code.splits_unequally())
    {
        return Err(Error::input(format!(
            "there is no certificate for the period of {}",
            game.name()
        ))
        .with_help(
            Remedy::from("")
                + Setting::Certificate
                + " covers finite octal codes and subtraction sets, without "
                + Setting::Plain,
        ));
    }
    sprague_verify::check_place(path, options.checkpoint.as_deref())
}

fn certify(code: &Code, finding: Option<&Finding>, options: &Options) -> Result<()> {
    let (Some(path), Some(finding)) = (&options.certificate, finding) else { return Ok(()) };
    let (heaps, rare) = (finding.heaps(code), finding.rare);
    let certificate = Certificate {
        format: FORMAT.to_owned(),
        version: VERSION,
        code: code.to_string(),
        preperiod: finding.preperiod,
        period: finding.period,
        heaps,
        mask: rare.map_or(0, |rare| rare.mask),
        with_parity: rare.is_some_and(|rare| rare.with_parity),
        rare_heaps: rare.map_or(heaps - 1, |rare| rare.count),
        cycle: finding.cycle.clone(),
    };
    certificate.write(path)
}

/// Whether a pattern has held for so long that an open-ended search may as well report it.
fn is_convincing(pattern: &Known<Period>, len: u64) -> bool {
    len >= 10_000.max(20 * (pattern.answer.start + pattern.answer.length))
}

fn search_code(
    code: &Code,
    end: Option<u64>,
    options: &Options,
    seen: Seen<'_>,
) -> Result<PeriodSearch> {
    let (mut sequence, mut stopped) = (Sequence::new(code), None);
    while sequence.period().is_none()
        && stopped.is_none()
        && end.is_none_or(|end| sequence.len() < end)
    {
        options.budget.report("heaps", sequence.len(), end, "");
        stopped = keep_limit(sequence.grow(end.unwrap_or(u64::MAX), true, &options.budget))?.1;
        if end.is_none()
            && sequence.pattern().is_some_and(|pattern| is_convincing(&pattern, sequence.len()))
        {
            break;
        }
    }
    let period = sequence.period().cloned().or_else(|| sequence.pattern());
    seen(sequence.values());
    certify(code, sequence.finding().as_ref(), options)?;
    Ok(PeriodSearch { period, len: sequence.len(), stopped, ..PeriodSearch::default() })
}

/// Searches a range that can show the rules, or says why there is none.
fn search_without_code(
    game: &AnyGame,
    named: &Natural,
    end: Option<u64>,
    options: &Options,
    seen: Seen<'_>,
) -> Result<PeriodSearch> {
    let (largest, named) = (u64::try_from(named).unwrap_or(u64::MAX), shorten(named));
    let bytes = 2 * u128::from(largest) * BYTES_PER_HEAP;
    let fits = options.budget.check_memory(bytes, "a table of twice as many heaps");
    if let (None, Err(limit)) = (end, &fits) {
        return Err(limit.clone().context(format!("the rules name {named}")));
    }
    let is_in_range = fits.is_ok() && largest < end.unwrap_or(u64::MAX).min(u32::MAX.into());
    let mut search = match game.large_amounts() {
        Some(amounts) if is_in_range && options.methods != Methods::Plain => {
            let amounts: Vec<u64> = amounts.iter().flat_map(u64::try_from).collect();
            search_code(&Code::subtraction(&amounts), end, options, seen)?
        }
        _ => search_pattern(game, largest, end, options, seen)?,
    };
    if search.len / 2 <= largest {
        search.outlook = format!("; these heaps are too few to show rules that name {named}");
    }
    Ok(search)
}

/// No theorem covers the game, so a period can only be observed.
fn search_pattern(
    game: &AnyGame,
    largest_named: u64,
    end: Option<u64>,
    options: &Options,
    seen: Seen<'_>,
) -> Result<PeriodSearch> {
    let mut search = PeriodSearch::default();
    loop {
        let len = end.unwrap_or(10_000.max(4 * search.len));
        let mut values = Vec::new();
        let (listed, refusal) = keep_limit(list_comparable(game, len, options, &mut values))?;
        search.stopped = refusal.or(listed.flatten());
        if values.len() as u64 > search.len {
            search.len = values.len() as u64;
            let pattern = repeats::pattern(&values, largest_named);
            search.period = pattern.map(|period| repeats::conjecture(period, search.len));
        }
        let convinced =
            search.period.as_ref().is_some_and(|pattern| is_convincing(pattern, search.len));
        if end.is_some() || convinced || search.stopped.is_some() {
            seen(if values.len() as u64 == search.len { &values } else { &[] });
            return Ok(search);
        }
    }
}

/// Lists the first values as numbers, with a large number of its own for each that is no small
/// nimber. The answer is the limit that cut the list short.
fn list_comparable(
    game: &AnyGame,
    count: u64,
    options: &Options,
    values: &mut Vec<u32>,
) -> Result<Option<Error>> {
    const WHAT: &str = "the list of values";
    options.budget.check_room(u128::from(count) * BYTES_PER_HEAP / 2, WHAT)?;
    options.budget.reserve(values, count as usize, WHAT)?;
    let mut others = HashMap::new();
    let listed = each_run(game, &Natural::ZERO, count, options, &mut |run| {
        match run {
            Run::Small(run) => values.extend_from_slice(run),
            Run::Other(value) => {
                options.budget.reserve_entry(&mut others, WHAT)?;
                let small =
                    value.as_ref().and_then(|value| u32::try_from(value.nimber()?.size()).ok());
                let next = u32::MAX - others.len() as u32;
                values.push(small.unwrap_or_else(|| *others.entry(value).or_insert(next)));
            }
        }
        Ok(())
    })?;
    Ok(listed.answer)
}
