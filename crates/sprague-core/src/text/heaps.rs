//! Lists of numbers: `3 5 7`, `3,5,7`, `(3, 5, 7)`, `3-5-7`, `3+5+7`, rows of marks, and several
//! bracketed lists side by side.

use std::ops::Range;

use dashu_base::BitTest;

use super::number::{is_grouped_in_thousands, is_power, number};
use super::tidy::{shorten, tidied};
use crate::value::bits::span;
use crate::{Budget, Error, Meter, Natural, Result};

const MAX_LISTED: u32 = 1_000_000;
const STEPS_PER_WORD: usize = 32;
const NUMBERS: &str = "the list of numbers";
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
    let (text, mut meter) = (tidied(text), Meter::new(&Budget::current()));
    let text = text.trim();
    if !text.is_empty() && text.chars().all(|c| c.is_whitespace() || MARKS.contains(&c)) {
        return Ok(NumberGroups {
            groups: vec![rows_of_marks(text, &mut meter)?],
            warnings: Vec::new(),
        });
    }
    let mut reader =
        ListReader { origin, text, meter, read: NumberGroups::default(), open: Vec::new() };
    reader.read_all()?;
    Ok(reader.read)
}

/// On one line a space ends a row. In a picture of several lines it takes a wider gap.
fn rows_of_marks(text: &str, meter: &mut Meter) -> Result<Vec<Natural>> {
    let gap = if text.contains('\n') { "  " } else { " " };
    let (text, mut lengths) = (text.replace('\t', " "), Vec::new());
    for row in text.lines().flat_map(|line| line.split(gap)) {
        meter.spend(STEPS_PER_WORD + row.len())?;
        meter.budget().reserve(&mut lengths, 1, NUMBERS)?;
        let length = row.chars().filter(|c| MARKS.contains(c)).count();
        lengths.extend((length > 0).then(|| Natural::from(length)));
    }
    Ok(lengths)
}

/// The span of the first word or single bracket from `start` on.
fn next_token(text: &str, start: usize) -> Option<Range<usize>> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    let is_bracket = |c: char| matches!(c, '(' | ')' | '[' | ']' | '{' | '}');
    let start = start + text[start..].find(|c| !is_gap(c))?;
    let rest = &text[start..];
    if rest.starts_with(is_bracket) {
        return Some(start..start + 1);
    }
    let mut in_exponent = false;
    let ends = |&(at, c): &(usize, char)| {
        let opens_exponent = matches!(c, '(' | '{') && rest[..at].ends_with(['^', '*']);
        let ends = is_gap(c) || is_bracket(c) && !opens_exponent && !in_exponent;
        in_exponent = opens_exponent || in_exponent && !matches!(c, ')' | '}');
        ends
    };
    Some(start..start + rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at))
}

struct ListReader<'a> {
    origin: &'a str,
    text: &'a str,
    meter: Meter,
    read: NumberGroups,
    /// The numbers since the last bracket.
    open: Vec<Natural>,
}

impl ListReader<'_> {
    fn read_all(&mut self) -> Result<()> {
        let (text, mut brackets) = (self.text, Vec::new());
        let (mut next, mut last) = (next_token(text, 0), "");
        while let Some(span) = next {
            next = next_token(text, span.end);
            self.meter.spend(STEPS_PER_WORD + span.len())?;
            self.meter.budget().reserve(&mut self.read.groups, 1, NUMBERS)?;
            let before = std::mem::replace(&mut last, &text[span.clone()]);
            match last {
                "(" | "[" | "{" => {
                    self.meter.budget().reserve(&mut brackets, 1, NUMBERS)?;
                    brackets.push(span);
                    self.close_group();
                }
                ")" | "]" | "}" if brackets.pop().is_some() => self.close_group(),
                ")" | "]" | "}" => return Err(self.fault("this bracket closes nothing", span)),
                sign @ ("+" | "-") => {
                    self.read_sign(sign, before, next.is_some(), span)?;
                }
                _ => self.read_word(before, span)?,
            }
        }
        if let Some(span) = brackets.pop() {
            return Err(self.fault("this bracket is never closed", span));
        }
        self.close_group();
        self.warn_of_thousands()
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
        for piece in word.split(|c| is_list && matches!(c, '+' | '-')) {
            let read = number(if piece.is_empty() { word } else { piece });
            let read = read.map_err(|error| error.at(self.origin, self.text, span.clone()))?;
            self.meter.spend(STEPS_PER_WORD + read.bit_len())?;
            self.meter.budget().reserve(&mut self.open, 1, NUMBERS)?;
            self.open.push(read);
        }
        Ok(())
    }

    fn warn_of_thousands(&mut self) -> Result<()> {
        for word in self.text.split_whitespace() {
            self.meter.spend(STEPS_PER_WORD + word.len())?;
            let Some((first, rest)) = word.split_once(',') else { continue };
            if rest.split(',').all(|group| is_grouped_in_thousands(&[first, group])) {
                let (count, joined) = (word.split(',').count(), shorten(word.replace(',', "_")));
                let word = shorten(word);
                let warning = format!("{word} was read as {count} numbers; write {joined} for one");
                self.read.warnings.push(warning);
            }
        }
        Ok(())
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

    #[test]
    fn long_lists_are_read_within_the_limits() {
        for text in ["7 ", "7+", "(7)", "| ", "( "].map(|item| item.repeat(50_000) + "|") {
            let text = if text.starts_with('|') { &text } else { text.trim_end_matches('|') };
            let limited = Budget::default().capped(crate::Limit::given(100_000));
            for (budget, cause) in
                [(limited, "steps"), (Budget::default().with_memory(100_000), "memory")]
            {
                let _scope = budget.enter();
                let error = read_groups("heaps", text).unwrap_err();
                assert!(error.message().contains(cause), "{error}");
            }
        }
    }
}
