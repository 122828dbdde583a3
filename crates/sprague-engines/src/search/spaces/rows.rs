//! What the bitboards share. Rows lie end to end, `stride` bits apart, and a cell has `layers` bits.

use sprague_core::processor::accelerated;

use crate::search::Space;
use crate::search::bits::Bits;

/// The most bits that are set in a position of the endgame table.
const ENDGAME_MEMBERS: u32 = 10;

/// Counts cells and neighbours, less one pair in each square of four. Two rows that touch count more
/// the nearer they lie to the middle, since a board that is thin there soon falls into halves.
#[inline(always)]
pub fn weigh<const N: usize>(cells: Bits<N>, layers: usize, stride: usize) -> u32 {
    let low = cells.lowered();
    let (across, down) = (low & low >> layers, low & low >> stride);
    let span = low.span();
    let squares = across & across >> stride;
    let mut weight = 2 * (across.len() + down.len() - squares.len()) + low.len();
    for eighths in 1..4 {
        let margin = span * eighths / 8;
        let band = Bits::below(span - margin) - Bits::below(margin);
        weight += 3 * (down & band >> (stride / 2)).len();
    }
    weight * weight
}

/// The difficulties of the boards, with the processor's own instructions for counting bits.
pub fn weigh_all<const N: usize>(
    space: &impl Space<N, Node = Bits<N>>,
    boards: &[Bits<N>],
    difficulties: &mut Vec<u32>,
) {
    accelerated(
        #[inline(always)]
        || {
            let mut weights = [0; 16];
            for chunk in boards.chunks(16) {
                let mut boards = [Bits::EMPTY; 16];
                boards[..chunk.len()].copy_from_slice(chunk);
                for (weight, board) in weights.iter_mut().zip(&boards) {
                    *weight = space.difficulty(board);
                }
                let end = difficulties.len() + chunk.len();
                difficulties.extend_from_slice(&weights);
                difficulties.truncate(end);
            }
        },
    );
}

/// Each board with its columns in the other order.
#[inline(always)]
pub fn flipped<const N: usize, const L: usize>(
    boards: &[Bits<N>; L],
    columns: &[Bits<N>],
    layers: usize,
) -> [Bits<N>; L] {
    let mut images = [Bits::EMPTY; L];
    let last = columns.len() - 1;
    for (column, &mask) in columns[..=last / 2].iter().enumerate() {
        let gap = (last - 2 * column) * layers;
        for lane in 0..L {
            images[lane] = images[lane] | (boards[lane] & mask) << gap | boards[lane] >> gap & mask;
        }
    }
    images
}

/// A small position is its own slot in a table of `2^bits` endgames, less the low bits that all share.
#[inline(always)]
pub fn slot<const N: usize>(key: Bits<N>, bits: usize, shared: usize) -> Option<u32> {
    let is_small = (key >> (bits + shared)).is_empty() && key.len() <= ENDGAME_MEMBERS;
    is_small.then_some(key.0[0] as u32 >> shared)
}
