//! Graphviz DOT. Attributes and ports are read and dropped; only the structure counts.

use itertools::{Itertools, iproduct};

use super::Builder;
use crate::{Error, Result};

const DEEPEST_SUBGRAPH: usize = 64;

pub(super) fn is_dot(text: &str) -> bool {
    let head: Vec<_> = Tokens(text).take(4).map(str::to_lowercase).collect();
    let head: Vec<&str> = head.iter().map(String::as_str).skip_while(|&w| w == "strict").collect();
    matches!(head[..], ["graph" | "digraph", "{", ..] | ["graph" | "digraph", _, "{", ..])
}

pub(super) fn read(builder: &mut Builder<'_>) -> Result<()> {
    let mut parser = Parser { rest: Tokens(builder.text), builder };
    let strict = parser.accept("strict");
    parser.builder.directed = parser.next()?.eq_ignore_ascii_case("digraph");
    parser.block(0)?;
    if let Some(extra) = parser.peek().filter(|&token| token != ";") {
        let error = builder.error(extra, "the text goes on after the graph has ended");
        return Err(error.with_help("keep one graph in the file"));
    }
    if strict {
        let directed = builder.directed;
        let key = |&(a, b): &(usize, usize)| if directed { (a, b) } else { (a.min(b), a.max(b)) };
        builder.edges = builder.edges.iter().copied().unique_by(key).collect();
    }
    Ok(())
}

/// The tokens in the rest of the text. A string that is never closed runs to the end.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a str);

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.' || !(c.is_ascii() || c.is_whitespace())
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut text = self.0.trim_start();
        while let Some((_, end)) = [("//", "\n"), ("#", "\n"), ("/*", "*/")]
            .into_iter()
            .find(|(start, _)| text.starts_with(start))
        {
            text = text.split_once(end).map_or("", |(_, rest)| rest).trim_start();
        }
        let first = text.chars().next()?;
        let mut later = text.char_indices().skip(1);
        let length = match first {
            '-' if text[1..].starts_with(['-', '>']) => Some(2),
            '"' => {
                let mut escaped = false;
                let closes = |&(_, c): &(usize, char)| {
                    let closes = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    closes
                };
                later.find(closes).map(|(at, _)| at + 1)
            }
            '<' => {
                let mut depth = 1;
                let closes = |&(_, c): &(usize, char)| {
                    depth += i32::from(c == '<') - i32::from(c == '>');
                    depth == 0
                };
                later.find(closes).map(|(at, _)| at + 1)
            }
            _ if first == '-' || is_word(first) => later.find(|&(_, c)| !is_word(c)).map(|at| at.0),
            _ => Some(1),
        };
        let token;
        (token, self.0) = text.split_at(length.unwrap_or(text.len()));
        Some(token)
    }
}

struct Parser<'a, 'b> {
    rest: Tokens<'a>,
    builder: &'b mut Builder<'a>,
}

impl<'a> Parser<'a, '_> {
    fn peek(&self) -> Option<&'a str> {
        let mut rest = self.rest;
        rest.next()
    }

    fn next(&mut self) -> Result<&'a str> {
        self.rest.next().ok_or_else(|| self.cut_short())
    }

    fn cut_short(&self) -> Error {
        let last = self.builder.text.trim_end().lines().next_back().unwrap_or(self.builder.text);
        self.builder.error(last, "the graph ends without its closing }; is the file cut short?")
    }

    fn accept(&mut self, word: &str) -> bool {
        self.peek().is_some_and(|token| token.eq_ignore_ascii_case(word))
            && self.rest.next().is_some()
    }

    /// An optional name, then statements in braces. Returns the vertices that they mention.
    fn block(&mut self, depth: usize) -> Result<Vec<usize>> {
        let mut open = self.next()?;
        if open != "{" {
            open = self.next()?;
        }
        if open != "{" || depth > DEEPEST_SUBGRAPH {
            let fault = if open == "{" { "subgraphs are nested too deeply" } else { "expected {" };
            return Err(self.builder.error(open, fault));
        }
        let mut mentioned = Vec::new();
        while !self.accept("}") {
            self.statement(depth, &mut mentioned)?;
        }
        Ok(mentioned.into_iter().unique().collect())
    }

    fn statement(&mut self, depth: usize, mentioned: &mut Vec<usize>) -> Result<()> {
        let mut ahead = self.rest;
        if ahead.nth(1) == Some("=") {
            self.rest = ahead;
            return self.next().map(drop);
        }
        if ![";", ",", "graph", "node", "edge"].iter().any(|word| self.accept(word)) {
            let mut left = self.end(depth)?;
            while let Some(link @ ("--" | "->")) = self.peek() {
                self.next()?;
                let right = self.end(depth)?;
                iproduct!(&left, &right).try_for_each(|(&a, &b)| self.builder.edge(a, b, link))?;
                mentioned.append(&mut left);
                left = right;
            }
            mentioned.append(&mut left);
        }
        while self.accept("[") {
            while self.next()? != "]" {}
        }
        Ok(())
    }

    /// One end of an edge: a vertex or a subgraph.
    fn end(&mut self, depth: usize) -> Result<Vec<usize>> {
        if self.accept("subgraph") || self.peek() == Some("{") {
            return self.block(depth + 1);
        }
        let token = self.next()?;
        let name = match token.strip_prefix('"') {
            Some(rest) => rest.strip_suffix('"').ok_or_else(|| self.cut_short())?,
            None if token.starts_with('<') || token.ends_with(is_word) => token,
            None => return Err(self.builder.error(token, "expected the name of a vertex")),
        };
        let vertex = self.builder.vertex(&name.replace("\\\"", "\""), token)?;
        while self.accept(":") {
            self.next()?;
        }
        Ok(vec![vertex])
    }
}
