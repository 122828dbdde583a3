//! Moves on one heap or a list of heaps: the ways to lower some of them, and the words for a move.
//!
//! A position may have 10^100 options on each heap, so every walk here is lazy. Each starts with
//! the smallest change, and hands `visit` a list that it reuses.

use itertools::Itertools;
use sprague_rules::take_and_break;

use crate::{Flow, Moves, Natural};

/// The sizes of the heaps, in the order given. Empty heaps keep their places.
pub(crate) type Heaps = Vec<Natural>;

/// The words for a move: "take 3 from the 1st heap, add 1 to the 2nd heap".
pub(crate) fn label(from: &[Natural], to: &[Natural]) -> String {
    let changed = from.iter().zip(to).enumerate().filter(|(_, (before, after))| before != after);
    let (taken, added): (Vec<_>, Vec<_>) = changed.partition(|(_, (before, after))| before > after);
    let takes = taken
        .iter()
        .map(|&(place, (before, after))| format!("{} from the {}", before - after, ordinal(place)));
    let adds = added
        .iter()
        .map(|&(place, (before, after))| format!("{} to the {}", after - before, ordinal(place)));
    [clause("take", takes), clause("add", adds)].into_iter().flatten().join(", and ")
}

fn clause(verb: &str, mut changes: impl Iterator<Item = String>) -> Option<String> {
    let first = changes.next()?;
    Some([format!("{verb} {first} heap")].into_iter().chain(changes).join(", "))
}

/// "1st" for place 0.
pub(crate) fn ordinal(place: usize) -> String {
    let number = place + 1;
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

/// Offers the move from `from` to `to`, with its [`label`].
pub(crate) fn offer(from: &[Natural], to: &[Natural], moves: &mut Moves<'_, Heaps>) -> Flow {
    moves.to(to.to_vec(), || label(from, to))
}

/// The places of the heaps that are not empty.
pub(crate) fn occupied(heaps: &[Natural]) -> Vec<usize> {
    heaps.iter().positions(|heap| !heap.is_zero()).collect()
}

/// Visits every way to take at least one counter from each heap at `places`, which are distinct.
pub(crate) fn lower_each(
    from: &[Natural],
    places: &[usize],
    mut visit: impl FnMut(&[Natural]) -> Flow,
) -> Flow {
    if places.iter().any(|&place| from[place].is_zero()) {
        return Ok(());
    }
    let mut top = from.to_vec();
    places.iter().for_each(|&place| top[place] -= 1u8);
    visit(&top)?;
    lower_some(&top, places, visit)
}

/// Visits every way to take any amounts from the heaps at `places`, and at least one in all.
pub(crate) fn lower_some(
    from: &[Natural],
    places: &[usize],
    mut visit: impl FnMut(&[Natural]) -> Flow,
) -> Flow {
    let mut to = from.to_vec();
    while let Some(wheel) = places.iter().position(|&place| !to[place].is_zero()) {
        to[places[wheel]] -= 1u8;
        places[..wheel].iter().for_each(|&place| to[place].clone_from(&from[place]));
        visit(&to)?;
    }
    Ok(())
}

/// Visits every way to lower exactly `count` heaps, for each of the ascending `counts`.
pub(crate) fn lower_any(
    from: &[Natural],
    counts: impl IntoIterator<Item = usize>,
    mut visit: impl FnMut(&[Natural]) -> Flow,
) -> Flow {
    let occupied = occupied(from);
    let counts = counts.into_iter().take_while(|&count| count <= occupied.len());
    counts
        .flat_map(|count| occupied.iter().copied().combinations(count))
        .try_for_each(|places| lower_each(from, &places, &mut visit))
}

/// The one option in `to`, if it has as many heaps as `from`.
pub(crate) fn lone_option<'a>(from: &[Natural], to: &'a [Heaps]) -> Option<&'a [Natural]> {
    to.iter().exactly_one().ok().filter(|to| to.len() == from.len()).map(Vec::as_slice)
}

/// The places of the heaps that are smaller in `to`.
pub(crate) fn lowered(from: &[Natural], to: &[Natural]) -> Vec<usize> {
    from.iter().zip(to).positions(|(before, after)| after < before).collect()
}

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
    moves.to(left.clone(), || take_and_break::label(heap, std::slice::from_ref(&left)))
}

/// What is taken from `heap`, if `to` is one smaller heap or nothing at all.
pub fn taken(heap: &Natural, to: &[Natural]) -> Option<Natural> {
    let left: Natural = to.iter().sum();
    let heaps = to.iter().filter(|left| !left.is_zero()).count();
    (heaps <= 1 && left < *heap).then(|| heap - left)
}
