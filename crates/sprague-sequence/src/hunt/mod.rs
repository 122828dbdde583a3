//! Finds and proves the period of an octal game, in bounded memory if the game is sparse.
//!
//! While few heaps are done, or rare ones keep coming, the values are searched in memory. After
//! the last rare heap, a window of values fixes the next one, and the hunt has three stages:
//!
//! 1. **Watching** for a window to recur, which gives the least period `p`.
//! 2. **Locating** the preperiod `e`: two kernels repeat a stretch of old work `p` heaps apart, and
//!    `e` follows the last heap at which they differ.
//! 3. **Confirming**: equal windows are followed by equal values for as long as no heap is rare.
//!    If none is up to heap `2e + 2p + k`, the theorem of Guy and Smith applies. And none is if a
//!    whole period of heaps has witnesses that leave their larger heap beyond `e`, since those recur.
//!
//! A new rare heap sends the hunt back to the start. Every stage can be saved.

#[cfg(test)]
mod tests;
mod watch;

use serde::{Deserialize, Serialize};
use sprague_core::code::Code;
use sprague_core::value::{Known, Period};
use sprague_core::{Budget, Meter, Result};

use crate::kernel::{Kernel, LAST_HEAP, Sparseness};
use crate::{BYTES_PER_HEAP, Sink, proof};
use watch::{Recurrence, Watch};

/// The most values of the cycle that a proof lists.
pub(crate) const LISTED: u64 = 4096;
/// So many heaps are searched in memory, whatever the game.
const FEW_HEAPS: u64 = 1 << 18;
/// The most heaps between two looks at the sequence.
const LONGEST_LAP: u64 = 1 << 20;

/// A period, with what a certificate says of it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub preperiod: u64,
    pub period: u64,
    /// The values from the preperiod on: one period, or its first `LISTED`.
    pub cycle: Vec<u32>,
    /// The classes, if the rare heaps end before the period starts.
    pub rare: Option<Sparseness>,
}

impl Finding {
    /// `values` must hold the first period.
    pub fn among(values: &[u32], period: Period, rare: Option<Sparseness>) -> Self {
        let cycle = values[period.start as usize..][..period.length.min(LISTED) as usize].to_vec();
        let rare = rare.filter(|rare| rare.last < period.start);
        Self { preperiod: period.start, period: period.length, cycle, rare }
    }

    /// The heaps that the theorem of Guy and Smith needs.
    pub fn heaps(&self, code: &Code) -> u64 {
        2 * (self.preperiod.max(1) + self.period) + code.last_place()
    }

    /// The heaps that must be computed, unless deeper witnesses turn up.
    fn needed(&self, code: &Code, kernel: &Kernel) -> u64 {
        self.heaps(code).min(self.preperiod + self.period + kernel.depth() + code.last_place())
    }

    fn is_sound(&self) -> bool {
        let fits = (1..LAST_HEAP).contains(&self.period) && self.preperiod < LAST_HEAP;
        fits && self.cycle.len() as u64 <= self.period.min(LISTED)
    }

    pub fn proved(&self) -> Known<Period> {
        let period = Period { start: self.preperiod, length: self.period, saltus: 0 };
        Known::proved(period, format!("{period}, by the periodicity theorem of Guy and Smith"))
    }
}

#[derive(Serialize, Deserialize)]
enum Stage {
    Watching,
    Locating(Box<Comparison>),
    Confirming(Finding),
    Proved(Finding),
}

#[derive(Serialize, Deserialize)]
#[serde(try_from = "(Kernel, Option<Watch>, Stage)")]
pub struct Hunt {
    kernel: Kernel,
    watch: Option<Watch>,
    stage: Stage,
}

impl TryFrom<(Kernel, Option<Watch>, Stage)> for Hunt {
    type Error = &'static str;

    /// A checksum shows that a save is as it was written, but not who wrote it.
    fn try_from(
        (kernel, watch, stage): (Kernel, Option<Watch>, Stage),
    ) -> Result<Self, Self::Error> {
        let is_sound = match &stage {
            Stage::Watching => watch.as_ref().is_none_or(|watch| watch.follows(&kernel)),
            Stage::Locating(comparison) => comparison.is_sound(),
            Stage::Confirming(finding) | Stage::Proved(finding) => finding.is_sound(),
        };
        is_sound.then_some(Self { kernel, watch, stage }).ok_or("its parts contradict each other")
    }
}

impl Hunt {
    /// `code` must be one that the kernel takes.
    pub fn new(code: &Code) -> Self {
        Self { kernel: Kernel::new(code), watch: None, stage: Stage::Watching }
    }

    /// The heaps that have been searched, or that the proof rests on.
    pub fn len(&self, code: &Code) -> u64 {
        self.finding().map_or(self.kernel.len(), |finding| finding.heaps(code))
    }

    /// The period, once it is proved.
    pub fn finding(&self) -> Option<&Finding> {
        match &self.stage {
            Stage::Proved(finding) => Some(finding),
            _ => None,
        }
    }

    /// The period, while it is found but not yet proved, and the least number of heaps for its proof.
    pub fn candidate(&self, code: &Code) -> Option<(&Finding, u64)> {
        match &self.stage {
            Stage::Confirming(finding) => Some((finding, finding.needed(code, &self.kernel))),
            _ => None,
        }
    }

    /// Does a little work on the heaps before `end`. Returns whether there is no more to do.
    pub fn step(&mut self, code: &Code, end: Option<u64>, budget: &Budget) -> Result<bool> {
        self.step_with(code, end, budget, &mut |_| Ok(()))
    }

    /// As [`step`](Self::step), handing `sink` the values of the heaps that are new.
    pub fn step_with(
        &mut self,
        code: &Code,
        end: Option<u64>,
        budget: &Budget,
        sink: Sink<'_>,
    ) -> Result<bool> {
        let last = end.unwrap_or(u64::MAX);
        match &mut self.stage {
            Stage::Proved(_) => return Ok(true),
            Stage::Watching if self.kernel.len() >= last => return Ok(true),
            Stage::Watching => self.watch(code, end, budget, sink)?,
            Stage::Locating(comparison) => {
                if comparison.step(budget)? {
                    self.stage = Stage::Confirming(Finding {
                        rare: self.kernel.sparseness(),
                        ..comparison.finding.clone()
                    });
                }
            }
            Stage::Confirming(finding) => {
                let needed = finding.needed(code, &self.kernel);
                if self.kernel.sparseness() != finding.rare {
                    (self.stage, self.watch) = (Stage::Watching, None);
                } else if self.kernel.len() >= needed {
                    (self.stage, self.watch) = (Stage::Proved(finding.clone()), None);
                } else if self.kernel.len() >= last {
                    return Ok(true);
                } else {
                    let stage = format!(", confirming period {}", finding.period);
                    self.kernel.report(budget, Some(needed.min(last)), &stage);
                    self.kernel.step(needed.min(last), budget, sink)?;
                }
            }
        }
        Ok(false)
    }

    fn watch(
        &mut self,
        code: &Code,
        end: Option<u64>,
        budget: &Budget,
        sink: Sink<'_>,
    ) -> Result<()> {
        let before = self.kernel.len();
        // The laps do not depend on where earlier runs stopped.
        let lap = ((before + 1).next_power_of_two() / 8).clamp(64, LONGEST_LAP);
        let lap_end = (before + 1).next_multiple_of(lap).min(end.unwrap_or(u64::MAX));
        self.kernel.report(budget, end, "");
        let stepped = self.kernel.step(lap_end, budget, sink);
        if code.splits_unequally() {
            // No theorem covers Grundy's game.
            return stepped;
        }
        let rare = self.kernel.sparseness();
        if self.watch.as_ref().map(|watch| watch.rare) != rare {
            self.watch = rare.map(|rare| Watch::new(rare, code.last_place(), before));
        }
        if self.kernel.len() == lap_end
            && let Some(finding) = self.search_memory(code, budget)?
        {
            self.stage = Stage::Proved(finding);
        } else if let Some(watch) = &mut self.watch
            && let Some(recurrence) = watch.look(&self.kernel, budget)
        {
            self.locate(code, recurrence);
        }
        stepped
    }

    fn locate(&mut self, code: &Code, recurrence: Recurrence) {
        let rewind = |heap| {
            let anchored = self.watch.as_ref().and_then(|watch| watch.rewind(&self.kernel, heap));
            anchored.unwrap_or_else(|| Kernel::new(code))
        };
        // An earlier anchor that repeated from its start would have been the first to recur.
        let early = rewind(recurrence.from);
        let late = rewind(early.len() + recurrence.period + 1);
        self.stage = Stage::Locating(Box::new(Comparison::new(early, late, recurrence)));
    }

    /// Covers the periods that watching would miss, or notice later than they can be proved.
    fn search_memory(&self, code: &Code, budget: &Budget) -> Result<Option<Finding>> {
        let (held, rare) = (self.kernel.held(), self.kernel.sparseness());
        if held.start > 0 || rare.is_some_and(|rare| held.end > FEW_HEAPS + 8 * rare.last) {
            return Ok(None);
        }
        budget.check_room(u128::from(held.end) * BYTES_PER_HEAP, "the search for a period")?;
        let mut values = Vec::new();
        self.kernel.read(held, &mut values);
        // A resumed hunt would not repeat this short search, so no limit may cut it off.
        let mut meter = Meter::new(&Budget::default().with_memory(u64::MAX));
        let proved = proof::prove(code, &values, &mut meter)?;
        _ = budget.spend(meter.spent());
        Ok(proved.map(|known| Finding::among(&values, known.answer, rare)))
    }
}

/// Two kernels a period apart, from a heap before the preperiod to one after it.
#[derive(Serialize, Deserialize)]
struct Comparison {
    early: Kernel,
    late: Kernel,
    /// The heap from which the values are known to repeat.
    repeating: u64,
    /// As far as the heaps compared so far tell.
    finding: Finding,
}

impl Comparison {
    /// The values must not yet repeat from where `early` stands, unless that is heap 0.
    fn new(early: Kernel, late: Kernel, recurrence: Recurrence) -> Self {
        let (preperiod, period) = (early.len(), recurrence.period);
        let finding = Finding { preperiod, period, cycle: Vec::new(), rare: None };
        Self { early, late, repeating: recurrence.from, finding }
    }

    fn is_sound(&self) -> bool {
        let (early, period) = (self.early.len(), self.finding.period);
        self.finding.is_sound()
            && self.repeating < LAST_HEAP
            && early <= self.repeating + period.min(LISTED)
            && self.late.held().start <= early + period
    }

    /// Returns whether the preperiod is found.
    fn step(&mut self, budget: &Budget) -> Result<bool> {
        let Finding { preperiod, period, cycle, .. } = &mut self.finding;
        let (start, listed) = (self.early.len(), LISTED.min(*period));
        let end = self.repeating + listed;
        let stage = format!(", finding where period {period} starts");
        self.late.report(budget, Some(end + *period), &stage);
        let lap_end = end.min(start + LONGEST_LAP / 4);
        if self.late.len() < lap_end + *period {
            self.late.step(lap_end + *period, budget, &mut |_| Ok(()))?;
            return Ok(false);
        }
        let (late, mut heap, mut later) = (&self.late, start, Vec::new());
        self.early.step(lap_end.min(late.len() - *period), budget, &mut |run| {
            late.read(heap + *period..heap + *period + run.len() as u64, &mut later);
            let mut agreeing = run;
            if run != later {
                let differing = run.iter().zip(&later).rposition(|(a, b)| a != b).unwrap_or(0);
                (*preperiod, agreeing) = (heap + differing as u64 + 1, &run[differing + 1..]);
                cycle.clear();
            }
            cycle.extend(agreeing.iter().take(listed as usize - cycle.len()));
            heap += run.len() as u64;
            Ok(())
        })?;
        Ok(self.early.len() == end)
    }
}
