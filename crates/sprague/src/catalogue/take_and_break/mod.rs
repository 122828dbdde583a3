//! Games on single heaps that a take-and-break code describes.

mod additive;
mod lasker;
mod named_codes;
mod nim;
mod sink;
mod subtraction;
#[cfg(test)]
mod tests;
pub(crate) mod two_and_fours;

use sprague_core::code::Code;
use sprague_core::code::extended::ExtendedCode;
use sprague_core::game::AnySolver;
use sprague_rules::extended_code::TakeAndPartition;
use sprague_rules::take_and_break::TakeAndBreak;

use super::Entry;
use crate::AnyGame;
pub(crate) use subtraction::subtraction_amounts;

pub(super) const ENTRIES: &[Entry] = &[
    nim::NIM,
    nim::STICKS,
    named_codes::KAYLES,
    named_codes::DAWSONS_CHESS,
    named_codes::DAWSONS_KAYLES,
    named_codes::OFFICERS,
    named_codes::TREBLECROSS,
    named_codes::GUILES,
    named_codes::GRUNDY,
    lasker::LASKER,
    subtraction::SUBTRACTION,
    subtraction::ALL_BUT,
    subtraction::ADDITIVE,
    sink::SINK_SUBTRACTION,
];

/// The closed form for a code, if there is one. It goes by the rules, not by the name, so a rule
/// file that amounts to Nim gets Nim's theorem.
pub(crate) fn theorem_for(code: &Code) -> Option<AnySolver> {
    nim::theorem_for(code).or_else(|| lasker::theorem_for(code))
}

/// Whether the code is that of Nim.
pub(crate) fn is_nim(code: &Code) -> bool {
    *code == nim::nim_code()
}

/// The game of a typed code, described with its usual name if it has one.
pub(crate) fn code_game(code: Code) -> AnyGame {
    let has_code = |entry: &&'static Entry| {
        entry.parameters.is_empty() && entry.game(&[]).is_ok_and(|game| game.code() == Some(&code))
    };
    let title = ENTRIES.iter().find(has_code).map(|entry| format!(" ({})", entry.title));
    let name = code.to_string();
    let only_sevens =
        name.strip_prefix("0.").is_some_and(|rest| rest.bytes().all(|digit| digit == b'7'));
    let caution = match only_sevens && title.is_none() {
        true => {
            ". This is not the game of crossing out any run of sticks, which is `sticks` or 0.[7]"
        }
        false => "",
    };
    let description =
        format!("the code {name}{}: {}{caution}", title.unwrap_or_default(), code.in_words());
    TakeAndBreak::game(code).named(name, description)
}

/// The game of an extended code, with all the methods of an ordinary one if it amounts to that.
pub(crate) fn extended_code_game(code: ExtendedCode) -> AnyGame {
    match code.as_code() {
        Some(code) if code.splits_unequally() => {
            named_codes::GRUNDY.game(&[]).expect("no parameter")
        }
        Some(code) => code_game(code),
        None => AnyGame::new(TakeAndPartition(code)).with_finite_play(),
    }
}

/// The game of the Nim heaps `*n` in an expression.
pub(crate) fn stars() -> AnyGame {
    let game = TakeAndBreak::game(nim::nim_code());
    let description = format!("*n, a Nim heap: {}", nim::NIM.rules);
    game.named("*".to_owned(), description)
}
