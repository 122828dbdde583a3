//! Circles, divisions, restrictions, entailing moves and the classic closed forms.

pub(super) mod additive;
mod bisect;
mod circular;
mod coins;
mod euclid;
mod hackenbush;
mod imark;
mod lowered;
mod nimhoff;
mod nimstring;
mod restricted;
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
    additive::ADDITIVE,
    squares::SUBTRACT_A_SQUARE,
    circular::CIRCULAR_NIM,
    circular::EXTENDED_CIRCULAR_NIM,
    imark::IMARK,
    restricted::MAXIMUM_NIM,
    restricted::MINIMUM_NIM,
    serial_nim::SERIAL_NIM,
    top_entails::TOP_ENTAILS,
    nimstring::NIMSTRING,
    nimhoff::CYCLIC_NIMHOFF,
    nimhoff::GENERALISED_NIMHOFF,
    wythoff::WYTHOFF,
    euclid::EUCLID,
    euclid::POSITIVE_EUCLID,
    coins::TURNING_TURTLES,
    coins::MOCK_TURTLES,
    coins::RULER,
    coins::COIN_PRODUCT,
    hackenbush::HACKENBUSH,
    staircase::STAIRCASE_NIM,
    silver_dollar::SILVER_DOLLAR,
];
