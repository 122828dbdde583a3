//! The values of a range of heaps.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use sprague_core::value::{Known, json};

use super::Heading;
use super::eval::{ComputedColumn, write_rows};
use super::heading::stop_message;
use crate::planner::resume::{fold_values, is_saved_by_searches};
use crate::planner::streams::{Run, each_run};
use crate::{
    AnyGame, Basis, Budget, Error, Game, Natural, Options, Remedy, Result, Setting, Shape, Value,
};

const LIST: &str = "the list of values";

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

    /// Adds to a list that will have `count` values in all.
    fn push(&mut self, run: Run<'_>, count: u64, budget: &Budget) -> Result<()> {
        if let Run::Other(Some(Value::Nimber(value))) = &run {
            let bytes = size_of::<Option<Value>>() + size_of_val(value.size().as_words());
            budget.check_memory(u128::from(count) * bytes as u128, LIST)?;
        }
        match (&mut *self, run) {
            (Self::Small(values), Run::Small(run)) => values.extend_from_slice(run),
            (Self::Any(values), Run::Small(run)) => {
                values.extend(run.iter().map(|&value| Some(u64::from(value).into())));
            }
            (Self::Any(values), Run::Other(value)) => values.push(value),
            (Self::Small(_), Run::Other(value)) => {
                let mut values = with_room(count, budget)?;
                values.extend(self.iter().chain([value]));
                *self = Self::Any(values);
            }
        }
        Ok(())
    }
}

/// An empty list that need not grow before it holds `count` values.
fn with_room<T>(count: u64, budget: &Budget) -> Result<Vec<T>> {
    let mut values = Vec::new();
    let reserved = budget.reserve(&mut values, count.try_into().unwrap_or(usize::MAX), LIST);
    reserved.map(|()| values).map_err(suggest_summary)
}

fn suggest_summary(error: Error) -> Error {
    let summary = Remedy::from("ask for a ") + Setting::Summary + ", which keeps no list";
    let remedy = error.remedy().map_or(summary.clone(), |more| more.clone().or(summary));
    error.with_help(remedy)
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
    /// The expressions that were asked for at each position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<ComputedColumn>,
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
        if !self.columns.is_empty() {
            write_rows(f, self)?;
        }
        for (index, value) in self.values.iter().enumerate().take_while(|_| self.columns.is_empty())
        {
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
    options.budget.check_room(u128::from(count) * 4, LIST).map_err(suggest_summary)?;
    let (values, found) =
        match options.checkpoint.as_ref().filter(|_| !is_saved_by_searches(game, options)) {
            None => list(game, heaps.start(), count, options)?,
            Some(path) => {
                let append = |values: &mut Vec<u32>, run: &[u32]| {
                    options.budget.reserve(values, run.len(), LIST)?;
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
    Ok(Values {
        heading,
        from: heaps.start().clone(),
        values,
        columns: Vec::new(),
        method,
        basis,
        stopped,
    })
}

fn list(
    game: &AnyGame,
    from: &Natural,
    count: u64,
    options: &Options,
) -> Result<(Column, Known<Option<Error>>)> {
    let budget = &options.budget;
    let mut values = Column::Small(with_room(count, budget)?);
    let found = each_run(game, from, count, options, &mut |run| values.push(run, count, budget))?;
    Ok((values, found))
}

pub(super) fn require_one_heap(game: &AnyGame) -> Result<()> {
    if game.has_sequence() {
        return Ok(());
    }
    let help = match game.shape() {
        Shape::Other => {
            "add a family with one free size n, as in `cram 3xn` or `node-kayles path:n`".into()
        }
        _ => {
            Remedy::from("")
                + Setting::Question("table")
                + " gives the values of a game with several coordinates"
        }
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
        let narrow = Remedy::from("narrow it with ") + Setting::From + " and " + Setting::To;
        Error::too_large("the range is over the limit of 2^48 heaps")
            .with_help(narrow.or(Remedy::from("ask ") + Setting::Question("period")))
    })
}
