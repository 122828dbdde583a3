//! The positions in a range that the player to move loses.

use std::fmt;

use dashu_base::UnsignedAbs;
use itertools::Itertools;
use serde::{Serialize, Serializer};
use sprague_core::game::Oracle;
use sprague_core::table::{Mode, Region, Sheet, TableEntry};
use sprague_core::value::{Known, Trail, json};

use super::bounds::{Bounds, Space, undecided, write_position};
use super::condition::Condition;
use super::huge::explained;
use super::sums::{Tally, losing_sums};
use crate::planner::Planner;
use crate::planner::tables::{fill, heaps, naturals};
use crate::questions::Heading;
use crate::questions::eval::{ComputedColumn, write_rows};
use crate::questions::heading::stop_message;
use crate::{
    AnyGame, Basis, Budget, Convention, Error, Meter, Natural, Options, Outcome, Remedy, Result,
    Setting,
};

pub(super) const LIST: &str = "the list of positions";
const BYTES_PER_NUMBER: u128 = 48;
/// What it costs to list one number, or to add one to a tally.
const STEPS_PER_NUMBER: usize = 30;

/// The losing positions of a range.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LosingReport {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    #[serde(flatten)]
    pub(super) space: Space,
    /// The condition that the positions meet, if one was given.
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The positions in lexicographic order, unless they were only counted.
    #[serde(serialize_with = "serialize_positions", skip_serializing_if = "Option::is_none")]
    pub positions: Option<Vec<Vec<Natural>>>,
    /// The expressions that were asked for at each position.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<ComputedColumn>,
    /// Whether the positions are only the first, in the order of their largest coordinates.
    #[serde(skip)]
    pub(super) is_first: bool,
    /// How many are losing.
    #[serde(serialize_with = "json::integer")]
    pub count: Natural,
    /// The sum of all the coordinates of all of them.
    #[serde(serialize_with = "json::integer")]
    pub total: Natural,
    /// How many positions the player to move wins.
    #[serde(serialize_with = "json::integer")]
    pub winning: Natural,
    /// How many are draws.
    pub draws: u64,
    /// How many are left undecided because play leads past the positions that were explored.
    pub undecided: u64,
    /// How the answer was found.
    pub method: String,
    /// How far it can be trusted.
    pub basis: Basis,
    /// The limit that left some positions undecided, if one did.
    #[serde(serialize_with = "stop_message", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Error>,
}

/// One heap as a number, and several numbers as a list.
struct Numbers<'a>(&'a [Natural]);

impl Serialize for Numbers<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            [heap] => json::Integer(heap).serialize(serializer),
            numbers => serializer.collect_seq(numbers.iter().map(json::Integer)),
        }
    }
}

fn serialize_positions<S: Serializer>(
    positions: &Option<Vec<Vec<Natural>>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(positions.iter().flatten().map(|numbers| Numbers(numbers)))
}

pub(crate) fn serialize_position<S: Serializer>(
    position: &Option<Vec<Natural>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    position.as_deref().map(Numbers).serialize(serializer)
}

/// Lists the positions of a range that the player to move loses.
pub fn losing(game: &AnyGame, bounds: &Bounds, options: &Options) -> Result<LosingReport> {
    find(game, bounds, Some(Vec::new()), options)
}

/// Counts them. Sums of heaps are counted from how often each value occurs, and a proved period
/// covers a range of any size.
pub fn count_losing(game: &AnyGame, bounds: &Bounds, options: &Options) -> Result<LosingReport> {
    find(game, bounds, None, options)
}

fn find(
    game: &AnyGame,
    bounds: &Bounds,
    positions: Option<Vec<Vec<Natural>>>,
    options: &Options,
) -> Result<LosingReport> {
    let mut report = LosingReport {
        heading: Heading::of_game(game, options),
        space: Space::new(game, bounds)?,
        condition: bounds.condition.clone(),
        positions,
        columns: Vec::new(),
        is_first: false,
        count: Natural::ZERO,
        total: Natural::ZERO,
        winning: Natural::ZERO,
        draws: 0,
        undecided: 0,
        method: String::new(),
        basis: Basis::Computed,
        stopped: None,
    };
    let (mut planner, mut trail) = (Planner::new(options), Trail::default());
    let condition = bounds.condition.as_ref().map(|text| Condition::read(&report.space, text));
    let condition = condition.transpose()?;
    let is_plain = report.space.is_cube() && condition.is_none();
    let values_add = is_plain && options.convention == Convention::Normal;
    let (modulus, mut obstacle) = (condition.as_ref().map_or(1, Condition::modulus), None);
    let is_found = is_plain && report.by_period(&mut planner, &mut trail)?
        || report.by_automaton(modulus, options, &mut trail, &mut obstacle)?
        || values_add
            && report
                .by_histogram(&mut planner, &mut trail)
                .map_err(|it| explained(it, obstacle.as_ref()))?;
    if !is_found {
        let refused = |error| match explained(error, obstacle.as_ref()) {
            error if error.kind() == crate::ErrorKind::Memory && condition.is_some() => {
                let help = "the table covers the whole range, whatever the condition: lower ";
                error.with_help(Remedy::from(help) + Setting::To)
            }
            error => error,
        };
        let region = report.space.region().map_err(refused)?;
        let sheet = fill(game, &region, Mode::outcomes(options.convention), &mut planner);
        let sheet = trail.take(sheet.map_err(refused)?);
        report.scan(&sheet, &region, condition.as_ref(), &options.budget)?;
    }
    let found = trail.conclude(());
    Ok(LosingReport {
        method: found.method.into_owned(),
        basis: found.basis,
        stopped: undecided(report.undecided),
        ..report
    })
}

pub(super) fn check_list(count: &Natural, numbers: usize, budget: &Budget) -> Result<()> {
    let bytes = u128::try_from(count)
        .unwrap_or(u128::MAX)
        .saturating_mul(BYTES_PER_NUMBER * numbers as u128);
    let checked = budget.check_memory(bytes, LIST);
    checked.map_err(|error| {
        let count = Remedy::from("count them with ") + Setting::Count;
        error.with_help(count.or(Remedy::from("allow more with ") + Setting::Memory))
    })
}

impl LosingReport {
    /// The names of the coordinates.
    pub fn coordinates(&self) -> impl Iterator<Item = &str> {
        self.space.axes.iter().map(|axis| axis.name.as_str())
    }

    /// Takes the counts from the tally of single heaps of each value.
    pub(super) fn count_sums(&mut self, by_value: Vec<Tally>, budget: &Budget) -> Result<()> {
        let (losing, all) =
            losing_sums(by_value, self.space.axes.len(), self.space.sorted, budget)?;
        self.winning = (all - &losing.count).unsigned_abs();
        (self.count, self.total) = (losing.count.unsigned_abs(), losing.total.unsigned_abs());
        self.positions
            .as_ref()
            .map_or(Ok(()), |_| check_list(&self.count, self.space.axes.len(), budget))
    }

    fn by_histogram(&mut self, planner: &mut Planner, trail: &mut Trail) -> Result<bool> {
        if !self.space.is_sum() {
            return Ok(false);
        }
        let region = self.space.region()?;
        let (known, budget) = (heaps(&self.space.game, &region, planner)?, planner.budget());
        let (sheet, mut by_value) = (&known.answer, vec![Tally::default()]);
        let index = |heap: u64| sheet.index(&[heap]).expect("the heaps cover the region");
        let mut meter = Meter::new(budget);
        for heap in region.low[0]..=region.high[0] {
            meter.spend(STEPS_PER_NUMBER)?;
            match sheet.small(index(heap)).map(|value| value as usize) {
                None if sheet.entry(index(heap)) == TableEntry::Illegal => {}
                None => return Ok(false),
                Some(value) => {
                    budget.check_memory(4 * BYTES_PER_NUMBER * value as u128, "the histogram")?;
                    by_value.resize(by_value.len().max(value + 1), Tally::default());
                    by_value[value].add(&Tally { count: 1.into(), total: heap.into() });
                }
            }
        }
        self.count_sums(by_value, budget)?;
        if self.positions.is_some() {
            self.positions =
                Some(list_sums(&self.space, &region, |heap| sheet.small(index(heap)), budget)?);
        }
        trail.take(known);
        trail.take(Known::computed((), "sums counted from how often each value occurs"));
        Ok(true)
    }

    fn scan(
        &mut self,
        sheet: &Sheet,
        region: &Region,
        condition: Option<&Condition>,
        budget: &Budget,
    ) -> Result<()> {
        let (mut count, mut total, mut winning) = (0u64, 0u128, 0u64);
        let (mut at, last) = (region.low.clone(), region.low.len() - 1);
        let mut meter = Meter::new(budget);
        loop {
            meter.spend(10 + (region.high[last] - region.low[last]) as usize)?;
            at[last] = region.low[last];
            let first = sheet.index(&at).expect("the sheet covers the region");
            for end in self.space.row(&at[..last], region.low[last], region.high[last]) {
                let index = first + (end - region.low[last]) as usize;
                if let Some(condition) = condition {
                    at[last] = end;
                    meter.spend(STEPS_PER_NUMBER * at.len())?;
                    if sheet.entry(index) == TableEntry::Illegal || !condition.holds(&at, budget)? {
                        continue;
                    }
                }
                if sheet.small(index).is_some_and(|value| value > 0) {
                    winning += 1;
                } else if self.note(sheet.entry(index), &mut winning) {
                    at[last] = end;
                    (count, total) =
                        (count + 1, total + at.iter().map(|&n| u128::from(n)).sum::<u128>());
                    if let Some(positions) = &mut self.positions {
                        check_list(&count.into(), at.len(), budget)?;
                        meter.spend(STEPS_PER_NUMBER * at.len())?;
                        budget.reserve(positions, 1, LIST)?;
                        positions.push(naturals(&at));
                    }
                }
            }
            if !region.advance(&mut at[..last]) {
                break;
            }
        }
        (self.count, self.total, self.winning) = (count.into(), total.into(), winning.into());
        Ok(())
    }

    /// Counts an entry, unless it is losing; says whether it is.
    fn note(&mut self, entry: TableEntry, winning: &mut u64) -> bool {
        match entry.value().map(|value| value.outcome()) {
            Some(Outcome::P) => return true,
            Some(Outcome::N) => *winning += 1,
            Some(Outcome::D) => self.draws += 1,
            None => self.undecided += u64::from(entry == TableEntry::Undecided),
        }
        false
    }
}

/// The last heap of a losing sum has the value of the others together.
fn list_sums(
    space: &Space,
    region: &Region,
    value: impl Fn(u64) -> Option<u32>,
    budget: &Budget,
) -> Result<Vec<Vec<Natural>>> {
    let (low, high, last) = (region.low[0], region.high[0], region.low.len() - 1);
    budget.check_room(16 * u128::from(high - low + 1), "the heaps of each value")?;
    let by_value =
        Itertools::into_group_map((low..=high).filter_map(|heap| Some((value(heap)?, heap))));
    let (mut start, mut positions) = (region.low[..last].to_vec(), Vec::new());
    let mut meter = Meter::new(budget);
    loop {
        meter.spend(10 * start.len())?;
        let sum = start.iter().try_fold(0, |sum, &heap| Some(sum ^ value(heap)?));
        let allowed = space.row(&start, low, high);
        let ends = sum.and_then(|sum| by_value.get(&sum)).into_iter().flatten();
        for end in ends {
            meter.spend(1)?;
            if allowed.contains(end) {
                meter.spend(STEPS_PER_NUMBER * (last + 1))?;
                budget.reserve(&mut positions, 1, LIST)?;
                positions.push(naturals(&[&start[..], &[*end]].concat()));
            }
        }
        if !region.advance(&mut start) {
            break;
        }
        for axis in (1..last).filter(|_| space.sorted) {
            start[axis] = start[axis].max(start[axis - 1]);
        }
    }
    Ok(positions)
}

impl fmt::Display for LosingReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LINE_WIDTH: usize = 96;
        let kept = self.condition.iter().map(|condition| format!(" and {condition}")).join("");
        let Self { heading, space, count, .. } = self;
        match self.is_first {
            true => {
                write!(f, "{heading}\nLosing positions with {space}{kept}, the first {count}:")?
            }
            false => write!(f, "{heading}\nLosing positions with {space}{kept}: {count}")?,
        }
        if !self.columns.is_empty() {
            write_rows(f, self)?;
        }
        let listed = self.positions.iter().flatten().filter(|_| self.columns.is_empty());
        let mut room = 0;
        for position in listed.map(|numbers| write_position(numbers)) {
            if position.len() >= room {
                room = LINE_WIDTH.max(position.len() + 1);
                f.write_str("\n ")?;
            }
            room -= position.len() + 1;
            write!(f, " {position}")?;
        }
        writeln!(f, "\nSum of their numbers: {}", self.total)?;
        // The range is then only one that holds the list, and its other counts say nothing.
        if !self.is_first {
            writeln!(f, "Winning positions: {}", self.winning)?;
        }
        let draws = if self.is_first { 0 } else { self.draws };
        for (label, count) in [("Draws", draws), ("Undecided", self.undecided)] {
            if count > 0 {
                writeln!(f, "{label}: {count}")?;
            }
        }
        writeln!(f, "Basis: {} ({})", self.basis, self.method)
    }
}
