//! Tables from rules, beside plain hand-written Rust for the same game.
//!
//! `cargo bench --bench rules` runs every case, and `-- wythoff` those whose name has that word.
//! Each of our times includes reading and compiling the rules, and each table is compared with the
//! hand-written one.

mod support;

use sprague::{Bounds, Options, TableEntry, Value};
use support::timed;

/// The values that a position's options have, cleared by a stamp.
struct Seen {
    marks: Vec<u32>,
    stamp: u32,
}

impl Seen {
    fn new() -> Self {
        Self { marks: vec![0; 1 << 16], stamp: 1 }
    }

    fn add(&mut self, value: u16) {
        self.marks[usize::from(value)] = self.stamp;
    }

    fn take_mex(&mut self) -> u16 {
        self.stamp += 1;
        self.marks.iter().position(|&mark| mark != self.stamp - 1).unwrap() as u16
    }
}

/// Fills a table in index order; `options` is given the index and the values so far.
fn fill(cells: usize, options: impl Fn(usize, &[u16], &mut Seen)) -> Vec<u16> {
    let (mut values, mut seen) = (vec![0; cells], Seen::new());
    for index in 0..cells {
        options(index, &values, &mut seen);
        values[index] = seen.take_mex();
    }
    values
}

/// Fills two symmetric heaps by their total, for moves that raise one heap, and keeps the square.
fn by_totals(
    to: usize,
    options: impl Fn(usize, usize, (usize, usize), &[u16], &mut Seen),
) -> Vec<u16> {
    let side = 2 * to + 1;
    let (mut values, mut seen) = (vec![0; side * side], Seen::new());
    for total in 0..side {
        for x in 0..=total {
            options(x, total - x, (side, 1), &values, &mut seen);
            options(total - x, x, (1, side), &values, &mut seen);
            values[x * side + total - x] = seen.take_mex();
        }
    }
    values.chunks(side).take(to + 1).flat_map(|row| &row[..=to]).copied().collect()
}

fn aliquot(to: usize) -> Vec<u16> {
    fill(to + 1, |n, values, seen| {
        for d in (1..=n.isqrt()).filter(|&d| (n as u32).is_multiple_of(d as u32)) {
            [d, n / d].into_iter().filter(|&d| d < n).for_each(|d| seen.add(values[n - d]));
        }
    })
}

fn coprime(to: usize) -> Vec<u16> {
    let gcd = |mut a: u32, mut b: u32| {
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a
    };
    fill(to + 1, |n, values, seen| {
        (1..n + 1).filter(|&k| gcd(n as u32, k as u32) == 1).for_each(|k| seen.add(values[n - k]));
    })
}

fn divide(to: usize) -> Vec<u16> {
    fill(to + 1, |n, values, seen| (2..7).filter(|_| n > 0).for_each(|d| seen.add(values[n / d])))
}

fn squares(to: usize) -> Vec<u16> {
    fill(to + 1, |n, values, seen| (1..n.isqrt() + 1).for_each(|k| seen.add(values[n - k * k])))
}

fn fibonacci(to: usize) -> Vec<u16> {
    let side = to + 1;
    fill(side * side, |index, values, seen| {
        let (n, limit) = (index / side, index % side);
        (1..n.min(limit) + 1).for_each(|t| seen.add(values[(n - t) * side + to.min(2 * t)]));
    })
}

fn triangular(to: usize) -> Vec<u16> {
    by_totals(to, |x, y, (down, across), values, seen| {
        for i in 2..x + 1 {
            (1..i).for_each(|j| seen.add(values[(x - i) * down + (y + j) * across]));
        }
    })
}

fn yama(to: usize) -> Vec<u16> {
    by_totals(to, |x, y, (down, across), values, seen| {
        (2..x + 1).for_each(|i| seen.add(values[(x - i) * down + (y + 1) * across]));
    })
}

fn wythoff(to: usize) -> Vec<u16> {
    let side = to + 1;
    fill(side * side, |index, values, seen| {
        let (x, y) = (index / side, index % side);
        for (step, most) in [(side, x), (1, y), (side + 1, x.min(y))] {
            (1..most + 1).for_each(|i| seen.add(values[index - i * step]));
        }
    })
}

/// Three heaps; `most` gives how much may be taken from each of a set of heaps of these sizes.
fn three_heaps(to: usize, most: impl Fn(usize) -> usize) -> Vec<u16> {
    let side = to + 1;
    fill(side.pow(3), |index, values, seen| {
        let (x, y, z) = (index / side / side, index / side % side, index % side);
        let (a, b) = (side * side, side);
        let singles = [(a, x), (b, y), (1, z), (a + b + 1, x.min(y).min(z))];
        let pairs = [(a + b, x.min(y)), (a + 1, x.min(z)), (b + 1, y.min(z))];
        for (step, least) in singles.into_iter().chain(pairs) {
            (1..most(least) + 1).for_each(|k| seen.add(values[index - k * step]));
        }
    })
}

type Plain = fn(usize) -> Vec<u16>;

const WYTHOFF: &str = "game g(x, y): symmetric; move (x - i, y) for i in 1..x; move (x - i, y - i) for i in 1..min(x, y)";

/// The name, the greatest coordinate, the least speed-up aimed at, the plain code and the rules.
const CASES: [(&str, usize, f64, Plain, &str); 11] = [
    ("aliquot", 500_000, 1.0, aliquot, "game g(n): move n - d for d in divisors(n) if d < n"),
    ("coprime", 6000, 1.0, coprime, "game g(n): move n - k for k in 1..n if gcd(n, k) == 1"),
    ("divide", 50_000_000, 1.0, divide, "game g(n): move n // d for d in 2..6 if n > 0"),
    (
        "fibonacci",
        1200,
        1.0,
        fibonacci,
        "game g(n, limit): move (n - t, 2 * t) for t in 1..min(n, limit)",
    ),
    (
        "triangular",
        150,
        1.0,
        triangular,
        "game g(x, y): symmetric; move (x - i, y + j) for i in 2..x for j in 1..i - 1",
    ),
    (
        "three-halves",
        150,
        1.0,
        |to| three_heaps(to, |least| least / 2),
        "game g(h: heaps): move take(h, c, k) for c in subsets(indices(h), 1..3) for k in 1..min(h[i] for i in c) // 2",
    ),
    (
        "three-slow",
        300,
        1.0,
        |to| three_heaps(to, |least| least.min(1)),
        "game g(h: heaps): move take(h, c, 1) for c in subsets(indices(h), 1..3)",
    ),
    ("wythoff", 2047, 50.0, wythoff, WYTHOFF),
    ("yama", 1000, 1.0, yama, "game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x"),
    (
        "three-equal",
        150,
        1.0,
        |to| three_heaps(to, |least| least),
        "game g(h: heaps): move take(h, c, k) for c in subsets(indices(h), 1..3) for k in 1..min(h[i] for i in c)",
    ),
    ("squares", 10_000_000, 2.0, squares, "game g(n): move n - k^2 for k in 1..isqrt(n)"),
];

/// A run of less than so many seconds is repeated.
const BRIEF: f64 = 3.0;

fn main() {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_wanted = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    if is_wanted("process") {
        whole_processes();
    }
    println!(
        "{:<14}{:>10}{:>10}{:>10}{:>10}{:>8}",
        "game", "to", "plain s", "rules s", "speed-up", "aim"
    );
    let mut compiled = Vec::new();
    for (name, to, aim, plain, rules) in CASES.into_iter().filter(|case| is_wanted(case.0)) {
        let mut bounds = Bounds::up_to(to);
        bounds.heaps = rules.contains("heaps").then_some(3);
        let (table, ours) =
            timed(BRIEF, || sprague::table(&sprague::game(rules)?, &bounds, &Options::default()));
        let (expected, theirs) = timed(BRIEF, || plain(to));
        let table = table.expect("the table fits");
        compiled.extend(table.method.contains("compiled").then_some(theirs / ours));
        let entries =
            expected.into_iter().map(|value| TableEntry::Value(Value::from(u64::from(value))));
        assert!(table.entries().eq(entries), "{name} differs");
        println!("{name:<14}{to:>10}{theirs:>10.3}{ours:>10.3}{:>10.2}{aim:>8}", theirs / ours);
    }
    let mean = support::geometric_mean(&compiled);
    println!("Geometric mean of the {} compiled tables: {mean:.2}", compiled.len());
}

fn whole_processes() {
    let commands = [
        ("a small position", format!("solve '{WYTHOFF}' 9 12")),
        ("a small compiled table", format!("table '{}' --to 20", CASES[4].4)),
        (
            "a table of 16 million two-byte values",
            format!("check '{WYTHOFF}' --claim 'grundy >= 0' --to 3999"),
        ),
        ("a chain of 10^8 moves", "solve 'game g(x, y): move (x - 1, y)' 1e8 0".to_owned()),
    ];
    for (what, command) in commands {
        let run = support::sprague(&command);
        println!("{what}: {:.1} ms, {:.0} MB", 1000.0 * run.wall_seconds, run.peak_megabytes);
    }
}
