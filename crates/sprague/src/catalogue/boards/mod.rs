//! Games on a grid of cells.

mod chomp;
mod cram;
mod family;
mod sizes;
mod stones;
#[cfg(test)]
mod tests;
mod tiles;

use sprague_engines::search::certified;

use super::Entry;
pub(crate) use family::family_game;
pub(crate) use sizes::family_losses;

pub(super) const ENTRIES: &[Entry] = &[
    cram::CRAM,
    chomp::CHOMP,
    tiles::TILES,
    stones::CLOBBER,
    stones::NOGO,
    stones::AMAZONS,
    stones::NOTAKTO,
];
