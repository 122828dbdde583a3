//! Notices, in bounded memory, when a window of values comes round again.
//!
//! Now and then a stretch of the sequence is kept as an *anchor*, with the hashes of the `stride`
//! windows that it holds. Only one window in every `stride` of the later sequence is hashed, and
//! exactly one of those falls within each repetition of an anchor. A match of hashes is confirmed
//! value by value.

use std::cell::OnceCell;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use sprague_core::Budget;

use crate::kernel::{Kernel, LAST_HEAP, Sparseness};

/// The values that all anchors may hold together, unless that leaves fewer than three.
const ANCHORED_VALUES: u64 = 1 << 23;
const MAX_ANCHORS: u64 = 32;

const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x1e37_79b9_7f4a_7c15;

/// `hash * factor + term`, modulo the prime.
fn combine(hash: u64, factor: u64, term: u64) -> u64 {
    let whole = u128::from(hash) * u128::from(factor) + u128::from(term);
    let folded = (whole as u64 & MODULUS) + (whole >> 61) as u64;
    if folded >= MODULUS { folded - MODULUS } else { folded }
}

fn hash(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(0, |hash, value| combine(hash, BASE, value))
}

#[derive(Serialize, Deserialize)]
struct Anchor {
    start: u64,
    values: Vec<u16>,
    /// For each hash, where the last window that has it starts in `values`.
    #[serde(skip)]
    windows: OnceCell<HashMap<u64, usize>>,
}

impl Anchor {
    fn windows(&self, length: usize) -> &HashMap<u64, usize> {
        self.windows.get_or_init(|| {
            let leaving = MODULUS - (0..length).fold(1, |power, _| combine(power, BASE, 0));
            let mut rolling = hash(self.values.iter().take(length).map(|&value| value.into()));
            let mut windows = HashMap::with_capacity(self.values.len().saturating_sub(length) + 1);
            windows.insert(rolling, 0);
            for (at, (&old, &new)) in
                self.values.iter().zip(self.values.iter().skip(length)).enumerate()
            {
                rolling = combine(old.into(), leaving, combine(rolling, BASE, new.into()));
                windows.insert(rolling, at + 1);
            }
            windows
        })
    }
}

/// From heap `from` on, a whole window of values recurs after `period` heaps, and no sooner.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Recurrence {
    pub from: u64,
    pub period: u64,
}

/// Valid only while the rare heaps stay as they are.
#[derive(Serialize, Deserialize)]
pub(super) struct Watch {
    pub rare: Sparseness,
    /// The values that fix the next one.
    window: u64,
    stride: u64,
    /// The heap before which the next window to be hashed ends.
    next_check: u64,
    /// Ascending.
    anchors: Vec<Anchor>,
}

impl Watch {
    /// Watches the windows that end after `heap`, in a game whose moves take at most `most`.
    pub fn new(rare: Sparseness, most: u64, heap: u64) -> Self {
        let window = (rare.last + most + 1).max(512);
        let stride = (16 * window).min(1 << 16);
        let next_check = heap.max(rare.last + 1 + window + stride);
        Self { rare, window, stride, next_check, anchors: Vec::new() }
    }

    /// Whether a watch that was read from a file could have been watching this kernel.
    pub fn follows(&self, kernel: &Kernel) -> bool {
        const FURTHEST: u64 = 1 << 25;
        let (held, span) = (kernel.held(), self.window.saturating_add(self.stride));
        let fits = |anchor: &Anchor| {
            anchor.values.len() as u64 == span - 1 && anchor.start < self.next_check - span
        };
        (self.rare.last.max(511) < self.window && self.window < 512 + held.end + FURTHEST)
            && self.stride == (16 * self.window).min(1 << 16)
            && (span.max(held.start.saturating_sub(FURTHEST))..LAST_HEAP).contains(&self.next_check)
            && self.anchors.iter().all(fits)
    }

    /// Looks at the heaps that the kernel has added. The kernel's next step meets any limit passed.
    pub fn look(&mut self, kernel: &Kernel, budget: &Budget) -> Option<Recurrence> {
        let span = self.window + self.stride;
        let mut values = Vec::new();
        while self.next_check <= kernel.len() {
            let end = self.next_check;
            self.next_check += self.stride;
            if end < kernel.held().start + span {
                // A repetition could now be missed, and a later one taken for the first.
                self.anchors.clear();
                continue;
            }
            _ = budget.spend(2 * self.window);
            self.keep_anchor(kernel, end - span..end - 1);
            kernel.read(end - self.window..end, &mut values);
            let latest = hash(values.iter().map(|&value| value.into()));
            for anchor in &self.anchors {
                let Some(&offset) = anchor.windows(self.window as usize).get(&latest) else {
                    continue;
                };
                // Unless the anchor repeats from its very start, it may have come round unseen.
                let again = end - self.window - offset as u64;
                kernel.read(again..end, &mut values);
                if values.iter().zip(&anchor.values).all(|(&new, &old)| new == u32::from(old)) {
                    return Some(Recurrence { from: anchor.start, period: again - anchor.start });
                }
            }
        }
        None
    }

    /// Spaces the anchors so that the oldest stays below a thirtieth of the newest, or a quarter if
    /// there is room for only a few. A period is then noticed before it could be proved.
    fn keep_anchor(&mut self, kernel: &Kernel, heaps: std::ops::Range<u64>) {
        let room = (ANCHORED_VALUES / (self.window + self.stride)).clamp(3, MAX_ANCHORS);
        let due = |last: &Anchor| heaps.start >= last.start + last.start / (room / 4).max(1);
        if self.anchors.last().is_none_or(due) {
            if self.anchors.len() as u64 >= room {
                self.anchors.remove(0);
            }
            let (start, mut values) = (heaps.start, Vec::new());
            kernel.read(heaps, &mut values);
            let values = values.into_iter().map(|value| value as u16).collect();
            self.anchors.push(Anchor { start, values, windows: OnceCell::new() });
        }
    }

    /// A kernel that repeats the work from the last anchor that starts before `heap`.
    pub fn rewind(&self, kernel: &Kernel, heap: u64) -> Option<Kernel> {
        let anchor = self.anchors.iter().rfind(|anchor| anchor.start < heap)?;
        kernel.repeat_from(anchor.start, &anchor.values)
    }
}
