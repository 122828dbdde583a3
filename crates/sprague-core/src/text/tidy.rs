//! Small repairs to pasted text, and small helps in writing messages.

use std::fmt::Display;

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Replaces the characters that documents and keyboards put in place of plain ones.
///
/// `×` and `·` stay, since their meaning depends on the notation.
pub fn tidy(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut raised = false;
    for c in text.replace("\r\n", "\n").chars() {
        let superscript = SUPERSCRIPTS.iter().position(|&digit| digit == c);
        match (c, superscript) {
            (_, Some(digit)) => plain += &format!("{}{digit}", if raised { "" } else { "^" }),
            ('\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}', _) => {}
            ('\n' | '\r' | '\u{2028}' | '\u{2029}', _) => plain.push('\n'),
            ('\t', _) => plain.push('\t'),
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
    plain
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
    let characters: Vec<char> = text.to_string().chars().collect();
    if characters.len() <= 72 {
        return characters.into_iter().collect();
    }
    characters[..48].iter().chain(&['.'; 3]).chain(&characters[characters.len() - 12..]).collect()
}
