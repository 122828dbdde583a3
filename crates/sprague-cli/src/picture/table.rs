//! A table in colour. Two coordinates are the axes, and the others choose the panel.

use std::ops::RangeInclusive;

use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use sprague::{Outcome, Table, TableEntry, Value};

use super::{Canvas, Drawn, FONT, PALETTE, Picture};

const SIDE: u32 = 960;
const LEGEND_WIDTH: u32 = 200;
const MAX_PANELS: u64 = 16;
/// The most blocks across the picture; an SVG has an element for each.
const MAX_BLOCKS: (u64, u64) = (840, 240);
/// Colours for values above zero, between which the rest are mixed. Zero is black.
const RAMP: [(f64, f64, f64); 4] =
    [(70., 90., 190.), (40., 170., 160.), (150., 210., 80.), (250., 230., 60.)];
/// With no more values than this, the legend lists each.
const FEW_VALUES: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
enum Shade {
    Value(f64),
    Loony,
    Infinite,
    Illegal,
    Undecided,
}

struct Panel {
    caption: String,
    /// By column, then by row.
    blocks: Vec<Vec<Shade>>,
}

pub struct TablePicture {
    title: String,
    has_outcomes: bool,
    axes: [(String, RangeInclusive<u64>); 2],
    /// How many positions a block spans along each axis.
    steps: [u64; 2],
    panels: Vec<Panel>,
    largest: f64,
}

fn shade(entry: &TableEntry) -> Shade {
    match entry {
        TableEntry::Value(Value::Nimber(nimber)) => Shade::Value(nimber.size().to_f64().value()),
        TableEntry::Value(Value::Loony) => Shade::Loony,
        TableEntry::Value(_) => Shade::Infinite,
        TableEntry::Illegal => Shade::Illegal,
        _ => Shade::Undecided,
    }
}

fn length(range: &RangeInclusive<u64>) -> u64 {
    range.end() - range.start() + 1
}

impl TablePicture {
    pub fn new(game: &str, table: &Table, is_vector: bool) -> Self {
        let coordinates = table.coordinates();
        let by_freedom = (0..coordinates.len())
            .sorted_by_key(|&axis| length(&coordinates[axis].1) == 1)
            .collect_vec();
        let (shown, sliced) = by_freedom.split_at(by_freedom.len().min(2));
        let slices: u64 = sliced.iter().map(|&axis| length(&coordinates[axis].1)).product();
        let count = slices.min(MAX_PANELS);
        let axis = |place: usize| {
            shown.get(place).map_or((String::new(), 0..=0), |&axis| {
                (coordinates[axis].0.to_owned(), coordinates[axis].1.clone())
            })
        };
        let most =
            if is_vector { MAX_BLOCKS.1 } else { MAX_BLOCKS.0 } / columns(count as usize) as u64;
        let what = if table.has_outcomes() { "Losing positions" } else { "Grundy values" };
        let sample =
            if count < slices { format!(" ({count} of {slices} slices)") } else { String::new() };
        let play = if table.heading.convention == sprague::Convention::Misere {
            ", misère play"
        } else {
            ""
        };
        let mut picture = Self {
            title: format!("{what} of {game}{play}{sample}"),
            has_outcomes: table.has_outcomes(),
            steps: [0, 1].map(|place| length(&axis(place).1).div_ceil(most)),
            axes: [axis(0), axis(1)],
            panels: Vec::new(),
            largest: 1.0,
        };
        for panel in 0..count {
            let (mut at, mut rank) =
                (vec![0; coordinates.len()], panel * (slices - 1) / (count - 1).max(1));
            for &axis in sliced.iter().rev() {
                let range = &coordinates[axis].1;
                (at[axis], rank) = (range.start() + rank % length(range), rank / length(range));
            }
            let caption = sliced
                .iter()
                .sorted()
                .map(|&axis| format!("{} = {}", coordinates[axis].0, at[axis]))
                .join(", ");
            let blocks = picture.blocks(|point| {
                shown.iter().zip(point).for_each(|(&axis, value)| at[axis] = value);
                table.entry(&at)
            });
            picture.panels.push(Panel { caption, blocks });
        }
        let values = picture
            .shades()
            .filter_map(|shade| if let Shade::Value(value) = shade { Some(value) } else { None });
        Self { largest: values.fold(1.0, f64::max), ..picture }
    }

    /// A block shows its first position, or in a picture of outcomes a losing one if it has any.
    fn blocks(&self, mut entry: impl FnMut([u64; 2]) -> TableEntry) -> Vec<Vec<Shade>> {
        let [(_, across), (_, up)] = &self.axes;
        let mut block = |x: u64, y: u64| {
            let (xs, ys) = (
                x..=(x + self.steps[0] - 1).min(*across.end()),
                y..=(y + self.steps[1] - 1).min(*up.end()),
            );
            let loses = |&(x, y): &(u64, u64)| {
                entry([x, y]).value().is_some_and(|value| value.outcome() == Outcome::P)
            };
            let losing = self.has_outcomes.then(|| xs.cartesian_product(ys).find(loses)).flatten();
            shade(&entry(losing.unwrap_or((x, y)).into()))
        };
        let starts = |axis: usize| self.axes[axis].1.clone().step_by(self.steps[axis] as usize);
        starts(0).map(|x| starts(1).map(|y| block(x, y)).collect()).collect()
    }

    fn shades(&self) -> impl Iterator<Item = Shade> {
        self.panels.iter().flat_map(|panel| panel.blocks.iter().flatten().copied())
    }

    fn colour(&self, shade: Shade) -> RGBColor {
        match shade {
            Shade::Value(0.0) => BLACK,
            Shade::Value(_) if self.has_outcomes => RGBColor(240, 240, 232),
            Shade::Value(value) => {
                let place = (value - 1.0) / (self.largest - 1.0).max(1.0) * (RAMP.len() - 1) as f64;
                let lower = (place as usize).min(RAMP.len() - 2);
                let (a, b, mix) = (RAMP[lower], RAMP[lower + 1], place - lower as f64);
                let channel = |a: f64, b: f64| (a + (b - a) * mix) as u8;
                RGBColor(channel(a.0, b.0), channel(a.1, b.1), channel(a.2, b.2))
            }
            Shade::Loony => PALETTE[3],
            Shade::Infinite => PALETTE[1],
            Shade::Illegal => WHITE,
            Shade::Undecided => RGBColor(150, 150, 150),
        }
    }

    fn draw_panel<B: DrawingBackend>(&self, panel: &Panel, canvas: &Canvas<B>) -> Drawn<B> {
        // The axes count from the first position, so that far ranges keep their precision.
        let [(across, xs), (up, ys)] = &self.axes;
        let (width, height) = (length(xs) as f64, length(ys) as f64);
        let mut builder = ChartBuilder::on(canvas);
        if !panel.caption.is_empty() {
            builder.caption(&panel.caption, (FONT, 15));
        }
        let (is_alone, margins) =
            (self.panels.len() == 1, 18 + 9 * ys.end().to_string().len() as u32);
        let builder = builder.margin(10).x_label_area_size(40).y_label_area_size(margins + 10);
        let mut chart = builder.build_cartesian_2d(-0.5..width - 0.5, -0.5..height - 0.5)?;
        let label = |first: u64| {
            move |offset: &f64| match offset.fract() == 0.0 {
                true => (first + *offset as u64).to_string(),
                false => String::new(),
            }
        };
        let (ticks, size) = if is_alone { (10, 16) } else { (5, 12) };
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(ticks.min(length(xs) as usize))
            .y_labels(ticks.min(length(ys) as usize))
            .x_desc(across)
            .y_desc(up)
            .label_style((FONT, size))
            .x_label_formatter(&label(*xs.start()))
            .y_label_formatter(&label(*ys.start()))
            .draw()?;
        let corner = |column: usize, row: usize| {
            let (x, y) = (column as u64 * self.steps[0], row as u64 * self.steps[1]);
            ((x as f64).min(width) - 0.5, (y as f64).min(height) - 0.5)
        };
        for (column, shades) in panel.blocks.iter().enumerate() {
            let mut row = 0;
            let runs = shades.iter().map(|&shade| self.colour(shade)).dedup_with_count();
            chart.draw_series(runs.map(|(count, colour)| {
                row += count;
                Rectangle::new(
                    [corner(column, row), corner(column + 1, row - count)],
                    colour.filled(),
                )
            }))?;
        }
        Ok(())
    }

    fn legend(&self) -> Vec<(Shade, String)> {
        let steps = self.largest.min(FEW_VALUES);
        let values = (0..steps as u32).map(|step| {
            (1.0 + f64::from(step) * (self.largest - 1.0) / (steps - 1.0).max(1.0)).round()
        });
        let mut keys = match self.has_outcomes {
            true => vec![
                (Shade::Value(0.0), "losing (P)".to_owned()),
                (Shade::Value(1.0), "winning (N)".to_owned()),
            ],
            false => [(Shade::Value(0.0), "0 (losing)".to_owned())]
                .into_iter()
                .chain(values.map(|value| (Shade::Value(value), value.to_string())))
                .collect(),
        };
        let infinite = if self.has_outcomes { "draw (D)" } else { "infinite" };
        let others = [
            (Shade::Loony, "loony"),
            (Shade::Infinite, infinite),
            (Shade::Illegal, "no position"),
            (Shade::Undecided, "undecided"),
        ];
        let present = others.into_iter().filter(|(other, _)| self.shades().contains(other));
        keys.extend(present.map(|(shade, name)| (shade, name.to_owned())));
        keys
    }
}

fn columns(panels: usize) -> usize {
    (panels as f64).sqrt().ceil() as usize
}

impl Picture for TablePicture {
    fn size(&self) -> (u32, u32) {
        let columns = columns(self.panels.len());
        let height = SIDE * self.panels.len().div_ceil(columns) as u32 / columns as u32;
        (SIDE + LEGEND_WIDTH, if self.axes[1].0.is_empty() { SIDE / 2 } else { height + 40 })
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let (plots, legend) = canvas.titled(&self.title, (FONT, 24))?.split_horizontally(SIDE);
        let columns = columns(self.panels.len());
        let areas = plots.split_evenly((self.panels.len().div_ceil(columns), columns));
        self.panels
            .iter()
            .zip(&areas)
            .try_for_each(|(panel, area)| self.draw_panel(panel, area))?;
        let style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Left, VPos::Center));
        for (top, (shade, name)) in (20..).step_by(26).zip(self.legend()) {
            let key = [(20, top), (44, top + 20)];
            legend.draw(&Rectangle::new(key, self.colour(shade).filled()))?;
            legend.draw(&Rectangle::new(key, BLACK.mix(0.4)))?;
            legend.draw_text(&name, &style, (54, top + 10))?;
        }
        Ok(())
    }
}
