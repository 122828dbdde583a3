//! The theorems that tell from its sizes alone who wins a member of a family.

use itertools::Itertools;
use sprague_core::value::Known;
use sprague_rules::boards::FamilyGame;

use super::chomp::{CHOMP, STEALING};
use super::cram::{CRAM, MIRROR};
use crate::Game;
use crate::catalogue::graphs::{NODE_KAYLES, SHALLOW};
use crate::catalogue::losses::Losses;

/// The sizes between these separators, each in digits or as a place of `h`.
fn sizes(family: &FamilyGame, text: &str, separators: &[char]) -> Option<Vec<String>> {
    let names = family.coordinate_names()?;
    let size = |word: &str| match names.iter().position(|name| name.eq_ignore_ascii_case(word)) {
        Some(place) => Some(format!("h[{place}]")),
        None => word.parse::<u64>().ok().map(|size| size.to_string()),
    };
    text.split(separators).map(|word| size(word.trim())).collect()
}

/// The sides, if the members are rectangles in the game of this entry.
fn sides(family: &FamilyGame, entry: &str) -> Option<(String, String)> {
    family.base().catalogue_entry().filter(|&name| name == entry)?;
    sizes(family, family.text(), &['x', 'X', '×'])?.into_iter().collect_tuple()
}

pub(super) fn is_row_of_cram(family: &FamilyGame) -> bool {
    sides(family, CRAM.name).is_some_and(|(rows, columns)| rows == "1" || columns == "1")
}

/// The members that are lost in normal play, if so many numbers are the sizes of one.
pub(crate) fn family_losses(family: &FamilyGame, count: usize) -> Option<Known<Losses>> {
    family.coordinate_names().filter(|names| names.len() == count)?;
    if let Some((a, b)) = sides(family, CHOMP.name) {
        let losses = Losses::when(format!("{a} == 1 and {b} == 1"));
        return Some(Known::proved(losses.only(&format!("min({a}, {b}) > 0")), STEALING));
    } else if let Some((a, b)) = sides(family, CRAM.name) {
        let losses = Losses::when(format!("min({a}, {b}) == 0 or {a} % 2 == 0 and {b} % 2 == 0"));
        return Some(Known::proved(
            losses.covering(format!("{a} % 2 == 0 or {b} % 2 == 0")),
            MIRROR,
        ));
    }
    family.base().catalogue_entry().filter(|&name| name == NODE_KAYLES.name)?;
    let (_, levels) =
        family.text().split_once(':').filter(|it| ["star", "level-tree"].contains(&it.0))?;
    let lost = match &sizes(family, levels, &[','])?[..] {
        [_] | [_, _] => "false".to_owned(),
        levels @ [_, _, _] => levels.iter().map(|size| format!("{size} % 2 == 1")).join(" and "),
        _ => return None,
    };
    Some(Known::proved(Losses::when(lost), SHALLOW))
}
