//! Reads typed forms: `{*2, *3}`, `{1, 2, {2, 3}} + *1`, `kayles(5) = *4`.
//!
//! A bare number is a Nim heap, as in *Winning Ways*, and `*` alone is `*1`.

use std::fmt;

use itertools::Itertools;
use sprague_core::text::{number, tidy};

use crate::{Error, Notation, Result, Sum};

const DEEPEST: usize = 200;
const HELP: &str = "write a form in quotes, as in '{*2, *3} + *1' or '*2 + *2 = {*2, *3}'";

pub(super) enum Term {
    Nim(usize),
    Options(Vec<Term>),
    Sum(Vec<Term>),
    Position(Sum),
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim(0) => f.write_str("0"),
            Self::Nim(size) => write!(f, "*{size}"),
            Self::Options(options) => write!(f, "{{{}}}", options.iter().format(", ")),
            Self::Sum(terms) => terms.iter().format(" + ").fmt(f),
            Self::Position(sum) => f.write_str(&sum.expression()),
        }
    }
}

/// A form, or the two sides of an equation.
pub(super) fn read(text: &str, notation: &Notation) -> Result<(Term, Option<Term>)> {
    let text = tidy(text);
    let mut reader = Reader { notation, text: &text, at: 0 };
    let left = reader.sum(0)?;
    let right = (reader.eat("==") || reader.eat("=")).then(|| reader.sum(0)).transpose()?;
    match (reader.rest().is_empty(), &right) {
        (true, _) => Ok((left, right)),
        (false, None) => Err(reader.expected("`+`, `=` or the end")),
        (false, Some(_)) => Err(reader.expected("`+` or the end")),
    }
}

struct Reader<'a> {
    notation: &'a Notation,
    text: &'a str,
    at: usize,
}

fn ends_term(rest: &str) -> bool {
    rest.trim_start().chars().next().is_none_or(|next| "+,}=".contains(next))
}

impl<'a> Reader<'a> {
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn place(&self, error: Error, length: usize) -> Error {
        error.at("the form", self.text, self.at..self.at + length)
    }

    fn expected(&self, what: &str) -> Error {
        self.place(Error::input(format!("expected {what} here")).with_help(HELP), 1)
    }

    fn sum(&mut self, depth: usize) -> Result<Term> {
        let mut terms = vec![self.term(depth)?];
        while self.eat("+") {
            terms.push(self.term(depth)?);
        }
        Ok(Term::Sum(terms))
    }

    fn term(&mut self, depth: usize) -> Result<Term> {
        let rest = self.rest();
        if let Some(length) = position_length(rest) {
            let position = self.notation.expression(&rest[..length])?;
            self.at += length;
            return Ok(Term::Position(position));
        }
        if self.eat("{") {
            return self.options(depth + 1);
        }
        let starred = self.eat("*");
        let rest = &self.text[self.at..];
        let in_number = |c: char| c.is_ascii_digit() || "_^e".contains(c);
        let token = &rest[..rest.find(|c| !in_number(c)).unwrap_or(rest.len())];
        if !token.starts_with(|c: char| c.is_ascii_digit()) {
            let wanted = "a Nim heap, a set of options or a position such as kayles(5)";
            return if starred { Ok(Term::Nim(1)) } else { Err(self.expected(wanted)) };
        }
        if token.split('_').skip(1).any(|group| group.len() != 3) {
            let error = Error::input("a subscript is not read here").with_help(
                "write the sum that it stands for, as in '*2 + *2' for 2_2; in a number, `_` \
                 separates thousands",
            );
            return Err(self.place(error, token.len()));
        }
        let size = number(token).map_err(|error| self.place(error, token.len()))?;
        let too_large = |_| Error::too_large("this Nim heap is too large to have its form listed");
        let size = usize::try_from(size).map_err(too_large);
        let size = size.map_err(|error| self.place(error, token.len()))?;
        self.at += token.len();
        Ok(Term::Nim(size))
    }

    /// Reads on from an opening brace.
    fn options(&mut self, depth: usize) -> Result<Term> {
        if depth > DEEPEST {
            return Err(self.place(Error::input(format!("braces nest at most {DEEPEST} deep")), 1));
        }
        let mut options = Vec::new();
        while !self.eat("}") {
            if !options.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `}`"));
            }
            options.push(self.sum(depth)?);
        }
        Ok(Term::Options(options))
    }
}

/// The length of a game's position, such as `slow-nim:k=2(3, 5)`, if one starts the text.
fn position_length(text: &str) -> Option<usize> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_set = || {
        text.split_once('}')
            .is_some_and(|(set, after)| set.rfind('{') == Some(0) && after.starts_with('('))
    };
    let is_name = text.starts_with(char::is_alphabetic);
    if !(is_name || after_digits.starts_with(['.', '·', '/']) || text.starts_with('{') && is_set())
    {
        return None;
    }
    let mut depth = 0;
    text.char_indices().find_map(|(index, c)| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        (c == ')' && depth == 0 && ends_term(&text[index + 1..])).then_some(index + 1)
    })
}
