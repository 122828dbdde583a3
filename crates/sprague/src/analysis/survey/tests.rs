use std::fs;

use itertools::Itertools;

use super::*;
use crate::Basis;

fn names(pattern: &str) -> Result<String> {
    family::expand(&[pattern.to_owned()]).map(|games| games.join(" "))
}

fn survey_to(family: &str, to: u64) -> Survey {
    Survey { to: Some(to), ..Survey::new([family]) }
}

#[test]
fn patterns_expand_in_order() {
    assert_eq!(names("4.?1").unwrap(), "4.01 4.11 4.21 4.31 4.41 4.51 4.61 4.71");
    assert_eq!(
        names("../a1.game:k=9..10:m=1..2").unwrap().replace("../a1.game:", ""),
        "k=9:m=1 k=9:m=2 k=10:m=1 k=10:m=2"
    );
    assert_eq!(names("all-but:max=2").unwrap(), "all-but:S=1 all-but:S=2 all-but:S=1,2");
    assert_eq!(names("subtraction:max=9:size=3").unwrap().split(' ').count(), 84);
    for (pattern, cause) in
        [("0.?????????", "limit"), ("subtraction:max=10^9", "limit"), ("S(5..3)", "empty")]
    {
        assert!(names(pattern).unwrap_err().message().contains(cause), "{pattern}");
    }
}

#[test]
fn a_file_cut_at_any_byte_resumes_to_the_same_lines() {
    let (survey, folder) = (survey_to("0.1?", 200), tempfile::tempdir().unwrap());
    let (path, options) = (folder.path().join("survey.jsonl"), Options::default());
    let complete = || {
        let mut ledger = Ledger::open(&path, &survey, &options).unwrap();
        assert_eq!(survey.run(&mut ledger, &options, &mut |_| Ok(())).unwrap().pending, 0);
        fs::read_to_string(&path).unwrap()
    };
    let whole = complete();
    assert_eq!(whole.lines().count(), 8);
    for cut in (0..200).chain((200..whole.len()).step_by(37)) {
        fs::write(&path, &whole[..cut]).unwrap();
        assert_eq!(
            complete().lines().sorted().collect_vec(),
            whole.lines().sorted().collect_vec(),
            "{cut}"
        );
    }
}

#[test]
fn a_foreign_or_busy_file_is_refused_and_kept() {
    let (survey, options) = (survey_to("0.7?", 100), Options::default());
    let file = tempfile::NamedTempFile::new().unwrap();
    let other = survey_to("0.7", 50).examine("0.7", &options).unwrap().to_string();
    for (text, cause) in [
        ("my notes", "not a line"),
        (&other, "--to 50"),
        (&other.replace(":1,", ":9,"), "version 9"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(
            Ledger::open(file.path(), &survey, &options).unwrap_err().message().contains(cause)
        );
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::write(&file, "").unwrap();
    let _first = Ledger::open(file.path(), &survey, &options).unwrap();
    assert!(
        Ledger::open(file.path(), &survey, &options)
            .unwrap_err()
            .message()
            .contains("another survey")
    );
}

#[test]
fn a_survey_that_is_stopped_records_no_unfinished_game() {
    let survey = survey_to("0.007", 1 << 40);
    let budget = Budget::default().with_timeout(Duration::from_millis(50));
    let options = Options { budget, ..Options::default() };
    let summary = survey
        .run(&mut Ledger::new(&survey, &options).unwrap(), &options, &mut |_| Ok(()))
        .unwrap();
    assert_eq!((summary.pending, summary.stopped.unwrap().kind()), (1, ErrorKind::Time));
}

#[test]
fn version_1_of_the_file_still_reads() {
    let sample = include_str!("../../../tests/formats/survey-v1.jsonl");
    let records: Vec<Record> = sample.lines().map(|line| line.parse().unwrap()).collect();
    for record in &records {
        let options = Options { convention: record.convention, ..Options::default() };
        let survey =
            Survey { to: record.to, each: Some(Duration::from_secs(600)), ..Survey::new([""]) };
        let fresh = survey.examine(&record.game, &options).unwrap();
        assert_eq!(
            (fresh.period, fresh.order, fresh.basis),
            (record.period, record.order, record.basis)
        );
    }
    assert_eq!(
        (records[0].period, records[0].basis, records[1].order),
        (Some(12), Some(Basis::Proved), Some(40))
    );
}

#[test]
fn no_line_ending_costs_a_record() {
    let (folder, options) = (tempfile::tempdir().unwrap(), crate::Options::default());
    let (path, survey) = (folder.path().join("lines"), super::Survey::new(["0.31", "0.33"]));
    let lines = ["0.31", "0.33"].map(|name| survey.examine(name, &options).unwrap().to_string());
    for ending in ["\n", "\r\n", "\r"] {
        let text = lines.join(ending) + ending;
        std::fs::write(&path, &text).unwrap();
        assert_eq!(super::Ledger::open(&path, &survey, &options).unwrap().records().count(), 2);
        assert!(std::fs::read_to_string(&path).unwrap().starts_with(&text));
    }
}
