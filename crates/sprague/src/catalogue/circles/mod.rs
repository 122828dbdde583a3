//! Circles, divisions, restrictions, entailing moves and the classic closed forms.

mod euclid;
mod hackenbush;
mod lowered;
mod nimstring;
mod serial_nim;
mod silver_dollar;
mod squares;
mod staircase;
mod strings;
#[cfg(test)]
mod tests;
mod top_entails;
mod wythoff;

use super::Entry;

pub(super) const ENTRIES: &[Entry] = &[
    squares::SUBTRACT_A_SQUARE,
    serial_nim::SERIAL_NIM,
    top_entails::TOP_ENTAILS,
    nimstring::NIMSTRING,
    wythoff::WYTHOFF,
    euclid::EUCLID,
    euclid::POSITIVE_EUCLID,
    hackenbush::HACKENBUSH,
    staircase::STAIRCASE_NIM,
    silver_dollar::SILVER_DOLLAR,
];
