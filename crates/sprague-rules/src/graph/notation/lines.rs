//! Lines and fields. What is returned is a slice of the user's text, so it knows its place.

use std::borrow::Cow;

use super::metered;

/// The lines that say something, without their comments. A leading tab stays: it ends a cell.
pub fn content(text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;\u{1a}".contains(c));
    let is_frame =
        |line: &str| line.starts_with("sep=") || line.starts_with("```") && line.len() < 12;
    metered::each(text.split(['\n', '\r']))
        .map(|line| without_comment(line).trim_end().trim_start_matches(' '))
        .filter(move |line| !is_blank(line) && !is_frame(line))
}

/// A comment starts a line or follows a space. `Room #1` is a name, and `#N/A` a missing one.
pub fn without_comment(line: &str) -> &str {
    if !line.bytes().any(|byte| matches!(byte, b'#' | b'%' | b'/')) {
        return line;
    }
    let starts_comment = |&(at, c): &(usize, char)| {
        let (before, rest) = line.split_at(at);
        let ends_name = || {
            c == '#'
                && before.ends_with(' ')
                && rest[1..].starts_with(|c: char| c.is_ascii_digit())
                && before.trim_end().ends_with(char::is_alphabetic)
        };
        (c == '#' || c == '%' || rest.starts_with("//"))
            && before.chars().next_back().is_none_or(char::is_whitespace)
            && !is_error_cell(rest)
            && !ends_name()
    };
    outside_brackets(line).find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

pub fn is_error_cell(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"]
        .iter()
        .any(|cell| text.starts_with(cell))
}

/// The line without the attributes that NetworkX writes after an edge, in braces.
pub fn without_attributes(line: &str) -> &str {
    let is_gap = |c: char| c.is_whitespace() || ",;|".contains(c);
    let opens = |&(at, c): &(usize, char)| {
        c == '{' && line[..at].ends_with(is_gap) && line[at + 1..].starts_with(['\'', '"', '}'])
    };
    let start = line.ends_with('}').then(|| unquoted(line).find(opens)).flatten();
    start.map_or(line, |(at, _)| line[..at].trim_end_matches(is_gap))
}

/// The characters that stand outside double quotes, with their offsets.
pub fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    metered::each(text.char_indices()).filter(move |&(_, c)| {
        quoted ^= c == '"';
        !quoted && c != '"'
    })
}

/// As [`unquoted`], without what stands in brackets.
pub fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0usize;
    unquoted(text).filter(move |&(_, c)| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The trimmed pieces between the separators outside quotes and brackets. Some may be empty.
fn each_piece(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let ends = outside_brackets(text).filter(move |&(_, c)| is_separator(c));
    ends.chain([(text.len(), ' ')]).scan(0, |start, (at, c)| {
        Some(text[std::mem::replace(start, at + c.len_utf8())..at].trim())
    })
}

pub fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    collect(each_piece(text, is_separator))
}

fn collect<'a>(mut pieces: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut list: Vec<_> = pieces.by_ref().take(1024).collect();
    _ = pieces.try_for_each(|piece| metered::push(&mut list, piece));
    list
}

/// As [`split`], without the empty pieces.
pub fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    collect(each_piece(text, is_separator).filter(|piece| !piece.is_empty()))
}

/// The pieces between spaces. `"New York"` and `(0, 1)` are one word each.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    each_piece(text, char::is_whitespace).filter(|word| !word.is_empty())
}

/// The name in a field, or `None` if its quote is not closed.
pub fn unquote(field: &str) -> Option<Cow<'_, str>> {
    let single = || field.strip_prefix('\'')?.strip_suffix('\'');
    Some(match field.strip_prefix('"') {
        Some(rest) => rest.strip_suffix('"')?.replace("\"\"", "\"").into(),
        None => single().unwrap_or(field).into(),
    })
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The number in a field, with a decimal point or comma.
pub fn real(field: &str) -> Option<f64> {
    let is_number = field.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    is_number.then(|| field.parse().or_else(|_| field.replace(',', ".").parse()).ok())?
}

/// The whole number in a field, such as `7` or `7.0`. One that overflows counts as the largest.
pub fn number(field: &str) -> Option<usize> {
    if is_digits(field) {
        return Some(field.parse().unwrap_or(usize::MAX));
    }
    // `1.000` may be a thousand, and `1e3` a name.
    let is_grouped = field.rsplit_once(['.', ',']).is_some_and(|(_, end)| end == "000");
    let is_decimal =
        field.starts_with(|c: char| c.is_ascii_digit()) && field.contains(['.', ',', '+']);
    let value = real(field).filter(|value| value.fract() == 0.0 && *value < 1e15);
    value.filter(|_| is_decimal && !is_grouped).map(|value| value as usize)
}
