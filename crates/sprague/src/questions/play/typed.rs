//! A move as the user types it, or as a turn names it.

use itertools::Itertools;
use sprague_core::game::Step;
use sprague_core::text::{shorten, single_number};
use sprague_engines::is_huge;

use super::offers::find;
use crate::{Error, Game, MoveKind, Natural, Notation, Options, Part, PlayedMove, Result, Sum};

const LONGEST_ROW: usize = 50;

/// A legal move in one part.
pub(super) struct Made {
    pub part: usize,
    pub step: Step,
    /// Whether it takes the first counters of a row.
    pub is_from_start: bool,
}

impl Made {
    pub fn of(played: &PlayedMove, before: &Sum) -> Self {
        Self { part: played.part, step: played.step(before), is_from_start: false }
    }
}

/// The move that the text names, if the rules allow it: its words, the position that it leaves,
/// `take 2 from 3 at 4`, its number in the list as `#5`, or the code that a [turn](super::turn) gives.
///
/// ```
/// let position = sprague::expression("nim(1000) + kayles(7)")?;
/// let played = sprague::typed_move(&position, "nim(2) + kayles(7)", &Default::default())?;
/// assert_eq!(played.text, "nim(1000): take 998, leaving 2");
/// # Ok::<(), sprague::Error>(())
/// ```
pub fn typed_move(position: &Sum, text: &str, options: &Options) -> Result<PlayedMove> {
    read(position, text, options).map(|made| PlayedMove::new(position, made.part, &made.step))
}

pub(super) fn read(position: &Sum, text: &str, options: &Options) -> Result<Made> {
    let text = text.trim();
    let (row, code) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
    if !row.is_empty() && code.starts_with(['#', '=']) {
        return coded(position, playable(position, row)?, code, options);
    }
    let (lower, is_alone) = (text.to_lowercase(), position.parts().len() == 1);
    let words = lower.split_whitespace().filter(|&word| word != "row").collect_vec();
    let is_row = |row: &str| {
        place(row, position.parts().len()).is_none_or(|at| position.parts[at].counters().is_some())
    };
    // No move has words of this form, so it needs no list.
    if let ["take", count, "from", row, "at", start] = words[..]
        && is_row(row)
    {
        return take(position, count, row, Some(start), options);
    }
    let legal = crate::moves(position, options)?.moves;
    if let Some(number) = text.strip_prefix('#').filter(|rest| rest.starts_with(char::is_numeric)) {
        let unlisted = || Error::input(format!("the list of moves has no move {text}"));
        return Ok(Made::of(&legal[place(number, legal.len()).ok_or_else(unlisted)?], position));
    }
    // Whatever a hint printed can be typed back.
    let is_typed =
        |played: &PlayedMove| played.text.eq_ignore_ascii_case(text) || played.to == text;
    if let Some(played) = legal.iter().find(|played| is_typed(played)) {
        return Ok(Made::of(played, position));
    }
    let has_rows = position.parts().iter().any(|part| part.counters().is_some());
    if !has_rows && let Some(played) = crate::move_named(position, text, options)? {
        return Ok(Made::of(&played, position));
    }
    match words[..] {
        ["take", count] if is_alone => take(position, count, "1", None, options),
        ["take", count, "at", start] if is_alone => {
            take(position, count, "1", Some(start), options)
        }
        ["take", count, "from", row] | [count, "from", row] => {
            take(position, count, row, None, options)
        }
        ["take", ..] if has_rows => {
            Err(Error::input("say how many and from which row, as in `take 2 from 3`"))
        }
        _ => {
            let unread = || unknown(text, &legal);
            let left = Notation::without_files().position_after(position, text);
            let left = left.map_err(|error| if has_rows { error } else { unread() })?;
            let played = crate::move_to(position, &left, options)?;
            Ok(Made::of(&played.ok_or_else(|| illegal(&left))?, position))
        }
    }
}

/// Suggests the moves whose names have all the typed words, if they are few.
fn unknown(text: &str, legal: &[PlayedMove]) -> Error {
    const MAX_SUGGESTED: usize = 4;
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.map(str::to_lowercase).collect_vec()
    };
    let typed = words(text);
    let has_all = |played: &&PlayedMove| {
        let mut own = words(&played.text).into_iter();
        typed.iter().all(|word| own.contains(word))
    };
    let like = legal.iter().filter(has_all).map(|it| format!("`{}`", it.text)).collect_vec();
    let error = Error::input(format!("`{}` is not a legal move here", shorten(text)));
    match like.len() {
        1..=MAX_SUGGESTED => error.with_help(format!("did you mean {}?", like.join(" or "))),
        _ => error,
    }
}

/// `#5` is the fifth move that the rules offer in the part, and `=…` the move that leaves this of it.
fn coded(position: &Sum, part: usize, code: &str, options: &Options) -> Result<Made> {
    let (alone, (sign, rest)) = (Sum::from(position.parts[part].clone()), code.split_at(1));
    let step = if sign == "#" {
        let wanted =
            place(rest, usize::MAX).filter(|&at| !is_huge(&alone.parts[0]) || at < 1 << 20);
        let found = wanted.map(|wanted| find(&alone.parts[0], options, |at, _| at == wanted));
        found.transpose()?.flatten()
    } else {
        let left = Notation::without_files().position_after(&alone, rest)?;
        crate::move_to(&alone, &left, options)?.map(|played| played.step(&alone))
    };
    let none = || Error::input(format!("part {} has no move `{}`", part + 1, shorten(code)));
    Ok(Made { part, step: step.ok_or_else(none)?, is_from_start: false })
}

/// The index that a number counted from 1 names, among `count`.
fn place(number: &str, count: usize) -> Option<usize> {
    usize::try_from(single_number(number).ok()?).ok()?.checked_sub(1).filter(|&index| index < count)
}

fn playable(position: &Sum, row: &str) -> Result<usize> {
    match place(row, position.parts().len()) {
        None => Err(Error::input(format!("there is no row {}", shorten(row)))),
        Some(1..) if position.is_entailed() => {
            Err(Error::input("the last move entails a reply in row 1"))
        }
        Some(index) => Ok(index),
    }
}

/// The sizes of these parts, if all are heaps. Empty ones are left out.
pub(super) fn sizes(parts: &[Part]) -> Option<Vec<Natural>> {
    parts.iter().map(Part::counters).filter(|size| *size != Some(Natural::ZERO)).collect()
}

/// The sizes of these parts, if all can be rows of sticks.
pub(super) fn small_sizes(parts: &[Part]) -> Option<Vec<usize>> {
    let small = |size| usize::try_from(size).ok().filter(|&size| size <= LONGEST_ROW);
    sizes(parts)?.into_iter().map(small).collect()
}

fn take(
    position: &Sum,
    count: &str,
    row: &str,
    start: Option<&str>,
    options: &Options,
) -> Result<Made> {
    let index = playable(position, row)?;
    let part = &position.parts()[index];
    let no_row = || Error::input("this is not a row; type the position that you leave");
    let (size, count) = (part.counters().ok_or_else(no_row)?, single_number(count)?);
    let before = match start.map(single_number).transpose()? {
        Some(start) if start.is_zero() => return Err(Error::input("places are counted from 1")),
        Some(start) => start - 1u8,
        None if count <= size => &size - &count,
        None => Natural::ZERO,
    };
    if &before + &count > size {
        return Err(Error::input(format!("row {row} has only {size}")));
    }
    let (is_from_start, after) = (before.is_zero(), size - &before - count);
    let wanted = [before, after].into_iter().filter(|piece| !piece.is_zero()).collect_vec();
    let Some(mut step) = leaving(part, &wanted, options)? else {
        let left =
            if wanted.is_empty() { "nothing".to_owned() } else { wanted.iter().join(" and ") };
        return Err(Error::input(format!("no move leaves {left} of row {row} under these rules")));
    };
    // The rules may give the mirror image; the user sees their own move.
    if step.kind != MoveKind::Entailing && sizes(&step.to) != Some(wanted) {
        step.to.reverse();
    }
    Ok(Made { part: index, step, is_from_start })
}

/// A move that leaves heaps of these sizes, whatever else the game then remembers of them.
fn leaving(part: &Part, wanted: &[Natural], options: &Options) -> Result<Option<Step>> {
    if is_huge(part) {
        let pieces = wanted.iter().map(|size| part.game().position(std::slice::from_ref(size)));
        let (alone, left) = (Sum::from(part.clone()), pieces.collect::<Result<Vec<_>>>()?);
        if let Some(played) = crate::move_to(&alone, &Sum::new(left), options)? {
            return Ok(Some(played.step(&alone)));
        } else if part.game().written_rules().is_none() {
            return Ok(None);
        }
    }
    let fits = |left: Vec<Natural>| left == wanted || left.iter().rev().eq(wanted);
    find(part, options, |_, option| sizes(option.to).is_some_and(fits))
}

fn illegal(left: &Sum) -> Error {
    Error::input(format!("no move leads to {} under these rules", shorten(left)))
}
