//! Lists of numbers: `3 5 7`, `3,5,7`, `(3, 5, 7)`, `3-5-7`, `3+5+7`, rows of marks, and several
//! bracketed lists side by side.

use std::ops::Range;

use super::number::{is_grouped_in_thousands, is_power, number};
use super::tidy;
use crate::value::bits::span;
use crate::{Error, Natural, Result};

const MAX_LISTED: u32 = 1_000_000;
const MARKS: [char; 6] = ['|', '│', '┃', '¦', 'I', 'l'];

/// The numbers in a text, one list for each pair of brackets.
#[derive(Debug, Default)]
pub struct NumberGroups {
    pub groups: Vec<Vec<Natural>>,
    pub warnings: Vec<String>,
}

/// Reads the numbers of a list such as `{1, 3, 4}` or `1..3,7`. `origin` names the text in errors.
pub fn read_list(origin: &str, text: &str) -> Result<Vec<Natural>> {
    let numbers = |text| Ok(read_groups(origin, text)?.groups.concat());
    let mut stretches = text.split("..").map(numbers);
    let mut list: Vec<Natural> = stretches.next().unwrap_or(Ok(Vec::new()))?;
    for stretch in stretches {
        let stretch: Vec<Natural> = stretch?;
        let ends =
            list.last().cloned().zip(stretch.first().cloned()).filter(|(low, high)| low < high);
        let (low, high) = ends.ok_or_else(|| Error::input("a range goes upwards, as in 1..5"))?;
        if &high - &low + list.len() > Natural::from(MAX_LISTED) {
            return Err(Error::input("the list is over the limit of 1,000,000 numbers"));
        }
        list.extend(span(low + 1u8, high - 1u8).chain(stretch));
    }
    Ok(list)
}

/// Reads numbers or marks, keeping bracketed lists apart.
pub fn read_groups(origin: &str, text: &str) -> Result<NumberGroups> {
    let text = tidy(text);
    let text = text.trim();
    if !text.is_empty() && text.chars().all(|c| c.is_whitespace() || MARKS.contains(&c)) {
        return Ok(NumberGroups { groups: vec![rows_of_marks(text)], warnings: Vec::new() });
    }
    let mut reader = Reader { origin, text, read: NumberGroups::default(), open: Vec::new() };
    reader.read_all()?;
    Ok(reader.read)
}

/// On one line a space ends a row. In a picture of several lines it takes a wider gap.
fn rows_of_marks(text: &str) -> Vec<Natural> {
    let gap = if text.contains('\n') { "  " } else { " " };
    let text = text.replace('\t', " ");
    let rows = text.lines().flat_map(|line| line.split(gap));
    let lengths = rows.map(|row| row.chars().filter(|c| MARKS.contains(c)).count());
    lengths.filter(|&length| length > 0).map(Natural::from).collect()
}

/// The spans of the words and of the single brackets in a text.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let (mut in_word, mut in_exponent) = (false, false);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let opens_exponent = "({".contains(c) && in_word && text[..at].ends_with(['^', '*']);
        let is_bracket = "()[]{}".contains(c) && !opens_exponent && !in_exponent;
        in_exponent = opens_exponent || (in_exponent && !")}".contains(c));
        let is_gap = c.is_whitespace() || ",;\"".contains(c);
        match spans.last_mut() {
            _ if is_gap => {}
            Some(word) if in_word && !is_bracket => word.end = end,
            _ => spans.push(at..end),
        }
        in_word = !is_gap && !is_bracket;
    }
    spans
}

struct Reader<'a> {
    origin: &'a str,
    text: &'a str,
    read: NumberGroups,
    /// The numbers since the last bracket.
    open: Vec<Natural>,
}

impl Reader<'_> {
    fn read_all(&mut self) -> Result<()> {
        let spans = tokens(self.text);
        let mut brackets = Vec::new();
        for (index, span) in spans.iter().cloned().enumerate() {
            let before = spans[..index].last().map_or("", |before| &self.text[before.clone()]);
            match &self.text[span.clone()] {
                "(" | "[" | "{" => {
                    brackets.push(span);
                    self.close_group();
                }
                ")" | "]" | "}" if brackets.pop().is_some() => self.close_group(),
                ")" | "]" | "}" => return Err(self.fault("this bracket closes nothing", span)),
                sign @ ("+" | "-") => {
                    self.read_sign(sign, before, index + 1 < spans.len(), span)?;
                }
                _ => self.read_word(before, span)?,
            }
        }
        if let Some(span) = brackets.pop() {
            return Err(self.fault("this bracket is never closed", span));
        }
        self.close_group();
        self.warn_of_thousands();
        Ok(())
    }

    fn close_group(&mut self) {
        if !self.open.is_empty() {
            self.read.groups.push(std::mem::take(&mut self.open));
        }
    }

    fn read_sign(
        &mut self,
        sign: &str,
        before: &str,
        more: bool,
        span: Range<usize>,
    ) -> Result<()> {
        let separates = more && before.ends_with(|c: char| c.is_ascii_digit() || ")]}".contains(c));
        match sign {
            "-" if !separates && more => Err(self.fault("a heap cannot be negative", span)),
            _ if !separates => Err(self.fault("this sign needs a number on each side", span)),
            "-" if is_power(before) => Err(self
                .fault("this could subtract from the power or separate two heaps", span)
                .with_help(format!("write {before}-1 without spaces for one number"))),
            "+" if is_power(before) => {
                self.read.warnings.push(format!(
                    "the + after {before} separates two heaps; one number has no spaces, \
                     as in {before}+1"
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn read_word(&mut self, before: &str, span: Range<usize>) -> Result<()> {
        let word = &self.text[span.clone()];
        if word.len() == 3 && word.starts_with('0') && is_grouped_in_thousands(&[before, word]) {
            return Err(self
                .fault(
                    "commas and spaces separate heaps, so this is not a group of thousands",
                    span,
                )
                .with_help(format!("write {before}_{word} for one number")));
        }
        let is_list = !is_power(word) && !word.starts_with('-');
        let pieces = if is_list { word.split(['+', '-']).collect() } else { vec![word] };
        for piece in pieces {
            let read = number(if piece.is_empty() { word } else { piece });
            self.open.push(read.map_err(|error| error.at(self.origin, self.text, span.clone()))?);
        }
        Ok(())
    }

    fn warn_of_thousands(&mut self) {
        for word in self.text.split_whitespace() {
            let groups: Vec<&str> = word.split(',').collect();
            if is_grouped_in_thousands(&groups) {
                let (count, joined) = (groups.len(), groups.join("_"));
                let warning = format!("{word} was read as {count} numbers; write {joined} for one");
                self.read.warnings.push(warning);
            }
        }
    }

    fn fault(&self, message: &str, span: Range<usize>) -> Error {
        Error::input(message).at(self.origin, self.text, span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        match read_groups("position", text) {
            Ok(read) => format!("{:?} {}", read.groups, read.warnings.concat()).trim().to_owned(),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_spelling_of_three_heaps_reads_alike() {
        for text in [
            "3 5 7",
            "3,5,7",
            " (3, 5, 7)\r\n",
            "[3; 5; 7]",
            "3-5-7",
            "3–5–7",
            "3 - 5 - 7",
            "3+5+7",
            "3 + 5 + 7",
            r#""3","5.0","7""#,
            "3\t5\u{a0}7,",
            "3 2^{2}+1 2**(3)-1",
            "||| ||||| |||||||\n",
            "    | | |\r\n  | | | | |\r\n\r\n| | | | | | |",
        ] {
            assert_eq!(read(text), "[[3, 5, 7]]", "{text}");
        }
    }

    #[test]
    fn brackets_and_wide_gaps_keep_things_apart() {
        assert_eq!(read("(5, 4) + (8,11)(1,2)"), "[[5, 4], [8, 11], [1, 2]]");
        assert_eq!(read("| |   |\n| | |"), "[[2, 1, 3]]");
    }

    #[test]
    fn a_list_may_hold_ranges() {
        assert_eq!(format!("{:?}", read_list("S", "1..3,7..8").unwrap()), "[1, 2, 3, 7, 8]");
        assert!(["3..1", "..3", "1..10^9"].iter().all(|text| read_list("S", text).is_err()));
    }

    #[test]
    fn doubts_are_spoken() {
        for (text, said) in [
            ("1,000", "1_000"),
            ("1 000 000", "1_000"),
            ("1,500", "[[1, 500]] 1,500 was read as 2 numbers; write 1_500"),
            ("10^3 + 1", "[[1000, 1]] the + after 10^3 separates two heaps"),
            ("10^3 - 1", "10^3-1 without spaces"),
            ("3+10^5", "one number or several"),
            ("3 -5", "`-5` is negative"),
            ("- 5", "negative"),
            ("3, x", "column 4"),
            ("(3, 5", "never closed"),
            ("3 +", "each side"),
        ] {
            assert!(read(text).contains(said), "{text}: {}", read(text));
        }
    }
}
