//! DIMACS: `p edge VERTICES EDGES`, then a line `e U V` for each edge. PACE files omit the `e`.

use itertools::Itertools;

use super::{Builder, lines};
use crate::Result;

fn words(line: &str) -> Vec<&str> {
    line.split(|c: char| c.is_whitespace() || c == ',' || c == ';')
        .filter(|w| !w.is_empty())
        .collect()
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['c', 'C'])
}

pub(super) fn is_dimacs(lines: &[&str]) -> bool {
    let is_problem = |line: &&str| {
        matches!(words(line)[..], ["p" | "P", format, _, ..] if format.len() > 1
            && format.chars().all(char::is_alphabetic)
            && lines::is_digits(words(line)[2]))
    };
    let is_edge = |line: &&str| matches!(words(line)[..], ["e", _, _]);
    let statements = || lines.iter().filter(|line| !is_comment(line));
    lines.iter().any(is_problem) || (statements().count() > 1 && statements().all(is_edge))
}

pub(super) fn read(lines: &[&str], builder: &mut Builder<'_>) -> Result<()> {
    let mut statements = lines.iter().copied().filter(|line| !is_comment(line));
    let problem = statements.next().unwrap_or(lines[0]);
    let counts = match words(problem)[..] {
        ["p" | "P", _, vertices, edges] => lines::number(vertices).zip(lines::number(edges)),
        _ => None,
    };
    let expected = || builder.error(problem, "expected the line p edge VERTICES EDGES");
    let (vertices, promised) = counts.ok_or_else(expected)?;
    builder.check_count(vertices, problem)?;
    let mut edges = Vec::new();
    for line in statements {
        let (from, to) = match words(line)[..] {
            ["n" | "v" | "d" | "x", ..] => continue,
            ["e" | "E" | "a", from, to, ..] | [from, to] => (from, to),
            _ => ("", ""),
        };
        builder.directed |= line.starts_with('a');
        let broken = || builder.error(line, "expected an edge e U V; is the file cut short?");
        let (from, to) = lines::number(from).zip(lines::number(to)).ok_or_else(broken)?;
        edges.push((from, to, line));
    }
    // Some writers list each edge in both directions and count it once.
    let distinct = edges.iter().map(|&(from, to, _)| (from.min(to), from.max(to))).unique().count();
    add_numbered(vertices, &edges, problem, builder)?;
    if edges.len() < promised || distinct > promised {
        let cause = if edges.len() < promised { "; is it cut short?" } else { "" };
        let message = format!("{promised} edges are promised, but the file has {}", edges.len());
        return Err(builder.error(lines[lines.len() - 1], message + cause));
    }
    Ok(())
}

/// Adds `count` vertices and edges between them, numbered from 0 if 0 occurs and otherwise from 1.
pub(super) fn add_numbered(
    count: usize,
    edges: &[(usize, usize, &str)],
    header: &str,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let first = usize::from(edges.iter().all(|&(from, to, _)| from.min(to) > 0));
    builder.declare(first, count, header)?;
    for &(from, to, line) in edges {
        if from.max(to) - first >= count {
            let message = format!("this edge leaves the {count} vertices numbered from {first}");
            return Err(builder.error(line, message));
        }
        builder.edge(from - first, to - first, line)?;
    }
    Ok(())
}
