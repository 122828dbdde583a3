//! Boards and words in text: `5x6`, `XO./.#X`, `abacaba`.

use itertools::Itertools;
use sprague_core::text::shorten;
use sprague_core::{Budget, Error, Result};

use crate::language::board::{Grid, is_mark};
use crate::language::datum::Datum;
use crate::language::ir::{EMPTY, Expr, Op, Program};
use crate::picture;

const ROW_ENDS: [char; 3] = ['/', '|', '\n'];
const MAX_LETTERS: usize = 1 << 21;

/// The marks or letters that a position may have.
pub(super) enum Alphabet<'a> {
    Only(&'a str),
    /// Any, but for slips: the small forms of these letters that the rules name, and their capitals in
    /// a text that has none of the letters themselves.
    Beside(&'a str),
}

impl Alphabet<'_> {
    /// `origin` says what the text is.
    fn check(&self, origin: &str, text: &str, is_free: impl Fn(char) -> bool) -> Result<()> {
        let (known, is_closed) = match self {
            Self::Only(listed) => (*listed, true),
            Self::Beside(named) => (*named, false),
        };
        let has_named = text.contains(|c| known.contains(c));
        let is_slip = |c: char| {
            known.contains(c.to_ascii_uppercase())
                || !has_named && known.contains(c.to_ascii_lowercase())
        };
        let is_unknown = |c: char| !is_free(c) && !known.contains(c) && (is_closed || is_slip(c));
        let Some((at, unknown)) = text.match_indices(is_unknown).next() else { return Ok(()) };
        let marks = known.chars().filter(|&c| !is_free(c)).join(", ");
        let help = match is_closed {
            true => format!("they have {marks}"),
            false => {
                let kind = origin.trim_start_matches("the ");
                format!("they name {marks}; to allow others, list all as in `{kind} of \"Xx\"`")
            }
        };
        let error = Error::input(format!("the rules do not know `{unknown}`")).with_help(help);
        Err(error.at(origin, text, at..at + unknown.len()))
    }
}

/// The inside of a text in double quotes.
fn unquoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"').filter(|inside| !inside.contains('"'))
}

/// The name of a file would otherwise pass for a row of marks.
fn refuse_file_name(text: &str) -> Result<()> {
    match [".txt", ".board", ".word"].iter().any(|extension| text.ends_with(extension)) {
        true => Err(Error::input(format!("there is no file `{}`", shorten(text)))),
        false => Ok(()),
    }
}

/// The text with each power, as in `a^3` or `(ab)^5`, written out. A digit needs the brackets, lest a
/// power of a number be meant.
fn written_out(text: &str) -> Result<String> {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('^') {
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        let split = match before.strip_suffix(')') {
            Some(inside) => inside.rsplit_once('('),
            None => {
                let last = before.char_indices().next_back().filter(|it| !it.1.is_ascii_digit());
                last.map(|(at, _)| before.split_at(at))
            }
        };
        let Some((fixed, run)) = split.filter(|_| digits > 0) else { break };
        let times = after[..digits].parse().unwrap_or(usize::MAX);
        if run.len().saturating_mul(times).saturating_add(done.len()) > MAX_LETTERS {
            return Err(Error::too_large(format!("a power gives at most {MAX_LETTERS} letters")));
        }
        done = done + fixed + &run.repeat(times);
        rest = &after[digits..];
    }
    Ok(done + rest)
}

/// A size, or a drawing. Blanks are ignored, and so are the empty rows that a frame leaves.
pub(super) fn read_board(text: &str, alphabet: &Alphabet) -> Result<Datum> {
    refuse_file_name(text)?;
    let text = &*written_out(unquoted(text).unwrap_or(text))?;
    let is_size =
        text.replacen(" by ", "x", 1).split(['x', 'X', '×']).collect_tuple().is_some_and(
            |sides: (_, _)| [sides.0, sides.1].iter().all(|side| is_digits(side.trim())),
        );
    if let Some((rows, columns)) = is_size.then(|| picture::read_size(text)).transpose()?.flatten()
    {
        let [rows, columns] = [rows, columns].map(|side| side.try_into().unwrap_or(usize::MAX));
        return Grid::filled(rows, columns, EMPTY);
    }
    let at = |piece: &str, error: Error| {
        let start = piece.as_ptr().addr() - text.as_ptr().addr();
        error.at("the board", text, start..start + piece.len())
    };
    let is_stray =
        |c: char| !is_mark(c) && !c.is_whitespace() && !ROW_ENDS.contains(&c) && c != '·';
    if let Some(stray) = text.matches(is_stray).next() {
        let help = "give a size such as 5x6, or rows such as XO./.#X: \
                    . is empty, # is no cell, and a letter or a digit is a mark";
        return Err(at(stray, Error::input(format!("`{stray}` is not a mark")).with_help(help)));
    }
    let words = text.split_whitespace().collect_vec();
    let is_row =
        words.iter().all(|it| it.chars().count() == 1) && !words.iter().all(|it| is_digits(it));
    if words.len() > 1 && !is_row && !text.trim().contains(ROW_ENDS) {
        let help =
            "write a size as 3x4, a sum as `2x3 + 2x2`, and end each row of a drawing with /";
        let error = Error::input("this could be a size, several boards or one row").with_help(help);
        return Err(at(text.trim(), error));
    }
    alphabet.check("the board", text, |c| !c.is_alphanumeric())?;
    let mut rows: Vec<Datum> = Vec::new();
    for line in text.split(ROW_ENDS).map(str::trim).filter(|line| !line.is_empty()) {
        let marks = line.chars().filter(|c| !c.is_whitespace());
        let (length, number) = (marks.clone().count(), rows.len() + 1);
        let width = rows.first().map_or(length, |row| row.items().len());
        if length != width {
            let message = format!("row {number} has length {length}, but row 1 has length {width}");
            let help = "make the rows equally long, with # where there is no cell";
            return Err(at(line, Error::input(message).with_help(help)));
        }
        Grid::check_size(number, width)?;
        rows.push(Datum::list(marks.map(|c| Datum::letter(if c == '·' { EMPTY } else { c }))));
    }
    if rows.is_empty() {
        return Err(Error::input("the board has no row").with_help("give a size such as 5x6"));
    }
    Ok(Datum::list(rows))
}

/// Refuses a board that is drawn as a tile is, in rules that place tiles on empty cells and can
/// tell no stone from a hole. Its cells would be read as taken.
pub(super) fn refuse_drawn_shape(text: &str, board: &Datum, program: &Program) -> Result<()> {
    let (mut drawn, mut put, mut reads_marks) = (String::new(), String::new(), false);
    let mut note = |expr: &Expr| {
        match expr {
            Expr::Apply(Op::Placements | Op::Translations, all, _) => match &all[1] {
                Expr::Constant(pattern) => drawn += &pattern.as_text(),
                _ => drawn.push('o'),
            },
            Expr::Apply(Op::PutMark | Op::MakeBoard, all, _) => match &all[2] {
                Expr::Constant(mark) => put.push(mark.as_letter()),
                _ => reads_marks = true,
            },
            Expr::Apply(Op::MarkAt | Op::Group | Op::CellsMarked, ..) => reads_marks = true,
            _ => {}
        }
        false
    };
    program.expressions().for_each(|expr| _ = expr.any(&mut note));
    let is_filled = Grid::of(board).marks().all_equal();
    let is_slip = |mark: &char| {
        mark.is_alphanumeric() && !put.contains(*mark) && (is_filled || drawn.contains(*mark))
    };
    let slip = Grid::of(board).marks().find(is_slip).filter(|_| !drawn.is_empty() && !reads_marks);
    let Some((mark, at)) = slip.and_then(|mark| Some((mark, text.find(mark)?))) else {
        return Ok(());
    };
    let message = format!("`{mark}` is a stone here, and tiles go only on empty cells");
    let help = "draw an empty cell as . and a hole as #, as in `..#/...`";
    Err(Error::input(message).with_help(help).at("the board", text, at..at + mark.len_utf8()))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn write_board(board: &Datum) -> String {
    let grid = Grid::of(board);
    if grid.marks().all(|mark| mark == EMPTY) {
        return format!("{}x{}", grid.height(), grid.width());
    }
    let text = board.items().iter().map(Datum::as_text).join("/");
    // A last, empty row keeps the marks from being read as a size, a file or a word of the notation.
    let is_doubtful = text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(['x', 'X']);
    if is_doubtful || is_reserved(&text) { text + "/" } else { text }
}

fn is_reserved(text: &str) -> bool {
    let words = [super::WON, sprague_core::Sum::ENTAILED, sprague_core::Sum::PASSED];
    words.iter().any(|word| text.eq_ignore_ascii_case(word)) || refuse_file_name(text).is_err()
}

fn needs_no_quotes(letter: char) -> bool {
    letter.is_alphanumeric() || ".#_-".contains(letter)
}

/// A word by itself or in quotes. It may go on over several lines.
pub(super) fn read_word(text: &str, alphabet: &Alphabet) -> Result<Datum> {
    if text.len() > MAX_LETTERS {
        return Err(Error::too_large(format!("a word has at most {MAX_LETTERS} letters")));
    }
    Budget::current().check_room(64 * text.len() as u128, "the word")?;
    if let Some(inside) = unquoted(text) {
        alphabet.check("the word", inside, |_| false)?;
        return Ok(Datum::word(inside));
    }
    refuse_file_name(text)?;
    let text = &*written_out(text)?;
    Budget::current().check_room(64 * text.len() as u128, "the word")?;
    match text.match_indices(|c| !needs_no_quotes(c) && c != '\n').next() {
        Some((at, stray)) => Err(Error::input(format!("`{stray}` is not a letter"))
            .with_help("join words with +, and put a word with other signs in double quotes")
            .at("the word", text, at..at + stray.len())),
        None => {
            alphabet.check("the word", text, |c| c == '\n')?;
            Ok(Datum::word(&text.replace('\n', "")))
        }
    }
}

pub(super) fn write_word(word: &Datum) -> String {
    let text = word.as_text();
    let is_bare = !text.is_empty() && text.chars().all(needs_no_quotes) && !is_reserved(&text);
    if is_bare { text } else { format!("\"{text}\"") }
}
