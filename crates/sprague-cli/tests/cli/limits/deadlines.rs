//! `--timeout`, Ctrl-C and SIGTERM hold within a second in every phase.
//!
//! The second is one of processor time on one thread, so a loaded machine fails nothing.

use itertools::Itertools;
use rustix::process::Signal;

use super::job::{Job, Verdict, assert_all, job};
use super::memory::{VAST_CLAIM, certificate_of};

/// The work is stopped after this many seconds.
const DEADLINE: f64 = 0.3;
const MARGIN: f64 = 1.0;

/// The job ends within the margin of a deadline and of each signal. With `must_be_stopped` it may
/// not end by itself before them.
fn stops(job: &Job, must_be_stopped: bool) -> [Verdict; 3] {
    let job = job.with("--threads 1");
    let timed = || {
        let run = job.with(&format!("--timeout {DEADLINE}")).run();
        run.require(run.seconds <= DEADLINE + MARGIN, "an end within a second of the deadline")?;
        match must_be_stopped {
            true => run.has_status(&[3]).and(run.says("time limit")),
            false => run.has_status(&[0, 3]),
        }
    };
    let signalled = |signal| {
        let mut running = job.with("--timeout 600").start();
        let mut sent = None;
        while sent.is_none() && running.goes_on() {
            sent = Some(running.seconds()).filter(|&seconds| seconds >= DEADLINE);
        }
        sent.inspect(|_| running.signal(signal));
        let run = running.finish();
        let latest = sent.unwrap_or(DEADLINE) + MARGIN;
        run.require(run.seconds <= latest, format!("an end within a second of {signal:?}"))?;
        run.has_status(if must_be_stopped { &[130] } else { &[0, 3, 130] })
    };
    [timed(), signalled(Signal::INT), signalled(Signal::TERM)]
}

/// Large input may be dealt with before the deadline, which is as good as stopping.
#[test]
fn while_reading() {
    let edges = (0..3_000_000).map(|at| format!("{} {}\n", at % 3000, 3000 + at / 3000)).join("");
    let jobs = [
        job("solve node-kayles FILE.txt").reading(edges),
        job("solve nim -").reading("997 5 64 31 2 ".repeat(2_000_000)),
    ];
    assert_all(jobs.iter().flat_map(|job| stops(job, false)));
}

#[test]
fn while_compiling() {
    let rules = |count: u32| {
        let moves = (1..=count).map(|k| format!("move (x - {k}, y) if (x + y) % {} == 0", k + 1));
        format!("game g(x, y):\n    {}\n", moves.format("\n    "))
    };
    // The longer file is slow to read; the shorter is short enough to become machine code.
    let jobs = [60_000, 2_000].map(|count| job("table FILE.game --to 3000").reading(rules(count)));
    assert_all(jobs.iter().flat_map(|job| stops(job, true)));
}

#[test]
fn while_searching() {
    let questions = [
        "period 0.007",
        "solve cram 9x9",
        "solve wythoff 30000 40000 --plain",
        "solve 'game g(n): move n - k for k in 1..n if gcd(n, k) < 3' 10^6",
        "solve 'game g(n): move 60000 * g(n-1)' 30000 --misere",
        "quotient 0.07",
        "quotient geography 'path:n at 0' --to 10^5",
        "survey '0.0??7' --to 10^8",
        "process hamilton --n 10^6 --trials 1000",
    ];
    assert_all(questions.iter().flat_map(|question| stops(&job(*question), true)));
}

#[test]
fn while_proving_and_checking() {
    let jobs = [
        job("prove slow-nim:k=3 --heaps 5"),
        job(format!("prove yama --claim '{VAST_CLAIM}'")),
        job("verify FILE.json").reading(certificate_of(VAST_CLAIM)),
    ];
    assert_all(jobs.iter().flat_map(|job| stops(job, true)));
}

#[test]
fn while_listing() {
    let parts = (1000..4600).map(|heap| format!("kayles({heap})")).join(" + ");
    let jobs = [
        job(format!("solve '{parts} + *1' --max-moves 20000")),
        job("moves nim 10^9 --max-moves 10^8"),
    ];
    assert_all(jobs.iter().flat_map(|job| stops(job, true)));
}

#[test]
fn while_a_pipe_is_silent() {
    let mut command = crate::run::command("solve nim - --timeout 0.2");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
