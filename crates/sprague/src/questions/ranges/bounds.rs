//! Which positions a question is about.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::Serialize;
use sprague_core::text::word_list;
use sprague_core::value::json;
use sprague_engines::table::Region;

use crate::{AnyGame, Error, Game, Natural, Remedy, Result, Setting, Shape};

const MAX_HEAPS: usize = 1000;
const LARGEST_COORDINATE: u64 = 1 << 62;

/// A range of positions.
///
/// ```
/// let mut bounds = sprague::Bounds::up_to(29u8);
/// (bounds.heaps, bounds.sorted) = (Some(3), true);
/// let game = sprague::game("game sq(n): move n - k^2 for k in 1..isqrt(n)")?;
/// assert_eq!(sprague::count_losing(&game, &bounds, &Default::default())?.count, 1160u16.into());
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Bounds {
    /// The least value of every coordinate.
    pub from: Natural,
    /// The greatest.
    pub to: Natural,
    /// How many numbers a position has, in a game that allows any number or in a sum of heaps.
    pub heaps: Option<usize>,
    /// Whether only ascending tuples count.
    pub sorted: bool,
    /// Coordinates, by name, that have ranges of their own.
    pub slices: Vec<(String, RangeInclusive<Natural>)>,
    /// A condition on the coordinates, for the losing positions only: no others are kept or counted.
    pub condition: Option<String>,
    /// Whether no greatest value was given, so that each coordinate needs a slice.
    pub(crate) needs_slices: bool,
}

impl Bounds {
    /// Every coordinate from 0 to `to`.
    pub fn up_to(to: impl Into<Natural>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Axis {
    pub name: String,
    #[serde(serialize_with = "json::integer")]
    pub from: Natural,
    #[serde(serialize_with = "json::integer")]
    pub to: Natural,
}

/// Bounds that have been matched to a game.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Space {
    #[serde(rename = "coordinates")]
    pub axes: Vec<Axis>,
    pub sorted: bool,
    #[serde(skip)]
    pub game: AnyGame,
    /// How many of the first axes are parameters, which are never sorted.
    #[serde(skip)]
    parameters: usize,
}

/// What a claim calls so many numbers, unless the game has names of its own.
pub(crate) fn usual_names(count: usize) -> Vec<String> {
    match count {
        1 => vec!["n".to_owned()],
        2 | 3 => ["x", "y", "z"][..count].iter().map(|&name| name.to_owned()).collect(),
        _ => (0..count).map(|index| format!("h[{index}]")).collect(),
    }
}

fn count_axes(game: &AnyGame, heaps: Option<usize>) -> Result<usize> {
    let name = game.name();
    match (game.shape(), heaps) {
        (_, Some(0)) => Err(Error::input("a position has at least one heap")),
        (_, Some(count)) if count > MAX_HEAPS => {
            Err(Error::too_large(format!("{count} heaps are over the limit of {MAX_HEAPS}")))
        }
        (Shape::Heap, _) => Ok(heaps.unwrap_or(1)),
        (Shape::AnyLength, Some(count)) => Ok(count),
        (Shape::AnyLength, None) if game.has_sequence() => Ok(1),
        (Shape::AnyLength, None) => Err(Error::input(format!("{name} has any number of heaps"))
            .with_help(Remedy::from("say how many, as in ") + Setting::Heaps + " 3")),
        (Shape::Coordinates(count), _) if heaps.is_none_or(|heaps| heaps == count) => Ok(count),
        (Shape::Coordinates(count), _) => {
            Err(Error::input(format!("a position of {name} is always {count} numbers"))
                .with_help(Remedy::from("leave out ") + Setting::Heaps))
        }
        _ => Err(Error::input(format!("the positions of {name} are not lists of numbers"))
            .with_help(
                Remedy::from("") + Setting::Question("solve") + " takes one position at a time",
            )),
    }
}

impl Space {
    pub fn new(game: &AnyGame, bounds: &Bounds) -> Result<Self> {
        let count = count_axes(game, bounds.heaps)?;
        let own = game.coordinate_names().filter(|names| names.len() == count);
        let axis = |name| Axis { name, from: bounds.from.clone(), to: bounds.to.clone() };
        let mut axes =
            own.unwrap_or_else(|| usual_names(count)).into_iter().map(axis).collect_vec();
        let mut sliced = Vec::new();
        for (name, range) in &bounds.slices {
            let is_named = |(index, axis): (usize, &Axis)| {
                *name == axis.name || *name == format!("h[{index}]")
            };
            let Some(index) = axes.iter().enumerate().position(is_named) else {
                let names = word_list(axes.iter().map(|axis| &axis.name), "and");
                return Err(Error::input(format!("there is no coordinate `{name}`"))
                    .with_help(format!("the coordinates are {names}")));
            };
            if sliced.contains(&index) {
                return Err(Error::input(format!("the coordinate `{name}` has two slices")));
            }
            sliced.push(index);
            (axes[index].from, axes[index].to) = range.clone().into_inner();
        }
        if let Some(open) = (0..count).find(|axis| bounds.needs_slices && !sliced.contains(axis)) {
            let help =
                Remedy::from("give it a slice too").or(Remedy::from("end it with ") + Setting::To);
            let message = format!("the coordinate `{}` has no greatest value", axes[open].name);
            return Err(Error::input(message).with_help(help));
        }
        if let Some(Axis { name, from, to }) = axes.iter().find(|axis| axis.from > axis.to) {
            return Err(Error::input(format!(
                "the range of {name} is empty: {from} is beyond {to}"
            )));
        }
        Ok(Self { axes, sorted: bounds.sorted, game: game.clone(), parameters: 0 })
    }

    pub fn add_parameters(&mut self, axes: &[Axis]) {
        self.axes.splice(..0, axes.iter().cloned());
        self.parameters += axes.len();
    }

    /// Whether a position is several heaps of a one-heap game.
    pub fn is_sum(&self) -> bool {
        self.game.shape() == Shape::Heap && self.axes.len() > 1
    }

    pub fn is_cube(&self) -> bool {
        self.axes.iter().map(|axis| (&axis.from, &axis.to)).all_equal()
    }

    pub fn region(&self) -> Result<Region> {
        let small = |number: &Natural| {
            u64::try_from(number).ok().filter(|&small| small <= LARGEST_COORDINATE).ok_or_else(
                || {
                    Error::too_large("the range goes beyond 2^62, the limit for a table").with_help(
                        (Remedy::from("lower ") + Setting::To).or(Remedy::from("ask ")
                            + Setting::Question("solve")
                            + " about single positions"),
                    )
                },
            )
        };
        let (low, high) = (
            self.axes.iter().map(|axis| small(&axis.from)),
            self.axes.iter().map(|axis| small(&axis.to)),
        );
        Ok(Region { low: low.try_collect()?, high: high.try_collect()? })
    }

    /// The last coordinates, from `low` to `high`, that may follow `start`.
    pub fn row(&self, start: &[u64], low: u64, high: u64) -> RangeInclusive<u64> {
        match (self.sorted, start.last()) {
            (true, Some(&last)) if start.is_sorted() => low.max(last)..=high,
            (true, Some(_)) => high + 1..=high,
            _ => low..=high,
        }
    }
}

/// One heap bare, and several numbers in brackets.
pub(crate) fn write_position(numbers: &[impl fmt::Display]) -> String {
    match numbers {
        [heap] => heap.to_string(),
        _ => format!("({})", numbers.iter().format(", ")),
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.parameters > 0 {
            let (parameters, own) = self.axes.split_at(self.parameters);
            parameters
                .iter()
                .try_for_each(|Axis { name, from, to }| write!(f, "{from} <= {name} <= {to}, "))?;
            return Self { axes: own.to_vec(), parameters: 0, ..self.clone() }.fmt(f);
        }
        let between = if self.sorted { " <= " } else { ", " };
        let names = match &self.axes[..] {
            [first, .., last] if self.axes.len() > 6 => {
                format!("{}{between}...{between}{}", first.name, last.name)
            }
            axes => axes.iter().map(|axis| &axis.name).join(between),
        };
        if self.is_cube() {
            return write!(f, "{} <= {names} <= {}", self.axes[0].from, self.axes[0].to);
        }
        let ranges = self.axes.iter().map(|Axis { name, from, to }| match from == to {
            true => format!("{name} = {from}"),
            false => format!("{from} <= {name} <= {to}"),
        });
        write!(f, "{}", ranges.chain(self.sorted.then_some(names)).format(", "))
    }
}

/// The limit to report beside a result in which so many positions are undecided.
pub(super) fn undecided(count: u64) -> Option<Error> {
    (count > 0).then(|| {
        Error::too_large(format!(
            "the numbers keep growing past the limit of positions explored, so {count} of the \
             positions are not decided"
        ))
        .with_help(
            Remedy::from("bound the positions with `require`")
                .or(Remedy::from("look further with ") + Setting::Timeout),
        )
    })
}
