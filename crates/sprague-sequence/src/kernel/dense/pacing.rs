//! Notices when threads lose time. Each waits for the heaps before its own, so on a machine with
//! too few free cores they all wait for whichever has none.

use std::time::{Duration, Instant};

/// After a slow batch, one thread works alone for at most this many times as long.
const LONGEST_REST: u32 = 32;

#[derive(Default)]
pub(super) struct Pacing {
    /// What a heap has lately taken one thread.
    alone: Option<Duration>,
    /// Until then, one thread works alone.
    rest: Option<Instant>,
    /// Grows with slow batches and fades with quick ones, so that a lone hiccup costs nothing.
    strain: u32,
}

impl Pacing {
    /// A batch is always followed by at least one lone heap, which gives the time to beat.
    pub fn allows_batch(&self) -> bool {
        self.alone.is_some() && self.rest.is_none()
    }

    pub fn note_lone_heap(&mut self, started: Instant) {
        let (now, taken) = (Instant::now(), started.elapsed());
        // A heap that lost its core on the way says little.
        self.alone = Some(self.alone.map_or(taken, |usual| (7 * usual + taken.min(3 * usual)) / 8));
        self.rest.take_if(|end| *end <= now);
    }

    pub fn note_batch(&mut self, started: Instant, heaps: u32) {
        let taken = started.elapsed();
        let is_slow = self.alone.is_some_and(|alone| taken > 2 * heaps * alone);
        let rest = if is_slow { self.strain * taken } else { Duration::ZERO };
        self.rest = Some(Instant::now() + rest);
        self.strain = match is_slow {
            true => LONGEST_REST.min(2 * self.strain + 4),
            false => self.strain.saturating_sub(1),
        };
    }
}
