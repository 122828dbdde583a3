//! Small repairs to pasted text, and small helps in writing messages.

use std::borrow::Cow;
use std::fmt::Display;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Replaces the characters that documents and keyboards put in place of plain ones.
///
/// `×` and `·` stay, since their meaning depends on the notation.
pub fn tidy(text: &str) -> String {
    tidied(text).into_owned()
}

/// The text with `\n` ending every line.
pub fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

/// As [`tidy`], with no copy of text that is plain already.
pub(super) fn tidied(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| matches!(c, ' '..='~' | '\n' | '\t');
    if text.bytes().all(|byte| is_plain(byte.into())) {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let (mut raised, mut characters) = (false, text.chars().peekable());
    while let Some(c) = characters.next() {
        if is_plain(c) || c == '\r' && characters.next_if_eq(&'\n').is_some() {
            plain.push(if c == '\r' { '\n' } else { c });
            raised = false;
            continue;
        }
        let superscript = SUPERSCRIPTS.iter().position(|&digit| digit == c);
        match (c, superscript) {
            (_, Some(digit)) => plain += &format!("{}{digit}", if raised { "" } else { "^" }),
            ('\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}', _) => {}
            ('\r' | '\u{2028}' | '\u{2029}', _) => plain.push('\n'),
            ('−' | '\u{2010}'..='\u{2015}', _) => plain.push('-'),
            ('‘' | '’', _) => plain.push('\''),
            ('“' | '”', _) => plain.push('"'),
            ('∗', _) => plain.push('*'),
            ('…', _) => plain += "...",
            ('≤', _) => plain += "<=",
            ('≥', _) => plain += ">=",
            ('≠', _) => plain += "!=",
            ('！'..='～', _) => plain.push(char::from((c as u32 - '！' as u32) as u8 + b'!')),
            _ if c.is_whitespace() => plain.push(' '),
            _ => plain.push(c),
        }
        raised = superscript.is_some();
    }
    plain.into()
}

/// A name in the form in which names are compared: "Dawson's Chess" is `dawsons-chess`.
pub fn fold_name(name: &str) -> String {
    let lower = name.to_lowercase().replace('\'', "").replace('è', "e");
    itertools::join(lower.split(['-', '_', ' ']).filter(|word| !word.is_empty()), "-")
}

/// Up to three of `names` that `typed` may have meant, the likeliest first.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let score = |name: &str| {
        let name = name.to_lowercase();
        let within = typed.len() > 2 && name.contains(&typed);
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if within { 0.7 } else { 0.0 })
    };
    let mut scored: Vec<_> = names.into_iter().map(|name| (score(name), name)).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.iter().take(3).filter(|(score, _)| *score >= 0.55).map(|&(_, name)| name).collect()
}

/// "a, b or c", with `last` ("or", "and") before the last item.
pub fn word_list(items: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((end, start)) if !start.is_empty() => format!("{} {last} {end}", start.join(", ")),
        _ => items.concat(),
    }
}

/// The text with its middle left out, if it would swamp a message.
pub fn shorten(text: impl Display) -> String {
    let text = text.to_string();
    if text.chars().nth(72).is_none() {
        return text;
    }
    let head = text.char_indices().nth(48).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(11).map_or(0, |(at, _)| at);
    format!("{}...{}", &text[..head], &text[tail..])
}
