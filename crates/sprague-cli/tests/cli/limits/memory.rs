//! `--memory` bounds the peak of a whole question, and no allocation aborts the process.

use std::sync::LazyLock;

use super::job::{Job, Verdict, assert_all, job};

/// The peak of a question that holds next to nothing, but uses the rule compiler and the search.
static PROGRAM: LazyLock<u64> = LazyLock::new(|| {
    let rules = "table 'game g(x, y): move (x - i, y + 1) for i in 2..x' --to 300 --memory 2MB";
    job(rules).run().peak.max(job("solve cram 4x5").run().peak)
});

/// The job is answered or stopped within its memory. One that would go on within it is ended by the clock.
fn stays_within(megabytes: u64, job: Job) -> Verdict {
    let run = job.with(&format!("--memory {megabytes}MB")).run();
    let most = megabytes * 1_200_000 + *PROGRAM;
    run.has_status(&[0, 3]).and(run.require(run.peak <= most, format!("at most {most} bytes")))
}

/// The job needs more, so this also shows that the limit was reached.
fn runs_out(megabytes: u64, job: Job) -> Verdict {
    let run = job.with(&format!("--memory {megabytes}MB")).run();
    let most = megabytes * 1_200_000 + *PROGRAM;
    run.has_status(&[3])?;
    run.says("memory limit").and(run.require(run.peak <= most, format!("at most {most} bytes")))
}

#[test]
fn a_position_with_very_many_options_stays_within_the_memory() {
    let kayles = ["kayles(3)"; 200].join(", ");
    assert_all([
        stays_within(100, job("solve exact-nim:k=7 2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17")),
        stays_within(100, job(format!("solve 'selective({kayles}) + *1'"))),
        stays_within(50, job("solve 'game g(n): move 60000 * g(n-1)' 3 --misere --timeout 1")),
    ]);
}

#[test]
fn every_kind_of_work_stops_within_the_memory() {
    let sets = "'game g(s: set): move g(s - {k, k + 3}) + g({}) for k in s' '{9001..9040}'";
    assert_all([
        runs_out(20, job("values 0.007 --to 10^8")),
        runs_out(20, job("table wythoff --to 10^4")),
        runs_out(
            20,
            job("solve 'game g(x, y): move (x - 1, y); move (x, y - 1)' 3000 4000 --plain"),
        ),
        runs_out(20, job(format!("solve {sets}"))),
        runs_out(20, job("solve 'game g(n): move 2 * n; move 2 * n + 1' 1 --timeout 600")),
        runs_out(20, job("canonical 'kayles(200)'")),
        runs_out(20, job("moves nim 10^9 --max-moves 10^8")),
        runs_out(20, job("solve nim -").reading("7 ".repeat(4_000_000))),
        runs_out(20, job("process matching --n 10^7")),
        stays_within(20, job("solve cram 8x9 --threads 2 --timeout 1")),
    ]);
}

#[test]
fn a_table_with_no_room_to_compile_its_rules_says_so() {
    let rules =
        "game g(a, b, c, d, e): symmetric; move (a - i, b - i, c, d, e) for i in 1..a if i != b";
    let run =
        job(format!("check '{rules}' --claim 'grundy >= 0' --to 20 --memory 5MB --timeout 2"))
            .run();
    assert_all([
        run.has_status(&[3]),
        run.says("of 4084101 positions"),
        run.says("room to compile"),
    ]);
}

/// It is true, but its automaton has millions of states.
pub const VAST_CLAIM: &str = "1000003 * x != 999983 * y + 7 or x > 0";

/// A certificate that is sound as far as its claim, of a game with no move.
pub fn certificate_of(claim: &str) -> String {
    format!(
        r#"{{"format":"sprague-proof","version":1,"rules":"game g(x, y): move (x, -1)",
        "parameters":[],"heaps":1,"sum":[],"misere":false,"claim":"{claim}","names":[],
        "system":{{"base":2}},"coordinates":2,"has_games":false,"has_values":false,"ranking":[],
        "states":[[true,0]],"tests":[]}}"#
    )
}

#[test]
fn a_proof_and_its_check_stop_within_the_memory() {
    let jobs = [VAST_CLAIM, "x != 3^19000 + y or x > 0"].map(|claim| {
        [
            job(format!("prove yama --claim '{claim}'")),
            job("verify FILE.json").reading(certificate_of(claim)),
        ]
    });
    assert_all(jobs.into_iter().flatten().map(|job| runs_out(20, job)));
}

#[test]
fn the_parts_of_a_sum_share_the_memory() {
    // Each of these tables fits, and all together do not.
    let parts: Vec<_> = (2..=13).map(|k| format!("subtraction:S=1,{k}(2000000)")).collect();
    let sum = job(format!("solve '{}' --no-shortcuts --value-only", parts.join(" + ")));
    assert_all([stays_within(12, sum)]);
}

#[test]
fn the_system_lowers_the_limit_and_is_named() {
    let questions =
        ["values kayles --to 5e8", "values 'game g(n): move nim(10^9) if n < 10^9' --to 3"];
    let settings = itertools::iproduct!(questions, ["-v", "-d"], ["", "--memory 100GB"]);
    assert_all(settings.map(|(question, resource, flags)| {
        let run = job(question).with(flags).ulimit(&format!("{resource} 400000")).run();
        // The second needs no large table, and may be answered.
        if question.contains("nim(") && run.status == Some(0) {
            return run.says("0: 0 0 0 0");
        }
        run.has_status(&[3]).and(run.says(&format!("`ulimit {resource}` of 390.6 MiB")))
    }));
}

#[test]
fn work_that_grows_is_stopped_before_the_system_stops_it() {
    let under_ulimit = |question: &str| job(question).ulimit("-v 250000").run();
    let listing = under_ulimit("moves nim 10^9 --max-moves 10^8 --memory 100GB");
    assert_all([
        listing.has_status(&[3]).and(listing.says("`ulimit -v`")),
        under_ulimit("survey '0.?7' --to 1000 --threads 64").has_status(&[0]),
        under_ulimit("process matching --n 10^4 --trials 64 --threads 64").has_status(&[0]),
    ]);
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error_that_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let command = format!("values kayles --to 1e5 -o '{}'", folder.path().join("v.csv").display());
    assert_all([job(command).ulimit("-f 10").run().has_status(&[2])]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
