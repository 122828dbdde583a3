//! Cram and Chomp beside igsolve, and Node-Kayles on the queens graph.
//!
//! `cargo bench --bench boards` takes two minutes, and `-- long` adds three boards and 25
//! minutes. With `-- methods` igsolve's other methods are tried too. With `-- published` the
//! benchmark instead checks every row of the published table that `SPRAGUE_DATA` holds, allowing
//! each a minute.

mod support;

use std::path::Path;
use std::process::Command;

use support::{
    Measured, asked_for, geometric_mean, measure_to, peer, quoted, sprague, sprague_with_avx2,
    timed,
};

/// Rows, columns and the nimber.
const CRAM: [(u32, u32, u64); 8] =
    [(5, 7, 1), (3, 13, 2), (4, 9, 1), (5, 8, 1), (3, 15, 1), (5, 9, 1), (6, 7, 5), (3, 16, 4)];
/// The boards of the quick form.
const SMALL_BOARDS: usize = 5;
const LARGER_CRAM: [(&str, u64); 2] = [("5x8", 1), ("5x9", 1)];
/// A run of less than so many seconds is repeated.
const BRIEF: f64 = 10.0;
/// igsolve is stopped after so many seconds, and the ratio is then a lower bound.
const PATIENCE: f64 = 600.0;
const TIMED_OUT: i32 = 124;

fn main() {
    if asked_for("published") {
        return published();
    }
    let igsolve = peer("igsolve", "0.1.2");
    cram(&igsolve);
    threads();
    chomp(&igsolve);
    let queens = solve("node-kayles queens:14 --threads 2", 0);
    println!("Queens 14x14, two threads: {:.1} s (baseline: 20 s)", queens.wall_seconds);
}

fn solve(arguments: &str, nimber: u64) -> Measured {
    solve_by(sprague, arguments, nimber)
}

fn solve_by(sprague: fn(&str) -> Measured, arguments: &str, nimber: u64) -> Measured {
    let run = sprague(&format!("solve {arguments} --value-only --json"));
    assert_eq!(run.json()["grundy"], nimber, "{arguments}");
    run
}

fn best_of(run: impl Fn() -> Measured) -> f64 {
    timed(BRIEF, run).1
}

/// The time of igsolve's fastest way. The first is the one that was found to be fastest.
fn best_peer(igsolve: &Path, ways: &[&str], board: &str, nimber: u64) -> f64 {
    let time = |way: &&str| {
        let seconds = best_of(|| {
            let limited = format!("{PATIENCE} {} {way} {board}", quoted(igsolve));
            let run = measure_to(&[0, TIMED_OUT], Path::new("timeout"), &limited);
            let expected = format!("initial position: {nimber}\n");
            let is_right = String::from_utf8_lossy(&run.stdout).contains(&expected);
            assert!(is_right || run.wall_seconds >= PATIENCE, "{way} {board}");
            run
        });
        if asked_for("methods") {
            println!("  igsolve {way} {board}: {seconds:.2} s");
        }
        seconds
    };
    ways.iter()
        .take(if asked_for("methods") { ways.len() } else { 1 })
        .map(time)
        .fold(f64::MAX, f64::min)
}

fn cram(igsolve: &Path) {
    let ways = [
        "--tt hash-map -m br-asp-set cram",
        "--tt hash-map -m lvb cram",
        "--tt succinct --tt_size 1 cram",
    ];
    println!("Cram, one thread    igsolve   sprague   ratio  with AVX2");
    let boards = if asked_for("long") { &CRAM[..] } else { &CRAM[..SMALL_BOARDS] };
    let ratios = boards.iter().map(|&(rows, columns, nimber)| {
        let theirs = best_peer(igsolve, &ways, &format!("-r {rows} -c {columns}"), nimber);
        let board = format!("{rows}x{columns}");
        let arguments = format!("cram {board} --threads 1");
        let [ours, with_avx2] = [sprague, sprague_with_avx2]
            .map(|sprague| best_of(|| solve_by(sprague, &arguments, nimber)));
        let (ratio, avx2) = (theirs / ours, theirs / with_avx2);
        let bound = if theirs >= PATIENCE { "  at least" } else { "" };
        println!("{board:16} {theirs:8.2} s {ours:7.3} s {ratio:7.1} {avx2:10.1}{bound}");
        (ratio, avx2)
    });
    let (best, avx2): (Vec<_>, Vec<_>) = ratios.unzip();
    let (best, avx2) = (geometric_mean(&best), geometric_mean(&avx2));
    println!("Geometric mean: {best:.1}, and {avx2:.1} with AVX2 (target: 8)\n");
}

fn threads() {
    println!("Cram             one thread       two   ratio (target: 1.7)");
    for (board, nimber) in LARGER_CRAM {
        let time =
            |threads| best_of(|| solve(&format!("cram {board} --threads {threads}"), nimber));
        let (one, two) = (time(1), time(2));
        println!("{board:16} {one:8.2} s {two:7.2} s {:7.2}", one / two);
    }
    println!();
}

fn chomp(igsolve: &Path) {
    let ways = ["chomp-sl", "chomp", "--tt hash-map chomp", "--tt hash-map chomp-sl"];
    let theirs = best_peer(igsolve, &ways, "-r 12 -c 12", 41);
    let ours = best_of(|| solve("chomp 12x12 --threads 1", 41));
    println!(
        "Chomp 12x12: igsolve {theirs:.2} s, sprague {ours:.3} s, ratio {:.0} (target: 10)",
        theirs / ours
    );
    let large = sprague("solve chomp 16x16 --value-only --memory 1GB --json");
    let (nimber, seconds, megabytes) =
        (&large.json()["grundy"], large.wall_seconds, large.peak_megabytes);
    println!(
        "Chomp 16x16: nimber {nimber} in {seconds:.0} s and {megabytes:.0} MB (target: 1000 MB)"
    );
}

/// Once a board takes too long, the wider boards with as many rows are tried only by theorem.
fn published() {
    let folder = std::env::var_os("SPRAGUE_DATA").expect("SPRAGUE_DATA names the public data");
    let table = std::fs::read_to_string(Path::new(&folder).join("published/boards.tsv"));
    let (mut reproduced, mut too_long) = (0, Vec::<(String, String)>::new());
    for row in table.expect("the table can be read").lines().skip(1) {
        let [kind, size, nimber, ..] = row.split('\t').collect::<Vec<_>>()[..] else { continue };
        let (game, position) = match kind {
            "cram" | "chomp" => (kind, size.to_owned()),
            _ => ("node-kayles", format!("{}:{size}", kind.trim_start_matches("node-kayles-"))),
        };
        let series = format!("{kind} {}", size.split('x').next().unwrap_or(size));
        let seconds = if too_long.iter().any(|(slow, _)| *slow == series) { "1" } else { "60" };
        let mut command = Command::new(env!("CARGO_BIN_EXE_sprague"));
        command.args(["solve", game, &position, "--value-only", "--json", "--timeout", seconds]);
        let started = std::time::Instant::now();
        let output = command.output().expect("the program runs");
        let report = (output.status.code() != Some(3))
            .then(|| serde_json::from_slice::<serde_json::Value>(&output.stdout).expect("JSON"));
        // A mirror strategy can give the winner of a board whose nimber is out of reach.
        let Some(report) = report.filter(|report| report["stopped"].is_null()) else {
            too_long.push((series, format!("{kind} {size}")));
            continue;
        };
        assert_eq!(report["grundy"].to_string(), nimber, "{game} {position}");
        reproduced += 1;
        if started.elapsed().as_secs() > 0 {
            println!("{kind} {size}: {nimber} in {:.0} s", started.elapsed().as_secs_f64());
        }
    }
    let too_long: Vec<_> = too_long.into_iter().map(|(_, board)| board).collect();
    println!("{reproduced} rows reproduced. Over a minute: {}", too_long.join(", "));
}
