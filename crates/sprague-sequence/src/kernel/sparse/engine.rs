//! The working state of the sparse method. All of it can be rebuilt from the history and the rare
//! heaps, and none of its tuning can change a value.

use std::sync::atomic::AtomicUsize;

use sprague_core::{Budget, Result};

use super::generator::Generator;
use super::planes::{RARE, Shape, TILE};
use super::window::{LONGEST_RUN, Window};
use super::witnesses::{DEPTH, Proposals, Witnesses};
use super::{RareHeaps, Tap};
use crate::kernel::Config;
use crate::kernel::amounts::Amounts;
use crate::kernel::classes::Classes;
use crate::kernel::history::{ExtendError, History};
use crate::kernel::lanes::{LANES, has_ternary_logic, with_lanes};
use crate::kernel::team::Team;

pub(super) struct Engine {
    window: Window,
    generator: Generator,
    /// The taps that are too long for the window.
    distant: Vec<Tap>,
    /// The longest that the window's reach may become.
    longest_reach: u64,
    /// How often each index occurred in a sample of recent heaps.
    frequencies: Vec<u32>,
    /// One for each plane of rare indices.
    witnesses: Vec<Witnesses>,
    /// The heap at which they began to learn.
    learning_since: u64,
    /// Whether it must be rebuilt before the next run.
    stale: bool,
    values: Vec<u16>,
    needs: Vec<u16>,
}

impl Engine {
    /// The engine in `slot`, built first if there is none that fits.
    pub fn fitted<'a>(
        slot: &'a mut Option<Self>,
        config: &Config,
        history: &History,
        rare: &RareHeaps,
        budget: &Budget,
    ) -> Result<&'a mut Self> {
        let fits = |engine: &Self| !engine.stale && engine.generator.threads() == config.threads;
        if !slot.as_ref().is_some_and(fits) {
            // Values drift, so what was learnt is dropped once the sequence is much longer.
            let old = slot.take().map(|old| (old.window, (old.witnesses, old.learning_since)));
            let (window, learnt) = old.unzip();
            let mut engine = Self::new(config, (history, rare), window, budget)?;
            if let Some(learnt) = learnt.filter(|learnt| history.len() < learnt.1.saturating_mul(8))
            {
                (engine.witnesses, engine.learning_since) = learnt;
            }
            *slot = Some(engine);
        }
        Ok(slot.as_mut().expect("it was just built"))
    }

    fn new(
        config: &Config,
        (history, rare): (&History, &RareHeaps),
        old: Option<Window>,
        budget: &Budget,
    ) -> Result<Self> {
        let amounts = &config.amounts;
        let classes = rare.classes;
        let values = &history.recent;
        let shrinking = amounts.shrinking.iter().filter(|&&amount| classes.survive_taking(amount));
        let all_planes = history.bound().div_ceil(16);
        let tap_bytes = 24 * rare.heaps.len() as u128 * amounts.splitting.len() as u128;
        budget.check_room(tap_bytes, "the list of rare heaps")?;
        let mut taps: Vec<_> = shrinking.map(|&distance| Tap { distance, index: 0 }).collect();
        taps.extend(rare.heaps.iter().flat_map(|&rare| taps_of(amounts, classes, rare)));
        taps.sort_unstable();
        taps.dedup();

        let held = if history.is_whole() { u64::MAX } else { values.end() - values.start() };
        let delays = amounts.delays(LANES);
        let rows = all_planes + all_planes / if delays.is_empty() { 4 } else { 1 } + 3;
        let longest_reach = (config.thresholds.window_bytes / rows).min(held);
        let near = taps.partition_point(|tap| tap.distance <= longest_reach);
        let distant = taps.split_off(near);
        let longest = taps.last().map_or(0, |tap| tap.distance);
        let reach = (longest + longest / 4).max(DEPTH as u64).min(longest_reach);

        let mut indices = vec![0; reach.min(values.end()) as usize];
        let start = values.end() - indices.len() as u64;
        let largest = config.isa.run(
            #[inline(always)]
            || {
                classes.common_indices((values, start), RARE, &mut indices);
                indices.iter().fold(0, |largest, &index| largest.max(index & !RARE))
            },
        );
        let planes = usize::from(largest / 8 + 1);
        let mut frequencies = vec![0; 8 * all_planes as usize];
        for &index in indices.iter().rev().take((values.end() / 4).min(DEPTH as u64) as usize) {
            if let Some(count) = frequencies.get_mut(usize::from(index)) {
                *count += 1;
            }
        }
        let loads = taps.len() / (1 + delays.len());
        let targets = cheapest_targets(&frequencies[..8 * planes], loads, taps.len());
        // A bank pays once most of its planes are wanted.
        let has_banks = has_ternary_logic(config.isa) && delays.is_empty();
        let banks = if has_banks { (targets + 2) / 8 } else { 0 };
        let shape = Shape { planes, delays, banks };
        let reused = old.as_ref().map_or(0, |old| Window::bytes(&old.planes.shape, old.reach()));
        let bytes = Window::bytes(&shape, reach as usize).saturating_sub(reused);
        budget.check_room(bytes.into(), "the sequence")?;
        let window = Window::new(shape, reach as usize, values.end(), old);
        Ok(Self {
            generator: Generator::new(config.isa, &window, &taps, targets, config.threads),
            window,
            distant,
            longest_reach,
            frequencies,
            witnesses: Vec::new(),
            learning_since: values.end(),
            stale: false,
            values: Vec::new(),
            needs: Vec::new(),
        })
    }

    pub fn bytes(&self) -> u64 {
        Window::bytes(&self.window.planes.shape, self.window.reach())
    }

    pub fn retune(&mut self) {
        self.stale = true;
    }

    /// Takes account of a heap that was settled without it.
    pub fn note(&mut self, amounts: &Amounts, classes: Classes, heap: u64, value: u32) {
        if classes.is_common(heap, value) {
            self.stale |= classes.index(value) as usize >= 8 * self.window.planes.count();
            return;
        }
        let mut taps: Vec<_> = taps_of(amounts, classes, (heap, value)).collect();
        self.distant.extend(taps.extract_if(.., |tap| tap.distance > self.longest_reach));
        let served = TILE as u64..=self.window.reach() as u64;
        if taps.iter().all(|tap| served.contains(&tap.distance)) {
            self.generator.add(&self.window, &taps);
        } else {
            self.stale = true;
        }
    }

    /// Appends up to `wanted` verified heaps. Returns false if the heap after them is in doubt.
    pub fn extend(
        &mut self,
        config: &Config,
        team: &mut Team,
        history: &mut History,
        classes: Classes,
        wanted: u64,
    ) -> Result<bool, ExtendError> {
        let start = history.len();
        // A distant tap must find its heaps in the history, and its options take memory.
        let room = (1 << 22) / (self.distant.len() + 1);
        let limit = self.distant.iter().fold(room as u64, |limit, tap| limit.min(tap.distance));
        let longest = (limit as usize).clamp(TILE, LONGEST_RUN) / TILE * TILE;
        let columns = (wanted.min(longest as u64) as usize).next_multiple_of(TILE);
        let wanted = wanted.min(columns as u64) as usize;
        let distant = self.distant_options(history, classes, columns)?;
        let window = &mut self.window;
        let isa = config.isa;
        let column = with_lanes!(isa, L => window.catch_up::<L>(&history.recent, classes, columns));
        let proposed =
            self.generator.propose(team, window, (column, columns), &distant).min(wanted);
        let greatest_needs = isa.run(
            #[inline(always)]
            || self.append(history, classes, column, proposed),
        );
        let verified =
            self.verify(config, team, history, classes, (start, column), &greatest_needs);
        history.recent.truncate(start + verified as u64);
        self.window.accept(verified);
        Ok(verified == wanted)
    }

    /// For each distant tap, the option that it gives each of the next `count` heaps.
    fn distant_options(
        &self,
        history: &History,
        classes: Classes,
        count: usize,
    ) -> Result<Vec<Vec<u16>>, ExtendError> {
        let options = |tap: &Tap| {
            let first = history.len() - tap.distance;
            let partners = history.copy(first..first + count as u64)?;
            let option = |heap| match partners.value(heap) {
                value if classes.is_common(heap, value) => classes.index(value) as u16 ^ tap.index,
                _ => RARE,
            };
            Ok((first..partners.end()).map(option).collect())
        };
        self.distant.iter().map(options).collect()
    }

    /// Appends `count` proposals to the history and works out the witnesses that they need.
    /// Returns the greatest need in each tile.
    #[inline(always)]
    fn append(
        &mut self,
        history: &mut History,
        classes: Classes,
        column: usize,
        count: usize,
    ) -> Vec<u16> {
        let indices = &self.window.indices[column..column + count];
        classes.common_values(history.len(), indices, &mut self.values);
        history.recent.extend(&self.values);
        self.needs.resize(count.next_multiple_of(TILE), 0);
        self.needs[count..].fill(0);
        // The values below a proposal are those of its own class, and the rare ones.
        for ((need, value), index) in self.needs.iter_mut().zip(&self.values).zip(indices) {
            *need = value.wrapping_sub(*index);
        }
        let mut greatest = Vec::new();
        for tile in self.needs.as_chunks::<TILE>().0 {
            let mut need = 0;
            for &other in tile {
                need = other.max(need);
            }
            greatest.push(need);
        }
        greatest
    }

    /// How many of the proposals have all their witnesses.
    fn verify(
        &mut self,
        config: &Config,
        team: &mut Team,
        history: &History,
        classes: Classes,
        (start, column): (u64, usize),
        greatest_needs: &[u16],
    ) -> usize {
        let proposed = (history.len() - start) as usize;
        if config.repeating {
            return proposed;
        }
        let planes = greatest_needs.iter().max().map_or(0, |&need| usize::from(need).div_ceil(8));
        self.witnesses.extend((self.witnesses.len()..planes).map(Witnesses::new));
        let run = Proposals {
            history,
            amounts: &config.amounts,
            classes,
            window: &self.window,
            start,
            column,
            needs: &self.needs,
            greatest_needs,
            frequencies: &self.frequencies,
            undoubted: AtomicUsize::new(proposed),
        };
        let verify = |plane: &mut Witnesses| with_lanes!(config.isa, L => plane.verify::<L>(&run));
        team.for_each(self.witnesses.iter_mut(), verify);
        run.undoubted.into_inner()
    }
}

fn taps_of(amounts: &Amounts, classes: Classes, rare: (u64, u32)) -> impl Iterator<Item = Tap> {
    let index = classes.index(rare.1) as u16;
    amounts.splitting.iter().map(move |amount| Tap { distance: rare.0 + amount, index })
}

/// How many planes of options to compute: one more costs every heap a little, and saves a walk
/// over all taps for the heaps whose index lies in it.
fn cheapest_targets(frequencies: &[u32], loads: usize, taps: usize) -> usize {
    let heaps = |indices: &[u32]| indices.iter().map(|&count| u64::from(count)).sum::<u64>();
    let (plane, walk) = ((loads as u64 + 20) * heaps(frequencies) / 64, 2 * taps as u64 + 150);
    let cost =
        |&targets: &usize| targets as u64 * plane + heaps(&frequencies[8 * targets..]) * walk;
    (1..=frequencies.len() / 8).min_by_key(cost).expect("there is a plane")
}
