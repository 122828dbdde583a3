//! Lines and fields. Everything returned is a slice of the user's text, so it knows its place.

/// The lines that say something, trimmed and without their comments.
pub(super) fn content(text: &str) -> Vec<&str> {
    let lines = text.split(['\n', '\r']).map(|line| without_comment(line).trim());
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;\"\u{1a}".contains(c));
    let is_frame =
        |line: &str| line.starts_with("sep=") || line.starts_with("```") && line.len() < 12;
    lines.filter(|line| !is_blank(line) && !is_frame(line)).collect()
}

fn without_comment(line: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, char)| {
        // A spreadsheet's `#N/A` is a missing vertex, which is reported later.
        !is_error_cell(&line[at..])
            && ["#", "%", "//"].iter().any(|mark| line[at..].starts_with(mark))
            && line[..at].chars().next_back().is_none_or(char::is_whitespace)
    };
    unquoted(line).find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

pub(super) fn is_error_cell(text: &str) -> bool {
    ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"]
        .iter()
        .any(|cell| text.starts_with(cell))
}

/// The characters that stand outside double quotes, with their offsets.
pub(super) fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut quoted = false;
    text.char_indices().filter(move |&(_, c)| {
        quoted ^= is_quote(c);
        !quoted && !is_quote(c)
    })
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”')
}

/// The trimmed pieces between the separators that stand outside quotes. Some may be empty.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut start = 0;
    let mut pieces = Vec::new();
    for (at, c) in unquoted(text).filter(|&(_, c)| is_separator(c)) {
        pieces.push(text[start..at].trim());
        start = at + c.len_utf8();
    }
    pieces.push(text[start..].trim());
    pieces
}

/// As [`split`], without the empty pieces.
pub(super) fn pieces(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    split(text, is_separator).into_iter().filter(|piece| !piece.is_empty()).collect()
}

/// The name in a field, or `None` if its quote is not closed. Data frames write the vertex 7
/// as `7.0` or `7.00E+00`.
pub(super) fn unquote(field: &str) -> Option<String> {
    let single = || field.strip_prefix('\'')?.strip_suffix('\'');
    let name = match field.strip_prefix(is_quote) {
        Some(rest) => rest.strip_suffix(is_quote)?.replace("\"\"", "\""),
        None => single().unwrap_or(field).to_owned(),
    };
    Some(whole_number(name.trim()).unwrap_or(name))
}

fn whole_number(name: &str) -> Option<String> {
    let plain = crate::text::tidy(name).replace(',', ".");
    let is_decimal = plain.starts_with(|c: char| c.is_ascii_digit()) && plain.contains(['.', '+']);
    let value = plain
        .parse::<f64>()
        .ok()
        .filter(|value| is_decimal && value.fract() == 0.0 && *value < 1e15);
    value.map(|value| value.to_string()).or_else(|| is_digits(&plain).then_some(plain))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The whole number in a field. One that overflows counts as the largest.
pub(super) fn number(field: &str) -> Option<usize> {
    unquote(field).filter(|name| is_digits(name)).map(|name| name.parse().unwrap_or(usize::MAX))
}

/// Whether a whole text of one line is a mistyped family or a missing file, and not edges.
pub(super) fn is_stray_word(line: &str) -> bool {
    let is_file = line.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.chars().all(|c| c.is_ascii_alphanumeric())
    });
    let is_path = unquoted(line).any(|(_, c)| c == '/' || c == '\\');
    let is_word = line.chars().all(|c| c.is_alphanumeric() || c == '_');
    is_word || ((is_file || is_path) && !line.contains([',', ';']))
}

/// Whether a line has a term such as `kayles(7)` or `*3`, or is several heaps, as other games have.
pub(super) fn is_expression(line: &str) -> bool {
    let follows_name = |at: usize| line[..at].ends_with(char::is_alphanumeric);
    let words = pieces(line, |c| c == ',' || c == ' ');
    let is_heaps = words.len() % 2 == 1 && words.iter().all(|word| is_digits(word));
    is_heaps || unquoted(line).any(|(at, c)| c == '*' || c == '(' && follows_name(at))
}
