//! Small helps for the moves of games on one heap or on a list of heaps.

use sprague_rules::take_and_break::label;

use super::lowering::{Heaps, offer};
use crate::{Flow, Moves, Natural};

/// The places whose heaps differ, each with what was taken there. `None` unless `to` is one list
/// of the same length in which no heap has grown.
pub fn takings(from: &[Natural], to: &[Heaps]) -> Option<Vec<(usize, Natural)>> {
    let [to] = to else { return None };
    let changed = from.iter().zip(to).enumerate().filter(|(_, (before, after))| before != after);
    let taken =
        changed.map(|(place, (before, after))| (after < before).then(|| (place, before - after)));
    taken.collect::<Option<_>>().filter(|_| from.len() == to.len())
}

/// Offers the move that leaves `size` in the heap at `place`.
pub fn offer_size(
    from: &[Natural],
    place: usize,
    size: Natural,
    moves: &mut Moves<'_, Heaps>,
) -> Flow {
    let mut to = from.to_vec();
    to[place] = size;
    offer(from, &to, moves)
}

/// Offers the move of a one-heap game that leaves `left`.
pub fn offer_heap(heap: &Natural, left: Natural, moves: &mut Moves<'_, Natural>) -> Flow {
    moves.to(left.clone(), || label(heap, std::slice::from_ref(&left)))
}

/// What is taken from `heap`, if `to` is one smaller heap or nothing at all.
pub fn taken(heap: &Natural, to: &[Natural]) -> Option<Natural> {
    let left: Natural = to.iter().sum();
    let heaps = to.iter().filter(|left| !left.is_zero()).count();
    (heaps <= 1 && left < *heap).then(|| heap - left)
}
