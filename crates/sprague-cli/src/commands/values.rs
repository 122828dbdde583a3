use clap::Args;
use sprague::{Column, Game, Natural, Question, Report, Request, Result, TableEntry, Topic, Value};

use super::{GameArguments, Verdict};
use crate::flags::natural;
use crate::formats::Format;
use crate::formats::bfile::{self, Bfile};
use crate::formats::{csv, npy};
use crate::output::Output;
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
    pub fn request(&self) -> Request {
        Request {
            from: Some(self.from.clone()),
            to: Some(self.to.clone()),
            summary: self.summary,
            ..Request::new(Question::Values)
        }
    }

    pub fn run(&self, session: &Session) -> Result<Verdict> {
        let game = self.game.read(session)?;
        let listed = [Format::Csv, Format::Bfile, Format::Npy, Format::Png, Format::Svg];
        let format = session.output.choose(if self.summary { &[Format::Csv] } else { &listed })?;
        let title = format!("Grundy values of {}", game.name());
        let report = session.answer(Topic::Game(game))?;
        session.output.deliver(&report, |output| match (&*report, format) {
            (Report::Summary(summary), Format::Csv) => {
                let bars = summary.histogram.iter();
                let rows = bars.map(|bar| [bar.value.to_string(), bar.count.to_string()]);
                output.write(|out| csv::write(out, ["value", "count"], rows))
            }
            (Report::Values(report), Format::Csv) => {
                let rows = report.values.iter().enumerate().map(|(index, value)| {
                    let cell = value.map_or(String::new(), |value| value.to_string());
                    [(&report.from + index).to_string(), cell]
                });
                output.write(|out| csv::write(out, ["heap", "grundy"], rows))
            }
            (Report::Values(report), Format::Bfile) => write_bfile(output, report),
            (Report::Values(report), Format::Npy) => write_npy(output, &report.values),
            (Report::Values(report), Format::Png | Format::Svg) => {
                output.picture(&SequencePlot { title, report })
            }
            (report, _) => output.report(report),
        })
    }
}

/// Forbidden heaps at either end of the range only move the ends of the sequence.
fn write_bfile(output: &Output, report: &sprague::Values) -> Result<()> {
    let values = match &report.values {
        Column::Small(values) => {
            let terms = values.iter().map(|&value| value.into());
            let file = Bfile::new(report.from.clone(), terms, report.basis)?;
            return output.write(|out| file.write(out));
        }
        Column::Any(values) => values,
    };
    let start = values.iter().position(Option::is_some).unwrap_or(0);
    let end = values.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let term = |index: usize| -> Result<Natural> {
        let refusal = |why| bfile::refusal(format!("heap {} {why}", &report.from + index));
        let value = values[index].as_ref();
        let value = value.ok_or_else(|| refusal("is forbidden, which leaves a gap".to_owned()))?;
        let nimber = value.nimber().ok_or_else(|| refusal(format!("has the value {value}")))?;
        Ok(nimber.size().clone())
    };
    // Going over the terms twice saves holding a copy of them.
    (start..end).try_for_each(|index| term(index).map(drop))?;
    let file = Bfile::new(&report.from + start, (start..end).flat_map(term), report.basis)?;
    output.write(|out| file.write(out))
}

fn write_npy(output: &Output, column: &Column) -> Result<()> {
    let shape = [column.len()];
    match column {
        Column::Small(values) => {
            output.write(|out| npy::write(out, &shape, values.iter().map(|&value| value.into())))
        }
        Column::Any(values) => {
            let integer = |value: &Option<Value>| {
                value.clone().map_or(TableEntry::Illegal, TableEntry::Value).to_integer()
            };
            values.iter().try_for_each(|value| integer(value).map(drop))?;
            output.write(|out| npy::write(out, &shape, values.iter().flat_map(integer)))
        }
    }
}
