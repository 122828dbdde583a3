//! Edges written with a link between their ends: `0-1,1-2`, `a -> b -> c`, `x<y`. A name that
//! stands alone is a vertex. Adjacency lists, `a: b c`, are read here too.

use super::{Builder, columns, lines};
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    None,
    Forward,
    Backward,
}

/// Longer links come first. In a poset `a<b` and `a->b` both put `a` below `b`.
const LINKS: [(&str, Direction); 12] = [
    ("<->", Direction::None),
    ("-->", Direction::Forward),
    ("--", Direction::None),
    ("->", Direction::Forward),
    ("<-", Direction::Backward),
    ("→", Direction::Forward),
    ("<", Direction::Forward),
    (">", Direction::Backward),
    ("–", Direction::None),
    ("—", Direction::None),
    ("−", Direction::None),
    ("-", Direction::None),
];

/// The links outside quotes, as their offset, text and direction.
fn links(text: &str) -> Vec<(usize, &'static str, Direction)> {
    let mut end = 0;
    let link_at = |(at, _)| {
        let &(link, way) =
            LINKS.iter().find(|(link, _)| at >= end && text[at..].starts_with(link))?;
        end = at + link.len();
        Some((at, link, way))
    };
    lines::unquoted(text).filter_map(link_at).collect()
}

pub(super) fn has_link(text: &str) -> bool {
    !links(text).is_empty()
}

pub(super) fn read(lines: &[&str], builder: &mut Builder<'_>) -> Result<()> {
    let titles = lines.iter().take_while(|line| !has_link(line) && adjacency(line).is_none());
    let (titles, body) = lines.split_at(titles.count());
    let mut lone = Vec::new();
    for line in body {
        match adjacency(line) {
            Some((vertex, list)) => read_adjacency(vertex, list, builder)?,
            None => items(line).into_iter().try_for_each(|item| read_chain(item, builder))?,
        }
    }
    let numbered = builder.names.iter().all(|name| lines::is_digits(name));
    for line in titles {
        let names = items(line);
        let is_known = |name: &&str| builder.index.contains_key(*name);
        if names.iter().all(|name| lines::is_digits(name)) && names.iter().any(|n| !is_known(n)) {
            let error = builder.error(line, "these numbers could be counts or lone vertices");
            return Err(error.with_help("list lone vertices after the edges, or delete the line"));
        }
        if !numbered && !names.iter().all(|name| columns::is_heading(name) || is_known(name)) {
            lone.push(line);
        }
    }
    lone.first().map_or(Ok(()), |line| Err(columns::title_or_vertex(line, builder)))
}

/// The vertex and the list in `a: b c`.
fn adjacency(line: &str) -> Option<(&str, &str)> {
    match lines::split(line, |c| c == ':')[..] {
        [vertex, list] if !columns::is_heading(vertex) && !has_link(line) => Some((vertex, list)),
        _ => None,
    }
}

pub(super) fn is_adjacency_list(lines: &[&str]) -> bool {
    lines.iter().all(|line| adjacency(line).is_some())
}

fn read_adjacency(vertex: &str, list: &str, builder: &mut Builder<'_>) -> Result<()> {
    let from = builder.field(vertex)?;
    items(list).into_iter().try_for_each(|name| {
        let to = builder.field(name)?;
        builder.edge(from, to, name)
    })
}

/// The chains and lone vertices in a line. Spaces part them too, except beside a link, and except
/// in `New York - Boston`.
fn items(line: &str) -> Vec<&str> {
    let mut items = Vec::new();
    for chunk in lines::pieces(line, |c| ",;[]{}()".contains(c)) {
        let links = links(chunk);
        let is_spaced = |&&(at, link, _): &&(usize, &str, _)| {
            chunk[..at].ends_with(' ') && chunk[at + link.len()..].starts_with(' ')
        };
        let has_words = chunk.contains(char::is_alphabetic);
        if has_words && links.iter().filter(is_spaced).count() == 1 {
            items.push(chunk);
            continue;
        }
        let mut start = 0;
        for (at, _) in lines::unquoted(chunk).filter(|(_, c)| c.is_whitespace()) {
            let (before, after) = (chunk[start..at].trim(), chunk[at..].trim_start());
            if !before.is_empty()
                && !LINKS.iter().any(|(link, _)| before.ends_with(link) || after.starts_with(link))
            {
                items.push(before);
                start = at;
            }
        }
        items.push(chunk[start..].trim());
    }
    items
}

fn read_chain(item: &str, builder: &mut Builder<'_>) -> Result<()> {
    let mut links = links(item);
    // Beside a plainer link, the hyphen in `node-1 -> node-2` is part of a name.
    let is_hyphen = |&(at, link, _): &(usize, &str, _)| link == "-" && !item[..at].ends_with(' ');
    if !links.iter().all(is_hyphen) && item.contains(char::is_alphabetic) {
        links.retain(|link| !is_hyphen(link));
    }
    let (mut start, mut previous) = (0, None);
    for (at, link, direction) in links.into_iter().chain([(item.len(), "", Direction::None)]) {
        let name = item[start..at].trim();
        if name.is_empty() {
            return Err(builder.error(item, "this edge lacks an end; is the text cut short?"));
        }
        if lines::unquoted(name).any(|(_, c)| c == ':' || c == '=') {
            let error = builder.error(name, "this is not the name of a vertex");
            return Err(error.with_help("put a name that holds : or = in double quotes"));
        }
        let vertex = builder.field(name)?;
        match previous {
            Some((other, Direction::Backward)) => builder.edge(vertex, other, item)?,
            Some((other, _)) => builder.edge(other, vertex, item)?,
            None => {}
        }
        builder.directed |= direction != Direction::None;
        (start, previous) = (at + link.len(), Some((vertex, direction)));
    }
    Ok(())
}
