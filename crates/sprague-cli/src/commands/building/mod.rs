//! The commands for graph-building games, and what they share.

mod person;
pub mod process;
pub mod waiter_client;

use std::borrow::Borrow;
use std::path::Path;

use itertools::Itertools;
use sprague::Result;
use sprague_building::{Hypergraph, Vertex};

use crate::session::Session;

/// Reads a flag that takes one number of 32 bits.
fn small_count(text: &str) -> Result<u32, String> {
    let count = crate::flags::count(text)?;
    u32::try_from(count).map_err(|_| format!("it is over the limit of {}", u32::MAX))
}

/// The graph in the file that `word` names, if it names one; `-` is standard input.
fn graph_from_file(word: &str, session: &Session) -> Result<Option<Hypergraph>> {
    let path = Path::new(if word == "-" { "standard input" } else { word });
    let text = match word {
        "-" => session.word(word)?,
        _ if path.exists() || looks_like_a_path(word) => sprague_core::files::read_file(path)?,
        _ => return Ok(None),
    };
    Hypergraph::read(&text, 2).map(Some).map_err(|error| error.context(path.display()))
}

/// A missing `my-graph.txt` must not be read as one edge from `my` to `graph.txt`.
fn looks_like_a_path(word: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let has_extension = word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(is_letter));
    !word.contains([',', '{', '\n']) && (has_extension || word.contains('/'))
}

/// Writes one edge a line, with commas between its vertices in a `.csv` file and spaces otherwise.
fn write_edges(
    session: &Session,
    path: &Path,
    edges: impl Iterator<Item = impl Borrow<[Vertex]>>,
) -> Result<()> {
    let is_csv = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    let separator = if is_csv { "," } else { " " };
    session.output.to_file(path).write(|out| {
        edges
            .into_iter()
            .try_for_each(|edge| writeln!(out, "{}", edge.borrow().iter().format(separator)))
    })
}
