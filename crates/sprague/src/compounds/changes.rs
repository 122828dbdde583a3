//! What a move of a compound does to each of its components.

use itertools::Itertools;

use super::components::{Component, Components, difference};
use super::ordered::played_place;
use crate::Part;

/// The components, if the part is the position of a compound. A game with a pass has one.
pub(crate) fn components_of(whole: &Part) -> Option<Components> {
    let parts = whole.inner_parts()?;
    Some(whole.position::<Components>().cloned().unwrap_or_else(|| vec![parts]))
}

/// The parts that a component loses, and those that it gets.
pub(crate) struct Change {
    pub place: usize,
    pub gone: Component,
    pub new: Component,
    /// Whether the player moved in it. An ordered join discards the others.
    pub is_played: bool,
}

/// The changes made by a move that leaves `to`, if that is a position of the same compound.
pub(crate) fn changes(whole: &Part, to: &[Part]) -> Option<Vec<Change>> {
    let after = to.iter().exactly_one().ok().filter(|after| after.game() == whole.game())?;
    let (from, to) = (components_of(whole)?, components_of(after)?);
    let played = played_place(whole.game(), &from, &to);
    let pairs = from.iter().zip(&to).enumerate().filter(|(_, (from, to))| from != to);
    let changes = pairs.map(|(place, (from, to))| {
        let (gone, new) = difference(from, to);
        Change { place, gone, new, is_played: played.is_none_or(|played| played == place) }
    });
    Some(changes.collect())
}
