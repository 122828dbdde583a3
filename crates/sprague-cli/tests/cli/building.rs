//! `process` and `waiter-client`.

use std::fs;

use itertools::Itertools;

use crate::run::{Run, command, json, refuses, text};

#[test]
fn a_process_reports_its_mean_whatever_the_threads() {
    let report = json("process matching --n 1e3 --trials 6 --seed 3 --threads 1");
    assert_eq!(report, json("process matching --n 1,000 --trials 6 --seed 3 --threads 4"));
    assert_eq!((&report["trials"], &report["basis"]), (&6.into(), &"conjectured".into()));
    let [low, mean, high] =
        [&report["interval"][0], &report["rounds_per_n"], &report["interval"][1]];
    assert!([low, mean, high].map(|value| value.as_f64().unwrap()).is_sorted());
    assert_eq!(report["published"][1]["value"], 1.20524);
    assert_eq!(json("process hamilton --n 6 --exact")["exact"], "3713261/486000");
}

#[test]
fn the_edge_list_is_the_graph_of_the_first_trial() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("graph.txt");
    let report = json(&format!("process min-degree:k=2 --n 50 --edges '{}'", path.display()));
    let edges = fs::read_to_string(path).unwrap();
    assert_eq!(report["samples"][0], edges.lines().count());
    let degrees = edges.split_whitespace().counts();
    assert_eq!((degrees.len(), degrees.values().min()), (50, Some(&2)));
}

#[test]
fn courses_and_sweeps_are_written_as_tables_and_pictures() {
    let course = text("process min-degree:k=1 --n 100 --format csv");
    assert!(
        course.starts_with("rounds_per_n,degree 0,degree 0 (equations of greedy)\n0,1,1.000000\n")
    );
    assert!(text("process hamilton --n 99 --format svg").contains("(equations of paired-uniform)"));
    assert!(text("process clique:k=4 --n 99 --format svg").contains("edges / n"));
    let sweep = "waiter-client complete:3 --n 12 --sweep --format";
    assert!(
        text(&format!("{sweep} csv")).starts_with("b,random_graph,greedy,staged,random\n2,27.5,")
    );
    assert!(text(&format!("{sweep} svg")).contains("random graph"));
}

#[test]
fn h_can_come_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("square.csv");
    fs::write(&path, "\u{feff}source,target\r\na,b\r\nb,c\r\nc,d\r\nd,a\r\n").unwrap();
    let path = path.display();
    assert_eq!(json(&format!("waiter-client '{path}' --n 6 --b 2 --exact"))["copies"], 1);
    assert_eq!(json(&format!("process 'subgraph:H={path}' --n 99"))["degeneracy"], 2);
    refuses("waiter-client no-such.txt --n 6 --b 2", 2, "cannot read no-such.txt");
}

#[test]
fn a_person_plays_either_side() {
    let play = |flags: &str, input: &str| {
        Run::of(&mut command(&format!("waiter-client path:3 --n 4 --b 2 --json {flags}")), input)
    };
    let typed = "0-1 2-3\n0-1 0-2\nboard\n(0,2), (1,3)\n0–3 1–2\n";
    let waiter = play("--waiter me", typed);
    assert!(waiter.stderr.contains("0-1 was offered before"), "{waiter:?}");
    assert!(
        waiter.stderr.contains("Free: 0-2 1-2 0-3 1-3") && waiter.stdout.contains("\"copies\":3")
    );
    let both = play("--waiter me --client me", "0-1 0-2\n1-2\n1 0\n2-3 1-3\n2-3\n0-3 1-2\n1-2\n");
    assert!(both.stderr.contains("one edge of the offer") && both.stdout.contains("\"copies\":2"));
    let left = play("--client me", "");
    assert!(left.status == 0 && left.stdout.is_empty() && left.stderr.contains("unfinished"));
}

#[test]
fn impossible_or_oversized_requests_name_their_cause() {
    refuses("process matching --n 12 --r 3 --s 3", 2, "r = 3 must be less than s = 3");
    refuses("process matching --n 10 --s 3", 2, "s = 3 to divide n = 10");
    refuses("process min-degree:k=9 --n 9", 2, "k < n");
    refuses("process matching --n 10 --trials 0", 2, "at least one trial");
    refuses("process matching --n 10 --strategy quick", 2, "augmenting, greedy, simple");
    refuses("process matching --n 10 --edges no/such/folder.txt", 2, "cannot write");
    refuses("process hamilton --n 30 --exact", 3, "at most 9");
    refuses("process hamilton --n 1e8", 3, "--memory");
    refuses("process matching --n 1e6 --r 3 --s 4", 3, "--max-rounds");
    refuses("waiter-client complete:3 --n 9 --b 0", 2, "at least 1");
    refuses("waiter-client complete:5 --n 4 --b 2", 2, "only n = 4");
    refuses("waiter-client complete:3 --n 12 --b 2 --exact", 3, "at most 7");
    refuses("waiter-client complete:4 --n 5000 --b 2", 3, "--max-steps");
}
