//! Dots-and-Boxes boards as coins and strings: a box is a coin, and a line not yet drawn is a
//! string. The box in row 2 and column 3 is named `r2c3`.

use itertools::Itertools;
use sprague_core::text::single_number;

use crate::catalogue::graphs::strings::{GROUND, Strings};
use crate::{Error, Result};

const MAX_BOXES: usize = 10_000;
const DOTS: [char; 5] = ['+', '.', '*', '•', '·'];
const PICTURE: &str = "draw dots as + and lines as - and |, with a line break or / after each row, \
                       as in '+-+ +/|    /+ +-+'";

/// Reads `2x3`, counted in boxes, or a picture. `None` if the text is neither.
pub(super) fn read(text: &str) -> Result<Option<Strings>> {
    if text.trim_start().starts_with(DOTS) && text.contains(['\n', '/']) {
        return picture(text).map(Some);
    }
    let Some((rows, columns)) = text.split_once(['x', 'X', '×']) else { return Ok(None) };
    let (Ok(rows), Ok(columns)) = (single_number(rows.trim()), single_number(columns.trim()))
    else {
        return Ok(None);
    };
    let size = usize::try_from(rows).ok().zip(usize::try_from(columns).ok());
    let (rows, columns) = size.unwrap_or((usize::MAX, usize::MAX));
    strings(rows, columns, |_, _| false).map(Some)
}

/// `is_drawn` takes the row and column of a line, on a grid whose even places are the dots.
fn strings(
    rows: usize,
    columns: usize,
    is_drawn: impl Fn(usize, usize) -> bool,
) -> Result<Strings> {
    if rows == 0 || columns == 0 {
        return Err(Error::input("a board needs at least one row and one column of boxes"));
    }
    if rows.saturating_mul(columns) > MAX_BOXES {
        return Err(Error::too_large(format!("the board is over the limit of {MAX_BOXES} boxes")));
    }
    let coin = |row, column| match (1..=rows).contains(&row) && (1..=columns).contains(&column) {
        true => format!("r{row}c{column}"),
        false => GROUND.to_owned(),
    };
    let places = (0..=2 * rows).cartesian_product(0..=2 * columns);
    let open = places.filter(|&(y, x)| (y + x) % 2 == 1 && !is_drawn(y, x));
    Ok(Strings::new(
        open.map(|(y, x)| [coin(y.div_ceil(2), x.div_ceil(2)), coin(y / 2 + 1, x / 2 + 1)]),
    ))
}

fn picture(text: &str) -> Result<Strings> {
    let mut lines = text.trim_end().split(['\n', '/']).skip_while(|line| line.trim().is_empty());
    let lines: Vec<Vec<char>> = lines.by_ref().map(|line| line.chars().collect()).collect();
    let dots_of = |line: &[char]| line.iter().positions(|c| DOTS.contains(c)).collect_vec();
    let dots = dots_of(&lines[0]);
    let fault = |index: usize, what: &str| {
        Error::input(format!("row {} of the picture {what}", index + 1)).with_help(PICTURE)
    };
    let mut drawn = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let mut row = vec![false; 2 * dots.len()];
        if index % 2 == 0 && dots_of(line) != dots {
            return Err(fault(index, "does not have its dots under those of the first"));
        }
        for (at, &mark) in line.iter().enumerate().filter(|(_, c)| !c.is_whitespace()) {
            match (index % 2, dots.binary_search(&at), mark) {
                (0, Ok(_), _) => {}
                (0, Err(next), '-' | '_' | '─') if (1..dots.len()).contains(&next) => {
                    row[2 * next - 1] = true;
                }
                (1, Ok(dot), '|' | '│') => row[2 * dot] = true,
                // The initial of the player who took the box.
                (1, Err(next), initial) if initial.is_alphanumeric() && next > 0 => {}
                _ => return Err(fault(index, &format!("has `{mark}` out of place"))),
            }
        }
        drawn.push(row);
    }
    if lines.len().is_multiple_of(2) {
        return Err(fault(lines.len() - 1, "is the last, but is not a row of dots"));
    }
    strings(lines.len() / 2, dots.len().saturating_sub(1), |y, x| drawn[y][x])
}
