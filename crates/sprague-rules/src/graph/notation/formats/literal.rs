//! The syntax of lists as Python, Sage and Mathematica print them.

use sprague_core::Result;

use crate::graph::notation::{Builder, metered};

const DEEPEST: usize = 64;
/// What may stand between two values, and whether it is an arrow. Longer links come first.
const LINKS: [(&str, bool); 11] = [
    ("\\[UndirectedEdge]", false),
    ("\\[DirectedEdge]", true),
    ("\u{f3d4}", false),
    ("\u{f3d5}", true),
    ("<->", false),
    ("->", true),
    ("--", false),
    ("→", true),
    (":>", false),
    (":", false),
    ("=", false),
];

/// A value, with the text that it spans.
pub struct Literal<'a> {
    pub text: &'a str,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    /// A word, a number or a string.
    Atom,
    /// Values in brackets, after a head such as `Graph` or after none.
    List(&'a str, Box<[Literal<'a>]>),
    /// Two values and what links them.
    Link(&'static (&'static str, bool), Box<[Literal<'a>; 2]>),
}

impl<'a> Literal<'a> {
    /// The values in brackets that have no head.
    pub fn items(&self) -> Option<&[Literal<'a>]> {
        match &self.form {
            Form::List("", items) => Some(items),
            _ => None,
        }
    }
}

/// The values of the whole text, of which there may be several.
pub fn parse<'a>(builder: &Builder<'a>) -> Result<Vec<Literal<'a>>> {
    Parser { rest: builder.text, builder }.values(None, 0)
}

struct Parser<'a, 'b> {
    rest: &'a str,
    builder: &'b Builder<'a>,
}

impl<'a> Parser<'a, '_> {
    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_start();
            let end = match self.rest.as_bytes() {
                [b'(', b'*', ..] => "*)",
                [b'#' | b'%', ..] | [b'/', b'/', ..] => "\n",
                _ => return,
            };
            self.rest =
                &self.rest[self.rest.find(end).map_or(self.rest.len(), |at| at + end.len())..];
        }
    }

    fn values(&mut self, close: Option<char>, depth: usize) -> Result<Vec<Literal<'a>>> {
        if depth > DEEPEST {
            return Err(self.builder.error(self.rest, "the brackets are nested too deeply"));
        }
        let mut values = Vec::new();
        loop {
            self.skip_space();
            match self.rest.chars().next() {
                next if next == close => {
                    self.rest = &self.rest[usize::from(close.is_some())..];
                    return Ok(values);
                }
                None => return Err(self.builder.cut_short("its closing bracket")),
                Some(',' | ';') if !values.is_empty() => self.rest = &self.rest[1..],
                _ => metered::push(&mut values, self.linked(depth)?)?,
            }
        }
    }

    fn since(&self, start: &'a str) -> &'a str {
        start[..start.len() - self.rest.len()].trim_end()
    }

    fn linked(&mut self, depth: usize) -> Result<Literal<'a>> {
        let start = self.rest;
        let left = self.single(depth)?;
        self.skip_space();
        let Some(link) = LINKS.iter().find(|(link, _)| self.rest.starts_with(link)) else {
            return Ok(left);
        };
        self.rest = &self.rest[link.0.len()..];
        self.skip_space();
        let form = Form::Link(link, Box::new([left, self.single(depth)?]));
        Ok(Literal { text: self.since(start), form })
    }

    fn single(&mut self, depth: usize) -> Result<Literal<'a>> {
        let start = self.rest;
        let first = start.chars().next().ok_or_else(|| self.builder.cut_short("its last value"))?;
        if first == '"' || first == '\'' {
            let mut escaped = false;
            let end = start[1..].find(|c| {
                let closes = c == first && !escaped;
                escaped = c == '\\' && !escaped;
                closes
            });
            let end = end.ok_or_else(|| self.builder.error(start, "this quote is never closed"))?;
            self.rest = &start[end + 2..];
            return Ok(Literal { text: self.since(start), form: Form::Atom });
        }
        let is_part = |&(at, c): &(usize, char)| {
            let is_sign = || at == 0 || first.is_ascii_digit() && start[..at].ends_with(['e', 'E']);
            c.is_alphanumeric() || "_.`$/".contains(c) || "+-".contains(c) && is_sign()
        };
        let end =
            start.char_indices().find(|part| !is_part(part)).map_or(start.len(), |(at, _)| at);
        let head;
        (head, self.rest) = start.split_at(end);
        let close = match self.rest.chars().next() {
            Some('(') => ')',
            Some('[') => ']',
            Some('{') => '}',
            _ if head.is_empty() => {
                return Err(self.builder.error(start, "expected a name, a number or a list"));
            }
            _ => return Ok(Literal { text: head, form: Form::Atom }),
        };
        self.rest = &self.rest[1..];
        let form = Form::List(head, self.values(Some(close), depth + 1)?.into());
        Ok(Literal { text: self.since(start), form })
    }
}
