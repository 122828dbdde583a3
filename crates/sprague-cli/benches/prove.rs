//! Known solutions, proved for every size from their rules, and then found too, on one thread.
//!
//! `cargo bench --bench prove` runs those with up to six coordinates, and `-- long` the rest too.

mod support;

use support::{asked_for, measure_to, sprague};

/// Each theorem is a line `## name ; heaps ; convention ; claim`, and then its rules.
const THEOREMS: &str = include_str!("support/theorems.txt");

/// Games that are solved with no claim and no number system given.
const LEARNT: [&str; 27] = [
    "nim --heaps 3",
    "nim --heaps 4",
    "nim --heaps 3 --misere",
    "nim --heaps 4 --misere",
    "moore-nim:k=2 --heaps 4",
    "wythoff",
    "'game g(x, y): symmetric; move (x - i, y) for i in 1..x; \
     move (x - i, y - i - d) for i in 1..x for d in 0..1'",
    "fibonacci-nim",
    "yama",
    "triangular",
    "triangular --misere",
    "'game g(n): move n - k for k in 1..n // 2'",
    "'game g(n): move n // d for d in 2..6 if n > 0'",
    "lasker",
    "kayles",
    "welter --heaps 3",
    "slow-nim:k=2 --heaps 3",
    "slow-nim:k=2 --heaps 3 --misere",
    "slow-nim:k=2 --heaps 4",
    "slow-nim:k=2 --heaps 4 --misere",
    "slow-nim:k=3 --heaps 4",
    "digraph-yama:arcs=0-1,1-2,2-0",
    "digraph-yama:arcs=0-1,1-2,2-3,3-0",
    "circular-nim:k=2 --heaps 5",
    "circular-nim:k=3 --heaps 5",
    "circular-nim:k=3 --heaps 6",
    "circular-nim:k=4 --heaps 6",
];

fn main() {
    theorems();
    println!("\n| Found and proved | System | States | Of the values | CPU seconds |");
    println!("|---|---|---|---|---|");
    for game in LEARNT {
        let arguments = format!("prove {game} --threads 1 --json");
        let run = measure_to(&[0, 3], env!("CARGO_BIN_EXE_sprague").as_ref(), &arguments);
        let answer = run.json();
        let system = answer["system"].as_str().unwrap_or("not proved");
        let (states, values) = (&answer["states"], &answer["values"]["states"]);
        println!("| {game} | {system} | {states} | {values} | {:.2} |", run.cpu_seconds);
    }
}

fn theorems() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join("rules.game");
    let path = shlex::try_quote(file.to_str().expect("a plain path")).expect("a plain path");
    println!("| Theorem | System | States | CPU seconds | Megabytes |\n|---|---|---|---|---|");
    for theorem in THEOREMS.split("## ").skip(1) {
        let (heading, rules) = theorem.split_once('\n').expect("rules follow a heading");
        let [name, heaps, convention, claim] = heading.split(" ; ").collect::<Vec<_>>()[..] else {
            panic!("`{heading}` does not have four fields");
        };
        let heaps: usize = heaps.parse().expect("a count of heaps, or 0");
        if heaps > 6 && !asked_for("long") {
            continue;
        }
        std::fs::write(&file, rules).expect("the rules can be written");
        let heaps = if heaps == 0 { String::new() } else { format!("--heaps {heaps}") };
        let misere = if convention == "misere" { "--misere" } else { "" };
        let flags = format!("{heaps} {misere} --threads 1 --timeout 600 --json");
        let run = sprague(&format!("prove {path} --claim '{claim}' {flags}"));
        let answer = run.json();
        assert_eq!(answer["proved"], true, "{name}");
        println!(
            "| {name} | {} | {} | {:.3} | {:.0} |",
            answer["system"].as_str().expect("a proof has a system"),
            answer["states"],
            run.cpu_seconds,
            run.peak_megabytes
        );
    }
}
