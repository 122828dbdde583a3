//! Graphs in text: a family, a list of edges, or the contents of a file in a common format.
//!
//! The format is told from the text alone, never from a file name. Every reader adds vertices and
//! edges through one [`Builder`], so loops and limits get the same message, with their line.

mod columns;
mod dimacs;
mod dot;
mod family;
mod graph6;
mod lines;
mod links;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

pub(crate) use family::{read_family, split_without};

use super::Graph;
use crate::{Error, Result};

/// What a game accepts of a graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accept {
    /// Whether an edge may join a vertex to itself.
    pub loops: bool,
    pub most_vertices: usize,
}

impl Default for Accept {
    fn default() -> Self {
        Self { loops: false, most_vertices: 1 << 14 }
    }
}

impl Graph {
    /// Reads a family (`cycle:5`), edges (`0-1,1-2`), or the text of a file that holds an edge
    /// list, graph6, DIMACS or DOT. A loop is an error, and so are more than 16,384 vertices.
    pub fn read(text: &str) -> Result<Self> {
        read(text, Accept::default())
    }
}

/// Reads a graph in any notation.
pub(crate) fn read(text: &str, accept: Accept) -> Result<Graph> {
    let text = text.trim_start_matches('\u{feff}');
    if let Some(graph) = family::read(text, accept)? {
        return Ok(graph);
    }
    let mut builder = Builder::new(text, accept);
    let lines = lines::content(text);
    if dot::is_dot(text) {
        dot::read(&mut builder)?;
    } else if lines.is_empty() {
        return Err(Error::input("the graph is missing").with_help(NOTATIONS));
    } else if dimacs::is_dimacs(&lines) {
        dimacs::read(&lines, &mut builder)?;
    } else if graph6::is_graph6(&lines) {
        graph6::read(&lines, &mut builder)?;
    } else if let [word] = lines[..]
        && lines::is_stray_word(word)
    {
        return Err(family::unknown(word));
    } else if let [sum] = lines[..]
        && lines::is_expression(sum)
    {
        return Err(builder.error(sum, "this is not a list of edges").with_help(NOTATIONS));
    } else if !columns::read(&lines, &mut builder)? {
        links::read(&lines, &mut builder)?;
    }
    Ok(builder.finish())
}

const NOTATIONS: &str = "give a family such as grid:3x4, edges such as 0-1,1-2, or a file";

/// The edges and then the lone vertices, in text that reads back as the same graph.
pub(crate) fn write(graph: &Graph) -> String {
    let names = graph.names();
    let link = if graph.directed { "->" } else { "-" };
    let mut lone = vec![true; names.len()];
    let mut items = Vec::new();
    for &(from, to) in graph.edges() {
        (lone[from], lone[to]) = (false, false);
        items.push(format!("{}{link}{}", write_name(&names[from]), write_name(&names[to])));
    }
    let lone = names.iter().zip(lone).filter(|(_, lone)| *lone).map(|(name, _)| name);
    match (names.len(), items.len()) {
        (0, _) => "empty:0".to_owned(),
        // Without an edge in sight, bare names would read as the columns of one.
        (_, 0) => format!("vertices:{}", lone.map(|name| write_name(name)).join(",")),
        _ => items.into_iter().chain(lone.map(|name| write_name(name))).join(","),
    }
}

/// A name, in quotes unless it is one plain word.
pub(crate) fn write_name(name: &str) -> String {
    if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        name.to_owned()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

/// Collects a graph. Every `place` is a slice of `text`, which gives an error its line.
struct Builder<'a> {
    text: &'a str,
    accept: Accept,
    index: HashMap<String, usize>,
    names: Vec<String>,
    edges: Vec<(usize, usize)>,
    directed: bool,
    warnings: Vec<String>,
}

impl<'a> Builder<'a> {
    fn new(text: &'a str, accept: Accept) -> Self {
        let (index, names, edges, warnings) = Default::default();
        Self { text, accept, index, names, edges, directed: false, warnings }
    }

    fn locate(&self, error: Error, place: &str) -> Error {
        let start = place.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        error.at("the graph", self.text, start..start + place.len())
    }

    fn error(&self, place: &str, message: impl Into<String>) -> Error {
        self.locate(Error::input(message), place)
    }

    fn check_count(&self, count: usize, place: &str) -> Result<()> {
        let most = self.accept.most_vertices;
        if count <= most {
            return Ok(());
        }
        let message = format!("the graph has more than {most} vertices, which is the limit");
        Err(self.locate(Error::too_large(message), place))
    }

    fn vertex(&mut self, name: &str, place: &str) -> Result<usize> {
        let name: String = name.nfc().map(|c| if c.is_whitespace() { ' ' } else { c }).collect();
        if let Some(&vertex) = self.index.get(&name) {
            return Ok(vertex);
        }
        if name.chars().any(|c| c.is_control() || c == char::REPLACEMENT_CHARACTER) {
            return Err(self.error(place, "this name is not text").with_help(NOTATIONS));
        }
        self.check_count(self.names.len() + 1, place)?;
        self.index.insert(name.clone(), self.names.len());
        self.names.push(name);
        Ok(self.names.len() - 1)
    }

    /// The vertex that a field names, in quotes or not.
    fn field(&mut self, field: &str) -> Result<usize> {
        match lines::unquote(field) {
            Some(name)
                if lines::is_error_cell(&name)
                    || ["NaN", "n/a", "N/A"].contains(&name.as_str()) =>
            {
                Err(self.error(field, "a spreadsheet's error stands in place of a vertex"))
            }
            Some(name) => self.vertex(&name, field),
            None => Err(self.error(field, "this quote is never closed")),
        }
    }

    /// Adds `count` vertices, named by their numbers from `first`.
    fn declare(&mut self, first: usize, count: usize, place: &str) -> Result<()> {
        self.check_count(count, place)?;
        (first..first + count).try_for_each(|name| self.vertex(&name.to_string(), place).map(drop))
    }

    fn edge(&mut self, from: usize, to: usize, place: &str) -> Result<()> {
        if from == to && !self.accept.loops {
            let message = format!("a loop joins vertex {} to itself", self.names[from]);
            return Err(self.error(place, message).with_help("remove the loop"));
        }
        self.edges.push((from, to));
        Ok(())
    }

    /// Numbered vertices go in the order of their numbers, and named ones in order of appearance.
    fn finish(self) -> Graph {
        let mut order: Vec<usize> = (0..self.names.len()).collect();
        if self.names.iter().all(|name| name.parse::<u64>().is_ok()) {
            order.sort_by_cached_key(|&vertex| self.names[vertex].parse::<u64>().ok());
        }
        let mut place = order.clone();
        order.iter().enumerate().for_each(|(new, &old)| place[old] = new);
        let names = order.iter().map(|&vertex| self.names[vertex].clone()).collect();
        let edges = self.edges.iter().map(|&(from, to)| (place[from], place[to])).collect();
        let mut graph = Graph::new(names, edges);
        (graph.directed, graph.warnings) = (self.directed, self.warnings);
        graph
    }
}
