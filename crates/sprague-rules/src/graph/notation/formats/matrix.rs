//! Adjacency matrices, perhaps with the names of the vertices above and beside them.

use hashbrown::HashSet;
use itertools::Itertools;
use sprague_core::Result;

use super::table::{Row, TextTable};
use crate::graph::notation::{Builder, GraphFormat, lines, metered};

pub fn entry(cell: &str) -> Option<f64> {
    match cell {
        "0" | "False" | "FALSE" | "false" => Some(0.0),
        "1" | "True" | "TRUE" | "true" => Some(1.0),
        _ => lines::real(cell),
    }
}

/// Where the entries are in a table.
#[derive(Clone, Copy)]
struct Frame {
    size: usize,
    has_heading: bool,
    has_labels: bool,
    /// Whether a row is one word, such as `0110`.
    is_unspaced: bool,
}

impl Frame {
    fn of(table: &TextTable<'_>) -> Self {
        let (first, height) = (table.row(0), table.height());
        let is_unspaced = first.width() == 1 && lines::is_digits(first.cell(0));
        let has_labels = height > 1
            && (first.cell(0).is_empty()
                || table.row(1).width() > first.width()
                || first.width() == height && entry(first.cell(0)).is_none());
        let is_named = first.cells().any(|cell| entry(cell).is_none());
        let has_heading = has_labels
            || !is_unspaced
                && height == first.width() + 1
                && (is_named || first.cells().all_unique());
        Self { size: height - usize::from(has_heading), has_heading, has_labels, is_unspaced }
    }

    fn rows<'t>(self, table: &'t TextTable<'_>) -> impl Iterator<Item = Row<'t>> + Clone {
        table.rows_from(usize::from(self.has_heading))
    }

    fn names<'t>(self, table: &'t TextTable<'_>) -> impl Iterator<Item = &'t str> {
        table.row(0).cells().skip(table.row(0).width().saturating_sub(self.size))
    }

    fn is_labelled_alike(self, table: &TextTable<'_>) -> bool {
        !self.has_labels || self.names(table).eq(self.rows(table).map(|row| row.cell(0)))
    }

    /// The entries of a row, if it has the right number of them.
    fn entries(self, row: Row<'_>) -> Option<Vec<f64>> {
        let digits = || metered::each(row.cell(0).matches(|_| true)).map(entry).collect();
        let entries: Option<Vec<_>> = match self.is_unspaced {
            true if row.width() == 1 => digits(),
            true => None,
            false => row.cells().skip(usize::from(self.has_labels)).map(entry).collect(),
        };
        // Once a limit is reached, no more rows are worth their cost.
        metered::spend(row.line.len()).ok()?;
        entries.filter(|entries| entries.len() == self.size)
    }
}

/// Whether a table is a matrix, and not edges.
pub fn is_matrix(table: &TextTable<'_>, builder: &Builder<'_>) -> Result<bool> {
    let frame = Frame::of(table);
    let rows = || frame.rows(table).map(|row| frame.entries(row));
    let is_bits = |cell: &str| cell.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    // No edge list has such rows, so a fault in them is a matrix's.
    let first = table.row(0);
    if first.width() > 3 && first.cells().all(is_bits) && !frame.has_heading
        || frame.is_unspaced && table.rows().all(|row| row.width() == 1 && is_bits(row.cell(0)))
    {
        return Ok(true);
    }
    if first.cell(0).is_empty() && table.height() > 2 {
        let names: HashSet<_> = first.cells().map(str::to_lowercase).collect();
        let is_label = |cell: &str| {
            !cell.is_empty() && entry(cell).is_none() && names.contains(&cell.to_lowercase())
        };
        if is_label(table.row(1).cell(0)) && is_label(table.row(2).cell(0)) {
            return Ok(true);
        }
    }
    if frame.size < 2 || !frame.is_labelled_alike(table) || rows().any(|row| row.is_none()) {
        return Ok(false);
    }
    if frame.size > 3 {
        return Ok(frame.has_labels || rows().flatten().enumerate().all(|(at, row)| row[at] == 0.0));
    }
    let small = rows().flatten().collect_vec();
    let is_hollow = small.iter().enumerate().all(|(at, row)| row[at] == 0.0);
    let is_binary = small.iter().flatten().all(|&entry| entry == 0.0 || entry == 1.0);
    if frame.has_labels {
        return Ok(is_binary || is_hollow && (frame.size == 3 || first.cell(1) != "0"));
    }
    if frame.size == 2 {
        // Read as edges, these rows would hold a loop.
        return Ok(is_hollow
            && is_binary
            && small.contains(&vec![0.0; 2])
            && !builder.accept.loops);
    }
    let is_symmetric = (0..3).array_combinations().all(|[a, b]| small[a][b] == small[b][a]);
    if is_hollow && is_symmetric && !is_binary {
        let error = builder.error(first.line, "these rows could be a matrix or edges with weights");
        return Err(
            error.with_help(GraphFormat::Matrix.advice("").or(GraphFormat::EdgeList.advice("")))
        );
    }
    Ok(is_binary && (is_hollow || !frame.has_heading))
}

pub fn read(builder: &mut Builder<'_>) -> Result<()> {
    read_table(&TextTable::read(builder)?, builder)
}

pub fn read_table(table: &TextTable<'_>, builder: &mut Builder<'_>) -> Result<()> {
    let (frame, first) = (Frame::of(table), table.row(0));
    if !frame.is_labelled_alike(table) {
        return Err(builder.error(first.line, "the rows are not named as the columns are"));
    }
    if frame.has_heading {
        frame.names(table).try_for_each(|name| builder.new_vertex(name, first.line).map(drop))?;
    }
    add(frame.size, frame.rows(table).map(|row| (row.line, frame.entries(row))), builder)
}

/// Adds an edge for each entry that is not 0. A matrix that is not symmetric is a digraph.
pub fn add<'t>(
    size: usize,
    rows: impl Iterator<Item = (&'t str, Option<Vec<f64>>)>,
    builder: &mut Builder<'_>,
) -> Result<()> {
    for (from, (line, entries)) in rows.enumerate() {
        let Some(entries) = entries.filter(|entries| entries.len() == size) else {
            let message = format!(
                "a matrix of {size} rows needs {size} numbers in each; is the file cut short, or \
                 does it hold several graphs?"
            );
            return Err(builder.error(line, message));
        };
        metered::spend(8 * size)?;
        if builder.vertex_count() == 0 {
            builder.declare(0, size, line)?;
        }
        let mut ends = entries.iter().positions(|&entry| entry != 0.0);
        ends.try_for_each(|to| builder.edge(from, to, line))?;
    }
    builder.directed = !builder.merge_mutual();
    Ok(())
}
