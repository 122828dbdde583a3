//! A move as the user types it.

use sprague::{Error, Game, Natural, Notation, Options, PlayedMove, Result, Sum};
use sprague_core::text::single_number;

use super::board::heap;

const WAYS: &str = "type `moves` for the legal moves, or `help` for the ways to type one";

pub fn read(text: &str, position: &Sum, options: &Options) -> Result<PlayedMove> {
    let _scope = options.budget.enter();
    let legal = sprague::moves(position, options)?.moves;
    if let Some(number) = text.strip_prefix('#') {
        let unlisted = || Error::input(format!("the list that `moves` shows has no move {text}"));
        return Ok(legal[place(number, legal.len()).ok_or_else(unlisted)?].clone());
    }
    // Whatever a hint printed can be typed back.
    if let Some(played) =
        legal.into_iter().find(|played| played.text.eq_ignore_ascii_case(text) || played.to == text)
    {
        return Ok(played);
    }
    if position.parts().iter().all(|part| heap(part).is_none())
        && let Some(played) = sprague::move_named(position, text, options)?
    {
        return Ok(played);
    }
    let lower = text.to_lowercase();
    match lower.split_whitespace().collect::<Vec<_>>()[..] {
        ["take", count] if position.parts().len() == 1 => take(position, count, "1", None, options),
        ["take", count, "at", start] if position.parts().len() == 1 => {
            take(position, count, "1", Some(start), options)
        }
        ["take", count, "from", row] | ["take", count, "from", "row", row] => {
            take(position, count, row, None, options)
        }
        ["take", count, "from", row, "at", start]
        | ["take", count, "from", "row", row, "at", start] => {
            take(position, count, row, Some(start), options)
        }
        [count, "from", row] => take(position, count, row, None, options),
        ["take", ..] => Err(Error::input("say how many and from which row, as in `take 2 from 3`")),
        _ => {
            let left = Notation::without_files().position(position.parts()[0].game(), text);
            let left = left.map_err(|error| match position.parts().iter().find_map(heap) {
                Some(_) => error,
                None => Error::input(format!("`{text}` is not a legal move here")).with_help(WAYS),
            })?;
            sprague::move_to(position, &left, options)?.ok_or_else(|| illegal(&left))
        }
    }
}

/// The index that a number counted from 1 names, among `count`.
fn place(number: &str, count: usize) -> Option<usize> {
    usize::try_from(single_number(number).ok()?).ok()?.checked_sub(1).filter(|&index| index < count)
}

fn take(
    position: &Sum,
    count: &str,
    row: &str,
    start: Option<&str>,
    options: &Options,
) -> Result<PlayedMove> {
    let no_row = || Error::input(format!("there is no row {row}"));
    let index = place(row, position.parts().len()).ok_or_else(no_row)?;
    if position.is_entailed() && index > 0 {
        return Err(Error::input("the last move entails a reply in row 1"));
    }
    let part = &position.parts()[index];
    let size = heap(part)
        .ok_or_else(|| Error::input("this is not a row; type the position that you leave"))?;
    let count = single_number(count)?;
    let before = match start.map(single_number).transpose()? {
        Some(start) if start.is_zero() => return Err(Error::input("places are counted from 1")),
        Some(start) => start - 1u8,
        None if count <= size => &size - &count,
        None => Natural::ZERO,
    };
    if &before + &count > size {
        return Err(Error::input(format!("row {row} has only {size}")));
    }
    let after = size - &before - count;
    let pieces = [before, after].into_iter().filter(|piece| !piece.is_zero());
    let pieces = pieces.map(|piece| part.game().position(&[piece])).collect::<Result<Vec<_>>>()?;
    let left = position.with_part(index, pieces);
    let mut played = sprague::move_to(position, &left, options)?.ok_or_else(|| illegal(&left))?;
    // The same position may be reached in another row, or mirrored; the user sees their own move.
    if played.kind == sprague::MoveKind::Ordinary {
        played.position = left;
    }
    Ok(played)
}

fn illegal(left: &Sum) -> Error {
    Error::input(format!("no move leads to {left} under these rules")).with_help(WAYS)
}
