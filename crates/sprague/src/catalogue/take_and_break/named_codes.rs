//! Codes that have names. Their periods are proved afresh on every run, never looked up.

use sprague_core::code::Code;
use sprague_rules::take_and_break::TakeAndBreak;

use crate::catalogue::Entry;
use crate::{AnyGame, Result};

const PERIODIC: &[&str] =
    &["The values are periodic; the period is proved when a huge heap needs it."];
const NO_PERIOD_KNOWN: &[&str] = &["Whether the values are periodic."];
const GUY_AND_SMITH: &str = "Guy and Smith, The G-values of various games, 1956";

fn octal(digits: &[u8]) -> Result<AnyGame> {
    Ok(TakeAndBreak::game(Code::from_digits(digits, &[])))
}

pub(super) const KAYLES: Entry = Entry {
    name: "kayles",
    title: "Kayles",
    rules: "take one pin, or two adjacent pins, from anywhere in a row (the code 0.77)",
    proved: PERIODIC,
    citation: GUY_AND_SMITH,
    examples: &["kayles(20)"],
    build: |_| octal(&[0, 7, 7]),
    ..Entry::BLANK
};

pub(super) const DAWSONS_CHESS: Entry = Entry {
    name: "dawsons-chess",
    aliases: &["dawson"],
    title: "Dawson's Chess",
    rules: "take one counter from a row, together with its neighbours (the code 0.137)",
    proved: PERIODIC,
    citation: GUY_AND_SMITH,
    examples: &["dawsons-chess(20)"],
    build: |_| octal(&[0, 1, 3, 7]),
    ..Entry::BLANK
};

pub(super) const DAWSONS_KAYLES: Entry = Entry {
    name: "dawsons-kayles",
    title: "Dawson's Kayles",
    rules: "take two adjacent pins from anywhere in a row (the code 0.07)",
    proved: PERIODIC,
    citation: GUY_AND_SMITH,
    examples: &["dawsons-kayles(20)"],
    build: |_| octal(&[0, 0, 7]),
    ..Entry::BLANK
};

pub(super) const OFFICERS: Entry = Entry {
    name: "officers",
    title: "Officers",
    rules: "take one counter from a heap, leaving one or two heaps (the code 0.6)",
    open: NO_PERIOD_KNOWN,
    citation: GUY_AND_SMITH,
    examples: &["officers(16)"],
    build: |_| octal(&[0, 6]),
    ..Entry::BLANK
};

pub(super) const TREBLECROSS: Entry = Entry {
    name: "treblecross",
    aliases: &["james-bond"],
    title: "Treblecross",
    rules: "take three adjacent counters from anywhere in a row (the code 0.007); \
            an empty Treblecross strip of n cells is the heap n + 2",
    open: NO_PERIOD_KNOWN,
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982",
    examples: &["treblecross(22)"],
    build: |_| octal(&[0, 0, 0, 7]),
    ..Entry::BLANK
};

pub(super) const GUILES: Entry = Entry {
    name: "guiles",
    title: "Guiles",
    rules: "take a whole heap of one or two, or take two counters and leave two heaps (the code 0.15)",
    proved: PERIODIC,
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982",
    examples: &["guiles(20)"],
    build: |_| octal(&[0, 1, 5]),
    ..Entry::BLANK
};

pub(super) const GRUNDY: Entry = Entry {
    name: "grundy",
    aliases: &["grundys-game", "grundys"],
    title: "Grundy's game",
    rules: "split a heap into two heaps of different sizes",
    open: NO_PERIOD_KNOWN,
    citation: "Grundy, Mathematics and games, 1939",
    examples: &["grundy(18)"],
    build: |_| Ok(TakeAndBreak::game(Code::grundy())),
    ..Entry::BLANK
};
