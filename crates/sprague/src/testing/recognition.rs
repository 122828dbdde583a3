//! A code is recognised only if it has exactly the options of the rules.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use crate::catalogue::take_and_break::code_game;
use crate::{AnyGame, Budget, Natural, game};

fn options(game: &AnyGame, heap: u64) -> BTreeSet<Vec<Natural>> {
    let mut found = BTreeSet::new();
    let listed = game.at_numbers(&[heap]).unwrap().each_move(&Budget::default(), |option| {
        let heaps = option.to.iter().filter_map(|part| part.heap()).filter(|heap| !heap.is_zero());
        found.insert(heaps.sorted().collect());
        Ok(())
    });
    listed.map(|_| found).unwrap()
}

fn code_of(moves: &str) -> Option<String> {
    let rules = game(&format!("game g(n): {moves}")).unwrap_or_else(|error| panic!("{error}"));
    let code = rules.code()?;
    let same = code_game(code.clone());
    for heap in 0..24 {
        assert_eq!(options(&rules, heap), options(&same, heap), "{moves} as {code} at {heap}");
    }
    Some(code.to_string())
}

#[test]
fn the_usual_ways_to_write_a_code_are_recognised() {
    let cases = [
        ("move n - k for k in {1, 3, 4}", "0.3033"),
        ("move n - k for k in 1..min(n, 3)", "0.333"),
        ("move k for k in 0..n - 1", "0.[3]"),
        ("move n - k for k in 1..n if k not in {1, 3}", "0.030[3]"),
        ("move n - k for k in 1..n if k % 2 == 1", "0.[30]"),
        ("move n - 1 if n > 1; move nothing if n == 2; move 0 if n == 3", "0.211"),
        ("move g(a) + g(n - t - a) for t in 1..2 for a in 0..n - t", "0.77"),
        ("move g(i - 1) + g(n - i - 1) for i in 1..n - 1", "0.07"),
        ("move g(a) + g(n - 1 - a) for a in 1..n - 1", "0.6"),
        ("move g(a) + g(n - a) for a in 1..n - 1 if 2 * a != n", "grundy"),
        ("move g(a) + g(n - a) for a in 1..(n - 1) // 2", "grundy"),
        ("move k for k in 0..n - 1; move g(a) + g(n - a) for a in 1..n // 2", "4.[3]"),
        ("move sum(g(a) for a in p) for p in partitions(n - 1, 3)", "0.8"),
        ("end if n == 0; move n - 1", "0.3"),
    ];
    for (moves, code) in cases {
        assert_eq!(code_of(moves).as_deref(), Some(code), "{moves}");
    }
    assert!(code_of("move n - k for k in {j^2 for j in 1..40}").is_some());
    assert_eq!(code_of("move n - k for k in {j^2 for j in 1..n}"), None);
}

#[test]
fn rules_that_only_start_like_a_code_are_not_one() {
    for moves in [
        "move n - 1 if n != 10^6",
        "move n - 1; move n - 2 if n < 10^6",
        "move n - 1; forbid n == 999",
    ] {
        assert_eq!(code_of(moves), None, "{moves}");
    }
}

#[test]
fn random_rules_have_the_options_of_their_code() {
    let mut rng = Rng::with_seed(4);
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let mut recognised = 0;
    for _ in 0..1500 {
        let amounts = pick(&["{0}", "{1}", "{2, 5}", "1..n", "2..n - 1", "1..n // 2", "0..15"]);
        let ranges = [
            "0..n - t",
            "1..n - t",
            "1..n - t - 1",
            "0..(n - t) // 2",
            "1..(n - t - 1) // 2",
            "2..n",
            "0..1",
        ];
        let (option, loops) = match pick(&["0", "1", "2", "2", "3"]) {
            "0" => (pick(&["nothing", "0"]), " for a in {1}".to_owned()),
            "1" => ("n - t", " for a in {1}".to_owned()),
            "2" => ("g(a) + g(n - t - a)", format!(" for a in {}", pick(&ranges))),
            _ => (
                "g(a) + g(b) + g(n - t - a - b)",
                format!(" for a in {} for b in {}..n", pick(&ranges), pick(&["0", "1", "a"])),
            ),
        };
        let condition = pick(&[
            "true",
            "true",
            "true",
            "n > t",
            "n == t",
            "n != t",
            "n > t + 1",
            "t != 2",
            "t % 3 != 1",
            "t < 4 or t > 6",
            "2 * a != n - t",
            "2 * a >= n - t",
            "a != 0",
            "a < n - t",
            "t % a == 0",
            "n > 3",
        ]);
        let moves = format!(
            "move {option} for t in {amounts}{loops} if {}",
            condition.replace("% a", "% (a + 1)")
        );
        recognised += usize::from(code_of(&moves).is_some());
    }
    assert!(recognised > 200, "{recognised}");
}
