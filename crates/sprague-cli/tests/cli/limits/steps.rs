//! Each default limit on steps is reached, with the whole table scaled down to keep that quick.

use sprague::Limit;

use super::job::{assert_all, job};
use super::page::{Case, case, hold, numbers, rows};
use crate::run::repository;

/// A row of the page, its limit by name, and questions that reach it.
struct Reaching {
    what: &'static str,
    name: &'static str,
    limit: Limit,
    questions: &'static [&'static str],
}

macro_rules! reaching {
    ($what:literal, $name:ident, $($question:literal),+ $(,)?) => {
        Reaching { what: $what, name: stringify!($name), limit: Limit::$name, questions: &[$($question),+] }
    };
}

/// The limits that a message names.
const NAMED: &[Reaching] = &[
    reaching!("`period` without `--to`", PERIOD, "period 0.007"),
    reaching!("A period, for a heap too large for a table", PERIOD_FOR_HEAP, "solve 0.007 10^15"),
    reaching!(
        "A table that `solve` needs",
        TABLE,
        "solve 0.007 10^7",
        "solve 'game g(n): move n - k for k in 1..n if gcd(n, k) < 3' 10^6",
        "solve circular-nim:k=2 12 13 14 15 16 17",
    ),
    reaching!(
        "The plain solver, a walk of the rules, or a misère sum",
        SEARCH,
        "solve wythoff 3000 4000 --plain",
        "solve 'game g(s: set): move g(s - {k, k + 3}) + g({}) for k in s' '{9001..9040}'",
        "solve 0.07 200 201 --misere",
    ),
    reaching!(
        "The same from a heap over 2^28",
        HUGE_HEAPS,
        "solve circular-nim:k=2 10^9 5 10^9 7 10^9 1",
    ),
    reaching!(
        "A search from rules that looks far too large",
        VAST_SEARCH,
        "solve tiles:tile=oo 3x27",
    ),
    reaching!("One that looks hopeless", HOPELESS_SEARCH, "solve tiles 11x11"),
    reaching!("The engines of i-Mark and Nimstring", CATALOGUE_ENGINE, "solve nimstring 5x5"),
    reaching!(
        "`genus`, `canonical`, `quotient`",
        MISERE,
        "genus 0.07 200",
        "canonical 'kayles(200)'",
        "quotient 0.07",
    ),
    reaching!("`prove`, and counting with an automaton", PROOF, "prove slow-nim:k=3 --heaps 4"),
    reaching!("Each game of a survey without `--to`", SURVEYED_GAME, "survey 0.007 --json"),
    reaching!(
        "A value, or more moves, once the question is answered",
        EXTRA,
        "solve wythoff 2500 3000 --json",
    ),
    reaching!(
        "Each size of table that `guess` tries without `--to`",
        GUESS_TABLE,
        "guess wythoff --plain"
    ),
];

/// The limits that no message names, each with its own case in [`the_page`].
const SILENT: [(&str, &str, Limit); 4] = [
    ("The work on that table before the rest is forecast", "FORECAST", Limit::FORECAST),
    ("The check of each formula that it finds", "GUESS_CHECK", Limit::GUESS_CHECK),
    ("One pass that simplifies or recognises rules", "RULE_ANALYSIS", Limit::RULE_ANALYSIS),
    ("A proof that was not asked for", "UNASKED_PROOF", Limit::UNASKED_PROOF),
];

/// Each limit is scaled to about this many steps.
const STEPS: f64 = 3e6;

fn reached(reaching: &'static Reaching, question: &'static str) -> Case {
    case(reaching.what, move |row| {
        let run = job(question).scaled(STEPS / reaching.limit.steps as f64).run();
        run.has_status(&[0, 3]).and(run.says(&format!("limit of {STEPS} steps")))?;
        row.remedy_is_in(&run)
    })
}

#[test]
fn the_page() {
    let named =
        NAMED.iter().flat_map(|it| it.questions.iter().map(move |asked| reached(it, asked)));
    let forecast = case(SILENT[0].0, |row| {
        let table = job("solve 'game g(n): move n - k for k in 1..n if gcd(n, k) < 3' 3000");
        let run = table.clone().scaled(1e-5).run();
        run.says("would pass the limit").and(row.remedy_is_in(&run))?;
        table.scaled(1e-5).with("--timeout 600").run().has_status(&[0])
    });
    let check = case(SILENT[1].0, |_| {
        let guess = job("guess nim --heaps 2 --json").scaled(1e-5);
        let run = guess.run();
        run.has_status(&[0]).and(run.require(!run.stdout.contains("\"claim\""), "no formula"))?;
        guess.with("--to 30").run().says("\"claim\"")
    });
    let analysis = case(SILENT[2].0, |_| {
        // Only as a code is the answer by a period.
        let question = job("solve 'game g(n): move n - k for k in 1..3' 10^5 --timeout 600");
        question.run().says("period 4")?;
        let run = question.scaled(1e-9).run();
        run.says("Grundy value: 0").and(run.require(!run.stdout.contains("period"), "no period"))
    });
    let proof = case(SILENT[3].0, |_| {
        let count = job("losing nim --heaps 3 --to 10^18 --count");
        count.run().says("automaton")?;
        count.scaled(1e-6).run().has_status(&[3])
    });
    hold("Steps", named.chain([forecast, check, analysis, proof]));
}

#[test]
fn the_page_gives_the_whole_table() {
    let all = || NAMED.iter().map(|it| (it.what, it.name, it.limit)).chain(SILENT);
    let table = repository().join("crates/sprague-core/src/meter/limit.rs");
    let table = std::fs::read_to_string(table).unwrap();
    let names = table.split("pub const ").filter_map(|item| item.split_once(": Self ="));
    let names = itertools::sorted(names.map(|(name, _)| name));
    assert_eq!(names.as_slice(), itertools::sorted(all().map(|(_, name, _)| name)).as_slice());

    let rows = rows();
    for (what, _, limit) in all() {
        let stated = &rows.iter().find(|row| row.what == what).expect(what).limit;
        let unit = if stated.ends_with(" billion") { 1_000_000_000 } else { 1_000_000 };
        assert!(stated.ends_with("illion"), "{what}");
        assert_eq!(numbers(stated)[0].parse::<u64>().unwrap() * unit, limit.steps, "{what}");
    }
}

#[test]
fn a_time_lifts_a_limit_and_a_bad_scale_is_refused() {
    let search = job("solve wythoff 30 40 --plain");
    let bad = ["", "0", "-1", "fast", "inf", "nan"].map(|scale| search.clone().scaled(scale).run());
    let search = search.scaled(1e-6);
    assert_all([
        search.run().has_status(&[3]),
        search.with("--timeout 600").run().has_status(&[0]),
    ]);
    assert_all(bad.iter().map(|run| run.has_status(&[2]).and(run.says("SPRAGUE_STEP_SCALE"))));
}

#[test]
fn a_finite_game_is_not_said_to_be_endless() {
    let growing = "solve 'game g(s: set): move s | {k} for k in 1..22 if k not in s' '{}'";
    let jobs = [
        job("solve 'game g(n): move kayles(1000) + kayles(999)' 1"),
        job(growing).scaled(0.01),
        job(growing).with("--timeout 0.3"),
        job(growing).with("--memory 10MB"),
    ];
    assert_all(jobs.iter().map(|job| {
        let run = job.run();
        let says_what_ran_out = run.status == Some(3) && run.stderr.contains("limit");
        run.require(run.status == Some(0) || says_what_ran_out, "an answer, or what ran out")?;
        run.require(!run.stderr.contains("never end"), "no word of endless play")
    }));
}
