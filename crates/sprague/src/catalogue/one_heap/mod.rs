//! Games on one heap whose moves depend on its size, or on the move before.

mod fibonacci;
mod imark;
mod restricted;
mod squares;
#[cfg(test)]
mod tests;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    squares::SUBTRACT_A_SQUARE,
    imark::IMARK,
    restricted::MAXIMUM_NIM,
    restricted::MINIMUM_NIM,
    fibonacci::FIBONACCI_NIM,
    fibonacci::GLOBAL_FIBONACCI_NIM,
];
