//! What a long sequence looks like: its histogram, its largest value and its rare heaps.
//!
//! The values stream past and are not kept, so the range may be longer than memory.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use sprague_core::code::Code;
use sprague_core::value::{Known, json};

use super::Heading;
use super::heading::stop_message;
use super::values::count_heaps;
use crate::planner::resume::{Folded, fold_values, is_saved_by_searches};
use crate::planner::streams::{Run, each_run};
use crate::{AnyGame, Basis, Budget, Convention, Error, Natural, Options, Remedy, Result, Setting};

/// Rare heaps are sought, and listed, only among this many values and this many heaps.
const MAX_RARE: usize = 4096;
/// The most bars of a histogram in the text.
const MAX_BARS: usize = 512;

/// The statistics of the values of consecutive heaps.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How the question was read.
    #[serde(flatten)]
    pub heading: Heading,
    /// The first heap.
    pub from: u64,
    /// The last heap that was counted.
    pub to: u64,
    /// How often each value occurs, leaving out those that never do.
    pub histogram: Vec<ValueCount>,
    /// The largest value.
    pub largest: u64,
    /// The first heap that has the largest value.
    pub largest_at: u64,
    /// The rare heaps, for a code that splits heaps in two.
    pub rare: Option<RareHeaps>,
    /// How the values were found.
    pub method: String,
    /// How far they can be trusted.
    pub basis: Basis,
    /// The limit that ended the work before the last heap asked for, if one did.
    #[serde(serialize_with = "stop_message", skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Error>,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ValueCount {
    /// The Grundy value.
    pub value: u64,
    /// How many heaps have it.
    pub count: u64,
}

/// The smaller of the two classes into which a mask sorts the heaps (Gangolli and Plambeck).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RareHeaps {
    /// A heap is rare when `value & mask` has an even number of one bits.
    pub mask: u64,
    /// Whether the parity of the heap, plus that of the amount a split takes, counts as one more bit.
    pub with_parity: bool,
    /// How many heaps are rare.
    pub count: u64,
    /// The last of them.
    #[serde(serialize_with = "json::optional_integer")]
    pub last: Option<u64>,
    /// The first 4096 of them.
    pub heaps: Vec<u64>,
}

/// The heaps of one value and one parity.
#[derive(Clone, Default, Serialize, Deserialize)]
struct HeapClass {
    count: u64,
    last: u64,
    first_heaps: Vec<u64>,
}

/// What has been counted so far. Checkpoints hold it, so its fields are a stored format.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Counts {
    /// Indexed by twice the value plus the parity of the heap.
    tallies: Vec<HeapClass>,
    heaps: u64,
}

impl Folded for Counts {
    fn holds(&self, values: u64) -> bool {
        let counted: u128 = self.tallies.iter().map(|tally| u128::from(tally.count)).sum();
        self.heaps == values && counted == values.into() && self.tallies.len().is_multiple_of(2)
    }
}

impl Counts {
    /// Counts the next values of a range that starts at heap `from`: all of them, or none.
    fn add(&mut self, from: u64, run: &[u32], budget: &Budget) -> Result<()> {
        self.add_listing(from, run, MAX_RARE, budget)
    }

    /// The largest value, with the first heap that has it.
    pub fn largest(&self) -> Option<(u64, u64)> {
        let firsts =
            self.tallies.iter().rev().take(2).filter_map(|tally| tally.first_heaps.first());
        firsts.min().map(|&heap| (self.tallies.len() as u64 / 2 - 1, heap))
    }

    /// The rare heaps, if these are normal-play values of a code that splits heaps in two.
    pub fn rare(&self, code: &Code) -> Option<RareHeaps> {
        (code.most_heaps() == 2 && code.is_finite()).then(|| rare_heaps(code, &self.tallies))?
    }

    /// As [`add`](Self::add), keeping only so many of the first heaps of each class.
    pub fn add_listing(
        &mut self,
        from: u64,
        run: &[u32],
        listed: usize,
        budget: &Budget,
    ) -> Result<()> {
        let needed = run.iter().copied().max().map_or(0, |largest| 2 * largest as usize + 2);
        if needed > self.tallies.len() {
            budget.check_memory(needed as u128 * 128, "the histogram")?;
            let more = needed - self.tallies.len();
            budget.reserve(&mut self.tallies, more, "the histogram")?;
            self.tallies.resize(needed, HeapClass::default());
        }
        let tallies = &mut self.tallies[..];
        for (heap, &value) in (from + self.heaps..).zip(run) {
            let tally = &mut tallies[2 * value as usize + (heap & 1) as usize];
            (tally.count, tally.last) = (tally.count + 1, heap);
            if tally.count <= listed as u64 {
                tally.first_heaps.push(heap);
            }
        }
        self.heaps += run.len() as u64;
        Ok(())
    }
}

/// Summarises the values of a one-heap game over a range of heaps, in bounded memory.
///
/// ```
/// let heaps = sprague::Natural::ZERO..=30_000u32.into();
/// let report = sprague::summary(&sprague::game("officers")?, heaps, &Default::default())?;
/// assert_eq!(report.rare.unwrap().last, Some(20627));
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn summary(
    game: &AnyGame,
    heaps: RangeInclusive<Natural>,
    options: &Options,
) -> Result<Summary> {
    let count = count_heaps(game, &heaps)?;
    let from = u64::try_from(heaps.start()).ok().filter(|&from| from + count <= 1 << 53);
    let from = from.ok_or_else(|| Error::too_large("a summary is limited to heaps below 2^53"))?;
    let (counts, found) =
        match options.checkpoint.as_ref().filter(|_| !is_saved_by_searches(game, options)) {
            None => count_values(game, from, count, options)?,
            Some(path) => {
                let add = |counts: &mut Counts, run: &[u32]| counts.add(from, run, &options.budget);
                fold_values(game, (heaps.start(), count), (path, "summary"), options, add)?
            }
        };
    let Counts { ref tallies, heaps: counted } = counts;
    if counted > count {
        let message = format!("the checkpoint has already counted to heap {}", from + counted - 1);
        return Err(Error::input(message).with_help(
            (Remedy::from("give ") + Setting::To + " at least that").or("name another file"),
        ));
    }
    let bars = (0..)
        .zip(tallies.chunks(2))
        .map(|(value, pair)| ValueCount { value, count: pair[0].count + pair[1].count });
    let (largest, largest_at) = counts.largest().unwrap_or((0, from));
    let code = game.code().filter(|_| options.convention == Convention::Normal);
    Ok(Summary {
        heading: Heading::of_game(game, options),
        from,
        to: from + counted - 1,
        histogram: bars.filter(|bar| bar.count > 0).collect(),
        largest,
        largest_at,
        rare: code.and_then(|code| counts.rare(code)),
        method: found.method.into_owned(),
        basis: found.basis,
        stopped: found.answer,
    })
}

fn count_values(
    game: &AnyGame,
    from: u64,
    count: u64,
    options: &Options,
) -> Result<(Counts, Known<Option<Error>>)> {
    let mut counts = Counts::default();
    let found = each_run(game, &from.into(), count, options, &mut |run| match run {
        Run::Small(run) => counts.add(from, run, &options.budget),
        Run::Other(None) => {
            counts.heaps += 1;
            Ok(())
        }
        Run::Other(Some(value)) => {
            let heap = from + counts.heaps;
            let message =
                format!("heap {heap} has the value {value}, which a histogram cannot hold");
            Err(Error::input(message).with_help(Remedy::from("leave out ") + Setting::Summary))
        }
    })?;
    Ok((counts, found))
}

/// The rare heaps under the mask that makes them fewest.
fn rare_heaps(code: &Code, tallies: &[HeapClass]) -> Option<RareHeaps> {
    let splits = code.places().filter(|(_, digit)| digit.leaves(2));
    let shared_parity = splits.map(|(amount, _)| amount as usize & 1).all_equal_value().ok();
    let shift = shared_parity.unwrap_or(0);
    let mut scores = vec![0; tallies.len().next_power_of_two()];
    (0..).zip(tallies).for_each(|(index, tally)| scores[index ^ shift] = tally.count as i64);
    walsh_hadamard(&mut scores);
    let masks = (1..scores.len()).filter(|mask| mask & 1 == 0 || shared_parity.is_some());
    let mask = masks.min_by_key(|&mask| (scores[mask], mask & 1))?;
    let is_rare = |index: usize| ((index ^ shift) & mask).count_ones().is_multiple_of(2);
    let rare = (0..).zip(tallies).filter(|&(index, tally)| is_rare(index) && tally.count > 0);
    let rare: Vec<&HeapClass> = rare.map(|(_, tally)| tally).collect();
    Some(RareHeaps {
        mask: mask as u64 / 2,
        with_parity: mask & 1 == 1,
        count: rare.iter().map(|tally| tally.count).sum(),
        last: rare.iter().map(|tally| tally.last).max(),
        heaps: rare
            .iter()
            .map(|tally| &tally.first_heaps)
            .kmerge()
            .take(MAX_RARE)
            .copied()
            .collect(),
    })
}

/// Replaces the counts by each mask's count of even parities less that of odd ones.
fn walsh_hadamard(counts: &mut [i64]) {
    for half in (0..counts.len().ilog2()).map(|bit| 1 << bit) {
        for block in counts.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}

impl fmt::Display for RareHeaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 20;
        let parity = if self.with_parity { " and the heap's parity" } else { "" };
        write!(f, "Rare heaps: {} under the mask {:#x}{parity}", self.count, self.mask)?;
        let Some(last) = self.last else { return writeln!(f) };
        let more = if self.heaps.len() > SHOWN { " ..." } else { "" };
        writeln!(f, ", the last at {last}\n  {}{more}", self.heaps.iter().take(SHOWN).join(" "))
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\nHeaps {} to {}", self.heading, self.from, self.to)?;
        writeln!(f, "Largest value: {}, first at heap {}", self.largest, self.largest_at)?;
        self.rare.iter().try_for_each(|rare| rare.fmt(f))?;
        writeln!(f, "Histogram (value: heaps):")?;
        let (shown, others) = self.histogram.split_at(self.histogram.len().min(MAX_BARS));
        for row in shown.chunks(8) {
            let bars = row.iter().map(|bar| format!("{}: {}", bar.value, bar.count));
            writeln!(f, "  {}", bars.format(", "))?;
        }
        if !others.is_empty() {
            writeln!(f, "  ... and {} more values, which JSON and CSV list", others.len())?;
        }
        writeln!(f, "Basis: {} ({})", self.basis, self.method)
    }
}
