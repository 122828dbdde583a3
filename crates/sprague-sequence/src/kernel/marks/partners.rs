//! The values that are held, as 16-bit words, so that one load serves a tap for a group of heaps.

use crate::kernel::amounts::Amounts;
use crate::kernel::history::History;
use crate::kernel::search::Split;

/// The heaps that are served side by side.
pub(in crate::kernel) const GROUP: usize = 32;

/// Stands for a heap that is empty, negative or not yet known. Xored with a value, it gives none.
pub(super) const VOID: u16 = 0x8000;

/// The splits that take one amount and leave one fixed heap, which has this value. The other heap,
/// the *partner*, lies `distance` below the one moved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::kernel) struct Tap {
    pub distance: u32,
    pub value: u16,
    /// How much less the first amount takes, if the marks are gathered by such delays.
    delay: u16,
}

impl Tap {
    /// The taps that leave this heap, one for each amount.
    pub fn all(amounts: &Amounts, (heap, value): (u64, u32)) -> impl Iterator<Item = Self> {
        let delays = [0].into_iter().chain(amounts.delays(GROUP)).chain(std::iter::repeat(0));
        amounts.splitting.iter().zip(delays).map(move |(amount, delay)| Self {
            distance: (heap + amount) as u32,
            value: value as u16,
            delay: delay as u16,
        })
    }

    /// The tap whose marks give this one's options.
    pub fn undelayed(self) -> Self {
        Self { distance: self.distance - u32::from(self.delay), delay: 0, ..self }
    }
}

#[derive(Default)]
pub(in crate::kernel) struct Partners {
    /// Voids, then the heaps `start..end`, then voids.
    words: Vec<u16>,
    margin: usize,
    first_amount: u64,
    /// Those of the other splitting amounts, if the marks of the first serve for all.
    pub(super) delays: Vec<usize>,
    start: u64,
    end: u64,
    /// How often each value occurs among them.
    counts: Vec<u32>,
}

impl Partners {
    pub fn bytes(&self) -> u64 {
        2 * self.words.len() as u64
    }

    /// The longest distance of a tap.
    pub fn reach(&self) -> u64 {
        self.end - self.start + if self.start == 0 { self.margin as u64 } else { 0 }
    }

    /// Takes in the history's new heaps, and makes room for `ahead` more. Tells whether
    /// old heaps were dropped.
    pub fn catch_up(&mut self, history: &History, amounts: &Amounts, ahead: usize) -> bool {
        let start = history.recent.start();
        let anew = self.words.is_empty() || start != self.start;
        if anew {
            let margin = amounts.most as usize + 1;
            let (first_amount, delays) = (amounts.splitting[0], amounts.delays(GROUP));
            *self = Self { margin, first_amount, delays, start, end: start, ..Self::default() };
        }
        let margin = self.margin;
        let column = |heap: u64| margin + (heap - start) as usize;
        self.words.resize(column(history.len()) + ahead, VOID);
        self.counts.resize(history.bound() as usize, 0);
        for heap in self.end.max(1)..history.len() {
            let value = history.recent.value(heap);
            self.words[column(heap)] = value as u16;
            self.counts[value as usize] += 1;
        }
        self.end = history.len();
        anew
    }

    /// The tap that has a split of `heap`. It keeps the part with the scarcer value, since a
    /// partner with a frequent one soon comes again.
    pub fn tap_of(&self, heap: u64, split: Split) -> Option<Tap> {
        let taken = heap - split.parts[0] - split.parts[1];
        let amount = if self.delays.is_empty() { taken } else { self.first_amount };
        let [smaller, larger] = [0, 1].map(|kept| {
            let distance = split.parts[kept] + amount;
            let tap = Tap { distance: distance as u32, value: split.values[kept] as u16, delay: 0 };
            (distance <= self.reach()).then_some(tap)
        });
        smaller.into_iter().chain(larger).min_by_key(|tap| self.counts[usize::from(tap.value)])
    }

    /// What the taps read for the group of heaps from `first` on.
    #[inline(always)]
    pub fn behind(&self, first: u64) -> Behind<'_> {
        Behind(&self.words[..self.margin + (first - self.start) as usize + GROUP])
    }
}

/// The values up to the end of a group.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct Behind<'a>(&'a [u16]);

impl<'a> Behind<'a> {
    /// The value of each heap's partner.
    #[inline(always)]
    pub fn partners(self, tap: Tap) -> &'a [u16; GROUP] {
        let last = self.0.len().checked_sub(GROUP).expect("the group is there");
        let first = last.checked_sub(tap.distance as usize).expect("the tap is within reach");
        self.0[first..].first_chunk().expect("the group is there")
    }

    /// The value of one heap's split through `tap`.
    #[inline(always)]
    pub fn option(self, tap: Tap, lane: usize) -> u16 {
        self.0[self.0.len() - GROUP + lane - tap.distance as usize] ^ tap.value
    }

    /// Marks in `row` the options of one heap of the group.
    pub fn mark(self, taps: &[Tap], lane: usize, row: &mut [bool]) {
        let row: &mut [bool; 1 << 16] = row.first_chunk_mut().expect("a row has room for any word");
        for &tap in taps {
            row[usize::from(self.option(tap, lane))] = true;
        }
    }
}
