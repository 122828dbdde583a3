//! Edges as rows of a table: two ends, then perhaps a weight. A heading or counts may come first.

use hashbrown::HashMap;
use itertools::Itertools;
use sprague_core::{Error, Remedy, Result};

use super::table::{Row, SAMPLE, TextTable, named_ends, plain};
use super::{dimacs, matrix};
use crate::graph::notation::{Builder, GraphFormat, lines, links, metered};

/// Headings of the two ends that could as well be vertices.
const SHORT_HEADINGS: [(&str, &str); 4] = [("u", "v"), ("i", "j"), ("v1", "v2"), ("n1", "n2")];
const HEADING_WORDS: [&str; 12] = [
    "node", "vertex", "name", "source", "target", "person", "user", "from", "first", "left", "col",
    "id",
];
const WEIGHT_WORDS: [&str; 10] =
    ["weight", "w", "wt", "cost", "length", "distance", "capacity", "value", "count", "2"];

/// Where the edges are.
#[derive(Clone, Copy)]
struct EdgeColumns {
    first_row: usize,
    ends: (usize, usize),
}

/// A table whose first row shows what it holds.
pub fn read_any(builder: &mut Builder<'_>) -> Result<()> {
    let table = TextTable::read(builder)?;
    if table.has_attributes {
        return read_rows(&table, builder);
    }
    if matrix::is_matrix(&table, builder)? {
        return matrix::read_table(&table, builder);
    }
    if let Some(layout) = named_heading(&table) {
        return read_columns(&table, layout, builder);
    }
    if has_other_heading(&table) {
        return read_columns(&table, other_heading(&table, builder)?, builder);
    }
    if let Some(counts) = Counts::fitting(&table) {
        let line = table.row(0).line;
        if counts.edges.is_none_or(|edges| edges == counts.found) {
            builder.warnings.push(format!(
                "the line \"{line}\" was read as the size of the graph; if it is part of the \
                 graph, put the heading source,target above it"
            ));
            return counts.read(&table, builder);
        }
        if let Some(edges) = counts.edges.filter(|&n| n > counts.found && n > counts.largest) {
            let message = format!(
                "this is an edge, or it promises {edges} edges and the file is cut short at {}",
                counts.found
            );
            return Err(builder.error(line, message).with_help(if_an_edge()));
        }
    }
    check_doubts(&table, builder)?;
    read_rows(&table, builder)
}

fn if_an_edge() -> Remedy {
    Remedy::from("if it is an edge, put the heading source,target above it")
        .or(GraphFormat::EdgeList.advice(""))
}

/// Every row is an edge, unless it is a heading such as `source,target`.
pub fn read_plain(builder: &mut Builder<'_>) -> Result<()> {
    let table = TextTable::read(builder)?;
    let counts = Counts::fitting(&table).filter(|_| !table.has_attributes);
    if counts.is_some_and(|counts| counts.edges == Some(counts.found)) {
        builder.warnings.push(format!(
            "the line \"{}\" was read as an edge; if it is the size of the graph, name the \
             format counted-edge-list",
            table.row(0).line
        ));
    }
    match named_heading(&table).filter(|_| !table.has_attributes) {
        Some(layout) => read_columns(&table, layout, builder),
        None => read_rows(&table, builder),
    }
}

pub fn read_headed(builder: &mut Builder<'_>) -> Result<()> {
    let table = TextTable::read(builder)?;
    let layout = match named_ends(table.row(0).cells()) {
        Some(ends) => EdgeColumns { first_row: 1, ends },
        None => other_heading(&table, builder)?,
    };
    read_columns(&table, layout, builder)
}

pub fn read_counted(builder: &mut Builder<'_>) -> Result<()> {
    let table = TextTable::read(builder)?;
    let expected = || builder.error(table.row(0).line, "expected VERTICES or VERTICES EDGES");
    Counts::of(&table).ok_or_else(expected)?.read(&table, builder)
}

/// A heading such as `source,target`, perhaps under titles. `start,end` is an edge if `start` comes
/// again as an end, other than in a repeat of the heading.
fn named_heading(table: &TextTable<'_>) -> Option<EdgeColumns> {
    let mut sample = table.rows().take(SAMPLE).enumerate();
    let (at, ends) = sample.find_map(|(at, row)| Some((at, named_ends(row.cells())?)))?;
    let heading = table.row(at);
    let names = [heading.cell(ends.0), heading.cell(ends.1)];
    let recurs = |row: Row<'_>| {
        row.line != heading.line && [ends.0, ends.1].iter().any(|&c| names.contains(&row.cell(c)))
    };
    let is_title = |row: Row<'_>| row.width() < 2 || !table.is_delimited && row.width() > 3;
    let is_usual = names.map(plain) == ["source", "target"];
    let is_first = table.rows().take(at).all(is_title);
    let is_heading = is_first && (is_usual && table.is_delimited || !table.rows().any(recurs));
    is_heading.then_some(EdgeColumns { first_row: at + 1, ends })
}

/// Whether the first row cannot be an edge: it has an empty corner, as a data frame's index has,
/// or words above columns of numbers.
fn has_other_heading(table: &TextTable<'_>) -> bool {
    let first = table.row(0);
    let is_worded = |column: usize| {
        lines::real(first.cell(column)).is_none()
            && table.rows_from(1).all(|row| lines::real(row.cell(column)).is_some())
    };
    // A data frame numbers its columns if they have no names.
    let is_title =
        |(at, cell): (usize, &str)| lines::number(cell).is_none_or(|number| number == at);
    table.height() > 1
        && first.width() > 1
        && (first.cell(0).is_empty() && first.cells().skip(1).enumerate().all(is_title)
            || is_worded(0) && is_worded(1)
            || first.width() > 2 && is_worded(2))
}

/// The ends under a heading that does not call them `source` and `target`.
fn other_heading(table: &TextTable<'_>, builder: &Builder<'_>) -> Result<EdgeColumns> {
    let heading = table.row(0);
    let cells = heading.cells().map(plain).collect_vec();
    let find = |word: &str| cells.iter().position(|cell| cell == word);
    let first = heading.cells().take_while(|cell| cell.is_empty()).count();
    let is_plain = match &cells[first..] {
        [_, _] => true,
        [_, _, weight] => WEIGHT_WORDS.contains(&weight.as_str()),
        _ => false,
    };
    let short = SHORT_HEADINGS.iter().find_map(|(from, to)| find(from).zip(find(to)));
    let ends = is_plain.then_some((first, first + 1)).or(short).ok_or_else(|| {
        let error = builder.error(heading.line, "this heading does not say where the edges are");
        error.with_help("call the columns of their two ends source and target")
    })?;
    Ok(EdgeColumns { first_row: 1, ends })
}

/// Refuses rows that would be another graph if read in another way.
fn check_doubts(table: &TextTable<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let first = table.row(0);
    let ends = |first_row| table.rows_from(first_row).flat_map(|row| [row.cell(0), row.cell(1)]);
    let is_pair = |end: &str| {
        links::has_link(end.trim_start_matches('-')) && lines::real(end).is_none()
            || end.split_once(' ').is_some_and(|(a, b)| lines::is_digits(a) && lines::is_digits(b))
    };
    if ends(0).all(is_pair) {
        let error = builder.error(first.line, "this could be two edges or the two ends of one");
        return Err(error.with_help("add the heading source,target, or give each edge a line"));
    }
    if is_adjacency_list(table) {
        let message = "these rows could be edges with weights, or vertices with two neighbours";
        let help = GraphFormat::EdgeList.advice("").or(GraphFormat::AdjacencyList.advice(""));
        return Err(builder.error(first.line, message).with_help(help));
    }
    // A data frame numbers its columns if they have no names.
    let is_numbered = first.cells().enumerate().all(|(at, cell)| lines::number(cell) == Some(at));
    if is_numbered && table.height() > 1 && ends(1).all(|end| lines::real(end).is_none()) {
        return Err(heading_or_edge(first, builder));
    }
    let names = [first.cell(0), first.cell(1)];
    let is_apart = table.height() > 1
        && first.width() > 1
        && names.iter().all(|name| lines::real(name).is_none())
        && !ends(1).any(|end| names.contains(&end));
    if !is_apart {
        return Ok(());
    }
    // Nothing touches the first edge. It is in doubt if it reads as a heading, or is unlike the rest.
    let shape = |name: &str| {
        let has_digit = name.contains(|c: char| c.is_ascii_digit());
        (name.starts_with(char::is_uppercase), has_digit, name.chars().nth(1).is_some())
    };
    let words = names.map(plain);
    let is_word = |name: &String| HEADING_WORDS.iter().any(|word| name.starts_with(word));
    let is_numbered_alike = || ends(1).all(|end| shape(end).1 && shape(end) == shape(names[0]));
    let reads_as_heading =
        SHORT_HEADINGS.contains(&(&words[0], &words[1])) || words.iter().any(is_word);
    if reads_as_heading && !is_numbered_alike()
        || table.is_delimited && !ends(1).any(|end| names.map(shape).contains(&shape(end)))
    {
        return Err(heading_or_edge(first, builder));
    }
    if table.is_delimited {
        builder.warnings.push(format!(
            "the line \"{}\" was read as an edge; if it is a heading, change it to source,target",
            first.line
        ));
    }
    Ok(())
}

fn heading_or_edge(row: Row<'_>, builder: &Builder<'_>) -> Error {
    let help = Remedy::from("if it is a heading, change it to source,target")
        .or(GraphFormat::HeadedEdgeList.advice(""))
        .or(if_an_edge());
    builder.error(row.line, "this line could be a heading or an edge").with_help(help)
}

/// Whether each row is a vertex with two neighbours, whose own rows list it in turn.
fn is_adjacency_list(table: &TextTable<'_>) -> bool {
    let mut lists = HashMap::new();
    let mut is_new = |row: Row<'_>| {
        let [vertex, a, b] = [0, 1, 2].map(|column| row.cell(column).to_owned());
        row.width() == 3 && a != b && lists.insert(vertex, [a, b]).is_none()
    };
    table.rows().all(&mut is_new)
        && lists.iter().all(|(vertex, list)| {
            list.iter().all(|other| lists.get(other).is_some_and(|back| back.contains(vertex)))
        })
}

fn read_columns(
    table: &TextTable<'_>,
    layout: EdgeColumns,
    builder: &mut Builder<'_>,
) -> Result<()> {
    let heading = table.row(layout.first_row - 1);
    if layout.first_row == table.height() {
        return Err(builder.error(heading.line, "no edge follows the heading"));
    }
    // Gephi gives each edge a type.
    let kind = heading.cells().position(|cell| plain(cell) == "type");
    // A weight may lack a heading. So does an index, which comes first: R counts its rows from 1,
    // and a printed data frame indents its heading.
    let mut body = table.rows_from(layout.first_row).zip(1..);
    let is_indented = |line: &str| line.starts_with(' ') && line.trim() == heading.line;
    let may_weigh = heading.width() == 2
        && body.any(|(row, n)| lines::number(row.cell(0)) != Some(n))
        && (table.is_delimited || !builder.text.lines().take(SAMPLE).any(is_indented));
    for row in table.rows_from(layout.first_row).filter(|row| row.line != heading.line) {
        let is_shifted = !table.is_delimited && row.width() != heading.width();
        let has_weight = may_weigh && row.width() == 3 && lines::real(row.cell(2)).is_some();
        if (row.width() > heading.width() || is_shifted) && !has_weight {
            let message =
                format!("this row has {} cells, and the heading {}", row.width(), heading.width());
            return Err(builder.error(row.line, message));
        }
        builder.directed |= kind.is_some_and(|c| row.cell(c).eq_ignore_ascii_case("directed"));
        add(row, layout.ends, builder)?;
    }
    Ok(())
}

fn read_rows(table: &TextTable<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let width = if table.has_attributes { 2 } else { table.row(0).width().clamp(2, 3) };
    for row in table.rows() {
        let fault = match row.width() {
            1 => {
                "this line lacks the other end of an edge; is it a title, or is the file cut short?"
            }
            found if found != width || width == 3 && lines::real(row.cell(2)).is_none() => {
                "expected the two ends of an edge, with a weight on every line or on none; \
                 other columns need the heading source,target"
            }
            _ => "",
        };
        if !fault.is_empty() {
            return Err(builder.error(row.line, fault));
        }
        add(row, (0, 1), builder)?;
    }
    Ok(())
}

fn add(row: Row<'_>, (from, to): (usize, usize), builder: &mut Builder<'_>) -> Result<()> {
    let (from, to) = (row.cell(from), row.cell(to));
    if from.is_empty() || to.is_empty() {
        return Err(builder.error(row.line, "this edge lacks its other end").with_help(
            "fill in the cell, or start a title with #; an adjacency list can hold a vertex with no edge",
        ));
    }
    let (from, to) = (builder.cell(from, row.line)?, builder.cell(to, row.line)?);
    builder.edge(from, to, row.line)
}

/// The first line `VERTICES`, `VERTICES EDGES` or `VERTICES VERTICES EDGES`, or these on two lines.
struct Counts {
    vertices: usize,
    edges: Option<usize>,
    first_row: usize,
    /// The number of rows that follow, and the largest vertex in them once that has been sought.
    found: usize,
    largest: usize,
}

impl Counts {
    fn of(table: &TextTable<'_>) -> Option<Self> {
        let numbers =
            |at| table.rows().nth(at)?.cells().map(lines::number).collect::<Option<Vec<_>>>();
        let (vertices, edges, first_row) = match (&numbers(0)?[..], numbers(1).as_deref()) {
            (&[vertices], Some(&[edges])) => (vertices, Some(edges), 2),
            (&[vertices], _) => (vertices, None, 1),
            (&[vertices, edges], _) => (vertices, Some(edges), 1),
            (&[vertices, again, edges], _) if vertices == again => (vertices, Some(edges), 1),
            _ => return None,
        };
        Some(Self { vertices, edges, first_row, found: table.height() - first_row, largest: 0 })
    }

    /// The counts, if edges follow and all their ends are among that many vertices.
    fn fitting(table: &TextTable<'_>) -> Option<Self> {
        let counts = Self::of(table).filter(|counts| counts.found > 0)?;
        let (mut least, mut largest) = (1, 0);
        for row in table.rows_from(counts.first_row) {
            let (from, to) = (lines::number(row.cell(0))?, lines::number(row.cell(1))?);
            (least, largest) = (least.min(from).min(to), largest.max(from).max(to));
            if largest - least >= counts.vertices {
                return None;
            }
        }
        Some(Self { largest, ..counts })
    }

    fn read(&self, table: &TextTable<'_>, builder: &mut Builder<'_>) -> Result<()> {
        let mut edges = Vec::new();
        for row in table.rows_from(self.first_row) {
            let ends = lines::number(row.cell(0)).zip(lines::number(row.cell(1)));
            let is_edge =
                row.width() == 2 || row.width() == 3 && lines::real(row.cell(2)).is_some();
            let expected = || builder.error(row.line, "expected the numbers of an edge's two ends");
            let (from, to) = ends.filter(|_| is_edge).ok_or_else(expected)?;
            metered::push(&mut edges, (from, to, row.line))?;
        }
        let header = table.row(0).line;
        dimacs::check_promise(self.edges.unwrap_or(self.found), self.found, builder)?;
        dimacs::add_numbered(self.vertices, &edges, header, builder)
    }
}
