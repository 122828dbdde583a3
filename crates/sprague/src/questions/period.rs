//! The period of a one-heap game: proved, conjectured, or not found so far.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use sprague_core::game::{Oracle, SolverKind};
use sprague_core::text::shorten;
use sprague_core::value::{Known, Period, json};
use sprague_rules::code::Code;
use sprague_rules::take_and_break::LargeSubtraction;
use sprague_sequence::hunt::{Finding, Hunt};
use sprague_sequence::kernel::Kernel;
use sprague_sequence::{Sequence, checkpoint, repeats};
use sprague_verify::period::{Certificate, FORMAT, VERSION};

use super::heading::{keep_limit, stop_message};
use super::resume::saveable;
use super::scale::largest_named;
use super::values::require_one_heap;
use super::{Column, Heading, values};
use crate::planner::Planner;
use crate::{AnyGame, Basis, Convention, Error, Game, Methods, Natural, Options, Result};

/// How long the search runs when it is given neither a last heap nor a deadline.
const PATIENCE: Duration = Duration::from_secs(60);

/// What a search keeps for each heap: its value, and its place in the search for a repeat.
const BYTES_PER_HEAP: u128 = 16;

/// The outcome of a search for a period.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PeriodReport {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    /// The least period, if one was found.
    #[serde(serialize_with = "json::optional_integer")]
    pub period: Option<u64>,
    /// The first heap from which it holds.
    #[serde(serialize_with = "json::optional_integer")]
    pub preperiod: Option<u64>,
    /// How much the values rise in each period.
    #[serde(serialize_with = "json::optional_integer")]
    pub saltus: Option<u64>,
    /// The last heap that was computed.
    #[serde(serialize_with = "json::integer")]
    pub searched_to: u64,
    /// How the period was found, or sought.
    pub method: String,
    /// How far the answer can be trusted.
    pub basis: Basis,
    /// The limit that ended a search which found nothing, if one did.
    #[serde(serialize_with = "stop_message", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Error>,
}

/// What a search found among its first `len` heaps.
#[derive(Default)]
struct Search {
    period: Option<Known<Period>>,
    len: u64,
    stopped: Option<Error>,
    /// What more there is to say if no period was established.
    outlook: String,
}

/// Finds the period of a one-heap game among the heaps up to `to`, or else within about a minute.
///
/// With [`Options::checkpoint`] the search is saved and resumed, and has no time limit of its own.
/// With [`Options::certificate`] a period that is proved is written there, for [`crate::verify`].
///
/// ```
/// let report = sprague::period(&sprague::game("kayles")?, None, &Default::default())?;
/// assert_eq!((report.period, report.preperiod), (Some(12), Some(71)));
/// assert_eq!(report.basis, sprague::Basis::Proved);
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn period(game: &AnyGame, to: Option<u64>, options: &Options) -> Result<PeriodReport> {
    require_one_heap(game)?;
    let mut options = options.clone();
    if to.is_none() && options.checkpoint.is_none() {
        options.budget = options.budget.or_timeout(PATIENCE);
    }
    let end = to.map(|to| to.saturating_add(1));
    let Search { period, len, stopped, outlook } = search(game, end, &options)?;
    let stopped = stopped.filter(|_| period.is_none()).map(|limit| match limit.kind() {
        crate::ErrorKind::Time => limit.with_help("go further with --to N or --timeout SECONDS"),
        _ => limit,
    });
    let found = period.as_ref().map(|known| known.answer);
    let nothing =
        Known::computed((), format!("a search of the values of every heap so far{outlook}"));
    let known = period.map_or(nothing, |known| known.map(|_| ()));
    Ok(PeriodReport {
        heading: Heading::of_game(game, &options),
        period: found.map(|period| period.length),
        preperiod: found.map(|period| period.start),
        saltus: found.map(|period| period.saltus),
        searched_to: len.saturating_sub(1),
        method: known.method.into_owned(),
        basis: known.basis,
        stopped,
    })
}

fn search(game: &AnyGame, end: Option<u64>, options: &Options) -> Result<Search> {
    if options.convention == Convention::Misere {
        return Err(Error::input("a period of misère values does not decide misère sums")
            .with_help("`sprague quotient GAME` proves the period that does"));
    }
    let code = game.code().filter(|_| options.methods != Methods::Plain);
    if let Some(path) = &options.certificate {
        check_certifiable(game, code, path, options)?;
    }
    if options.checkpoint.is_some() {
        return hunt(saveable(game, options)?, end, options);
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
        (Some(known), _) => Ok(Search { period: Some(known), ..Search::default() }),
        (None, Some(code)) if Kernel::takes(code) => hunt(code, end, options),
        (None, Some(code)) => search_code(code, end, options),
        (None, None) => search_without_code(game, end, options),
    }
}

fn hunt(code: &Code, end: Option<u64>, options: &Options) -> Result<Search> {
    let (mut hunt, task) = (Hunt::new(code), format!("the search for the period of {code}"));
    let hunted = checkpoint::run(options.checkpoint.as_deref(), &task, &mut hunt, |hunt| {
        Ok(hunt.step(code, end, &options.budget)?.then_some(()))
    });
    let stopped = keep_limit(hunted)?.1;
    certify(code, hunt.finding(), options)?;
    let outlook = match hunt.candidate() {
        Some(seen) => {
            let (Finding { period, preperiod, .. }, last) = (seen, seen.heaps(code) - 1);
            format!(
                "; period {period} is seen from heap {preperiod}, and its proof needs heap {last}"
            )
        }
        None if code.splits_unequally() => "; no theorem could prove a period of this game".into(),
        None => String::new(),
    };
    Ok(Search {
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
            "--certificate covers finite octal codes and subtraction sets, without --plain",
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

fn search_code(code: &Code, end: Option<u64>, options: &Options) -> Result<Search> {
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
    certify(code, sequence.finding().as_ref(), options)?;
    Ok(Search { period, len: sequence.len(), stopped, ..Search::default() })
}

/// Searches a range that can show the rules, or says why there is none.
fn search_without_code(game: &AnyGame, end: Option<u64>, options: &Options) -> Result<Search> {
    let named = largest_named(game);
    let (largest, named) = (u64::try_from(&named).unwrap_or(u64::MAX), shorten(named));
    let bytes = 2 * u128::from(largest) * BYTES_PER_HEAP;
    let fits = options.budget.check_memory(bytes, "a table of twice as many heaps");
    if let (None, Err(limit)) = (end, &fits) {
        return Err(limit.clone().context(format!("the rules name {named}")));
    }
    let is_in_range = fits.is_ok() && largest < end.unwrap_or(u64::MAX).min(u32::MAX.into());
    let mut search = match game.rules() {
        Some(LargeSubtraction { amounts }) if is_in_range && options.methods != Methods::Plain => {
            let amounts: Vec<u64> = amounts.iter().flat_map(u64::try_from).collect();
            search_code(&Code::subtraction(&amounts), end, options)?
        }
        _ => search_pattern(game, largest, end, options)?,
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
) -> Result<Search> {
    let mut search = Search::default();
    loop {
        let len = end.unwrap_or(10_000.max(4 * search.len));
        let (report, refusal) =
            keep_limit(values(game, Natural::ZERO..=(len - 1).into(), options))?;
        search.stopped = refusal.or(report.as_ref().and_then(|report| report.stopped.clone()));
        if let Some(report) = report.filter(|report| report.values.len() as u64 > search.len) {
            search.len = report.values.len() as u64;
            let pattern = repeats::pattern(&comparable(report.values), largest_named);
            search.period = pattern.map(|period| repeats::conjecture(period, search.len));
        }
        let convinced =
            search.period.as_ref().is_some_and(|pattern| is_convincing(pattern, search.len));
        if end.is_some() || convinced || search.stopped.is_some() {
            return Ok(search);
        }
    }
}

/// The values as numbers, with a large number of its own for each that is no small nimber.
fn comparable(column: Column) -> Vec<u32> {
    let values = match column {
        Column::Small(values) => return values,
        Column::Any(values) => values,
    };
    let mut others = hashbrown::HashMap::new();
    let number = |value: Option<crate::Value>| {
        let small = value.as_ref().and_then(|value| u32::try_from(value.nimber()?.size()).ok());
        let next = u32::MAX - others.len() as u32;
        small.unwrap_or_else(|| *others.entry(value).or_insert(next))
    };
    values.into_iter().map(number).collect()
}

impl fmt::Display for PeriodReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading)?;
        match (self.period, self.preperiod, self.saltus) {
            (Some(length), Some(start), Some(saltus)) => {
                let verb = if self.basis == Basis::Proved { "have" } else { "seem to have" };
                writeln!(f, "The values {verb} {}.", Period { start, length, saltus })?;
            }
            _ => writeln!(f, "No period can be established from heaps 0 to {}.", self.searched_to)?,
        }
        writeln!(f, "Basis: {} ({})", self.basis, self.method)
    }
}
