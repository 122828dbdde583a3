//! Circles, divisions, restrictions, entailing moves and the classic closed forms.

mod euclid;
mod lowered;
mod serial_nim;
mod silver_dollar;
mod squares;
mod staircase;
mod wythoff;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    squares::SUBTRACT_A_SQUARE,
    serial_nim::SERIAL_NIM,
    wythoff::WYTHOFF,
    euclid::EUCLID,
    euclid::POSITIVE_EUCLID,
    staircase::STAIRCASE_NIM,
    silver_dollar::SILVER_DOLLAR,
];
