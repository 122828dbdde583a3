//! Subtract a square. No formula is known, so the engines answer.

use crate::catalogue::Entry;
use crate::catalogue::rule_text::RuleText;

const RULES: &str = "game squares(n): move n - k^2 for k in 1..isqrt(n)";

pub(super) const SUBTRACT_A_SQUARE: Entry = Entry {
    name: "subtract-a-square",
    aliases: &["take-a-square"],
    title: "Subtract a square",
    rules: "take from one heap a positive square number of counters",
    open: &["A formula for the losing heaps, and how dense they are."],
    citation: "Golomb, A mathematical investigation of games of take-away, 1966",
    examples: &["subtract-a-square(29)"],
    build: |_| Ok(RuleText::new(RULES, ())?.compiled()),
    ..Entry::BLANK
};
