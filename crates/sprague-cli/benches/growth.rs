//! Each engine at a usual size and at ten times that, beside the growth that its job needs.

mod support;

use itertools::Itertools;

/// What is measured, the arguments with `#` for the size or `@` for so many heaps, the usual size,
/// and the growth in time that ten times the size needs.
const CASES: [(&str, &str, u64, u32); 16] = [
    ("Sparse octal game", "values 0.161 --summary --no-shortcuts --to #", 2_000_000, 10),
    ("Dense octal game", "values 0.007 --summary --to #", 20_000, 100),
    (
        "Hexadecimal game with rising values",
        "values 0.3F --summary --no-shortcuts --to #",
        1_000,
        1000,
    ),
    ("Subtraction set", "values S(2,5,7) --summary --no-shortcuts --to #", 10_000_000, 10),
    ("Values written as CSV", "values kayles --format csv --to #", 300_000, 10),
    ("Search for a period", "period 0.161 --to #", 2_000_000, 10),
    (
        "Compiled rules",
        "values 'game g(n): move n // d for d in 2..6 if n' --summary --to #",
        3_000_000,
        10,
    ),
    ("Table by lines", "check wythoff --no-shortcuts --claim 'grundy >= 0' --to #", 300, 100),
    ("Interpreted walk", "solve 'game g(n): move n - k for k in 1..3' # --plain", 30_000, 10),
    ("Game with cycles", "losing examples/add-or-divide.game --count --from 1 --to #", 20_000, 10),
    ("Winning moves, by digits", "solve kayles 10^# 70 --max-moves 10", 10_000, 100),
    ("Winning moves, by heaps", "solve kayles @", 3_000, 10),
    ("Misère sum, by heaps", "solve kayles @ --misere --max-moves 1", 3_000, 10),
    ("Genus", "genus S(1,3,4) --to #", 20_000, 10),
    ("Node-Kayles on a family", "values node-kayles spider:1,2,n --summary --to #", 300, 10),
    ("Semi-random process", "process matching --trials 1 --n #", 300_000, 10),
];

fn main() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
        .expect("the repository");
    println!(
        "| Work | Size | Time, s | At ten times, s | Growth | Needed |\n|---|---|---|---|---|---|"
    );
    for (work, arguments, size, needed) in CASES {
        let [usual, large] = [size, 10 * size].map(|size| {
            let arguments = arguments.replace('#', &size.to_string());
            let heaps = (1..=size).filter(|_| arguments.contains('@')).join(" ");
            support::sprague(&format!("{} --threads 1", arguments.replace('@', &heaps)))
        });
        let (time, later) = (usual.cpu_seconds, large.cpu_seconds);
        println!("| {work} | {size} | {time:.3} | {later:.2} | {:.0} | {needed} |", later / time);
    }
}
