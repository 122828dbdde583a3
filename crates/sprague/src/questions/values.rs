//! The values of a range of heaps.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use sprague_core::game::Oracle;
use sprague_core::value::{Known, Trail, json};
use sprague_rules::code::Code;
use sprague_sequence::Sequence;

use super::Heading;
use super::heading::{keep_limit, stop_message};
use super::resume::fold_values;
use crate::catalogue::take_and_break::{stars, theorem_for};
use crate::planner::Planner;
use crate::{
    AnyGame, Basis, Convention, Error, Game, Methods, Natural, Options, Outcome, Part, Result,
    Shape, Stop, Value,
};

/// Values in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// Nimbers that all fit 32 bits, as they nearly always do.
    Small(Vec<u32>),
    /// Any values, with `None` for a heap that the rules forbid.
    Any(Vec<Option<Value>>),
}

impl Column {
    /// The number of values.
    pub fn len(&self) -> usize {
        match self {
            Self::Small(values) => values.len(),
            Self::Any(values) => values.len(),
        }
    }

    /// Whether there is no value.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values, with `None` for a heap that the rules forbid.
    pub fn iter(&self) -> impl Iterator<Item = Option<Value>> {
        (0..self.len()).map(|index| match self {
            Self::Small(values) => Some(u64::from(values[index]).into()),
            Self::Any(values) => values[index].clone(),
        })
    }

    fn push(&mut self, run: Run<'_>) {
        match (&mut *self, run) {
            (Self::Small(values), Run::Small(run)) => values.extend_from_slice(run),
            (Self::Any(values), Run::Small(run)) => {
                values.extend(run.iter().map(|&value| Some(u64::from(value).into())));
            }
            (Self::Any(values), Run::Other(value)) => values.push(value),
            (Self::Small(_), Run::Other(value)) => {
                *self = Self::Any(self.iter().chain([value]).collect())
            }
        }
    }
}

impl Serialize for Column {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Small(values) => values.serialize(serializer),
            Self::Any(values) => values.serialize(serializer),
        }
    }
}

/// The values of consecutive heaps.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Values {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    /// The first heap.
    #[serde(serialize_with = "json::integer")]
    pub from: Natural,
    /// The values from that heap on. In misère play they are the misère Grundy values.
    pub values: Column,
    /// How they were found.
    pub method: String,
    /// How far they can be trusted.
    pub basis: Basis,
    /// The limit that ended the work before the last heap, if one did.
    #[serde(serialize_with = "stop_message", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Error>,
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PER_ROW: usize = 20;
        let last = &self.from + self.values.len().saturating_sub(1);
        let text = |value: Option<Value>| value.map_or("-".to_owned(), |value| value.to_string());
        let width = match &self.values {
            Column::Small(values) => values.iter().max().map(|largest| largest.to_string().len()),
            Column::Any(_) => self.values.iter().map(|value| text(value).len()).max(),
        };
        let (width, margin) = (width.unwrap_or(0), last.to_string().len());
        write!(f, "{}\nValues of heaps {} to {last}:", self.heading, self.from)?;
        for (index, value) in self.values.iter().enumerate() {
            if index.is_multiple_of(PER_ROW) {
                write!(f, "\n  {:>margin$}:", (&self.from + index).to_string())?;
            }
            write!(f, " {:>width$}", text(value))?;
        }
        writeln!(f, "\nBasis: {} ({})", self.basis, self.method)
    }
}

/// Computes the values of a one-heap game over a range of heaps.
///
/// If a limit is reached on the way, the report holds the values so far and names the limit.
///
/// ```
/// use sprague::{Column, Natural};
///
/// let heaps = Natural::ZERO..=Natural::from(5u8);
/// let report = sprague::values(&sprague::game("kayles")?, heaps, &Default::default())?;
/// assert_eq!(report.values, Column::Small(vec![0, 1, 2, 3, 1, 4]));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn values(game: &AnyGame, heaps: RangeInclusive<Natural>, options: &Options) -> Result<Values> {
    let count = count_heaps(game, &heaps)?;
    options.budget.check_memory(u128::from(count) * 4, "the list of values").map_err(|error| {
        error
            .with_help("allow more with --memory SIZE, or ask for a --summary, which keeps no list")
    })?;
    let (values, found) = match &options.checkpoint {
        None => list(game, heaps.start(), count, options)?,
        Some(path) => {
            let append = |values: &mut Vec<u32>, run: &[u32]| {
                values.extend_from_slice(run);
                Ok(())
            };
            let (mut values, found) =
                fold_values(game, (heaps.start(), count), (path, "values"), options, append)?;
            values.truncate(count as usize);
            (Column::Small(values), found)
        }
    };
    let (method, basis, stopped) = (found.method.into_owned(), found.basis, found.answer);
    let heading = Heading::of_game(game, options);
    Ok(Values { heading, from: heaps.start().clone(), values, method, basis, stopped })
}

fn list(
    game: &AnyGame,
    from: &Natural,
    count: u64,
    options: &Options,
) -> Result<(Column, Known<Option<Error>>)> {
    let mut values = Column::Small(Vec::with_capacity(count.min(1 << 28) as usize));
    let found = each_run(game, from, count, options, &mut |run| {
        if let Run::Other(value) = &run {
            let digits =
                value.as_ref().and_then(Value::nimber).map_or(0, |n| n.size().as_words().len());
            let bytes = size_of::<Option<Value>>() + 8 * digits;
            options.budget.check_memory(u128::from(count) * bytes as u128, "the list of values")?;
        }
        values.push(run);
        Ok(())
    })?;
    Ok((values, found))
}

/// The values of the next heaps.
pub(super) enum Run<'a> {
    Small(&'a [u32]),
    Other(Option<Value>),
}

pub(super) fn require_one_heap(game: &AnyGame) -> Result<()> {
    if game.shape() == Shape::Heap {
        return Ok(());
    }
    let help = match game.shape() {
        Shape::Other => {
            "add a family with one free size n, as in `cram 3xn` or `node-kayles path:n`"
        }
        _ => "`table` gives the values of a game with several coordinates",
    };
    Err(Error::input(format!("a position of {} is not a single heap", game.name())).with_help(help))
}

pub(super) fn count_heaps(game: &AnyGame, heaps: &RangeInclusive<Natural>) -> Result<u64> {
    require_one_heap(game)?;
    let (from, to) = (heaps.start(), heaps.end());
    if from > to {
        return Err(Error::input(format!("the first heap, {from}, is beyond the last, {to}")));
    }
    u64::try_from(to - from + 1u8).ok().filter(|&count| count <= 1 << 48).ok_or_else(|| {
        Error::too_large("the range is over the limit of 2^48 heaps")
            .with_help("narrow it with --from and --to, or ask for the `period`")
    })
}

/// Hands `sink` the values of `count` heaps in order. The answer is the limit that cut them short,
/// if one did after the first value.
pub(super) fn each_run(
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
    let tabulated = super::ranges::stream_heaps(game, from, count, &mut planner, trail, sink)?;
    for done in tabulated..count {
        if done.is_multiple_of(64) {
            options.budget.check()?;
            options.budget.report("heaps", done, Some(count), "");
        }
        let value = match (game.position(&[from + done]), options.convention) {
            (Err(error), _) if error.is_limit() => return Err(error),
            (Err(_), _) => None,
            (Ok(heap), Convention::Normal) => Some(trail.take(planner.part_value(&heap)?)),
            (Ok(heap), Convention::Misere) => {
                Some(misere_value(&[heap], &nim, &mut planner, trail)?)
            }
        };
        match value.as_ref().and_then(|value| u32::try_from(value.nimber()?.size()).ok()) {
            Some(small) => sink(Run::Small(&[small]))?,
            None => sink(Run::Other(value))?,
        }
    }
    Ok(())
}

/// The misère Grundy value: the one Nim heap beside which `parts` lose misère play.
pub(super) fn misere_value(
    parts: &[Part],
    nim: &AnyGame,
    planner: &mut Planner,
    trail: &mut Trail,
) -> Result<Value> {
    if let Some(tame) = planner.tame_sum(parts)? {
        let tame = trail.take(tame);
        return Ok((tame.value ^ u64::from(tame.fickle).into()).into());
    }
    let mut size = 0;
    loop {
        let sum = [parts, &[nim.at_numbers(&[size])?]].concat();
        let Known { answer, basis, .. } = planner.outcome(&sum, Convention::Misere)?;
        // Each size may be settled by another method, and a list of them all would say nothing.
        let method = "the Nim heap beside which each position loses misère play";
        match trail.take(Known::new(answer, basis, method)) {
            Outcome::P => return Ok(size.into()),
            Outcome::N if size.is_power_of_two() && has_fewer_moves(parts, size, planner)? => {
                // A mex is at most the number of options, so these moves are not ordinary ones.
                let heap = itertools::join(parts, " + ");
                return Err(Error::input(format!(
                    "{heap} has no misère value: misère theory does not cover entailing or \
                     carry-on moves"
                )));
            }
            Outcome::N => size += 1,
            Outcome::D => {
                let heap = itertools::join(parts, " + ");
                return Err(Error::input(format!(
                    "{heap} can be drawn, so it has no misère value"
                )));
            }
        }
    }
}

fn has_fewer_moves(parts: &[Part], than: u64, planner: &Planner) -> Result<bool> {
    let mut count = 0;
    for part in parts {
        part.each_move(planner.budget(), |_| {
            count += 1;
            if count < than { Ok(()) } else { Err(Stop::Enough) }
        })?;
    }
    Ok(count < than)
}
