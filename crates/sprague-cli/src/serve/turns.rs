//! Decides which questions run, so that heavy ones cannot keep a light one waiting.
//!
//! Nobody knows beforehand which are light. So the oldest questions run to their end, and the other
//! places are only lent: when a new question finds none free, one that has had its first turn is
//! stopped. It starts again once it can have a place to keep, so no answer depends on the turns.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use sprague::{Budget, Result};

const MAX_AT_ONCE: usize = 32;
const KEPT_PLACES: usize = 16;
const FIRST_TURN: Duration = Duration::from_millis(200);
const LOOK_EVERY: Duration = Duration::from_millis(25);

/// The flags of one question.
#[derive(Default)]
pub struct Ticket {
    /// The cancel flag of its budget.
    pub stop: Arc<AtomicBool>,
    is_abandoned: AtomicBool,
}

impl Ticket {
    /// Stops the question for good.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::SeqCst);
        self.stop.store(true, Ordering::SeqCst);
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::SeqCst)
    }

    /// Lets a question that was stopped start again, unless it is abandoned.
    fn renew(&self) {
        self.stop.store(false, Ordering::SeqCst);
        self.stop.fetch_or(self.is_abandoned.load(Ordering::SeqCst), Ordering::SeqCst);
    }
}

#[derive(Default)]
pub struct Turns {
    queues: Mutex<Queues>,
    changed: Condvar,
}

/// Each has its oldest first.
#[derive(Default)]
struct Queues {
    running: Vec<(Arc<Ticket>, Instant)>,
    new: VecDeque<Arc<Ticket>>,
    stopped: VecDeque<Arc<Ticket>>,
}

impl Queues {
    fn may_start(&self, ticket: &Arc<Ticket>) -> bool {
        let (next, places) = match self.new.front() {
            Some(next) => (Some(next), MAX_AT_ONCE),
            None => (self.stopped.front(), KEPT_PLACES),
        };
        self.running.len() < places && next.is_some_and(|next| Arc::ptr_eq(next, ticket))
    }

    /// Stops as many questions in lent places as the new ones need.
    fn make_room(&self) {
        let staying = self.running.iter().filter(|(ticket, _)| !ticket.is_stopped());
        let excess = (staying.clone().count() + self.new.len()).saturating_sub(MAX_AT_ONCE);
        let lent = staying.skip(KEPT_PLACES).filter(|(_, since)| since.elapsed() >= FIRST_TURN);
        lent.take(excess).for_each(|(ticket, _)| ticket.stop.store(true, Ordering::SeqCst));
    }

    fn remove(&mut self, ticket: &Arc<Ticket>) {
        self.running.retain(|(other, _)| !Arc::ptr_eq(other, ticket));
        self.new.retain(|other| !Arc::ptr_eq(other, ticket));
        self.stopped.retain(|other| !Arc::ptr_eq(other, ticket));
    }
}

impl Turns {
    pub fn running(&self) -> usize {
        self.queues().running.len()
    }

    /// Runs `work` when its turn comes, and again if it is stopped for another question. The
    /// budget has the ticket's cancel flag, and bounds the waiting too.
    pub fn take<T>(
        &self,
        ticket: &Arc<Ticket>,
        budget: &Budget,
        work: impl Fn() -> Result<T>,
    ) -> Result<T> {
        let _place = Place { turns: self, ticket };
        self.queues().new.push_back(Arc::clone(ticket));
        loop {
            self.wait(ticket, budget)?;
            let result = work();
            if !ticket.is_stopped() {
                return result;
            }
            let mut queues = self.queues();
            queues.remove(ticket);
            ticket.renew();
            queues.stopped.push_back(Arc::clone(ticket));
            self.changed.notify_all();
        }
    }

    fn wait(&self, ticket: &Arc<Ticket>, budget: &Budget) -> Result<()> {
        let mut queues = self.queues();
        loop {
            budget.check()?;
            if queues.may_start(ticket) {
                queues.remove(ticket);
                queues.running.push((Arc::clone(ticket), Instant::now()));
                self.changed.notify_all();
                return Ok(());
            }
            queues.make_room();
            let woken = self.changed.wait_timeout(queues, LOOK_EVERY);
            queues = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn queues(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives up a question's place however its work ends.
struct Place<'a> {
    turns: &'a Turns,
    ticket: &'a Arc<Ticket>,
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.turns.queues().remove(self.ticket);
        self.turns.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn a_light_question_overtakes_and_every_heavy_one_is_still_answered() {
        let (turns, may_end) = (Turns::default(), AtomicBool::new(false));
        let started = AtomicUsize::new(0);
        let ask = |number: usize, is_heavy: bool| {
            let ticket = Arc::<Ticket>::default();
            let budget = Budget::default().with_cancel_flag(Arc::clone(&ticket.stop));
            turns.take(&ticket, &budget, || {
                started.fetch_add(1, Ordering::SeqCst);
                assert!(turns.running() <= MAX_AT_ONCE);
                while is_heavy && !may_end.load(Ordering::SeqCst) {
                    budget.check()?;
                    std::thread::sleep(LOOK_EVERY);
                }
                Ok(number)
            })
        };
        std::thread::scope(|scope| {
            let heavy: Vec<_> = (0..40).map(|n| scope.spawn(move || ask(n, true))).collect();
            while started.load(Ordering::SeqCst) < 40 {
                std::thread::sleep(LOOK_EVERY);
            }
            let light = ask(40, false);
            may_end.store(true, Ordering::SeqCst);
            assert_eq!(light.unwrap(), 40);
            assert!(heavy.into_iter().map(|thread| thread.join().unwrap().unwrap()).eq(0..40));
        });
        assert_eq!(turns.running(), 0);
    }
}
