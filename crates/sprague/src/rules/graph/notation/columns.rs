//! Edges as rows of a table, from a spreadsheet, a graph library or a programming contest: two
//! ends, then perhaps a weight. Titles, a heading or a line of counts may come first.

use itertools::Itertools;

use super::{Builder, dimacs, lines, links};
use crate::{Error, Result};

const FIRST_ENDS: [&str; 10] =
    ["source", "from", "src", "tail", "start", "parent", "lower", "node1", "vertex1", "fromnodeid"];
const SECOND_ENDS: [&str; 11] = [
    "target", "to", "dst", "dest", "head", "end", "child", "upper", "node2", "vertex2", "tonodeid",
];

struct Row<'a> {
    line: &'a str,
    fields: Vec<&'a str>,
}

impl Row<'_> {
    fn numbers(&self) -> Option<Vec<usize>> {
        self.fields.iter().map(|field| lines::number(field)).collect()
    }

    fn ends(&self) -> Option<(usize, usize)> {
        lines::number(self.fields.first()?).zip(lines::number(self.fields.get(1)?))
    }

    fn is_numbered(&self) -> bool {
        self.fields.iter().take(2).all(|field| lines::number(field).is_some())
    }

    /// The columns of the two ends, if this row is a heading that names them.
    fn heading(&self) -> Option<(usize, usize)> {
        let find = |words: &[&str]| self.fields.iter().position(|f| words.contains(&&*plain(f)));
        find(&FIRST_ENDS).zip(find(&SECOND_ENDS))
    }
}

fn plain(field: &str) -> String {
    field.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

pub(super) fn is_heading(word: &str) -> bool {
    ["edge", "edges", "arcs", "graph"].contains(&&*plain(word))
}

pub(super) fn title_or_vertex(line: &str, builder: &Builder<'_>) -> Error {
    let error = builder.error(line, "this line could be a title or a vertex with no edge");
    error.with_help("start a title with #, and list lone vertices after the first edge")
}

/// Reads the lines as a table. False if they are written with links instead.
pub(super) fn read(lines: &[&str], builder: &mut Builder<'_>) -> Result<bool> {
    if links::is_adjacency_list(lines) {
        return Ok(false);
    }
    let mut rows = match tuples(lines, builder)? {
        Some(rows) => rows,
        None => rows(lines),
    };
    let heading = rows.iter().enumerate().find_map(|(at, row)| Some((at, row.heading()?)));
    // A first row `start,end` is an edge if those vertices come again.
    let heading = heading.filter(|&(at, (from, _))| {
        let recurs = |row: &Row<'_>| row.fields.contains(&rows[at].fields[from]);
        let links: &[_] = if rows.len() == 1 { &["-"] } else { &["->", "--"] };
        let is_link = links.iter().any(|link| rows[at].line.contains(link));
        !is_link && !rows[at + 1..].iter().any(recurs)
    });
    if let Some((at, (from, to))) = heading {
        let heading = rows.drain(..=at).next_back().map(|row| row.line);
        rows.retain(|row| Some(row.line) != heading);
        for row in &mut rows {
            let ends = [from, to].into_iter().filter_map(|column| row.fields.get(column).copied());
            row.fields = ends.collect();
        }
    } else if is_linked(&rows, builder)? {
        return Ok(false);
    }
    rows.iter_mut().for_each(|row| row.fields.retain(|field| !field.is_empty()));
    rows.retain(|row| !row.fields.is_empty());
    if rows.is_empty() {
        return Err(builder.error(lines[lines.len() - 1], "no edge follows the heading"));
    }
    if heading.is_some() || !read_numbered(&mut rows, builder)? {
        read_edges(&rows, heading.is_some(), builder)?;
    }
    Ok(true)
}

/// The innermost brackets of `[(0, 1), (1, 2)]`, each as a row.
fn tuples<'a>(lines: &[&'a str], builder: &Builder<'_>) -> Result<Option<Vec<Row<'a>>>> {
    if !lines[0].starts_with(['(', '[', '{']) || lines.iter().any(|line| links::has_link(line)) {
        return Ok(None);
    }
    let (mut rows, mut depth) = (Vec::new(), 0);
    for line in lines {
        let mut open = None;
        for (at, c) in lines::unquoted(line) {
            if c == ':' {
                let error = builder.error(line, "expected pairs such as (0, 1)");
                return Err(error.with_help("write an adjacency list as lines such as 0: 1 2"));
            }
            depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
            if "([{".contains(c) {
                open = Some(at + 1);
            } else if let Some(start) = open.take_if(|_| ")]}".contains(c)) {
                rows.push(Row { line: &line[start..at], fields: fields(&line[start..at]) });
            }
        }
    }
    if depth != 0 || rows.is_empty() {
        let message = "the brackets do not close round pairs; is the text cut short?";
        return Err(builder.error(lines[lines.len() - 1], message));
    }
    Ok(Some(rows))
}

fn rows<'a>(lines: &[&'a str]) -> Vec<Row<'a>> {
    let row = |line| Row { line, fields: fields(line) };
    // One line may hold every pair: `0 1, 1 2` or `0,1; 1,2` or `0,1 1,2`.
    if let [line] = lines {
        for separator in [';', ',', ' '] {
            let pairs: Vec<_> =
                lines::pieces(line, |c| c == separator).into_iter().map(row).collect();
            if pairs.len() > 1 && pairs.iter().all(|pair| pair.fields.len() == 2) {
                return pairs;
            }
        }
    }
    // Where commas part the ends, a line without one is a single field, spaces and all.
    let is_delimited = |line: &str| line.trim_end_matches([';', ',']).contains([',', ';', '\t']);
    let delimited = 2 * lines.iter().filter(|line| is_delimited(line)).count() > lines.len();
    let whole = |row: Row<'a>| {
        let is_whole = delimited && !is_delimited(row.line) && !row.is_numbered();
        let field = row.line.trim_end_matches([';', ',']);
        if is_whole { Row { fields: vec![field], ..row } } else { row }
    };
    lines.iter().copied().map(row).map(whole).collect()
}

fn fields(line: &str) -> Vec<&str> {
    // NetworkX writes the attributes of an edge after it, in braces.
    let line = lines::split(line, |c| c == '{')[0].trim_end_matches([';', ',']);
    let is_present = |separator: &char| lines::unquoted(line).any(|(_, c)| c == *separator);
    match ['\t', ';', ',', '|'].into_iter().find(is_present) {
        Some(separator) => lines::split(line, |c| c == separator),
        None => lines::pieces(line, char::is_whitespace),
    }
}

/// Whether dashes join vertices here, and are not part of their names.
fn is_linked(rows: &[Row<'_>], builder: &Builder<'_>) -> Result<bool> {
    if rows.len() > 1 && rows.last().is_some_and(|row| row.ends().is_some()) {
        return Ok(false);
    }
    let ends = || rows.iter().flat_map(|row| row.fields.iter().take(2));
    let is_hyphenated = |field: &&str| {
        field.split('-').all(|word| !word.is_empty() && word == word.trim())
            && !links::has_link(&field.replace('-', ""))
    };
    let could_be_names = rows.len() > 1
        && rows.iter().all(|row| row.fields.len() == 2)
        && ends().all(is_hyphenated)
        && ends().any(|field| field.contains(char::is_alphabetic));
    if could_be_names && ends().all(|field| links::has_link(field)) {
        let error = builder.error(rows[0].line, "this could be two edges or the two ends of one");
        return Err(error.with_help("add the heading source,target, or give each edge a line"));
    }
    let is_linked = |row: &Row<'_>| match rows.len() {
        1 => links::has_link(row.line),
        _ => row.fields.iter().take(2).any(|field| links::has_link(field)),
    };
    Ok(!could_be_names && rows.iter().any(is_linked))
}

/// Drops the titles above numbered rows, and reads them if they are a matrix or start with counts.
fn read_numbered(rows: &mut Vec<Row<'_>>, builder: &mut Builder<'_>) -> Result<bool> {
    let titles = rows.iter().take_while(|row| !row.is_numbered()).count();
    if titles == rows.len() || !rows[titles..].iter().all(Row::is_numbered) {
        return Ok(false);
    }
    // `hub 1` is an edge, since no heading holds the number of a vertex.
    let is_edge = |row: &Row<'_>| {
        row.fields.len() == 2 && row.fields.iter().any(|field| lines::number(field).is_some())
    };
    if rows[..titles].iter().any(is_edge) {
        return Ok(false);
    }
    rows.drain(..titles);
    Ok(read_matrix(rows, builder)? || read_counted(rows, builder)?)
}

fn read_matrix(rows: &[Row<'_>], builder: &mut Builder<'_>) -> Result<bool> {
    let is_row = |cells: &Vec<usize>| cells.len() == rows.len() && cells.iter().all(|&c| c < 2);
    let matrix: Option<Vec<_>> = rows.iter().map(|row| row.numbers().filter(is_row)).collect();
    let Some(matrix) = matrix.filter(|matrix| matrix.len() > 2) else { return Ok(false) };
    builder.declare(0, rows.len(), rows[0].line)?;
    let cells = || (0..rows.len()).cartesian_product(0..rows.len());
    builder.directed = cells().any(|(from, to)| matrix[from][to] != matrix[to][from]);
    for (from, to) in cells().filter(|&(from, to)| matrix[from][to] == 1) {
        if builder.directed || from <= to {
            builder.edge(from, to, rows[from].line)?;
        }
    }
    Ok(true)
}

/// Reads edges under a line `VERTICES`, `VERTICES EDGES` or Matrix Market's `N N EDGES`.
fn read_counted(rows: &[Row<'_>], builder: &mut Builder<'_>) -> Result<bool> {
    let (header, mut body) = (&rows[0], &rows[1..]);
    let (count, promised) = match (header.numbers().as_deref(), body.first().map(Row::numbers)) {
        (Some(&[count]), Some(Some(second))) if second.len() == 1 => {
            body = &body[1..];
            (count, Some(second[0]))
        }
        (Some(&[count]), _) => (count, None),
        (Some(&[count, edges]), _) => (count, Some(edges)),
        (Some(&[count, again, edges]), _) if count == again => (count, Some(edges)),
        _ => return Ok(false),
    };
    let edge = |row: &Row<'_>| row.ends();
    let Some(ends) = body.iter().map(edge).collect::<Option<Vec<_>>>() else { return Ok(false) };
    let vertices = || ends.iter().flat_map(|&(from, to)| [from, to]);
    let Some((least, most)) = vertices().minmax().into_option() else { return Ok(false) };
    if most - least.min(1) >= count {
        return Ok(false);
    }
    match promised {
        Some(promised) if promised > ends.len() && promised > most => {
            let message = format!(
                "this is an edge, or it promises {promised} edges and the file is cut short at {}",
                ends.len()
            );
            let help = "if it is an edge, put the heading source,target above it";
            return Err(builder.error(header.line, message).with_help(help));
        }
        Some(promised) if promised != ends.len() => return Ok(false),
        _ => {}
    }
    let edges: Vec<_> = ends.iter().zip(body).map(|(&(a, b), row)| (a, b, row.line)).collect();
    dimacs::add_numbered(count, &edges, header.line, builder)?;
    builder.warnings.push(format!(
        "the line \"{}\" was read as the size of the graph; if it is part of the graph, put the \
         heading source,target above it",
        header.line
    ));
    Ok(true)
}

fn read_edges(rows: &[Row<'_>], has_heading: bool, builder: &mut Builder<'_>) -> Result<()> {
    let width = rows.iter().map(|row| row.fields.len()).find(|&width| width > 1).unwrap_or(2);
    for (at, row) in rows.iter().enumerate() {
        let is_weight =
            |field: &&str| field.replace(',', ".").trim_matches('"').parse::<f64>().is_ok();
        match row.fields[..] {
            [_] if at > 0 && at + 1 == rows.len() && rows[at - 1].fields.len() > 1 => {
                let error =
                    builder.error(row.line, "this edge lacks an end; is the file cut short?");
                return Err(error.with_help("if it is a vertex with no edge, move it up a line"));
            }
            [name]
                if at == 0
                    && !has_heading
                    && !rows[1..].iter().any(|r| r.fields.contains(&name)) =>
            {
                return Err(title_or_vertex(row.line, builder));
            }
            [name] if has_heading || row.line.contains([',', ';']) => {
                let error =
                    builder.error(row.line, format!("the edge from {name} lacks its other end"));
                return Err(error
                    .with_help("fill in the cell; DOT and DIMACS can list a vertex with no edge"));
            }
            [name] => drop(builder.field(name)?),
            [from, to, ref rest @ ..]
                if row.fields.len() == width && rest.len() < 2 && rest.iter().all(is_weight) =>
            {
                let (from, to) = (builder.field(from)?, builder.field(to)?);
                builder.edge(from, to, row.line)?;
            }
            _ => {
                let error = builder.error(row.line, "expected the two ends of an edge");
                return Err(error.with_help(
                    "a weight may follow on every line; other columns need the heading source,target",
                ));
            }
        }
    }
    Ok(())
}
