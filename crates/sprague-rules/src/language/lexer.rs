//! Splits source text into tokens. Characters pasted from a paper read as their typed forms.

use dashu_base::BitTest;
use dashu_int::IBig;
use sprague_core::{Error, Meter, Result};

use super::source::{Source, Span};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum TokenKind {
    Number(IBig),
    Name(String),
    /// What stood between quotes.
    Text(String),
    /// A keyword or a sign.
    Symbol(&'static str),
    /// The end of a line, or `;`.
    Break,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    pub span: Span,
    /// The indentation, for the first token of a line.
    pub indent: Option<usize>,
}

const KEYWORDS: [&str; 10] =
    ["for", "in", "if", "else", "and", "or", "not", "xor", "implies", "move"];

/// Each sign before any that it starts with.
const SIGNS: [&str; 28] = [
    "..", "**", "//", "<=", ">=", "==", "!=", "<<", ">>", "+", "-", "*", "/", "%", "^", "&", "|",
    "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ":",
];

const SPELLINGS: [(&[&str], &str); 15] = [
    (&["...", "…", "‥", "..="], ".."),
    (&["−", "–", "—", "‐", "‑"], "-"),
    (&["×", "·", "⋅", "∗"], "*"),
    (&["≤", "⩽", "≦"], "<="),
    (&["≥", "⩾", "≧"], ">="),
    (&["≠"], "!="),
    (&["÷"], "/"),
    (&["⊕"], "xor"),
    (&["∈"], "in"),
    (&["∪"], "|"),
    (&["∩"], "&"),
    (&["∧", "&&"], "and"),
    (&["∨", "||"], "or"),
    (&["¬"], "not"),
    (&["⇒", "=>"], "implies"),
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
const MAX_DIGITS: usize = 10_000;
const TAB_WIDTH: usize = 8;

struct Lexer<'a> {
    source: &'a Source,
    at: usize,
    end: usize,
    tokens: Vec<Token>,
    open_brackets: Vec<Span>,
    /// The width of the blanks that start this line, until its first token is read.
    indent: Option<usize>,
}

pub(super) fn tokens(source: &Source, span: Span, meter: &mut Meter) -> Result<Vec<Token>> {
    let mut lexer = Lexer {
        source,
        at: span.start,
        end: span.end,
        tokens: Vec::new(),
        open_brackets: Vec::new(),
        indent: Some(0),
    };
    while let Some(next) = lexer.rest().chars().next() {
        meter.budget().reserve(&mut lexer.tokens, 4, "reading the rules")?;
        meter.budget().reserve(&mut lexer.open_brackets, 1, "reading the rules")?;
        let count = lexer.tokens.len();
        lexer.read(next)?;
        meter.spend(match lexer.tokens.get(count).map(|token| &token.kind) {
            Some(TokenKind::Number(number)) => 64 + number.bit_len(),
            Some(TokenKind::Text(text)) => 64 + text.len(),
            Some(_) => 64,
            None => 4,
        })?;
    }
    if let Some(&open) = lexer.open_brackets.last() {
        return Err(source.error(open, "this bracket is never closed", "close it, or remove it"));
    }
    lexer.push(TokenKind::Break, 0);
    lexer.push(TokenKind::End, 0);
    Ok(lexer.tokens)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.at..self.end]
    }

    fn run(&self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())]
    }

    fn span(&self, length: usize) -> Span {
        Span { start: self.at, end: self.at + length }
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        // No statement starts with one of these, so the line before goes on.
        let joins = |kind: &TokenKind| matches!(kind, TokenKind::Symbol("and" | "or"));
        if joins(&kind) && self.indent.take().is_some() {
            self.tokens.pop_if(|last| last.kind == TokenKind::Break);
        }
        let last = self.tokens.last().map(|last| &last.kind);
        let after_break = last.is_none_or(|last| *last == TokenKind::Break);
        if kind != TokenKind::Break || !after_break {
            self.tokens.push(Token { kind, span: self.span(length), indent: self.indent.take() });
        }
        self.at += length;
    }

    fn read(&mut self, next: char) -> Result<()> {
        match next {
            '#' => self.at += self.run(|c| c != '\n' && c != '\r').len(),
            '\n' | '\r' if self.open_brackets.is_empty() => {
                self.push(TokenKind::Break, 1);
                self.indent = Some(0);
            }
            ';' => self.push(TokenKind::Break, 1),
            '\u{feff}' | '\u{200b}' => self.at += next.len_utf8(),
            _ if next.is_whitespace() => {
                let step = if next == '\t' { TAB_WIDTH } else { 1 };
                self.indent = self.indent.map(|width| (width / step + 1) * step);
                self.at += next.len_utf8();
            }
            '∉' => {
                self.push(TokenKind::Symbol("not"), 0);
                self.push(TokenKind::Symbol("in"), next.len_utf8());
            }
            '"' | '\'' => self.text(next, next)?,
            '“' => self.text(next, '”')?,
            '0'..='9' => self.number()?,
            _ if SUPERSCRIPTS.contains(&next) => self.exponent()?,
            _ if next.is_alphabetic() || next == '_' => self.word(),
            _ => self.sign(next)?,
        }
        Ok(())
    }

    fn text(&mut self, open: char, close: char) -> Result<()> {
        let rest = &self.rest()[open.len_utf8()..];
        let Some(end) = rest.find([close, '\n']).filter(|&end| rest[end..].starts_with(close))
        else {
            let (span, help) = (self.span(open.len_utf8()), "close it on the same line");
            return Err(self.source.error(span, "this quote is never closed", help));
        };
        let length = open.len_utf8() + end + close.len_utf8();
        self.push(TokenKind::Text(rest[..end].to_owned()), length);
        Ok(())
    }

    fn number(&mut self) -> Result<()> {
        let text = self.run(|c| c.is_ascii_alphanumeric() || c == '_');
        let plain = text.replace('_', "");
        let (digits, zeros) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
        let (Ok(zeros), true) =
            (zeros.parse::<usize>(), digits.bytes().all(|b| b.is_ascii_digit()))
        else {
            let (factor, name) = text.split_at(self.run(|c| c.is_ascii_digit()).len());
            let help = format!("for a product, write `{factor} * {name}`");
            return Err(self.source.error(self.span(text.len()), "this is not a number", help));
        };
        if zeros.saturating_add(digits.len()) > MAX_DIGITS {
            return Err(self.too_long(text));
        }
        let number: IBig = digits.parse().expect("decimal digits");
        self.push(TokenKind::Number(number * IBig::from(10).pow(zeros)), text.len());
        Ok(())
    }

    fn too_long(&self, number: &str) -> Error {
        let help = format!("a number has at most {MAX_DIGITS} digits");
        self.source.error(self.span(number.len()), "this number is too long", help)
    }

    fn exponent(&mut self) -> Result<()> {
        let text = self.run(|c| SUPERSCRIPTS.contains(&c));
        if text.chars().count() > MAX_DIGITS {
            return Err(self.too_long(text));
        }
        let digits = text.chars().filter_map(|c| SUPERSCRIPTS.iter().position(|&s| s == c));
        self.push(TokenKind::Symbol("**"), 0);
        self.push(
            TokenKind::Number(digits.fold(IBig::ZERO, |n, digit| n * 10 + digit)),
            text.len(),
        );
        Ok(())
    }

    fn word(&mut self) {
        let word = self.run(|c| c.is_alphanumeric() && !SUPERSCRIPTS.contains(&c) || c == '_');
        let kind = match KEYWORDS.iter().find(|&&keyword| keyword == word) {
            Some(keyword) => TokenKind::Symbol(keyword),
            None if word == "mod" => TokenKind::Symbol("%"),
            None => TokenKind::Name(word.to_owned()),
        };
        self.push(kind, word.len());
    }

    fn sign(&mut self, next: char) -> Result<()> {
        let pasted = SPELLINGS.iter().flat_map(|(all, sign)| all.iter().map(|text| (*text, *sign)));
        let mut known = pasted.chain(SIGNS.map(|sign| (sign, sign)));
        let Some((text, sign)) = known.find(|(text, _)| self.rest().starts_with(text)) else {
            let help = match next {
                '.' => "all numbers are whole, and a range is written `1..n`",
                '!' => "write `not` for negation, and `factorial(k)` for k!",
                _ => "remove it, or start a comment with `#`",
            };
            let message = format!("`{}` has no meaning here", next.escape_debug());
            return Err(self.source.error(self.span(next.len_utf8()), message, help));
        };
        match sign {
            "(" | "[" | "{" => self.open_brackets.push(self.span(1)),
            ")" | "]" | "}" => drop(self.open_brackets.pop()),
            _ => {}
        }
        self.push(TokenKind::Symbol(sign), text.len());
        Ok(())
    }
}
