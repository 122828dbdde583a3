//! The values after the last rare heap, in bounded memory and on several threads.
//!
//! One thread gives each heap the least common value that is no option. That is its value if each
//! smaller rare value has a witness, which the other threads seek meanwhile among the moves that
//! leave at most one heap above some *depth*.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use itertools::Itertools;
use sprague_core::processor::accelerated;
use sprague_core::{Budget, Meter, Result};

use super::check::CHECK;
use super::replay::{Replay, narrow};

/// The heaps that a thread takes at once, and the splits that it compares at once.
const TASK: usize = 1 << 10;
const SPLITS: usize = 32;

pub(super) struct Stream<'a> {
    game: &'a Replay,
    depth: usize,
    /// How far below a heap a common one is left, and the value of what is left beside it.
    taps: Vec<(usize, u16)>,
    /// The values of the heaps from `depth` down to 1.
    smaller: Vec<u16>,
    /// The values of each class in ascending order, at even heaps and at odd ones.
    common: [Vec<usize>; 2],
    rare: [Vec<usize>; 2],
}

impl<'a> Stream<'a> {
    /// `game` holds twice `depth` heaps besides the last place, and no rare one is above `depth`.
    pub fn new(game: &'a Replay, depth: usize) -> Self {
        let alone = game.moves.iter().filter(|it| it.1 & 2 != 0).map(|it| (it.0, 0));
        let splits = game.rare.iter().cartesian_product(&game.splits);
        let taps = splits.map(|(&part, amount)| (part + amount, game.values[part])).chain(alone);
        let class = |is_rare| {
            [0, 1]
                .map(|heap| (0..1 << 17).filter(|&it| game.is_rare(heap, it) == is_rare).collect())
        };
        let smaller = game.values[1..=depth].iter().rev().copied().collect();
        Self { game, depth, taps: taps.collect(), smaller, common: class(false), rare: class(true) }
    }

    /// Hands `see` the further values before heap `end`, in runs, each with its first heap. False if
    /// it stopped at a heap that lacks a witness.
    pub fn run(&self, end: u64, budget: &Budget, mut see: impl FnMut(u64, &[u16])) -> Result<bool> {
        let reach = self.depth + self.game.last_place();
        budget.check_room(12 * reach as u128, CHECK)?;
        // The values before `heap`, of which those from place `reach` on are not yet witnessed.
        let mut heap = self.game.values.len() as u64;
        let mut window = self.game.values[self.game.values.len() - reach..].to_vec();
        while heap < end || window.len() > reach {
            budget.report("heaps", heap, Some(end), "");
            let (run, count) = (&window[reach..], end.saturating_sub(heap).min(reach as u64));
            let start = heap - run.len() as u64;
            let (taken, is_doubted) = (AtomicUsize::new(reach), AtomicBool::new(false));
            let witness = || {
                let mut meter = Meter::new(budget);
                let tasks = std::iter::repeat_with(|| taken.fetch_add(TASK, Relaxed));
                for first in tasks.take_while(|&first| first < window.len()) {
                    let places = first..window.len().min(first + TASK);
                    for place in places.take_while(|_| !is_doubted.load(Relaxed)) {
                        let parity = (start + (place - reach) as u64) as usize % 2;
                        match self.witnesses(&window[..=place], parity) {
                            Some(steps) => meter.spend(steps)?,
                            None => is_doubted.store(true, Relaxed),
                        }
                    }
                }
                Ok(())
            };
            let next = std::thread::scope(|scope| {
                let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, witness).ok();
                let helpers = (1..budget.threads()).map_while(spawn).collect_vec();
                let next = self.propose(&window[window.len() - reach..], heap, count, budget);
                let joined = helpers.into_iter().map(|it| it.join().expect("no check panics"));
                [witness()].into_iter().chain(joined).collect::<Result<()>>().map(|()| next)
            })?;
            if is_doubted.into_inner() {
                return Ok(false);
            }
            see(start, run);
            (window, heap) = (next?, heap + count);
        }
        Ok(true)
    }

    /// The values before `heap`, and so many more.
    fn propose(&self, before: &[u16], heap: u64, count: u64, budget: &Budget) -> Result<Vec<u16>> {
        let mut values = Vec::with_capacity(before.len() + count as usize);
        values.extend(before);
        let (mut seen, mut meter) = (vec![0; 1 << 17], Meter::new(budget));
        for heap in heap..heap + count {
            for &(distance, value) in &self.taps {
                seen[usize::from(values[values.len() - distance] ^ value)] = heap;
            }
            let least = self.common[heap as usize % 2].iter().find(|&&value| seen[value] != heap);
            values.push(narrow(least.copied().unwrap_or(usize::MAX))?);
            meter.spend(8 + self.taps.len())?;
        }
        Ok(values)
    }

    /// The steps that it takes to find all the witnesses of the last of these heaps, if it has them.
    fn witnesses(&self, values: &[u16], parity: usize) -> Option<usize> {
        let (&own, earlier) = values.split_last()?;
        let below = |distance: usize| earlier.len() - distance;
        let mut needed = self.rare[parity].iter().take_while(|&&value| value < usize::from(own));
        accelerated(
            #[inline(always)]
            || {
                let mut steps = 0;
                'values: for &value in &mut needed {
                    let value = value as u16;
                    for &(amount, digit) in &self.game.moves {
                        if digit & 2 != 0 && earlier[below(amount)] == value {
                            continue 'values;
                        }
                    }
                    for (done, smaller) in
                        self.smaller.as_rchunks::<SPLITS>().1.iter().rev().enumerate()
                    {
                        for amount in &self.game.splits {
                            let larger = &earlier[below(amount + SPLITS * (done + 1))..][..SPLITS];
                            let mut is_found = false;
                            for split in 0..SPLITS {
                                is_found |= smaller[split] ^ larger[split] == value;
                            }
                            steps += 2;
                            if is_found {
                                continue 'values;
                            }
                        }
                    }
                    return None;
                }
                Some(steps)
            },
        )
    }
}
