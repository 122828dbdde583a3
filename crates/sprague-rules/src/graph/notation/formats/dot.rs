//! Graphviz DOT. Attributes and ports are read and dropped; only the structure counts.

use std::borrow::Cow;
use std::iter::Peekable;

use hashbrown::{HashMap, HashSet};
use itertools::{Itertools, iproduct};
use smallvec::{SmallVec, smallvec};
use sprague_core::Result;

use crate::graph::notation::{Builder, metered};

const MAX_NESTING: usize = 64;
const KEYWORDS: [&str; 6] = ["graph", "node", "edge", "digraph", "subgraph", "strict"];

pub fn is_dot(text: &str) -> bool {
    let head: Vec<_> = Tokens(text).take(4).map(str::to_lowercase).collect();
    let head: Vec<&str> = head.iter().map(String::as_str).skip_while(|&w| w == "strict").collect();
    matches!(head[..], ["graph" | "digraph", "{", ..] | ["graph" | "digraph", _, "{", ..])
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let (open, subgraphs, named) = Default::default();
    let mut parser = Parser {
        rest: metered::each(Tokens(builder.text)).peekable(),
        builder,
        open,
        subgraphs,
        named,
    };
    let strict = parser.accept("strict");
    parser.builder.directed = parser.accept("digraph");
    if !parser.builder.directed {
        parser.expect("graph")?;
    }
    if parser.peek() != Some("{") {
        parser.id()?;
    }
    parser.block()?;
    if let Some(extra) = parser.rest.find(|&token| token != ";") {
        let error = builder.error(extra, "the text goes on after the graph has ended");
        return Err(error.with_help("keep one graph in the file"));
    }
    if strict {
        let directed = builder.directed;
        let key = |&(a, b): &(usize, usize)| if directed { (a, b) } else { (a.min(b), a.max(b)) };
        builder.edges = metered::each(&builder.edges).copied().unique_by(key).collect();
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

/// One end of an edge.
enum End {
    Vertices(SmallVec<[usize; 1]>),
    Subgraph(usize),
}

struct Parser<'a, 'b> {
    rest: Peekable<metered::Each<Tokens<'a>>>,
    builder: &'b mut Builder<'a>,
    /// The vertices of each subgraph, in order and as a set.
    subgraphs: Vec<(Vec<usize>, HashSet<usize>)>,
    /// The subgraphs round the present statement.
    open: Vec<usize>,
    /// A name opens the same subgraph again, within the same parent.
    named: HashMap<(Option<usize>, Cow<'a, str>), usize>,
}

impl<'a> Parser<'a, '_> {
    fn peek(&mut self) -> Option<&'a str> {
        self.rest.peek().copied()
    }

    fn next(&mut self) -> Result<&'a str> {
        self.rest.next().ok_or_else(|| self.builder.cut_short("its closing }"))
    }

    fn accept(&mut self, word: &str) -> bool {
        self.rest.next_if(|token| token.eq_ignore_ascii_case(word)).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        match self.next()? {
            token if token.eq_ignore_ascii_case(word) => Ok(()),
            token => Err(self.builder.error(token, format!("expected {word}"))),
        }
    }

    /// A word, a number, HTML, or strings joined by `+`.
    fn id(&mut self) -> Result<Cow<'a, str>> {
        let mut token = self.next()?;
        if let Some(html) = token.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
            return Ok(html.into());
        }
        if token.ends_with(is_word) && !token.starts_with(['"', '<']) {
            return match KEYWORDS.iter().any(|word| token.eq_ignore_ascii_case(word)) {
                true => Err(self.builder.error(token, "a keyword is a name only in double quotes")),
                false => Ok(token.into()),
            };
        }
        let mut name = String::new();
        loop {
            let string = token
                .strip_prefix('"')
                .ok_or_else(|| self.builder.error(token, "expected a name"))?;
            let unclosed = || self.builder.error(token, "this quote is never closed");
            name += &string
                .strip_suffix('"')
                .ok_or_else(unclosed)?
                .replace("\\\n", "")
                .replace("\\\"", "\"");
            if !self.accept("+") {
                return Ok(name.into());
            }
            token = self.next()?;
        }
    }

    fn block(&mut self) -> Result<()> {
        self.expect("{")?;
        while !self.accept("}") {
            if !self.accept(";") {
                self.statement()?;
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let Some(place) = self.peek() else { return self.next().map(drop) };
        if KEYWORDS[..3].iter().any(|word| self.accept(word)) {
            if self.peek() != Some("[") {
                return Err(self.builder.error(place, "a keyword is a name only in double quotes"));
            }
            return self.attributes();
        }
        let first = if self.is_subgraph() {
            self.subgraph()?
        } else {
            let name = self.id()?;
            if self.accept("=") {
                return self.id().map(drop);
            }
            self.vertices(&name, place)?
        };
        let mut ends: SmallVec<[_; 2]> = smallvec![(first, place)];
        while let Some(link) = self.rest.next_if(|token| matches!(*token, "--" | "->")) {
            if (link == "->") != self.builder.directed {
                let error =
                    self.builder.error(link, "this link belongs to the other kind of graph");
                return Err(error.with_help("a graph has edges a -- b, and a digraph a -> b"));
            }
            let end = if self.is_subgraph() {
                self.subgraph()?
            } else {
                let name = self.id()?;
                self.vertices(&name, link)?
            };
            ends.push((end, link));
        }
        for ((left, _), (right, link)) in ends.iter().tuple_windows() {
            let [left, right] = [left, right].map(|end| match end {
                End::Vertices(vertices) => &vertices[..],
                End::Subgraph(subgraph) => &self.subgraphs[*subgraph].0[..],
            });
            if !right.is_empty() {
                iproduct!(left, right).try_for_each(|(&a, &b)| self.builder.edge(a, b, link))?;
            }
        }
        self.attributes()
    }

    fn attributes(&mut self) -> Result<()> {
        while self.accept("[") {
            while self.next()? != "]" {}
        }
        Ok(())
    }

    fn is_subgraph(&mut self) -> bool {
        self.peek().is_some_and(|token| token == "{" || token.eq_ignore_ascii_case("subgraph"))
    }

    fn subgraph(&mut self) -> Result<End> {
        if let Some(place) = self.peek().filter(|_| self.open.len() == MAX_NESTING) {
            return Err(self.builder.error(place, "subgraphs are nested too deeply"));
        }
        let mut subgraph = self.subgraphs.len();
        if self.accept("subgraph") && self.peek() != Some("{") {
            let key = (self.open.last().copied(), self.id()?);
            subgraph = *self.named.entry(key).or_insert(subgraph);
        }
        if subgraph == self.subgraphs.len() {
            self.subgraphs.push(Default::default());
        }
        self.open.push(subgraph);
        self.block()?;
        self.open.pop();
        Ok(End::Subgraph(subgraph))
    }

    /// The vertex that has just been named, and any that follow it after commas.
    fn vertices(&mut self, first: &str, place: &str) -> Result<End> {
        let mut vertices: SmallVec<_> = smallvec![self.mention(first, place)?];
        while self.accept(",") {
            let name = self.id()?;
            vertices.push(self.mention(&name, place)?);
        }
        Ok(End::Vertices(vertices))
    }

    /// Adds a vertex to every open subgraph, and passes over its port.
    fn mention(&mut self, name: &str, place: &str) -> Result<usize> {
        let vertex = self.builder.vertex(name, place)?;
        for &subgraph in self.open.iter().rev() {
            let (list, set) = &mut self.subgraphs[subgraph];
            if !set.insert(vertex) {
                break;
            }
            list.push(vertex);
        }
        while self.accept(":") {
            self.id()?;
        }
        Ok(vertex)
    }
}
