//! Shares the remote taps among threads, ahead of the one thread that solves the heaps in order.
//!
//! A run is cut into stages, and the remote work of a stage into tasks. Those of stage `s` are
//! released when stage `s - 2` is solved. Any thread takes the next released task, and adds its
//! result to sets of its own. The solving thread takes tasks too while its stage is not ready, so
//! it never waits for a thread that has not started.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::planes::TileSets;
use crate::kernel::team::{SpinWait, Team};

/// What one thread has found for one stage.
struct Share {
    stage: usize,
    sets: Vec<TileSets>,
}

pub(super) struct Stages<Task> {
    /// Adds the result of a task, given with its stage, to the sets of that stage.
    task: Task,
    count: usize,
    tasks_per_stage: usize,
    /// For the even stages and for the odd ones, a share for each thread and the tasks done.
    shares: [Vec<Mutex<Share>>; 2],
    done: [AtomicUsize; 2],
    /// Both count tasks from the start of the run.
    claimed: AtomicUsize,
    released: AtomicUsize,
    running: AtomicBool,
}

/// Ends the waiting when its thread stops solving or panics.
struct Finish<'a>(&'a AtomicBool);

impl Drop for Finish<'_> {
    fn drop(&mut self) {
        self.0.store(false, Release);
    }
}

impl<Task: Fn((usize, usize), &mut [TileSets]) + Sync> Stages<Task> {
    /// `count` stages of so many tasks, each with so many sets.
    pub fn new(
        count: usize,
        tasks_per_stage: usize,
        sets: usize,
        threads: usize,
        task: Task,
    ) -> Self {
        let share = |_| Mutex::new(Share { stage: usize::MAX, sets: vec![TileSets::EMPTY; sets] });
        Self {
            task,
            count,
            tasks_per_stage,
            shares: [(); 2].map(|()| (0..threads).map(share).collect()),
            done: Default::default(),
            claimed: AtomicUsize::new(0),
            released: AtomicUsize::new(count.min(2) * tasks_per_stage),
            running: AtomicBool::new(true),
        }
    }

    /// Calls `solve` for each stage in turn, with the shares of its sets, until it returns false.
    pub fn run(
        &self,
        team: &mut Team,
        mut solve: impl FnMut(usize, &mut dyn Iterator<Item = &[TileSets]>) -> bool,
    ) {
        let help = |thread| {
            let _finish = Finish(&self.running);
            self.work_while(thread, || true);
        };
        team.run(&help, || {
            let _finish = Finish(&self.running);
            for stage in 0..self.count {
                let needed = (stage / 2 + 1) * self.tasks_per_stage;
                self.work_while(0, || self.done[stage % 2].load(Acquire) < needed);
                let shares: Vec<_> = self.shares[stage % 2].iter().flat_map(Mutex::lock).collect();
                let current = shares.iter().filter(|share| share.stage == stage);
                if !self.running.load(Acquire)
                    || !solve(stage, &mut current.map(|share| &share.sets[..]))
                {
                    return;
                }
                drop(shares);
                self.released.store(self.count.min(stage + 3) * self.tasks_per_stage, Release);
            }
        });
    }

    fn work_while(&self, thread: usize, wanted: impl Fn() -> bool) {
        let mut spin = SpinWait::new();
        while wanted() && self.running.load(Relaxed) {
            let next = |task| (task < self.released.load(Acquire)).then_some(task + 1);
            if let Ok(task) = self.claimed.try_update(Relaxed, Relaxed, next) {
                self.perform(thread, task);
                spin = SpinWait::new();
            } else {
                spin.wait(std::thread::yield_now);
            }
        }
    }

    fn perform(&self, thread: usize, task: usize) {
        let (stage, task) = (task / self.tasks_per_stage, task % self.tasks_per_stage);
        let mut share = self.shares[stage % 2][thread].lock().expect("no task has panicked");
        if share.stage != stage {
            share.stage = stage;
            share.sets.fill(TileSets::EMPTY);
        }
        (self.task)((stage, task), &mut share.sets);
        drop(share);
        self.done[stage % 2].fetch_add(1, Release);
    }
}
