//! Subtraction games: a finite set of amounts that may be taken, or of amounts that may not.

use sprague_core::code::{Code, Digit};
use sprague_core::game::{Answer, Oracle};
use sprague_rules::take_and_break::{LargeSubtraction, TakeAndBreak};

use super::additive::{self, End, with_additive_theorem};
use super::two_and_fours::TwoAndFours;
use crate::catalogue::losses::Losses;
use crate::catalogue::{Entry, Parameter, Presence};
use crate::{AnyGame, Convention, Natural};

pub(super) const SUBTRACTION: Entry = Entry {
    name: "subtraction",
    aliases: &["subtract"],
    title: "Subtraction game",
    rules: "take from one heap any amount that is in S",
    parameters: &[Parameter {
        key: "S",
        meaning: "the amounts that may be taken",
        presence: Presence::Required,
    }],
    proved: &["The values are periodic as soon as max(S) of them in a row recur."],
    open: &["The period of a general set of three amounts."],
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982",
    examples: &["subtraction:S=1,3,4(20)", "subtraction:S=2,4,7(40)"],
    build: |arguments| Ok(subtraction_game(arguments.set("S", 1)?)),
    losses,
    ..Entry::BLANK
};

pub(super) const ALL_BUT: Entry = Entry {
    name: "all-but",
    aliases: &["allbut"],
    title: "All-but subtraction game",
    rules: "take from one heap any amount that is not in S",
    parameters: &[Parameter {
        key: "S",
        meaning: "the amounts that may not be taken",
        presence: Presence::Required,
    }],
    proved: &["The values are periodic with a saltus, which is proved when a huge heap needs it."],
    citation: "Siegel, Finite excluded subtraction sets and infinite modular Nim, 2006",
    examples: &["all-but:S=2,3(20)"],
    build: |arguments| {
        let too_large =
            || arguments.fault("S", format!("an amount is over the limit of {}", Code::MAX_PLACE));
        let excluded = places(&arguments.set("S", 1)?).ok_or_else(too_large)?;
        Ok(TakeAndBreak::game(Code::all_but(&excluded)))
    },
    ..Entry::BLANK
};

pub(super) const ADDITIVE: Entry = Entry {
    name: "additive-subtraction",
    aliases: &["additive"],
    title: "Additive subtraction game",
    rules: "take a, b or a + b counters from one heap",
    parameters: &[
        Parameter { key: "a", meaning: "the least amount", presence: Presence::Required },
        Parameter { key: "b", meaning: "the middle amount", presence: Presence::Required },
    ],
    proved: &[
        "Write b = 2ja + r with r < 2a. If 0 < r < a, the losing heaps are k + a (k div a) + \
         b (k div (b - ja)) for k = 0, 1, 2, ...",
        "Otherwise n loses if x < b and x div a is even, where x = n mod (b + 2a ceil(b / 2a)).",
        "Any other heap n has the value 1 if n - a loses, 2 if n + b loses, and otherwise 3.",
        "With N = ja + min(a, r) and L = lcm(a, N), the least period is 2L + bL/N, from heap 0.",
    ],
    citation: "Berlekamp, Conway and Guy, Winning Ways, 1982; Larsson and Manabe, Additive \
               subtraction games, 2026",
    examples: &["additive-subtraction:a=3:b=7(50)", "additive-subtraction:a=3:b=10(50)"],
    build: |arguments| {
        let (a, b) = (arguments.number("a", 1)?, arguments.number("b", 1)?);
        if a >= b {
            return Err(arguments.fault("b", "it must be larger than a"));
        }
        SUBTRACTION.game(&[("S".to_owned(), format!("{a} {b} {}", &a + &b))])
    },
    losses,
    ..Entry::BLANK
};

/// The ascending amounts of a game that is a finite subtraction game.
pub(crate) fn subtraction_amounts(game: &AnyGame) -> Option<Vec<Natural>> {
    if let Some(amounts) = game.large_amounts() {
        return Some(amounts.to_vec());
    }
    let code = game.code().filter(|code| code.is_finite() && code.last_place() > 0)?;
    code.places().map(|(amount, digit)| (digit == Digit::SUBTRACT).then(|| amount.into())).collect()
}

fn losses(game: &AnyGame, count: usize, play: Convention, _: &mut dyn Oracle) -> Answer<Losses> {
    additive::losses(&subtraction_amounts(game).unwrap_or_default(), End::Wall, count, play)
}

/// The game of an ascending set of positive amounts.
fn subtraction_game(amounts: Vec<Natural>) -> AnyGame {
    let game = match places(&amounts) {
        Some(places) => TakeAndBreak::game(Code::subtraction(&places)),
        None => AnyGame::new(LargeSubtraction { amounts: amounts.clone() })
            .with_large_amounts(amounts.clone())
            .with_theorem(|| TwoAndFours),
    };
    with_additive_theorem(game, &amounts, End::Wall)
}

/// The amounts as places of a code, if all are small enough.
pub(super) fn places(amounts: &[Natural]) -> Option<Vec<u64>> {
    let place = |amount| u64::try_from(amount).ok().filter(|&place| place <= Code::MAX_PLACE);
    amounts.iter().map(place).collect()
}
