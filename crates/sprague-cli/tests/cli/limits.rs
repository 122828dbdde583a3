//! Input past each limit of `docs/limits.md` is refused, with the limit.

use crate::run::{Run, command};

fn rules(moves: &str) -> String {
    format!("solve 'game g(n): {moves}' 5")
}

/// The arguments, the standard input, and a part of the message.
fn cases() -> Vec<(String, String, &'static str)> {
    let typed = |arguments: &str, cause| (arguments.to_owned(), String::new(), cause);
    let piped = |arguments: &str, input: String, cause| (arguments.to_owned(), input, cause);
    let nested = |open: &str, inner: &str, close: &str, depth| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let edges = |count: usize| (0..count).map(|v| format!("{v} {}\n", (v + 2) % count)).collect();
    vec![
        typed("solve nim 10^100010", "100,000 digits"),
        typed("solve nim 9^9^9^9", "100,000 digits"),
        piped("solve nim -", " ".repeat((64 << 20) + 1), "64 MiB"),
        piped("values - --to 3", format!("0.{}", "7".repeat(100_001)), "100,000 digits"),
        typed("solve 'S(1..1000001)' 5", "1,000,000"),
        typed("solve all-but:S=5000000 5", "4194304"),
        typed("solve slow-nim:k=1000001 1 2", "1,000,000"),
        typed(&format!("solve '{}'", nested("pass(", "nim(1)", ")", 33)), "32 deep"),
        typed(&format!("canonical '{}'", nested("{", "", "}", 202)), "200 deep"),
        typed("solve hypergraph-nim:edges=0-256 1", "255"),
        typed(&rules(&format!("move {}", nested("(", "n - 1", ")", 60))), "48"),
        typed(&rules("move n - 2 ** 70000"), "65536"),
        typed(&rules("move len(list(1..10^7))"), "two million"),
        typed(&rules("move 70000 * g(n - 1)"), "65536"),
        typed(&rules("move n - 1 if is_prime(2^89 - 1)"), "2^81"),
        typed(&rules("move n - len(divisors(2^70 + 1))"), "too large to factorise"),
        typed("solve 'def f(n) = f(n + 1); game g(n): move f(n)' 5", "deep"),
        typed("solve examples/turtles.game 100001", "100000 coins"),
        piped("solve arc-kayles -", edges(1025), "1024"),
        typed("solve node-kayles queens:33", "1024"),
        typed("solve examples/boards/vertex-or-edge.game complete:70", "2048"),
        typed("solve cram 11x13", "128"),
        typed("solve chomp 100x90 --misere", "8192"),
        typed("solve nimstring 101x100", "10000"),
        typed("moves nimstring queens:84", "65536"),
        typed("solve nimstring 15x15", "250"),
        typed("values kayles --to 2^49 --summary", "2^48"),
        typed("table wythoff --from 2^63 --to 2^63", "2^62"),
        typed("losing nim --heaps 1001 --to 1", "1000"),
        typed("guess kayles --to 2^27", "2^26"),
        typed("guess wythoff --to 20000", "2^28"),
        typed("survey '0.????????'", "10,000,000"),
        typed("process matching --n 2000000002", "2000000000"),
        typed("process matching --n 10 --exact", "at most 9"),
        typed("waiter-client complete:3 --n 8 --b 2 --exact", "at most 7"),
        typed("solve nim 1 --threads 1025", "1024"),
        typed("values 0.007 --to 10^12", "--memory"),
        typed("table wythoff --to 10^6", "--memory"),
        typed("canonical '*1000000'", "--memory"),
        typed("solve chomp 20x21 --misere", "--memory"),
        typed("solve circular-nim:k=2 10^9 5 10^9 7 10^9 1", "--timeout"),
    ]
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let fault = |(arguments, input, cause): (String, String, &str)| {
        let started = std::time::Instant::now();
        let run = Run::of(&mut command(&arguments), &input);
        println!("{:5} ms  {arguments:.70}", started.elapsed().as_millis());
        let is_refused = matches!(run.status, 2 | 3) && run.stderr.contains(cause);
        (!is_refused).then(|| format!("{arguments:.70}: {} {:.300}", run.status, run.stderr))
    };
    let faults: Vec<_> = cases().into_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
