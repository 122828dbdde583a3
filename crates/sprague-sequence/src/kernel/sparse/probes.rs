//! The way for games with thousands of rare heaps, or with rare heaps that keep coming.
//!
//! The [marks] leave each heap a few holes, and [`Probe`] finds the first that no split into known
//! heaps has. Then the heaps are settled in turn, so nothing is proposed, and a new rare heap costs
//! no rollback. The cost does not grow with the product of the taps and the values.

use sprague_core::Budget;

use super::RareHeaps;
use super::probe::{Findings, Probe};
use crate::kernel::Config;
use crate::kernel::amounts::Amounts;
use crate::kernel::history::{ExtendError, History};
use crate::kernel::lanes::{LANES, Lanes, with_lanes};
use crate::kernel::marks::{self, GROUP, Marker, Rows, Tap};
use crate::kernel::search::{Splits, any_split_has, next_hole};
use crate::kernel::team::Team;

/// Roughly the cycles that a heap takes, with so many taps and values below `bound`.
pub(super) fn cost(taps: u64, bound: u64) -> u64 {
    marks::cost(bound) + taps / 5
}

pub(super) struct Probes {
    /// Those of every rare heap, nearly by distance, so that neighbours read the same memory.
    taps: Vec<Tap>,
    /// One for each group.
    groups: Vec<(Rows, Findings)>,
}

impl Probes {
    /// Whether every partner of a rare heap is in memory, and enough of the first heaps.
    pub fn fit(config: &Config, history: &History, last_rare: u64) -> bool {
        let held = history.len() - history.recent.start();
        marks::fit(config, history)
            && !config.repeating
            && (history.is_whole() || last_rare + config.amounts.most <= held)
            && history.first().end() >= 8
    }

    pub fn new(amounts: &Amounts, rare: &RareHeaps, budget: &Budget) -> Result<Self, ExtendError> {
        let count = rare.heaps.len() as u128 * amounts.splitting.len() as u128;
        budget.check_room(count * size_of::<Tap>() as u128, "the list of rare heaps")?;
        let mut taps: Vec<_> =
            rare.heaps.iter().flat_map(|&rare| Tap::all(amounts, rare)).collect();
        taps.sort_unstable();
        taps.dedup();
        Ok(Self { taps, groups: Vec::new() })
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(&self.taps[..]) + self.groups.len() * Rows::BYTES) as u64
    }

    /// Appends a group of heaps for each thread, or fewer, and none from `end` on.
    pub fn extend(
        &mut self,
        config: &Config,
        team: &mut Team,
        (history, marker, rare): (&mut History, &mut Marker, &mut RareHeaps),
        end: u64,
        budget: &Budget,
    ) -> Result<(), ExtendError> {
        let (Config { isa, amounts, .. }, start, bound) = (config, history.len(), history.bound());
        let heaps = ((GROUP * team.size()) as u64).min(history.first().end() / 8).min(end - start);
        marker.mark(config, team, history, heaps);
        self.groups.resize_with(team.size(), Default::default);
        let work = self.groups[..(heaps as usize).div_ceil(GROUP)].iter_mut().enumerate();
        team.for_each(work, |(group, (rows, findings))| {
            let first = start + (GROUP * group) as u64;
            let probe = Probe {
                history,
                amounts,
                classes: rare.classes,
                partners: marker.partners(),
                taps: &self.taps,
                heaps: first..(start + heaps).min(first + GROUP as u64),
            };
            with_lanes!(*isa, L => {
                for (lane, heap) in probe.heaps.clone().enumerate() {
                    marker.gather(heap, rows.row_mut(lane));
                }
                probe.run::<L>(rows, findings);
            });
        });
        let far_taps = self.taps.len();
        for (number, heap) in (start..start + heaps).enumerate() {
            let ((rows, findings), lane) = (&mut self.groups[number / GROUP], number % GROUP);
            let (mut value, lacking) = (findings.first_holes[lane], &findings.lacking[lane]);
            let is_proved = |value| value as u64 == bound || lacking.contains(&value);
            // The row may be in another core's cache, and is seldom needed.
            let row = rows.row_mut(lane);
            let mut is_settled = is_proved(value)
                && !with_lanes!(*isa, L => is_near_option::<L>(history, amounts, start, value))?;
            if !is_settled {
                mark_near_options(history, amounts, start, row)?;
            }
            let mut is_exact = false;
            while !is_settled {
                value = with_lanes!(*isa, L => next_hole::<L>(&row[..bound as usize], value));
                if is_proved(value) {
                    break;
                }
                // The splits within the run have filled every hole that the probe had proved.
                if !rare.classes.is_common(heap, value as u32) || amounts.has_forbidden_split(value)
                {
                    row[value] =
                        any_split_has(*isa, history, amounts, (heap, value as u32), budget)?;
                } else if !std::mem::replace(&mut is_exact, true) {
                    let behind = marker.partners().behind(heap - lane as u64);
                    behind.mark(&self.taps[..far_taps], lane, row);
                }
                is_settled = !row[value];
            }
            if rare.accept(history, value as u32) {
                self.taps.extend(Tap::all(amounts, (heap, value as u32)));
            }
            if history.bound() > bound {
                break;
            }
        }
        marker.learn(self.groups.iter_mut().map(|(_, findings)| &mut findings.lesson), heaps);
        Ok(())
    }
}

/// Marks the options of the next heap that leave at most one heap, or one from `start` on.
fn mark_near_options(
    history: &History,
    amounts: &Amounts,
    start: u64,
    row: &mut [bool],
) -> Result<(), ExtendError> {
    for left in amounts.single_heaps(history.len()) {
        row[history.value(left)? as usize] = true;
    }
    for total in amounts.totals(history.len()) {
        let splits = Splits::in_memory(history, total);
        for part in 1..(total + 1).saturating_sub(start) {
            row[splits.value(part) as usize] = true;
        }
    }
    Ok(())
}

/// Whether one of those options has this value. Further splits fill up the vector.
#[inline(always)]
fn is_near_option<L: Lanes>(
    history: &History,
    amounts: &Amounts,
    start: u64,
    value: usize,
) -> Result<bool, ExtendError> {
    for left in amounts.single_heaps(history.len()) {
        if history.value(left)? as usize == value {
            return Ok(true);
        }
    }
    for total in amounts.totals(history.len()).filter(|&total| total > start) {
        let splits = Splits::in_memory(history, total);
        let filled = (1 + LANES as u64).min(amounts.parts_end(total)).min(splits.held_end());
        if splits.find::<L>(1..(total + 1 - start).max(filled), value as u32).is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}
