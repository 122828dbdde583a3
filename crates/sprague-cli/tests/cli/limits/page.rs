//! Reads the tables of `docs/limits.md`, and pairs each row with its cases.

use std::collections::BTreeSet;

use super::job::{Ended, Job, Verdict, assert_all};
use crate::run::repository;

/// The headings above the tables. Each has a test that calls [`hold`].
const SECTIONS: [&str; 7] =
    ["Every question", "Steps", "Text", "Rules", "Boards", "Ranges", "Graph building"];

pub struct Row {
    section: String,
    pub what: String,
    pub limit: String,
    pub lifted_by: String,
}

pub fn rows() -> Vec<Row> {
    let page = std::fs::read_to_string(repository().join("docs/limits.md")).unwrap();
    let (mut rows, mut section) = (Vec::new(), "");
    for line in page.lines() {
        if line.starts_with('#') {
            section = line.trim_start_matches(['#', ' ']);
        } else if line.starts_with("| ") && !line.starts_with("| What |") {
            let mut cells = line.split('|').skip(1).map(|cell| cell.trim().to_owned());
            let [what, limit, lifted_by] = [(); 3].map(|()| cells.next().expect("three cells"));
            rows.push(Row { section: section.to_owned(), what, limit, lifted_by });
        }
    }
    rows
}

/// The numbers in a text, such as `2^48` and `1000000`, with no commas.
pub fn numbers(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_digit() && !",^".contains(c));
    words.map(|word| word.replace(',', "")).filter(|word| !word.is_empty()).collect()
}

impl Row {
    /// The run names every flag that the page gives for lifting the limit.
    pub fn remedy_is_in(&self, run: &Ended) -> Verdict {
        let mut flags = self.lifted_by.split('`').filter(|word| word.starts_with("--"));
        flags.try_for_each(|flag| run.says(flag))
    }

    /// The run's message has every number that the page gives.
    pub fn limit_is_in(&self, run: &Ended) -> Verdict {
        let (stated, said) = (numbers(&self.limit), numbers(&run.stderr));
        let agrees = !stated.is_empty() && stated.iter().all(|number| said.contains(number));
        run.require(agrees, format!("a message with the limit of {}", self.limit))
    }
}

pub struct Case {
    what: &'static str,
    check: Box<dyn Fn(&Row) -> Verdict>,
}

pub fn case(what: &'static str, check: impl Fn(&Row) -> Verdict + 'static) -> Case {
    Case { what, check: Box::new(check) }
}

/// The job is refused, with the row's numbers and flags.
pub fn refused(what: &'static str, job: Job) -> Case {
    case(what, move |row| {
        let run = job.run();
        run.has_status(&[2, 3]).and(row.limit_is_in(&run)).and(row.remedy_is_in(&run))
    })
}

/// The same, where the page has `stated` and the message has `said`.
pub fn refused_as(what: &'static str, job: Job, stated: &'static str, said: &'static str) -> Case {
    case(what, move |row| {
        let run = job.run();
        run.require(row.limit == stated, format!("the page to have `{stated}`"))?;
        run.has_status(&[2, 3]).and(run.says(said)).and(row.remedy_is_in(&run))
    })
}

/// Runs the cases of a section, which must cover its rows.
pub fn hold(section: &str, cases: impl IntoIterator<Item = Case>) {
    assert!(SECTIONS.contains(&section));
    let rows: Vec<Row> = rows().into_iter().filter(|row| row.section == section).collect();
    let cases: Vec<Case> = cases.into_iter().collect();
    let stated: BTreeSet<&str> = rows.iter().map(|row| row.what.as_str()).collect();
    let tested: BTreeSet<&str> = cases.iter().map(|case| case.what).collect();
    let alone: Vec<_> = stated.symmetric_difference(&tested).collect();
    assert!(alone.is_empty(), "each of these lacks its row or its case: {alone:?}");
    assert_all(rows.iter().flat_map(|row| {
        cases.iter().filter(|case| case.what == row.what).map(move |case| (case.check)(row))
    }));
}

#[test]
fn every_table_of_the_page_is_tested() {
    let sections: BTreeSet<String> = rows().into_iter().map(|row| row.section).collect();
    assert_eq!(sections, SECTIONS.map(str::to_owned).into());
}
