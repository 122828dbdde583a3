//! `table`, `losing` and `check`: the commands about every position in a range.

use std::ops::RangeInclusive;

use clap::Args;
use itertools::Itertools;
use sprague::{
    Error, Game, LosingReport, Natural, Question, Report, Request, Result, Table, TableEntry, Topic,
};

use super::columns::{ColumnArguments, write_csv, write_terms};
use super::{GameArguments, Verdict};
use crate::flags::{count, natural};
use crate::formats::Format;
use crate::formats::bfile::{self, Bfile};
use crate::formats::npy;
use crate::output::Output;
use crate::picture::table::TablePicture;
use crate::session::{Session, answer};

#[derive(Args)]
struct RangeArguments {
    #[command(flatten)]
    game: GameArguments,
    /// The greatest value of every coordinate that has no slice
    #[arg(long, required_unless_present = "slice", value_name = "N", value_parser = natural, allow_negative_numbers = true)]
    to: Option<Natural>,
    /// The least value of every coordinate
    #[arg(long, value_name = "M", default_value = "0", value_parser = natural, allow_negative_numbers = true)]
    from: Natural,
    /// How many heaps, in a game that allows any number or in a sum of heaps
    #[arg(long, value_name = "K", value_parser = count)]
    heaps: Option<u64>,
    /// Take ascending tuples only
    #[arg(long)]
    sorted: bool,
    /// Give one coordinate its own value or range, as in z=3 or y=1..5; may be repeated
    #[arg(long, value_name = "NAME=RANGE", value_parser = slice)]
    slice: Vec<(String, RangeInclusive<Natural>)>,
}

fn slice(text: &str) -> Result<(String, RangeInclusive<Natural>), String> {
    let text = text.replace('…', "..").replace("...", "..");
    let (name, range) = text.split_once('=').ok_or("write it as in z=3 or y=1..5")?;
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    Ok((name.trim().to_owned(), natural(first)?..=natural(last)?))
}

impl RangeArguments {
    fn request(&self, question: Question) -> Request {
        Request {
            from: Some(self.from.clone()),
            to: self.to.clone(),
            heaps: self.heaps,
            sorted: self.sorted,
            slice: self.slice.clone(),
            ..Request::new(question)
        }
    }

    /// Answers a request for a table, and writes it.
    fn table(&self, request: &Request, format: Format, session: &Session) -> Result<Verdict> {
        let (topic, output) = (self.game.topic(session)?, &session.output);
        let name = match &topic {
            Topic::Game(game) => game.name(),
            _ => self.game.text.clone(),
        };
        let report = answer(request, topic, &session.options)?;
        output.deliver(&report, |output| match (&*report, format) {
            (Report::Table(table), Format::Csv) => write_csv(output, table),
            (Report::Table(table), Format::Bfile) => write_antidiagonals(output, table),
            (Report::Table(table), Format::Npy) => write_npy(output, table),
            (Report::Table(table), Format::Png | Format::Svg) => {
                output.check_room_to_draw(TablePicture::bytes(table))?;
                let is_vector = format == Format::Svg;
                output.picture(&TablePicture::new(&name, table, is_vector, &output.style)?)
            }
            (report, _) => output.report(report),
        })
    }
}

/// The values of every position in a range, as text, data or a picture
#[derive(Args)]
pub struct Tabulate {
    #[command(flatten)]
    range: RangeArguments,
    /// Give the outcomes (P, N or D) in place of the values
    #[arg(long)]
    outcomes: bool,
    #[command(flatten)]
    columns: ColumnArguments,
}

impl Tabulate {
    pub fn request(&self) -> Request {
        let column = self.columns.column.clone();
        Request { outcomes: self.outcomes, column, ..self.range.request(Question::Table) }
    }

    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let formats =
            [Format::Csv, Format::Bfile, Format::Npy, Format::Png, Format::Svg, Format::Latex];
        let format = session.output.choose(&formats)?;
        self.columns.check(format)?;
        self.range.table(&session.request, format, session)
    }
}

/// As the OEIS reads a square array: T(0, 0), T(0, 1), T(1, 0), T(0, 2), and so on through the
/// antidiagonals that the table holds whole. The first index is that of the first row.
fn write_antidiagonals(output: &Output, table: &Table) -> Result<()> {
    let ranges = table.coordinates().into_iter().map(|(_, range)| range).collect_vec();
    let free =
        (0..ranges.len()).filter(|&axis| ranges[axis].start() < ranges[axis].end()).collect_vec();
    let lengths = free.iter().map(|&axis| ranges[axis].clone().count()).collect_vec();
    let count = match lengths[..] {
        [] => 1,
        [length] => length,
        [rows, columns] => rows.min(columns) * (rows.min(columns) + 1) / 2,
        _ => {
            return Err(bfile::refusal("over two coordinates vary")
                .with_help("fix the others with --slice"));
        }
    };
    let offsets = |term: usize| match lengths.len() {
        2 => {
            let diagonal = ((8 * term + 1).isqrt() - 1) / 2;
            let row = term - diagonal * (diagonal + 1) / 2;
            [row, diagonal - row]
        }
        _ => [term, 0],
    };
    let first = Natural::from(*ranges[free.first().copied().unwrap_or(0)].start());
    if let Some(column) = table.columns.last() {
        let place = |term| {
            offsets(term).iter().zip(&lengths).fold(0, |place, (at, length)| place * length + at)
        };
        return write_terms(output, ("term", &first, count), table.basis, |term| {
            bfile::of_column(column, place(term))
        });
    }
    write_terms(output, ("term", &first, count), table.basis, |term| {
        let mut at = ranges.iter().map(|range| *range.start()).collect_vec();
        free.iter().zip(offsets(term)).for_each(|(&axis, offset)| at[axis] += offset as u64);
        match table.entry(&at) {
            TableEntry::Undecided => Err("is undecided".to_owned()),
            entry => bfile::of_value(entry.value()),
        }
    })
}

fn write_npy(output: &Output, table: &Table) -> Result<()> {
    let shape = table.coordinates().into_iter().map(|(_, range)| range.count()).collect_vec();
    let mut failure: Option<Error> = None;
    let written = output.write(|out| {
        let written = table
            .entries()
            .map(|entry| entry.to_integer())
            .process_results(|integers| npy::write(out, &shape, integers));
        written.unwrap_or_else(|error| Err(std::io::Error::other(failure.insert(error).clone())))
    });
    failure.map_or(written, Err)
}

/// The positions in a range that the player to move loses
#[derive(Args)]
#[command(mut_arg("to", |to| to.required_unless_present("first")))]
pub struct Losing {
    #[command(flatten)]
    range: RangeArguments,
    /// Count them without listing them
    #[arg(long)]
    count: bool,
    /// List the first N, by their largest coordinate; --to may then be left out
    #[arg(long, value_name = "N", value_parser = count)]
    first: Option<u64>,
    #[command(flatten)]
    columns: ColumnArguments,
    /// Keep only the positions at which a condition holds, as in 'y == 2 * x'
    #[arg(long = "if", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
}

impl Losing {
    pub fn request(&self) -> Request {
        let (first, column) = (self.first, self.columns.column.clone());
        Request {
            count: self.count,
            first,
            column,
            condition: self.condition.clone(),
            ..self.range.request(Question::Losing)
        }
    }

    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let listed = [Format::Csv, Format::Bfile, Format::Png, Format::Svg, Format::Latex];
        let format = session.output.choose(if self.count { &[] } else { &listed })?;
        self.columns.check(format)?;
        if let Format::Png | Format::Svg = format {
            if self.first.is_some() {
                return Err(Error::input(
                    "a picture shows a whole range; give --to in place of --first",
                ));
            }
            let table =
                Request { question: Question::Table, outcomes: true, ..session.request.clone() };
            return self.range.table(&table, format, session);
        }
        let report = session.answer(self.range.game.topic(session)?)?;
        session.output.deliver(&report, |output| match (&*report, format) {
            (Report::Losing(losing), Format::Csv) => write_csv(output, losing),
            (Report::Losing(losing), Format::Bfile) => write_bfile(output, losing),
            (report, _) => output.report(report),
        })
    }
}

fn write_bfile(output: &Output, losing: &LosingReport) -> Result<()> {
    if losing.undecided > 0 {
        let gaps = "some positions are undecided, so terms may be missing";
        return Err(losing.stopped.clone().unwrap_or_else(|| bfile::refusal(gaps)));
    }
    if let Some(column) = losing.columns.last() {
        let places = ("term", &Natural::ONE, column.values().len());
        return write_terms(output, places, losing.basis, |at| bfile::of_column(column, at));
    }
    let terms = losing.positions.iter().flatten().flatten().cloned();
    let file = Bfile::new(Natural::ONE, terms, losing.basis)?;
    output.write(|out| file.write(out))
}

/// Test a formula on every position in a range, and find the least counterexample
#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    range: RangeArguments,
    /// A condition on the coordinates, P, N, D and grundy, as in 'P == (abs(x - y) <= 1)'
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    claim: String,
}

impl Check {
    pub fn request(&self) -> Request {
        Request { claim: Some(self.claim.clone()), ..self.range.request(Question::Check) }
    }

    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let topic = self.range.game.topic(session)?;
        session.output.choose(&[Format::Latex])?;
        session.output.deliver_report(&*session.answer(topic)?)
    }
}
