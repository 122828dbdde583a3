//! The values, or the outcomes, of a box of positions.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use sprague_core::table::{Mode, Region, Sheet, TableEntry};

use super::bounds::{Axis, Bounds, Space, undecided};
use crate::planner::Planner;
use crate::planner::growing::fill_in_reach;
use crate::planner::resume::is_saved_by_searches;
use crate::planner::tables::fill;
use crate::questions::Heading;
use crate::questions::eval::{ComputedColumn, write_rows};
use crate::questions::heading::stop_message;
use crate::{AnyGame, Basis, Budget, Error, Known, Meter, Options, Remedy, Result, Setting, Trail};

/// An entry for every position in a range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Table {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(flatten)]
    space: Space,
    #[serde(flatten)]
    entries: Entries,
    /// The expressions that were asked for at each position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<ComputedColumn>,
    /// How the entries were found.
    pub method: String,
    /// How far they can be trusted.
    pub basis: Basis,
    /// The limit that left some positions undecided, if one did.
    #[serde(serialize_with = "stop_message", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Error>,
}

#[derive(Clone, Debug)]
struct Entries {
    sheet: Sheet,
    region: Region,
    outcomes_only: bool,
    sorted: bool,
}

/// Computes the value of every position in a range. In misère play they are the misère Grundy
/// values, which are 0 at the losing positions.
///
/// ```
/// use sprague::{Bounds, TableEntry};
///
/// let game = sprague::game("game rook(x, y): symmetric; move (k, y) for k in 0..x - 1")?;
/// let table = sprague::table(&game, &Bounds::up_to(7u8), &Default::default())?;
/// assert_eq!(table.entry(&[3, 5]), TableEntry::Value(6.into()));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn table(game: &AnyGame, bounds: &Bounds, options: &Options) -> Result<Table> {
    Table::new(game, bounds, false, options)
}

/// Computes the outcome of every position in a range, which is often much quicker than its value.
pub fn outcomes(game: &AnyGame, bounds: &Bounds, options: &Options) -> Result<Table> {
    Table::new(game, bounds, true, options)
}

impl Table {
    fn new(
        game: &AnyGame,
        bounds: &Bounds,
        outcomes_only: bool,
        options: &Options,
    ) -> Result<Self> {
        let space = Space::new(game, bounds)?;
        let (region, mode) =
            (space.region()?, Mode { convention: options.convention, outcomes_only });
        if options.checkpoint.is_some() && (space.is_sum() || !is_saved_by_searches(game, options))
        {
            let message =
                "only a table of searched boards, graphs or words is saved in a checkpoint";
            let help = Remedy::from("leave out ") + Setting::Checkpoint;
            return Err(Error::input(message).with_help(help));
        }
        let mut planner = Planner::new(options);
        let (found, stopped) = match game.positions_grow() && !space.is_sum() {
            true => fill_in_reach(game, &region, mode, &mut planner)?,
            false => (fill(game, &region, mode, &mut planner)?, None),
        };
        let entries = Entries { sheet: found.answer, region, outcomes_only, sorted: space.sorted };
        let (heading, method) = (Heading::of_game(game, options), found.method.into_owned());
        let (columns, basis) = (Vec::new(), found.basis);
        let mut table = Self { heading, space, entries, columns, method, basis, stopped };
        if planner.cycles().is_used() && table.stopped.is_none() {
            table.stopped = undecided(
                table.entries().filter(|entry| *entry == TableEntry::Undecided).count() as u64,
            );
        }
        Ok(table)
    }

    /// The tables of a range of parameters as one. `titles` are those of their columns.
    pub(super) fn stacked(
        axes: &[Axis],
        mut tables: Vec<Self>,
        titles: &[String],
        heading: Heading,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut space, outcomes_only) = (tables[0].space.clone(), tables[0].has_outcomes());
        space.add_parameters(axes);
        let (region, mut trail, mut meter) =
            (space.region()?, Trail::default(), Meter::new(budget));
        let mut sheet = Sheet::blank(&region, budget)?;
        for (index, entry) in tables.iter().flat_map(Self::entries).enumerate() {
            meter.spend(20)?;
            sheet.set(index, entry, budget)?;
        }
        tables
            .iter()
            .for_each(|table| trail.take(Known::new((), table.basis, table.method.clone())));
        let Known { method, basis, .. } = trail.conclude(());
        let lengths = region.low.iter().zip(&region.high).map(|(low, high)| high - low + 1);
        let lengths = lengths.map(|length| length as usize).collect_vec();
        let column = |title: &String| {
            let pieces = tables.iter_mut().map(|table| table.columns.remove(0)).collect();
            ComputedColumn::stacked(title, pieces, &lengths)
        };
        let columns = titles.iter().map(column).collect();
        let entries = Entries { sheet, region, outcomes_only, sorted: false };
        let stopped = tables.into_iter().find_map(|table| table.stopped);
        Ok(Self { heading, space, entries, columns, method: method.into_owned(), basis, stopped })
    }

    pub(super) fn contents(&self) -> (&Space, &Sheet) {
        (&self.space, &self.entries.sheet)
    }

    /// The name and the range of each coordinate.
    pub fn coordinates(&self) -> Vec<(&str, RangeInclusive<u64>)> {
        let Region { low, high } = &self.entries.region;
        let axes = self.space.axes.iter().zip(low.iter().zip(high));
        axes.map(|(axis, (&low, &high))| (axis.name.as_str(), low..=high)).collect()
    }

    /// Whether it has outcomes in place of values.
    pub fn has_outcomes(&self) -> bool {
        self.entries.outcomes_only
    }

    /// The entry of a position. One outside the range is illegal.
    pub fn entry(&self, at: &[u64]) -> TableEntry {
        self.entries.get(at)
    }

    /// Every entry, with the last coordinate varying fastest.
    pub fn entries(&self) -> impl Iterator<Item = TableEntry> + '_ {
        let region = &self.entries.region;
        let mut at = region.low.clone();
        (0..region.count() as u64).map(move |_| {
            let entry = self.entries.inside(&at);
            region.advance(&mut at);
            entry
        })
    }

    /// An entry as the table prints it: a value, `P`, `N` or `D`, `-` if illegal, `?` if undecided.
    pub fn text(&self, entry: &TableEntry) -> String {
        match entry.value() {
            Some(value) if self.has_outcomes() => format!("{:?}", value.outcome()),
            _ => entry.to_string(),
        }
    }

    /// Writes the entries that start with `start`, as rows under a header.
    fn write_slice(&self, f: &mut fmt::Formatter<'_>, start: &[u64], width: usize) -> fmt::Result {
        let coordinates = self.coordinates();
        let [.., (row_name, rows), (column_name, columns)] = &coordinates[..] else {
            return Ok(());
        };
        if !start.is_empty() {
            let fixed =
                coordinates.iter().zip(start).map(|((name, _), value)| format!("{name} = {value}"));
            writeln!(f, "\n{}", fixed.format(", "))?;
        }
        let (corner, width) =
            (format!("{row_name}\\{column_name}"), width.max(columns.end().to_string().len()));
        let margin = corner.chars().count().max(rows.end().to_string().len()) + 2;
        write!(f, "{corner:>margin$} |")?;
        columns.clone().try_for_each(|column| write!(f, " {column:>width$}"))?;
        let mut at = [start, &[0, 0]].concat();
        for row in rows.clone() {
            write!(f, "\n{row:>margin$} |")?;
            for column in columns.clone() {
                at[start.len()..].copy_from_slice(&[row, column]);
                write!(f, " {:>width$}", self.text(&self.entries.inside(&at)))?;
            }
        }
        writeln!(f)
    }
}

impl Entries {
    fn get(&self, at: &[u64]) -> TableEntry {
        let Region { low, high } = &self.region;
        let is_inside =
            at.len() == low.len() && (0..at.len()).all(|i| (low[i]..=high[i]).contains(&at[i]));
        if is_inside { self.inside(at) } else { TableEntry::Illegal }
    }

    fn inside(&self, at: &[u64]) -> TableEntry {
        let index = self.sheet.index(at).filter(|_| !self.sorted || at.is_sorted());
        match index.map_or(TableEntry::Illegal, |index| self.sheet.entry(index)) {
            TableEntry::Value(value) if self.outcomes_only => {
                TableEntry::of_outcome(value.outcome())
            }
            entry => entry,
        }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PER_ROW: u64 = 20;
        let width = self.entries().map(|entry| self.text(&entry).len()).max().unwrap_or(1);
        let what = if self.has_outcomes() { "Outcomes" } else { "Values" };
        write!(f, "{}\n{what} for {}:", self.heading, self.space)?;
        if !self.columns.is_empty() {
            write_rows(f, self)?;
            return writeln!(f, "\nBasis: {} ({})", self.basis, self.method);
        }
        let Region { low, high } = &self.entries.region;
        if let ([low], [high]) = (&low[..], &high[..]) {
            let margin = high.to_string().len();
            for (heap, entry) in (*low..).zip(self.entries()) {
                if (heap - low).is_multiple_of(PER_ROW) {
                    write!(f, "\n  {heap:>margin$}:")?;
                }
                write!(f, " {:>width$}", self.text(&entry))?;
            }
        }
        writeln!(f)?;
        let outer = low.len().saturating_sub(2);
        let slices = Region { low: low[..outer].to_vec(), high: high[..outer].to_vec() };
        slices.each(|start| self.write_slice(f, start, width))?;
        writeln!(f, "Basis: {} ({})", self.basis, self.method)
    }
}

/// The entries whose first coordinates are these.
struct Nested<'a>(&'a Entries, smallvec::SmallVec<[u64; 4]>);

impl Serialize for Nested<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(entries, start) = self;
        let Region { low, high } = &entries.region;
        if start.len() < low.len() {
            let longer = |next| Nested(entries, start.iter().copied().chain([next]).collect());
            return serializer.collect_seq((low[start.len()]..=high[start.len()]).map(longer));
        }
        match entries.inside(start) {
            TableEntry::Value(value) if entries.outcomes_only => {
                value.outcome().serialize(serializer)
            }
            TableEntry::Value(value) => value.serialize(serializer),
            TableEntry::Illegal => serializer.serialize_none(),
            TableEntry::Undecided => serializer.serialize_str("undecided"),
        }
    }
}

impl Serialize for Entries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Entries", 1)?;
        fields.serialize_field("values", &Nested(self, Default::default()))?;
        fields.end()
    }
}
