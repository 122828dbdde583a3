//! Whole certificates, with each flaw that they can have.

use std::path::Path;

use itertools::Itertools;
use sprague_core::Budget;

use crate::proof::{Certificate, System};
use crate::verify_stream;

/// A certificate in base 2 whose automaton accepts the tuples of `tracks` numbers with nim-sum 0.
fn nim_sum(rules: &str, coordinates: usize, has_values: bool) -> Certificate {
    let tracks = coordinates + usize::from(has_values);
    let next =
        |track: usize, parity: usize| if track == tracks { parity } else { 2 + 2 * track + parity };
    let test = |(track, parity): (usize, usize)| {
        (track, vec![next(track + 1, parity), next(track + 1, 1 - parity)])
    };
    Certificate {
        rules: rules.to_owned(),
        parameters: Vec::new(),
        heaps: coordinates,
        sum: Vec::new(),
        misere: false,
        claim: None,
        names: Vec::new(),
        system: System::Base(2),
        coordinates,
        has_games: false,
        has_values,
        ranking: vec![vec![1; coordinates]],
        states: vec![(true, 2), (false, 1)],
        tests: (0..tracks).cartesian_product(0..2).map(test).collect(),
    }
}

const NIM: &str = "game nim(h: heaps): move take(h, i, t) for i in indices(h) for t in 1..h[i]";

fn flaw(certificate: &Certificate) -> String {
    let mut text = Vec::new();
    certificate.write(&mut text).unwrap();
    let verification = verify_stream(&text[..], Path::new("the file"), &Budget::default());
    verification.map_or_else(|error| error.to_string(), |it| it.flaw.unwrap_or_default())
}

#[test]
fn bouton_holds_and_every_change_to_it_is_noticed() {
    let claim = |text: &str, it: Certificate| Certificate { claim: Some(text.to_owned()), ..it };
    assert_eq!(flaw(&claim("P == (nim_sum(h) == 0)", nim_sum(NIM, 4, false))), "");
    assert_eq!(
        flaw(&claim("grundy == grundy(h[1], h[0]) and N == (grundy > 0)", nim_sum(NIM, 2, true))),
        ""
    );
    let splits =
        "game g(n): move k for k in 0..n - 1; move g(a) + 3 * g(n - 1 - a) for a in 0..n - 1";
    assert_eq!(flaw(&nim_sum(splits, 1, true)), "");
    assert_eq!(flaw(&nim_sum("game g(n): move k for k in {n - 1, 0..n - 2}", 1, true)), "");

    let good = nim_sum(NIM, 3, false);
    let with_rule = |rule: &str| Certificate { rules: format!("{NIM}; {rule}"), ..good.clone() };
    let bad = [
        (claim("P == (nim_sum(h) == 0 and h[0] != 10^30)", good.clone()), "claim does not follow"),
        (claim("N(h[0] - 1, 1, 0) or h[0] == 2", good.clone()), "has no value"),
        (claim("grundy == 0", good.clone()), "cannot read this claim"),
        (claim("P == (h[0] * h[1] == 0)", good.clone()), "cannot read this expression"),
        (claim("P(popcount(h[0]), h[0], 0)", good.clone()), "count of digits"),
        (with_rule("move [0, 0, 0] if h == [10^20, 10^20, 0]"), "does not follow from the options"),
        (with_rule("end if h == [10^20, 0, 0]"), "does not follow from the options"),
        (with_rule("forbid h == [5, 5, 0]"), "does not follow from the options"),
        (with_rule("move nothing if h == [1, 2, 3]"), "does not follow from the options"),
        (with_rule("move put(h, 0, h[0] + 1) if h[0] == 10^9"), "does not lower the rank"),
        (with_rule("move take(h, 0, 1) again"), "cannot read this move"),
        (with_rule("move 2 * nim(take(h, 0, 1))"), "a sum needs values"),
        (Certificate { misere: true, ..good.clone() }, "does not follow from the options"),
        (Certificate { ranking: vec![vec![1, 1, 0]], ..good.clone() }, "does not lower the rank"),
        (
            Certificate { ranking: vec![vec![1, 1, 1], vec![0, -1, 0]], ..good.clone() },
            "fall for ever",
        ),
        (
            Certificate { ranking: vec![vec![1, 1, 1], vec![-1, 0, 0]], ..good.clone() },
            "fall for ever",
        ),
        (Certificate { heaps: 4, ..good.clone() }, "too few tracks"),
        (Certificate { states: vec![(true, 3), (false, 1)], ..good.clone() }, "leading zeros"),
        (Certificate { states: vec![(true, 99), (false, 1)], ..good.clone() }, "not well formed"),
        (Certificate { states: Vec::new(), ..good.clone() }, "not well formed"),
        (Certificate { ranking: vec![vec![1, 1]], ..good.clone() }, "not well formed"),
        (Certificate { ranking: vec![vec![1; 3], vec![1]], ..good.clone() }, "not well formed"),
        (Certificate { heaps: 64, ..good.clone() }, "not well formed"),
        (Certificate { sum: vec!["x".to_owned()], ..good.clone() }, "not well formed"),
        (Certificate { misere: true, ..nim_sum(NIM, 1, true) }, "does not follow from the options"),
        (Certificate { tests: vec![(0, vec![2, 2])], ..good.clone() }, "not well formed"),
        (Certificate { tests: vec![(3, vec![0, 1])], ..good.clone() }, "not well formed"),
        (Certificate { system: System::Ostrowski(vec![0]), ..good.clone() }, "not well formed"),
        (Certificate { system: System::Ostrowski(Vec::new()), ..good.clone() }, "not well formed"),
        (nim_sum(&format!("{NIM}; win if h[0] == 9"), 1, true), "leaves no value"),
        (with_rule("move sum(nim(take(h, 0, t)) for t in 1..h[0])"), "cannot read this move"),
        (with_rule("move h[1] * nim(take(h, 0, 1))"), "cannot read this move"),
        (Certificate { system: System::Base(3), ..good.clone() }, "not well formed"),
        (
            nim_sum(&splits.replace("3 * g(n - 1 - a)", "g(n - a) if a > 0 else nothing"), 1, true),
            "does not follow",
        ),
    ];
    for (certificate, cause) in &bad {
        assert!(
            flaw(certificate).contains(cause),
            "{cause}: {} in {certificate:?}",
            flaw(certificate)
        );
    }
    // The second test is never reached.
    for (test, digit) in [0, 2, 3, 4, 5].into_iter().cartesian_product(0..2) {
        let mut changed = good.clone();
        changed.tests[test].1[digit] ^= 1;
        assert_ne!(flaw(&changed), "", "{test} {digit}");
    }
}

#[test]
fn an_automaton_on_one_track_is_held_to_the_same_form() {
    let (states, tests) = (vec![(true, 1), (true, 1)], Vec::new());
    let all = Certificate { states, tests, ..nim_sum("game g(n): move n - 1 if n < 0", 1, false) };
    assert_eq!(flaw(&Certificate { ranking: Vec::new(), ..all.clone() }), "");
    let of_even_length = Certificate { states: vec![(true, 1), (false, 0)], ..all.clone() };
    assert!(flaw(&of_even_length).contains("leading zeros"));
    let no_track = Certificate { coordinates: 0, ranking: Vec::new(), ..all.clone() };
    let stray_test = Certificate { tests: vec![(1, vec![0, 1])], ..all };
    assert!([no_track, stray_test].iter().all(|it| flaw(it).contains("not well formed")));
}

#[test]
fn a_claim_is_about_starting_positions_unless_it_names_a_later_coordinate() {
    let rules = "game g(x, y = 3): move (k, y) for k in 0..x - 1; move (x, k) for k in 0..y - 1";
    let claim = |text: &str| {
        flaw(&Certificate { claim: Some(text.to_owned()), ..nim_sum(rules, 2, false) })
    };
    assert_eq!([claim("P == (x == 3) and P(3)"), claim("P == (x == y)")], ["", ""]);
    assert!(claim("y == 3").contains("claim does not follow"));
    // It is never about a position that the rules forbid.
    let (rules, claim) = (format!("{rules}; require y <= 7"), Some("y <= 7".to_owned()));
    assert_eq!(flaw(&Certificate { claim, ..nim_sum(&rules, 2, false) }), "");
}

#[test]
fn a_claim_about_one_heap_may_ask_about_several() {
    let one_heap = nim_sum("game g(n): move k for k in 0..n - 1", 1, true);
    let claim = |text: &str, it: &Certificate| {
        flaw(&Certificate { claim: Some(text.to_owned()), ..it.clone() })
    };
    for text in ["P(n, n) and N(n, n + 1)", "grundy(n, 5, 2 * n) == n xor 5 xor 2 * n"] {
        assert_eq!(claim(text, &one_heap), "", "{text}");
    }
    for text in ["P(n, n, n)", "N(n, 10^20)", "grundy(n, 1) == n + 1", "D(n, n)"] {
        assert!(claim(text, &one_heap).contains("claim does not follow"), "{text}");
    }
    assert!(claim("P(n, n - 1)", &one_heap).contains("has no value"));
    // These numbers are one position, and in misère play values do not add.
    assert!(claim("P(h[0], h[0])", &nim_sum(NIM, 1, true)).contains("cannot read this claim"));
    let rules = "game g(n): move k for k in 0..n - 1 if n > 1; move nothing if n == 0";
    let misere = Certificate { misere: true, rules: rules.to_owned(), ..one_heap };
    assert_eq!(claim("grundy == n", &misere), "");
    assert!(claim("P(n, n)", &misere).contains("cannot read this claim"));
}

#[test]
fn version_1_is_read() {
    let sample = r#"{"format":"sprague-proof","version":1,"rules":"game g(n): move n - t for t in 1..n",
        "parameters":[],"heaps":1,"sum":["x","y"],"misere":false,"claim":"P == (x == y)","names":[],
        "system":{"base":2},"coordinates":1,"has_games":false,"has_values":true,"ranking":[[1]],
        "states":[[true,2],[false,1]],"tests":[[0,[3,4]],[1,[0,1]],[1,[1,0]]]}"#;
    let is_valid = |text: &str| {
        verify_stream(text.as_bytes(), Path::new("sample"), &Budget::default()).unwrap().valid
    };
    assert!(is_valid(sample) && !is_valid(&sample.replace("x == y", "x <= y")));
}

#[test]
fn a_bounded_coordinate_may_rise() {
    let rules = "game g(x, y): require x <= 1 and y == 0; move (x + 1, y)";
    let (states, tests) = (vec![(false, 3), (true, 2), (false, 2)], vec![(0, vec![0, 1])]);
    let certificate =
        Certificate { ranking: vec![vec![-1, 0]], states, tests, ..nim_sum(rules, 2, false) };
    assert_eq!(flaw(&certificate), "");
}

#[test]
fn the_statement_names_all_that_the_claim_depends_on() {
    let names = |text: &str| text.chars().map(String::from).collect_vec();
    let whole = Certificate {
        parameters: vec![("k".to_owned(), "2".to_owned())],
        sum: names("ab"),
        misere: true,
        claim: Some("P".to_owned()),
        names: names("xy"),
        ..nim_sum(NIM, 2, false)
    };
    let settings = "with k = 2, on 2 heaps, on the heaps a, b";
    assert_eq!(
        whole.statement(),
        format!("in misère play, P at every position (x, y), {settings}, of\n    {NIM}")
    );
    assert_eq!(
        nim_sum("game g(n): move 0", 1, true).statement(),
        "in normal play, an automaton of 2 states gives the values, of\n    game g(n): move 0"
    );
}

#[test]
fn a_claim_may_use_further_names_and_the_list_of_heaps() {
    let rules = "game g(a, b): move (k, b) for k in 0..a - 1; move (a, k) for k in 0..b - 1";
    let claim = |text: &str| {
        let (claim, names) = (Some(text.to_owned()), ["x", "y"].map(str::to_owned).into());
        flaw(&Certificate { claim, names, ..nim_sum(rules, 2, false) })
    };
    assert_eq!(claim("P == (x == y) and [a, b] == [x, y] and h == [a, b]"), "");
    assert!(claim("x == b").contains("claim does not follow"));
    assert!(claim("P(x, y, 0)").contains("cannot read this claim"));
}
