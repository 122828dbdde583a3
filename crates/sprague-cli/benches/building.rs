//! Rounds a second of the semi-random process on one thread, referee included.
//!
//! No program is published to race against. The baseline is the speed stated for plain C++: 3 to 10
//! million rounds a second at n = 10^5, and about 2 million at n = 10^6. `-- long` adds n = 10^7.

mod support;

use std::ops::Range;

/// A property, its flags, and where its mean rounds / n must lie.
const CASES: [(&str, Range<f64>); 10] = [
    ("min-degree:k=1", 0.68815..0.69815),
    ("min-degree:k=2", 1.21474..1.22474),
    ("min-degree:k=3", 1.72664..1.73664),
    ("connected:k=1", 0.999..1.0),
    ("connected:k=2", 1.21474..1.22474),
    ("matching --strategy simple", 1.27195..1.28195),
    ("matching --strategy greedy", 1.19..1.21),
    ("matching", 0.93261..1.07),
    ("hamilton --strategy greedy", 1.72..1.74),
    ("hamilton", 1.26575..1.48),
];

/// n, the trials, and the least rounds a second of the baseline.
const SIZES: [(&str, u32, Option<f64>); 3] =
    [("1e5", 20, Some(3e6)), ("1e6", 4, Some(2e6)), ("1e7", 1, None)];

fn main() {
    let sizes = if support::asked_for("long") { &SIZES[..] } else { &SIZES[..2] };
    println!(
        "| Property | n | Rounds / n | Million rounds a second | Times the baseline | Peak MB |"
    );
    println!("|---|---|---|---|---|---|");
    for ((n, trials, baseline), (property, expected)) in itertools::iproduct!(sizes, CASES) {
        let flags = format!("--n {n} --trials {trials} --threads 1 --json");
        let run = support::sprague(&format!("process {property} {flags}"));
        let field = |name: &str| run.json()[name].as_f64().expect("a number");
        let mean = field("rounds_per_n");
        assert!(expected.contains(&mean), "{property} took {mean} n rounds at n = {n}");
        let speed = field("rounds") * field("trials") / run.cpu_seconds;
        let ratio = baseline.map_or(String::new(), |baseline| format!("{:.1}", speed / baseline));
        let (millions, peak) = (speed / 1e6, run.peak_megabytes);
        println!("| {property} | {n} | {mean:.4} | {millions:.1} | {ratio} | {peak:.0} |");
    }
}
