//! The end of Node-Kayles on a dense graph, such as the queens graph.
//!
//! A small remainder is renumbered into one word and searched for a win with no shared table, since
//! a whole line of play then costs less than one cache miss.

use sprague_core::processor::accelerated;
use sprague_core::{Meter, Result};

use crate::search::Grundy;
use crate::search::bits::Bits;

pub(super) const MAX_VERTICES: u32 = u32::BITS;
/// A remainder that takes more visits is not dense after all, and goes back to the full search.
const MAX_VISITS: u32 = 50_000;
const MEMO_SLOTS: usize = 256;
const STEPS_TO_RENUMBER: usize = 200;
const STEPS_PER_VISIT: usize = 35;

/// Whether `part` has this nimber, where playing `vertex` deletes `deleted[vertex]`.
pub(super) fn has_value<const N: usize>(
    deleted: &[Bits<N>],
    part: Bits<N>,
    nimber: Grundy,
    meter: &mut Meter,
) -> Result<Option<bool>> {
    let count = part.len();
    if count > MAX_VERTICES {
        return Ok(None);
    }
    let mut small = SmallGame { deleted: [0; 32], memo: [0; MEMO_SLOTS], visits: 0 };
    let mut vertices = [0; 32];
    vertices.iter_mut().zip(part.members()).for_each(|(slot, vertex)| *slot = vertex);
    accelerated(
        #[inline(always)]
        || {
            for (row, &vertex) in small.deleted.iter_mut().zip(&vertices[..count as usize]) {
                for (place, &other) in vertices.iter().enumerate() {
                    *row |= u32::from(deleted[vertex].contains(other)) << place;
                }
            }
        },
    );
    let wins = small.wins(((1u64 << count) - 1) as u32, nimber);
    meter.spend(STEPS_TO_RENUMBER + STEPS_PER_VISIT * small.visits as usize)?;
    Ok((small.visits < MAX_VISITS).then_some(!wins))
}

struct SmallGame {
    deleted: [u32; 32],
    /// A set, a heap and a marker, with the result in the lowest bit.
    memo: [u64; MEMO_SLOTS],
    visits: u32,
}

impl SmallGame {
    /// Whether the player to move wins the set beside a Nim heap.
    fn wins(&mut self, set: u32, heap: Grundy) -> bool {
        self.visits += 1;
        let tag = u64::from(set) << 32 | u64::from(heap) << 2 | 2;
        let slot = (tag.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize % MEMO_SLOTS;
        if self.memo[slot] & !1 == tag || self.visits >= MAX_VISITS {
            return self.memo[slot] & 1 == 1;
        }
        let wins = accelerated(
            #[inline(always)]
            || self.has_winning_move(set, heap),
        );
        self.memo[slot] = tag | u64::from(wins);
        wins
    }

    /// Tries first the moves that leave least.
    #[inline(always)]
    fn has_winning_move(&mut self, set: u32, heap: Grundy) -> bool {
        let after = |this: &Self, vertex: usize| set & !this.deleted[vertex % 32];
        let members = |set: u32| Bits([set.into()]).members();
        let (mut leaving, mut sizes) = ([0u32; 32], 0u32);
        for vertex in members(set) {
            let size = after(self, vertex).count_ones() as usize % 32;
            leaving[size] |= 1 << vertex;
            sizes |= 1 << size;
        }
        // No vertex is worth 0, and one vertex is worth 1.
        if heap > set.count_ones() || (heap < 2 && sizes >> heap & 1 == 1) {
            return true;
        }
        let lone = leaving[set.count_ones().wrapping_sub(1) as usize % 32];
        if lone != 0 {
            return self.wins(set & !lone, heap ^ (lone.count_ones() & 1));
        }
        for size in members(sizes & !3) {
            for vertex in members(leaving[size % 32]) {
                if !self.wins(after(self, vertex), heap) {
                    return true;
                }
            }
        }
        (0..heap).any(|lower| !self.wins(set, lower))
    }
}
