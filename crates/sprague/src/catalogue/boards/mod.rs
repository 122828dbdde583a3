//! Games on a grid of cells.

mod chomp;
mod cram;
mod family;
#[cfg(test)]
mod tests;

use sprague_engines::search::certified;

use super::Entry;
pub use family::family;

pub(super) const ENTRIES: &[Entry] = &[cram::CRAM, chomp::CHOMP];
