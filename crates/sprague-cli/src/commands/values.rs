use clap::Args;
use sprague::{AnyGame, Column, Error, Game, Natural, Result, TableEntry, Value};

use super::{GameArguments, Verdict};
use crate::flags::natural;
use crate::formats::{csv, npy};
use crate::output::{Format, Output};
use crate::picture::sequence::SequencePlot;
use crate::session::Session;

/// The Grundy values of a range of heaps
#[derive(Args)]
pub struct Values {
    #[command(flatten)]
    game: GameArguments,
    /// The last heap
    #[arg(long, value_name = "N", value_parser = natural, allow_negative_numbers = true)]
    to: Natural,
    /// The first heap
    #[arg(long, value_name = "M", default_value = "0", value_parser = natural, allow_negative_numbers = true)]
    from: Natural,
    /// Give the histogram, the largest value and the rare heaps in place of the list
    #[arg(long)]
    summary: bool,
}

impl Values {
    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let game = self.game.read(session)?;
        if self.summary { self.summarise(&game, session) } else { self.list(&game, session) }
    }

    fn list(&self, game: &AnyGame, session: &Session) -> Result<Verdict> {
        let output = &session.output;
        let format =
            output.choose(&[Format::Csv, Format::Bfile, Format::Npy, Format::Png, Format::Svg])?;
        let report = sprague::values(game, self.from.clone()..=self.to.clone(), &session.options)?;
        let mut pairs =
            report.values.iter().enumerate().map(|(index, value)| (&report.from + index, value));
        match format {
            Format::Csv => {
                let cell =
                    |value: Option<Value>| value.map_or(String::new(), |value| value.to_string());
                let rows = pairs.map(|(heap, value)| [heap.to_string(), cell(value)]);
                output.write(|out| csv::write(out, ["heap", "grundy"], rows))?;
            }
            Format::Bfile => output.write(|out| {
                pairs.try_for_each(|(heap, value)| {
                    value.map_or(Ok(()), |value| writeln!(out, "{heap} {value}"))
                })
            })?,
            Format::Npy => write_npy(output, &report.values)?,
            Format::Png | Format::Svg => {
                let title = format!("Grundy values of {}", game.name());
                output.picture(&SequencePlot { title, report: &report })?;
            }
            _ => output.report(&report)?,
        }
        Verdict::unless_stopped(report.stopped)
    }

    fn summarise(&self, game: &AnyGame, session: &Session) -> Result<Verdict> {
        let format = session.output.choose(&[Format::Csv])?;
        let summary =
            sprague::summary(game, self.from.clone()..=self.to.clone(), &session.options)?;
        let rows =
            summary.histogram.iter().map(|bar| [bar.value.to_string(), bar.count.to_string()]);
        match format {
            Format::Csv => session.output.write(|out| csv::write(out, ["value", "count"], rows))?,
            _ => session.output.report(&summary)?,
        }
        Verdict::unless_stopped(summary.stopped)
    }
}

fn write_npy(output: &Output, column: &Column) -> Result<()> {
    let shape = [column.len()];
    match column {
        Column::Small(values) => {
            output.write(|out| npy::write(out, &shape, values.iter().map(|&value| value.into())))
        }
        Column::Any(values) => {
            let integers = values
                .iter()
                .map(|value| {
                    value.clone().map_or(TableEntry::Illegal, TableEntry::Value).to_integer()
                })
                .collect::<Result<Vec<_>, Error>>()?;
            output.write(|out| npy::write(out, &shape, integers.into_iter()))
        }
    }
}
