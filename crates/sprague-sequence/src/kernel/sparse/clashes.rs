//! The taps within a block, laid out by distance, so that one comparison applies them all to a heap.

use super::Tap;
use crate::kernel::lanes::{LANES, Lanes, set_bits};

/// The low bytes of the indices of a block, with a block of padding on each side. They are enough to
/// show where a tap may matter.
pub(super) type LowBytes = [u8; 3 * LANES];

/// At most one tap of each distance below 64.
struct Layer {
    indices: [u16; LANES],
    /// Their low bytes and which are there, by distance, and by 63 less the distance.
    forward: ([u8; LANES], u64),
    backward: ([u8; LANES], u64),
}

#[derive(Default)]
pub(super) struct Clashes(Vec<Layer>);

impl Clashes {
    pub fn add(&mut self, tap: Tap) {
        let distance = tap.distance as usize;
        let is_free = |layer: &Layer| layer.forward.1 >> distance & 1 == 0;
        let place = self.0.iter().position(is_free).unwrap_or_else(|| {
            let none = ([0; LANES], 0);
            self.0.push(Layer { indices: [0; LANES], forward: none, backward: none });
            self.0.len() - 1
        });
        let Layer { indices, forward, backward } = &mut self.0[place];
        indices[distance] = tap.index;
        for (side, at) in [(forward, distance), (backward, LANES - 1 - distance)] {
            side.0[at] = tap.index as u8;
            side.1 |= 1 << at;
        }
    }

    /// The later lanes whose index a heap with this one in `lane` may make an option.
    #[inline(always)]
    pub fn after<L: Lanes>(&self, low_bytes: &LowBytes, lane: usize, index: u16) -> u64 {
        let gaps = L::load_at(low_bytes, LANES + lane).xor(L::splat(index as u8));
        let mut distances = 0;
        for Layer { forward: (bytes, present), .. } in &self.0 {
            distances |= gaps.equal_lanes(L::load(bytes)) & present;
        }
        distances << lane
    }

    /// Whether the last of `heaps` has an option with this index among the others.
    #[inline(always)]
    pub fn reach<L: Lanes>(&self, low_bytes: &LowBytes, heaps: &[u16], index: u16) -> bool {
        let lane = heaps.len() - 1;
        let gaps = L::load_at(low_bytes, lane + 1).xor(L::splat(index as u8));
        for Layer { indices, backward: (bytes, present), .. } in &self.0 {
            let near = gaps.equal_lanes(L::load(bytes)) & present & u64::MAX << (LANES - 1 - lane);
            let mut distances = set_bits(near).map(|place| LANES - 1 - place);
            if distances.any(|distance| heaps[lane - distance] ^ indices[distance] == index) {
                return true;
            }
        }
        false
    }
}
