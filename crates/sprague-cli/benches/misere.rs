//! Misère quotients. `cargo bench --bench misere` times Kayles and Dawson's Kayles, and
//! `cargo bench --bench misere -- codes` prints the tables of `docs/reference/misere-codes.md`.

mod support;

use std::collections::BTreeMap;

use itertools::Itertools;
use sprague::misere::{QuotientReport, QuotientSettings, quotient};
use sprague::{Budget, Options};

/// The arguments, the order that they must give, and the target in seconds.
const CASES: [(&str, u64, Option<f64>); 4] = [
    ("kayles", 40, Some(0.020)),
    ("0.07 --to 28", 176, None),
    ("0.07 --to 30", 360, None),
    ("0.07 --to 33", 638, Some(3.0)),
];
const RUNS: usize = 5;
/// The work allowed for each code. Unlike a time limit, it gives the same table on any machine.
const STEPS: u64 = 4_000_000_000;

fn main() {
    if support::asked_for("codes") { print_codes() } else { print_times() }
}

fn print_times() {
    println!("| `sprague quotient` | Order | Time | Memory | Target |\n|---|--:|--:|--:|--:|");
    for (arguments, order, target) in CASES {
        let runs = (0..RUNS).map(|_| support::sprague(&format!("quotient {arguments} --json")));
        let runs = runs.sorted_by(|a, b| a.wall_seconds.total_cmp(&b.wall_seconds)).collect_vec();
        let median = &runs[RUNS / 2];
        assert_eq!(median.json()["order"], order, "{arguments}");
        let target = target.map_or(String::new(), |seconds| format!("{} ms", seconds * 1e3));
        let (time, memory) = (median.wall_seconds * 1e3, median.peak_megabytes);
        println!("| `{arguments}` | {order} | {time:.1} ms | {memory:.0} MB | {target} |");
    }
}

fn search(code: &str) -> QuotientReport {
    let (mut settings, mut options) = (QuotientSettings::default(), Options::default());
    settings.max_steps = Some(STEPS);
    options.budget = Budget::default().with_memory(1 << 30);
    quotient(&sprague::game(code).expect("a code"), &settings, &options).expect("a quotient")
}

fn print_codes() {
    // Codes with the same figures share a row.
    let mut solved = BTreeMap::<_, Vec<String>>::new();
    let mut unsolved = Vec::new();
    for digits in 1..0o1000 {
        let code = format!("0.{digits:03o}").trim_end_matches('0').to_owned();
        let report = search(&code);
        match report.period.zip(report.preperiod) {
            Some((period, start)) => {
                let figures = (report.order, report.p_portion_size, period, start);
                solved.entry(figures).or_default().push(code);
            }
            None => {
                unsolved.push(format!("{code} ({}: {})", report.pretending.len() - 1, report.order))
            }
        }
    }
    println!("## Solved: {} codes\n", solved.values().map(Vec::len).sum::<usize>());
    println!("| Order | P-portion | Period | From heap | Codes |\n|--:|--:|--:|--:|---|");
    for ((order, losing, period, start), codes) in solved {
        println!("| {order} | {losing} | {period} | {start} | {} |", codes.join(", "));
    }
    println!("\n## Not solved within the limits: {} codes\n", unsolved.len());
    println!("Each has the last heap that was verified, and the order there.\n");
    println!("{}", unsolved.chunks(5).map(|line| line.join(", ")).join(",\n"));
}
