//! Files with a section of vertices and then one of edges: Pajek, LEDA and the Trivial Graph Format.

use itertools::Itertools;
use sprague_core::Result;

use super::dimacs::check_promise;
use super::nodes::{Label, Nodes};
use crate::graph::notation::{Builder, lines, metered};

/// Whether lines numbered in order stand above a lone `#`, and are not themselves numbered edges.
pub fn is_tgf(text: &str) -> bool {
    let first = usize::from(!text.starts_with('0'));
    let mut could_be_edges = true;
    for (line, id) in metered::each(text.lines()).zip(first..) {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("#") => return words.next().is_none() && !could_be_edges,
            Some(word) if word.parse() == Ok(id) => {
                let next = words.next().filter(|&next| next != word);
                could_be_edges &= next.is_some_and(lines::is_digits);
            }
            _ => break,
        }
    }
    false
}

/// Lines `ID [LABEL]`, a line `#`, then lines `ID ID [LABEL]`.
pub fn read_tgf(builder: &mut Builder<'_>) -> Result<()> {
    let mut nodes = Nodes::default();
    let mut content =
        metered::each(builder.text.lines()).map(str::trim).filter(|line| !line.is_empty());
    loop {
        let line = content.next().ok_or_else(|| builder.cut_short("the line # after its nodes"))?;
        if line == "#" {
            break;
        }
        let (id, label) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        nodes.node(id.into(), line, builder)?;
        nodes.label(Some(label.trim().into()));
    }
    for line in content {
        let ends = line.split_whitespace().next_tuple();
        let (from, to) =
            ends.ok_or_else(|| builder.error(line, "expected the two ends of an edge"))?;
        nodes.edge(from.into(), to.into(), line)?;
    }
    nodes.finish(builder)
}

/// `*Vertices N` and lines `NUMBER LABEL`, then sections of edges, arcs or lists of them.
pub fn read_pajek(builder: &mut Builder<'_>) -> Result<()> {
    let content = metered::each(builder.text.lines()).map(str::trim);
    let (mut nodes, mut section) = (Nodes::default(), String::new());
    let mut labels: Option<Vec<(Label<'_>, &str)>> = None;
    for line in content.filter(|line| !line.is_empty() && !line.starts_with('%')) {
        let mut words = lines::words(line);
        let first = words.next().unwrap_or(line);
        if let Some(name) = first.strip_prefix('*') {
            section = name.to_lowercase();
            match section.as_str() {
                "vertices" if labels.is_some() => return Err(builder.second_graph(line)),
                "vertices" => {
                    let expected = || builder.error(line, "expected the number of vertices");
                    let count = words.next().and_then(lines::number).ok_or_else(expected)?;
                    builder.check_count(count, line)?;
                    labels = Some(vec![(None, line); count]);
                }
                "network" | "edges" | "arcs" | "edgeslist" | "arcslist" => {}
                _ => return Err(builder.error(line, "expected *Vertices, *Edges or *Arcs")),
            }
            continue;
        }
        builder.directed |= section.starts_with("arcs");
        match (section.as_str(), &mut labels) {
            ("vertices", Some(labels)) => {
                let slot = lines::number(first).and_then(|n| labels.get_mut(n.checked_sub(1)?));
                let slot = slot.ok_or_else(|| builder.error(line, "expected a vertex's number"))?;
                *slot = (words.next().map(|word| builder.unquote(word)).transpose()?, line);
            }
            ("edges" | "arcs", Some(_)) => {
                let to =
                    words.next().ok_or_else(|| builder.error(line, "this edge lacks an end"))?;
                nodes.edge(first.into(), to.into(), line)?;
            }
            ("edgeslist" | "arcslist", Some(_)) => {
                words.try_for_each(|to| nodes.edge(first.into(), to.into(), line))?;
            }
            _ => return Err(builder.error(line, "expected *Vertices and their number")),
        }
    }
    let labels = labels.ok_or_else(|| builder.cut_short("*Vertices"))?;
    for ((label, line), number) in labels.into_iter().zip(1usize..) {
        nodes.node(number.to_string().into(), line, builder)?;
        nodes.label(label);
    }
    nodes.finish(builder)
}

/// Three lines of types, -1 or -2 for a directed graph or not, then counted nodes and edges.
pub fn read_leda(builder: &mut Builder<'_>) -> Result<()> {
    let mut content = lines::content(builder.text).map(str::trim).peekable();
    if let Some(line) = content.next().filter(|&line| line != "LEDA.GRAPH") {
        return Err(builder.error(line, "expected LEDA.GRAPH"));
    }
    content.nth(1);
    builder.directed = content.next_if(|line| line.starts_with('-')) != Some("-2");
    let mut next = |what| content.next().ok_or_else(|| builder.cut_short(what));
    let count = |line| lines::number(line).ok_or_else(|| builder.error(line, "expected a count"));
    let mut nodes = Nodes::default();
    for number in 1..=count(next("its nodes")?)? {
        let line = next("its last nodes")?;
        let label = line.strip_prefix("|{").and_then(|rest| rest.strip_suffix("}|"));
        let label = label.ok_or_else(|| builder.error(line, "expected a node |{LABEL}|"))?;
        nodes.node(number.to_string().into(), line, builder)?;
        nodes.label(Some(label.into()));
    }
    let (promised, mut found) = (count(next("its edges")?)?, 0);
    for line in content {
        let ends = line.split_whitespace().next_tuple();
        let (from, to) = ends.ok_or_else(|| builder.error(line, "this edge lacks an end"))?;
        nodes.edge(from.into(), to.into(), line)?;
        found += 1;
    }
    check_promise(promised, found, builder)?;
    nodes.finish(builder)
}
