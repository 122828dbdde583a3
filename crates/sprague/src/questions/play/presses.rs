//! What a player presses to make a move.

use crate::Part;

/// The spots that make a move, in the order in which they are pressed.
pub(super) type Way = Vec<usize>;

/// A picture of a part, with spots that are numbered from 0.
pub(super) trait Pressable {
    /// Every way to make the move that leaves `to`, the most natural first. There is none if no
    /// presses show it.
    fn ways(&self, to: &[Part], label: &dyn Fn() -> String) -> Vec<Way>;

    /// The ends of each edge among these spots that the move removes.
    fn cuts(&self, to: &[Part], way: &[usize]) -> Vec<[usize; 2]>;

    /// How many spots are not gone.
    fn left(&self) -> usize;

    /// Says which spots may be pressed.
    fn open(&mut self, is_open: &dyn Fn(usize) -> bool);
}
