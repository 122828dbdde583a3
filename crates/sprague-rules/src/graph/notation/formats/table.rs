//! Text as rows of cells, with one separator for the whole file.

use itertools::Itertools;
use sprague_core::Result;
use sprague_core::text::tidy;

use super::adjacency::without_invariants;
use crate::graph::notation::{Builder, lines, metered};

/// How many lines decide the separator and the heading.
pub const SAMPLE: usize = 50;
const SEPARATORS: [u8; 4] = *b"\t;,|";

const FIRST_ENDS: [&str; 10] =
    ["source", "from", "src", "tail", "start", "parent", "lower", "node1", "vertex1", "fromnodeid"];
const SECOND_ENDS: [&str; 11] = [
    "target", "to", "dst", "dest", "head", "end", "child", "upper", "node2", "vertex2", "tonodeid",
];

/// The letters and digits of a heading, in lower case.
pub fn plain(cell: &str) -> String {
    metered::each(cell.chars()).filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// The columns of the two ends, if these cells are a heading that names them.
pub fn named_ends<'c>(cells: impl Iterator<Item = &'c str>) -> Option<(usize, usize)> {
    let cells = metered::each(cells).map(plain).collect_vec();
    let find = |words: &[&str]| words.iter().find_map(|word| cells.iter().position(|c| c == word));
    find(&FIRST_ENDS).zip(find(&SECOND_ENDS))
}

fn is_heading(line: &str, separator: u8) -> bool {
    named_ends(line.split(char::from(separator))).is_some()
}

pub fn has_heading(sample: &[&str]) -> bool {
    let is_spaced = |line: &str| is_heading(line, b' ') && !line.contains(['-', '<', '>', ':']);
    let is_heading =
        |line: &&str| SEPARATORS.iter().any(|&s| is_heading(line, s)) || is_spaced(line);
    sample.iter().any(is_heading)
}

/// The separator of a heading, or else the one that most lines hold. `None` stands for spaces.
pub fn separator(sample: &[&str]) -> Option<u8> {
    let heads = |separator: &u8| sample.iter().any(|line| is_heading(line, *separator));
    let parts_most = |&separator: &u8| {
        let holds = |line: &&&str| {
            let line = lines::without_attributes(line).trim().trim_end_matches([';', ',']);
            lines::outside_brackets(line).any(|(_, c)| c == char::from(separator))
        };
        // Tabs and spaces may be mixed.
        let count = sample.iter().filter(holds).count();
        if separator == b'\t' { count == sample.len() } else { 2 * count > sample.len() }
    };
    SEPARATORS.into_iter().find(heads).or_else(|| SEPARATORS.into_iter().find(parts_most))
}

/// The cells lie end to end in one string, since a file may have millions.
#[derive(Default)]
pub struct TextTable<'a> {
    /// Each row's line, and the number of cells up to its end.
    rows: Vec<(&'a str, usize)>,
    cells: String,
    ends: Vec<usize>,
    pub is_delimited: bool,
    /// Whether NetworkX's attributes follow the cells.
    pub has_attributes: bool,
}

#[derive(Clone, Copy)]
pub struct Row<'t> {
    pub line: &'t str,
    cells: &'t str,
    start: usize,
    ends: &'t [usize],
}

impl<'t> Row<'t> {
    /// The number of cells up to the last that is filled.
    pub fn width(self) -> usize {
        self.ends.len()
    }

    pub fn cell(self, column: usize) -> &'t str {
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.cells[column.checked_sub(1).map_or(self.start, |before| self.ends[before])..end]
    }

    pub fn cells(self) -> impl Iterator<Item = &'t str> + Clone {
        metered::each(0..self.width()).map(move |column| self.cell(column))
    }
}

impl<'a> TextTable<'a> {
    pub fn read(builder: &Builder<'a>) -> Result<Self> {
        let lines = lines::content(without_invariants(builder.text));
        let sample = lines.clone().take(SAMPLE).collect_vec();
        let mut table = Self::default();
        match (pairs_in_one_line(&sample), separator(&sample)) {
            (Some(pairs), _) => {
                for pair in pairs {
                    table.push(
                        pair,
                        pair.split([',', ' ']).filter(|cell| !cell.is_empty()),
                        builder,
                    )?;
                }
            }
            (None, Some(separator)) => {
                let mut all = Vec::new();
                for line in lines {
                    metered::push(&mut all, line)?;
                }
                table.read_delimited(all, separator, builder)?;
            }
            (None, None) => {
                for line in lines {
                    let bare = lines::without_attributes(line);
                    table.has_attributes |= bare.len() < line.len();
                    let words = lines::words(bare.trim_end_matches([';', ',']));
                    table.push(line, words, builder)?;
                }
            }
        }
        if table.rows.is_empty() {
            return Err(builder.cut_short("any edge"));
        }
        Ok(table)
    }

    fn read_delimited(
        &mut self,
        lines: Vec<&'a str>,
        separator: u8,
        builder: &Builder<'_>,
    ) -> Result<()> {
        self.is_delimited = true;
        // The reader of CSV keeps a copy of each line, and a word for each of its cells.
        let longest = lines.iter().map(|line| line.len()).max().unwrap_or(0);
        metered::check_room(builder.text.len() + 9 * longest)?;
        let mut text = String::with_capacity(builder.text.len() + 1);
        for line in metered::each(&lines) {
            let bare = lines::without_attributes(line);
            self.has_attributes |= bare.len() < line.len();
            text.extend([bare, "\n"]);
        }
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true);
        let (mut reader, mut record) =
            (reader.from_reader(text.as_bytes()), csv::StringRecord::new());
        loop {
            let at = reader.position().line() as usize - 1;
            let Some(&line) = lines.get(at) else { return self.check_comments(separator, builder) };
            match reader.read_record(&mut record) {
                Ok(true) => {}
                Ok(false) => return self.check_comments(separator, builder),
                Err(error) => return Err(builder.error(line, error.to_string())),
            }
            // A quote that is never closed takes in the last line break.
            if reader.position().byte() == text.len() as u64 && record.as_slice().ends_with('\n') {
                return Err(builder.error(line, "a quote on this line is never closed"));
            }
            self.push(line, record.iter(), builder)?;
        }
    }

    /// A row such as `#1,#2` passes for a comment, which is in doubt if it stands among the rows or
    /// other cells start so.
    fn check_comments(&self, separator: u8, builder: &Builder<'_>) -> Result<()> {
        if !builder.text.contains(['#', '%']) {
            return Ok(());
        }
        let is_marked = |text: &str| {
            text.strip_prefix(['#', '%'])
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
                && !lines::is_error_cell(text)
        };
        let has_marked_names = self.rows().flat_map(Row::cells).any(is_marked);
        let is_preamble = |line: &&str| !has_marked_names && lines::content(line).next().is_none();
        let is_row = |line: &&str| is_marked(line) && line.contains(char::from(separator));
        metered::each(builder.text.lines()).skip_while(is_preamble).find(is_row).map_or(Ok(()), |line| {
            Err(builder.error(line, "this line could be a comment or an edge").with_help(
                "put a name that starts with # or % in double quotes, and a space after a comment's mark",
            ))
        })
    }

    fn push<'c>(
        &mut self,
        line: &'a str,
        cells: impl Iterator<Item = &'c str>,
        builder: &Builder<'_>,
    ) -> Result<()> {
        let start = self.ends.len();
        let mut filled = start;
        for cell in cells {
            let tidied = (!cell.is_ascii()).then(|| tidy(cell));
            let cell = tidied.as_deref().unwrap_or(cell).trim();
            match lines::unquote(cell) {
                Some(name) => self.cells += &name,
                None if self.is_delimited => self.cells += cell,
                None => return Err(builder.error(line, "a quote on this line is never closed")),
            }
            if self.ends.last().copied().unwrap_or(0) < self.cells.len() {
                filled = self.ends.len() + 1;
            }
            metered::push(&mut self.ends, self.cells.len())?;
        }
        self.ends.truncate(filled);
        if filled > start {
            metered::push(&mut self.rows, (line, filled))?;
        }
        Ok(())
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, at: usize) -> Row<'_> {
        let first = at.checked_sub(1).map_or(0, |before| self.rows[before].1);
        let start = first.checked_sub(1).map_or(0, |before| self.ends[before]);
        let (line, end) = self.rows[at];
        Row { line, cells: &self.cells, start, ends: &self.ends[first..end] }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> + Clone {
        self.rows_from(0)
    }

    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        metered::each(first..self.height()).map(|at| self.row(at))
    }
}

/// The pairs of numbers in a text of one line, such as `0 1, 1 2` or `0,1; 1,2`.
fn pairs_in_one_line<'a>(sample: &[&'a str]) -> Option<Vec<&'a str>> {
    let [line] = sample else { return None };
    let is_pair = |pair: &&str| {
        let ends = pair.split([',', ' ']).filter(|end| !end.is_empty());
        ends.clone().count() == 2 && ends.clone().all(lines::is_digits)
    };
    let split = |separator| lines::pieces(line, move |c| c == separator);
    [';', ',', ' ']
        .into_iter()
        .map(split)
        .find(|pairs| pairs.len() > 1 && metered::each(pairs).all(is_pair))
}
