//! Adjacency lists: `a: b c` or `a b c`, NetworkX's list of many lines, and LGL.

use itertools::Itertools;
use sprague_core::Result;

use crate::graph::notation::{Builder, GraphFormat, lines, links, metered};

/// The House of Graphs lists these, among others, under a graph.
const INVARIANTS: [&str; 8] = [
    "Acyclic",
    "Bipartite",
    "Chromatic Number",
    "Connected",
    "Diameter",
    "Girth",
    "Number of Edges",
    "Number of Vertices",
];

/// The text without the lines `Name: value` that follow a graph from the House of Graphs.
pub fn without_invariants(text: &str) -> &str {
    let (mut rest, mut has_invariant) = (text.trim_end(), false);
    while let Some((before, line)) = rest.rsplit_once('\n') {
        match line.split_once(':') {
            Some((name, _)) if name.starts_with(char::is_uppercase) => {
                has_invariant |= INVARIANTS.contains(&name);
            }
            _ => break,
        }
        rest = before.trim_end();
    }
    let is_numbered = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
    if has_invariant && is_numbered { rest } else { text }
}

/// NetworkX starts both its adjacency lists with a command and a date.
pub fn written_by_networkx(text: &str) -> Option<GraphFormat> {
    let is_dated = text.starts_with('#')
        && text
            .lines()
            .take_while(|line| !line.is_empty())
            .take(20)
            .any(|l| l.starts_with("# GMT "));
    let content = || lines::content(text);
    let is_multiline = || {
        content().any(|line| lines::without_attributes(line).len() < line.len())
            || content().all(|line| line.ends_with(" 0") && lines::words(line).count() == 2)
    };
    is_dated.then(|| match is_multiline() {
        true => GraphFormat::MultilineAdjacencyList,
        false => GraphFormat::AdjacencyList,
    })
}

/// The vertex and the list in `a: b c`.
fn split_at_colon(line: &str) -> Option<(&str, &str)> {
    let (at, _) = lines::outside_brackets(line).find(|&(_, c)| c == ':')?;
    Some((line[..at].trim(), line[at + 1..].trim()))
}

pub fn has_colon(line: &str) -> bool {
    split_at_colon(line).is_some_and(|(vertex, list)| {
        !list.contains(':') && !list.starts_with('/') && !vertex.contains([',', ';', '\t'])
    })
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    let content = lines::content(without_invariants(builder.text));
    let has_colons =
        written_by_networkx(builder.text).is_none() && content.clone().take(1).all(has_colon);
    let is_gap = |c: char| c == ',' || c == ';' || c.is_whitespace();
    let (mut first, mut previous) = (None, 0);
    for line in content {
        let names = match split_at_colon(line).filter(|_| has_colons) {
            Some((vertex, list)) if !vertex.is_empty() && has_colon(line) => {
                let inner = list.strip_prefix(['[', '{']).and_then(|l| l.strip_suffix([']', '}']));
                let list = inner.unwrap_or(list);
                // Names with spaces are listed with commas.
                let has_commas =
                    list.contains(',') || vertex.contains(' ') && !vertex.starts_with(['"', '(']);
                let names = lines::pieces(list, |c| if has_commas { c == ',' } else { is_gap(c) });
                let is_edge = |name: &&&str| links::has_link(name) && lines::real(name).is_none();
                if let Some(name) = names.iter().find(|name| {
                    is_edge(name)
                        && (vertex.eq_ignore_ascii_case("edges")
                            || !name.contains(char::is_alphabetic))
                }) {
                    return Err(builder.error(name, "expected a neighbour, and this is an edge"));
                }
                [vec![vertex], names].concat()
            }
            _ if has_colons => {
                return Err(builder.error(line, "expected a vertex, a colon and its neighbours"));
            }
            _ => lines::pieces(line, is_gap),
        };
        let Some((vertex, neighbours)) = names.split_first() else { continue };
        let from = builder.quoted(vertex)?;
        if *first.get_or_insert(from) == from && previous != from && lines::is_digits(vertex) {
            return Err(builder.second_graph(line));
        }
        previous = from;
        for name in neighbours {
            if name.starts_with(['{', '#']) {
                return Err(builder.error(name, "expected the name of a neighbour"));
            }
            let to = builder.quoted(name)?;
            builder.edge(from, to, name)?;
        }
    }
    builder.merge_mutual();
    Ok(())
}

/// A line `VERTEX COUNT`, then that many lines `NEIGHBOUR {attributes}`.
pub fn read_multiline(builder: &mut Builder<'_>) -> Result<()> {
    let mut content = lines::content(builder.text);
    while let Some(line) = content.next() {
        let head = lines::words(line).collect_tuple();
        let head = head.and_then(|(vertex, count)| Some((vertex, lines::number(count)?)));
        let expected = || builder.error(line, "expected a vertex and its number of neighbours");
        let (vertex, count) = head.ok_or_else(expected)?;
        let from = builder.quoted(vertex)?;
        for _ in 0..count {
            let line = content.next().ok_or_else(|| builder.cut_short("its last neighbours"))?;
            let name = lines::words(lines::without_attributes(line)).exactly_one();
            let to =
                builder.quoted(name.map_err(|_| builder.error(line, "expected a neighbour"))?)?;
            builder.edge(from, to, line)?;
        }
    }
    Ok(())
}

/// A line `# VERTEX`, then a line for each neighbour, perhaps with a weight.
pub fn read_lgl(builder: &mut Builder<'_>) -> Result<()> {
    let mut current = None;
    for line in metered::each(builder.text.lines()) {
        match (&line.split_whitespace().take(3).collect_vec()[..], current) {
            ([], _) => {}
            (["#", vertex], _) => current = Some(builder.vertex(vertex, line)?),
            ([name, weight @ ..], Some(from))
                if weight.len() < 2 && weight.iter().all(|word| lines::real(word).is_some()) =>
            {
                let to = builder.vertex(name, line)?;
                builder.edge(from, to, line)?;
            }
            _ => return Err(builder.error(line, "expected # VERTEX, or a neighbour under it")),
        }
    }
    current.map(drop).ok_or_else(|| builder.cut_short("any vertex"))
}
