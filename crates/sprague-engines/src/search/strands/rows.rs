//! The values of two bodies joined by a path, for every length of the path, and their period.
//!
//! The argument is Guy and Smith's. Take every pair of bodies that play can lead to, and suppose
//! that all their rows repeat with period `p` from length `s` up to `2s + 2p + 2`. A move in a body
//! leads to another row at the same length or one less. A move in a longer path leaves two pieces,
//! one of which can lose or gain `p` vertices without a change in value. So the lengths `n` and
//! `n + p` have the same option values, and by induction the rows repeat for ever.

use hashbrown::{HashMap, HashSet};
use sprague_core::value::Period;
use sprague_core::{Budget, Error, Limit, Meter, Natural, Result};

use super::bodies::{Bodies, BodyId, Fate, NO_BODY};
use crate::search::Grundy;

/// The period of the bare path, which is one of the rows and so divides every common period.
const PATH_PERIOD: usize = 34;
const MAX_ROWS: usize = 1 << 18;

/// Two bodies, the lower first.
pub(super) type Pair = [BodyId; 2];

pub(super) fn pair(first: BodyId, second: BodyId) -> Pair {
    [first.min(second), first.max(second)]
}

#[derive(Default)]
pub(super) struct Rows {
    pub bodies: Bodies,
    /// By the number of vertices in the path.
    values: HashMap<Pair, Vec<Grundy>>,
    periods: HashMap<Pair, Period>,
    /// Whether a value has been read from a period.
    pub used_period: bool,
}

impl Rows {
    pub fn value(&mut self, ends: Pair, length: &Natural, budget: &Budget) -> Result<Grundy> {
        loop {
            let row = self.values.get(&ends).map_or(&[][..], Vec::as_slice);
            if let Some(&value) = usize::try_from(length).ok().and_then(|length| row.get(length)) {
                return Ok(value);
            }
            if let Some(period) = self.periods.get(&ends) {
                self.used_period = true;
                return Ok(row[period.reduce(length).0 as usize]);
            }
            self.grow(ends, budget)?;
        }
    }

    /// A period of the row and of all that it leads to, which need not be the least.
    pub fn period(&mut self, ends: Pair, budget: &Budget) -> Result<Period> {
        while !self.periods.contains_key(&ends) {
            self.grow(ends, budget)?;
        }
        Ok(self.periods[&ends])
    }

    /// Makes the row and all that it leads to half as long again, and looks for their period.
    fn grow(&mut self, ends: Pair, budget: &Budget) -> Result<()> {
        let rows = self.reachable(ends)?;
        let done = self.values.get(&ends).map_or(0, Vec::len);
        let length = 16.max(done + done / 2);
        // Two ways to split a path take one step.
        let steps = rows.len() as u128 * (length as u128).pow(2) / 4;
        budget.afford(steps, Limit::SEARCH).map_err(|error| {
            error.context(format!("no period is proved by paths of up to {done} vertices"))
        })?;
        let bytes = self.bodies.bytes() + self.values.len().max(rows.len()) * (4 * length + 100);
        budget.check_memory(bytes as u128, "the table of trees and paths")?;
        let mut meter = Meter::new(budget);
        rows.iter().try_for_each(|&row| self.extend(row, length, &mut meter))?;
        if let Some(period) = self.common_period(&rows, length) {
            for row in rows {
                self.periods.entry(row).or_insert(period);
            }
        }
        Ok(())
    }

    /// The rows that the values of this one depend on, each after those that it depends on.
    fn reachable(&self, ends: Pair) -> Result<Vec<Pair>> {
        let (mut seen, mut waiting) = (HashSet::<Pair>::from_iter([ends]), vec![ends]);
        while let Some([first, second]) = waiting.pop() {
            for (moved, other) in [(first, second), (second, first)] {
                let fates = self.bodies.get(moved).moves.iter().map(|(fate, _)| match fate {
                    Fate::Stays(rest) => pair(*rest, other),
                    _ => pair(NO_BODY, other),
                });
                waiting.extend(fates.filter(|&row| seen.insert(row)));
            }
            if seen.len() > MAX_ROWS {
                return Err(Error::too_large("the trees beside the path have too many subtrees"));
            }
        }
        let mut rows: Vec<Pair> = seen.into_iter().collect();
        rows.sort_unstable_by_key(|&[first, second]| (first + second, first));
        Ok(rows)
    }

    fn extend(&mut self, ends: Pair, length: usize, meter: &mut Meter) -> Result<()> {
        let mut row = self.values.remove(&ends).unwrap_or_default();
        let mut seen = Vec::new();
        let mut checked = Ok(());
        let in_bodies: usize = ends.iter().map(|&body| self.bodies.get(body).moves.len()).sum();
        while row.len() < length && checked.is_ok() {
            row.push(match self.periods.get(&ends) {
                Some(period) => row[row.len() - period.length as usize],
                None => self.next_value(ends, &row, &mut seen),
            });
            checked = meter.spend(20 + 4 * in_bodies + row.len() / 2);
        }
        self.values.insert(ends, row);
        checked
    }

    /// The mex for the first length that `row` lacks.
    fn next_value(&self, ends: Pair, row: &[Grundy], seen: &mut Vec<bool>) -> Grundy {
        let length = row.len();
        let row_of = |wanted: Pair| if wanted == ends { row } else { &self.values[&wanted][..] };
        let tails = ends.map(|body| row_of(pair(body, NO_BODY)));
        // What is left on one side when the vertex so far along the path from it has gone.
        let side = |end: usize, gone: usize| match gone.checked_sub(1) {
            Some(left) => tails[end][left],
            None => self.bodies.get(ends[end]).below,
        };
        let options =
            length + ends.iter().map(|&body| self.bodies.get(body).moves.len()).sum::<usize>();
        seen.clear();
        seen.resize(options + 2, false);
        let mut mark = |value: Grundy| seen[(value as usize).min(options + 1)] = true;
        (0..length).for_each(|before| mark(side(0, before) ^ side(1, length - 1 - before)));
        for (end, other) in [(0, 1), (1, 0)] {
            for &(fate, fallen) in &self.bodies.get(ends[end]).moves {
                mark(
                    fallen
                        ^ match fate {
                            Fate::Stays(rest) => row_of(pair(rest, ends[other]))[length],
                            Fate::Goes => side(other, length + 1),
                            Fate::Picked => side(other, length),
                        },
                );
            }
        }
        seen.iter().take_while(|&&is_seen| is_seen).count() as Grundy
    }

    fn common_period(&self, rows: &[Pair], length: usize) -> Option<Period> {
        (PATH_PERIOD..length / 2).step_by(PATH_PERIOD).find_map(|period| {
            let latest = (length / 2).checked_sub(period + 1)?;
            let start = rows.iter().try_fold(0, |start, row| {
                let row = &self.values[row];
                let last_change =
                    (start..length - period).rev().find(|&n| row[n] != row[n + period]);
                Some(last_change.map_or(start, |n| n + 1)).filter(|&start| start <= latest)
            })?;
            Some(Period { start: start as u64, length: period as u64, saltus: 0 })
        })
    }
}
