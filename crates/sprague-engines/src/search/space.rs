//! What the search needs to know about a game.

use sprague_core::{Meter, Result};

/// A nimber. None exceeds the length of a play, which the search bounds.
pub type Grundy = u32;

/// The options of a position. Each is a Nim heap, plus the parts that name it, in any order.
/// The parts are kept in columns, which a space can fill with vector instructions.
pub struct Expansion<N, const W: usize> {
    pub heaps: Vec<Grundy>,
    /// The number of parts. The columns may be longer, so that they need no clearing.
    pub count: usize,
    pub parts: Vec<N>,
    pub keys: Vec<[u64; W]>,
    /// The place in `heaps` of each part's option.
    pub options: Vec<u32>,
}

impl<N, const W: usize> Default for Expansion<N, W> {
    fn default() -> Self {
        Self { heaps: vec![], count: 0, parts: vec![], keys: vec![], options: vec![] }
    }
}

impl<N: Clone, const W: usize> Expansion<N, W> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.heaps.clear();
        self.count = 0;
    }

    /// Makes the columns at least this long.
    #[inline(always)]
    pub fn lengthen(&mut self, length: usize, filler: &N) {
        if self.parts.len() < length {
            self.parts.resize(length, filler.clone());
            self.keys.resize(length, [0; W]);
            self.options.resize(length, 0);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, part: N, key: [u64; W], option: u32) {
        let at = self.count;
        self.count += 1;
        self.lengthen(self.count, &part);
        (self.parts[at], self.keys[at], self.options[at]) = (part, key, option);
    }

    /// Adds the sum of the nodes and the heap as an option, with each node split or left whole.
    #[inline]
    pub fn add(
        &mut self,
        space: &impl Space<W, Node = N>,
        nodes: &[N],
        mut heap: Grundy,
        split: bool,
    ) {
        let option = self.heaps.len() as u32;
        let mut add = |node: N| {
            let key = space.key(&node);
            self.push(node, key, option);
        };
        for node in nodes {
            if split {
                heap ^= space.split(node, &mut add);
            } else {
                add(node.clone());
            }
        }
        self.heaps.push(heap);
    }
}

/// The positions of a game, with keys of `W` words. Only `options` and `key` are needed for a right
/// answer; everything else saves time.
pub trait Space<const W: usize>: Send + Sync + Sized {
    type Node: Clone + Send + Sync;

    /// The longest play that is searched, for which each thread reserves its stack.
    const MAX_DEPTH: usize = 10_000;

    /// Whether every play is known to end. If not, equal parts do not cancel, and a position with
    /// few options is not taken to have a small nimber.
    const ENDS: bool = true;

    /// The number of slots in the endgame table.
    const ENDGAME_SLOTS: usize = 0;

    /// Whether most keys fit their first word, and most positions are only shown not to have some
    /// nimber. The values of those keys are then kept [apart](super::nimbers).
    const SHORT_KEYS: bool = false;

    /// The difficulty from which it pays to rank options by their own options.
    const LOOK_AHEAD_FROM: u32 = u32::MAX;

    /// Hands over each option, as a sum of nodes and a Nim heap, and counts the steps that it
    /// takes to make, split and key them.
    fn options(
        &self,
        node: &Self::Node,
        meter: &mut Meter,
        visit: impl FnMut(&[Self::Node], Grundy),
    ) -> Result<()>;

    /// Nodes with equal keys have the same game tree.
    fn key(&self, node: &Self::Node) -> [u64; W];

    /// Hands over parts, and returns a Nim heap, whose sum has the nimber of the node.
    fn split(&self, node: &Self::Node, mut visit: impl FnMut(Self::Node)) -> Grundy {
        visit(node.clone());
        0
    }

    /// Lists the options, split. A space may override this to treat them all at once.
    fn expand(
        &self,
        node: &Self::Node,
        meter: &mut Meter,
        expansion: &mut Expansion<Self::Node, W>,
    ) -> Result<()> {
        self.options(node, meter, |nodes, heap| expansion.add(self, nodes, heap, true))
    }

    /// A second key for a part, which merges more and costs more. It is asked for only when the
    /// part is about to be searched.
    fn class_key(&self, _part: &Self::Node) -> Option<[u64; W]> {
        None
    }

    /// A guess at the work that a part takes. The cheapest option is tried first.
    fn difficulty(&self, _part: &Self::Node) -> u32 {
        1
    }

    /// Lists the difficulties of some parts, whose values are not known and which are about to be
    /// searched. A space may guess better here, or for all at once.
    fn weigh(&self, parts: &[Self::Node], _: &mut Meter, difficulties: &mut Vec<u32>) {
        difficulties.extend(parts.iter().map(|part| self.difficulty(part)));
    }

    /// The slot of a part so small that it is solved on sight. Parts that share a slot have the
    /// same nimber.
    fn endgame_slot(&self, _part: &Self::Node, _key: &[u64; W]) -> Option<u32> {
        None
    }

    /// Whether the second player wins normal play by answering each move with its mirror image.
    fn is_mirrored(&self, _node: &Self::Node) -> bool {
        false
    }

    /// Whether the part has this nimber, where a method of the game's own is faster than the search.
    fn settle(&self, _part: &Self::Node, _nimber: Grundy, _: &mut Meter) -> Result<Option<bool>> {
        Ok(None)
    }
}
