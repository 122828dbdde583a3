//! Threads that help the calling one, for work that comes in pieces of microseconds.
//!
//! A general pool gives up its core whenever it has nothing to do, and on a busy machine it gets
//! the core back milliseconds later. These helpers spin between pieces, and sleep only when no work
//! has come for a while. The caller never waits for a helper that has not started.

#![expect(unsafe_code, reason = "lends borrowed work to threads that outlive it")]

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, PoisonError, RwLock, TryLockError};
use std::thread;
use std::thread::JoinHandle;
use std::time::Duration;

use web_time::Instant;

type Work<'a> = &'a (dyn Fn(usize) + Sync);

/// Waits by spinning, until that has taken so long that some thread must lack a core.
pub(super) struct SpinWait(Instant);

impl SpinWait {
    pub fn new() -> Self {
        Self(Instant::now())
    }

    pub fn wait(&self, give_way: impl FnOnce()) {
        match self.0.elapsed() < Duration::from_millis(2) {
            true => (0..8).for_each(|_| std::hint::spin_loop()),
            false => give_way(),
        }
    }
}

#[derive(Default)]
struct Mailbox {
    /// A helper holds this for reading for as long as it works.
    work: RwLock<Option<Work<'static>>>,
    /// How often work has been offered.
    offers: AtomicU64,
    failed: AtomicBool,
    dismissed: AtomicBool,
}

impl Mailbox {
    fn help(&self, number: usize) {
        let (mut answered, mut spin) = (0, SpinWait::new());
        while !self.dismissed.load(Acquire) {
            let offers = self.offers.load(Acquire);
            if offers == answered {
                spin.wait(thread::park);
                continue;
            }
            if let Ok(offered) = self.work.try_read()
                && let Some(work) = *offered
                && std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(number))).is_err()
            {
                self.failed.store(true, Relaxed);
            }
            (answered, spin) = (offers, SpinWait::new());
        }
    }

    /// Changes the work on offer, once no helper is busy with the old one.
    fn post(&self, work: Option<Work<'static>>) {
        let spin = SpinWait::new();
        loop {
            match self.work.try_write() {
                Ok(mut offered) => return *offered = work,
                Err(TryLockError::Poisoned(offered)) => return *offered.into_inner() = work,
                Err(TryLockError::WouldBlock) => spin.wait(thread::yield_now),
            }
        }
    }
}

/// Takes the work back when the caller's part ends, even by a panic.
struct Offer<'a>(&'a Mailbox);

impl Drop for Offer<'_> {
    fn drop(&mut self) {
        self.0.post(None);
    }
}

/// The calling thread and its helpers. By default there are none.
#[derive(Default)]
pub(super) struct Team {
    mailbox: Arc<Mailbox>,
    helpers: Vec<JoinHandle<()>>,
}

impl Team {
    /// A team of so many threads, or of as many as the system gives.
    pub fn new(threads: usize) -> Self {
        let mailbox = Arc::<Mailbox>::default();
        let start = |number| {
            let mailbox = Arc::clone(&mailbox);
            thread::Builder::new().spawn(move || mailbox.help(number)).ok()
        };
        Self { helpers: (1..threads).map_while(start).collect(), mailbox }
    }

    pub fn size(&self) -> usize {
        1 + self.helpers.len()
    }

    /// Runs `lead` here. Meanwhile any helper may run `help`, with its own number from 1 on. It
    /// returns when all that have started are done.
    pub fn run(&mut self, help: Work<'_>, lead: impl FnOnce()) {
        let offer = Offer(&self.mailbox);
        // SAFETY: helpers use the work only while they hold the lock on it, and `offer` takes it
        // from under that lock before the borrow ends.
        self.mailbox.post(Some(unsafe { std::mem::transmute::<Work<'_>, Work<'static>>(help) }));
        self.mailbox.offers.fetch_add(1, Release);
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
        lead();
        drop(offer);
        assert!(!self.mailbox.failed.load(Relaxed), "a thread of the kernel panicked");
    }

    /// Shares out the items, each to the first thread that is free. The caller begins at one end and
    /// the helpers at the other, so that an item tends to stay in the same core's cache.
    pub fn for_each<Items: DoubleEndedIterator + Send>(
        &mut self,
        items: Items,
        work: impl Fn(Items::Item) + Sync,
    ) {
        if self.helpers.is_empty() {
            return items.for_each(work);
        }
        let items = Mutex::new(items);
        let next = |thread| {
            let mut items = items.lock().unwrap_or_else(PoisonError::into_inner);
            if thread == 0 { items.next() } else { items.next_back() }
        };
        let drain = |thread| std::iter::from_fn(|| next(thread)).for_each(&work);
        self.run(&drain, || drain(0));
    }
}

impl Drop for Team {
    fn drop(&mut self) {
        self.mailbox.dismissed.store(true, Release);
        self.helpers.iter().for_each(|helper| helper.thread().unpark());
        self.helpers.drain(..).for_each(|helper| drop(helper.join()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_done_once_whatever_the_size_of_the_team() {
        for threads in 1..5 {
            let (mut team, mut counts) = (Team::new(threads), [0; 100]);
            for _ in 0..200 {
                team.for_each(counts.iter_mut(), |count| *count += 1);
            }
            assert_eq!(counts, [200; 100]);
        }
    }

    #[test]
    #[should_panic(expected = "a thread of the kernel panicked")]
    fn a_helper_cannot_fail_unnoticed() {
        let started = AtomicBool::new(false);
        let fail = |_| assert!(started.swap(true, Release));
        Team::new(2).run(&fail, || {
            while !started.load(Acquire) {
                thread::yield_now();
            }
        });
    }
}
