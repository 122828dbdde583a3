//! The method for the start of every game, and for games in which many heaps are rare.
//!
//! Some splits of a [`heap`] are marked one by one. That leaves a few holes among the values, and
//! the [`sieve`] looks for those in all the splits. Threads take whole heaps of a [`batch`].

mod batch;
mod heap;
mod lines;
mod pacing;
mod sieve;

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::Config;
use super::amounts::Amounts;
use super::history::History;
use super::lanes::LANES;
use super::marks::{self, GROUP, Marker};
use super::team::Team;
use batch::Batch;
use heap::{Desk, EarlierHeaps};
use lines::Mirror;
use pacing::Pacing;

fn splits(history: &History, amounts: &Amounts) -> u64 {
    amounts.totals(history.len()).sum::<u64>() / 2
}

/// Roughly the cycles that the next heap takes.
pub(super) fn cost(history: &History, amounts: &Amounts) -> u64 {
    let vectors = splits(history, amounts) / LANES as u64;
    let per_vector = if history.bound() <= 256 { 4 } else { 7 };
    marks::cost(history.bound()) + vectors * per_vector + amounts.shrinking.len() as u64
}

/// What the method keeps between heaps.
#[derive(Default)]
pub(super) struct Dense {
    mirror: Mirror,
    pacing: Pacing,
    /// One for each thread.
    desks: Vec<Mutex<Desk>>,
}

impl Dense {
    pub fn bytes(&self) -> u64 {
        self.mirror.bytes()
    }

    /// Appends the heaps before `end`.
    pub fn extend(
        &mut self,
        config: &Config,
        team: &mut Team,
        (history, marker): (&mut History, &mut Marker),
        end: u64,
    ) {
        self.desks.resize_with(team.size(), Mutex::default);
        while history.len() < end {
            let start = history.len();
            let started = (team.size() > 1).then(Instant::now);
            let is_shared = team.size() > 1 && self.pacing.allows_batch();
            let most = (GROUP * if is_shared { team.size() } else { 1 }) as u64;
            let heaps = most.min(start / 8).clamp(1, end - start);
            self.extend_once(config, is_shared.then_some(team), (history, marker), heaps);
            let heaps = (history.len() - start) as u32;
            match started {
                Some(started) if is_shared => self.pacing.note_batch(started, heaps),
                Some(started) => self.pacing.note_alone(started, heaps),
                None => {}
            }
        }
    }

    /// Appends so many heaps, or those up to one that raises the bound.
    fn extend_once(
        &mut self,
        config: &Config,
        team: Option<&mut Team>,
        (history, marker): (&mut History, &mut Marker),
        heaps: u64,
    ) {
        let (Config { isa, amounts, thresholds, .. }, start) = (config, history.len());
        let bound = history.bound();
        let learns = marks::fit(config, history)
            && splits(history, amounts) >= thresholds.learning_from * (bound + 256);
        let mut alone = None;
        let team = team.unwrap_or_else(|| alone.insert(Team::default()));
        if learns {
            marker.mark(config, team, history, heaps);
        }
        self.mirror.reach(history, start.min((start + heaps) / 2 + 1));
        let earlier = EarlierHeaps { isa: *isa, history, mirror: &self.mirror, amounts };
        let batch = Batch::new(history, amounts, heaps);
        let work = |thread: usize| {
            let mut desk = self.desks[thread].lock().unwrap_or_else(PoisonError::into_inner);
            while let Some(mut turn) = batch.next_turn() {
                let (heap, marks) = (turn.heap, learns.then_some(&*marker));
                let complete = |seen: &mut [bool], idle| turn.mark_finished(seen, idle);
                let value = earlier.mex(heap, marks, &mut desk, complete);
                turn.finish(value);
            }
        };
        team.run(&work, || work(0));
        batch.finish().into_iter().for_each(|value| history.push(value));
        let desks = self.desks.iter_mut().filter_map(|desk| desk.get_mut().ok());
        marker.learn(desks.map(|desk| &mut desk.lesson), heaps);
    }
}
