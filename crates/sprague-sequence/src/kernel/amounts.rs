//! The moves of an octal code, sorted by what they leave.

use serde::{Deserialize, Serialize};
use sprague_core::code::Code;

/// The amounts that a move may take, each list ascending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Amounts {
    /// Those that may leave nothing.
    pub clearing: Vec<u64>,
    /// Those that may leave one heap.
    pub shrinking: Vec<u64>,
    /// Those that may leave two heaps.
    pub splitting: Vec<u64>,
    /// The most that any move takes.
    pub most: u64,
    unequal: bool,
}

impl Amounts {
    pub fn new(code: &Code) -> Self {
        assert!(super::Kernel::takes(code), "the kernel takes octal codes");
        let leaving = |heaps| {
            code.places().filter(|(_, digit)| digit.leaves(heaps)).map(|place| place.0).collect()
        };
        Self {
            clearing: leaving(0),
            shrinking: leaving(1),
            splitting: leaving(2),
            most: code.last_place(),
            unequal: code.splits_unequally(),
        }
    }

    /// Whether some code has these amounts.
    pub fn are_sound(&self) -> bool {
        let lists = [&self.clearing, &self.shrinking, &self.splitting];
        let in_order = |list: &&Vec<u64>| list.is_sorted() && list.last() <= Some(&self.most);
        let takes_something = self.shrinking.first() != Some(&0) && self.most <= Code::MAX_PLACE;
        lists.iter().all(in_order) && takes_something && !self.splitting.is_empty()
    }

    /// The single heaps that a move from `heap` may leave, with heap 0 for none.
    pub fn single_heaps(&self, heap: u64) -> impl Iterator<Item = u64> {
        let shrunk = self.shrinking.iter().take_while(move |&&amount| amount < heap);
        let cleared = self.clearing.binary_search(&heap).ok().map(|_| 0);
        shrunk.map(move |amount| heap - amount).chain(cleared)
    }

    /// The numbers of counters that a move from `heap` may leave in two heaps.
    pub fn totals(&self, heap: u64) -> impl Iterator<Item = u64> {
        let possible = self.splitting.iter().take_while(move |&&amount| amount + 2 <= heap);
        possible.map(move |amount| heap - amount)
    }

    /// Whether a split into equal heaps, which the code forbids, would have this value. A tap
    /// cannot tell when its partner is its own heap, so it is no witness of such a value.
    #[inline(always)]
    pub fn has_forbidden_split(&self, value: usize) -> bool {
        self.unequal && value == 0
    }

    /// One more than the largest that the smaller part of a split of `total` can be.
    pub fn parts_end(&self, total: u64) -> u64 {
        (total - u64::from(self.unequal)) / 2 + 1
    }

    /// How much more than the first each later splitting amount takes, if that is always below
    /// `limit`, and otherwise nothing. A split that one heap has by the first amount, the heaps
    /// that much larger have too.
    pub fn delays(&self, limit: usize) -> Vec<usize> {
        let delays = self.splitting[1..].iter().map(|amount| (amount - self.splitting[0]) as usize);
        if delays.clone().all(|delay| delay < limit) { delays.collect() } else { Vec::new() }
    }

    /// The parity that all splitting amounts share, if they do.
    pub fn shared_parity(&self) -> Option<u64> {
        let parity = self.splitting[0] % 2;
        self.splitting.iter().all(|amount| amount % 2 == parity).then_some(parity)
    }
}
