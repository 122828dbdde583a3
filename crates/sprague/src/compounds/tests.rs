//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use itertools::Itertools;

use crate::testing::answers::{assert_refusals, assert_values, value};
use crate::testing::theorems::{check, check_huge, lists};
use crate::{Part, expression};

/// The positions of one game, as the terms of an expression, so that they share their tables.
fn terms(texts: impl Iterator<Item = String>) -> impl Iterator<Item = Part> {
    expression(&texts.collect_vec().join(" + ")).unwrap().parts.into_iter()
}

#[test]
fn compounds_of_jenkyns_mayberry_games() {
    let moore = || {
        lists(3, 3)
            .filter(|heaps| heaps.is_sorted())
            .map(|heaps| format!("moore-nim:k=2({})", heaps.iter().format(",")))
    };
    for kind in ["conjunctive", "selective"] {
        let pairs = moore().array_combinations().filter(|[a, _]| !a.contains('3'));
        check(terms(pairs.map(|[a, b]| format!("{kind}({a}, {b})"))), true);
    }
    let pairs = moore().cartesian_product(["nim(3)", "nim(2, 3)", "nim(4, 4)"]);
    check(terms(pairs.map(|(a, b)| format!("conjunctive({a}, {b})"))), true);
}

#[test]
fn random_joins_and_compounds() {
    let mut random = fastrand::Rng::with_seed(2);
    let games =
        ["*0", "*1", "*3", "kayles(4)", "S(1)(2)", "dawsons-kayles(5)", "S(1,2)(3)", "nim(1, 2)"];
    for _ in 0..150 {
        let count = random.usize(2..=5);
        let pairs = (0..count).array_combinations().filter(|_| random.u8(..5) < 2);
        let pairs = pairs.map(|[a, b]| format!("{a}-{b},")).join("");
        let inner = (0..count).map(|_| random.choice(games).unwrap()).collect_vec();
        let (last, all) = (count - 1, inner.join(", "));
        check(terms([format!("ordered:order={pairs}{last}({all})")].into_iter()), true);
        let two = inner[..2].join(", ");
        let others = ["conjunctive", "selective", "pass"].map(|kind| format!("{kind}({two})"));
        check(terms(others.into_iter()), false);
    }
}

#[test]
fn passes() {
    check(terms(lists(3, 5).map(|heaps| format!("pass(nim({}))", heaps.iter().format(",")))), true);
    for set in ["2,12,14", "2,16,18", "2,28,30", "2,8,10", "1,4,9"] {
        check(terms((0..700).step_by(2).map(|heap| format!("pass(S({set})({heap}))"))), false);
    }
}

#[test]
fn two_twelve_fourteen_with_a_pass() {
    let values = (0..36).map(|pairs| value(&format!("pass(S(2,12,14)({}))", 2 * pairs)));
    assert_eq!(values.format("").to_string(), "021010140232301310123042301210123032");
    assert_eq!(value("pass(S(2,4e50,4e50+2)(12e50+8))"), "4");
    assert_eq!(value("S(2,4e50,4e50+2)(12e50+2)"), "3");
}

#[test]
fn the_published_values_are_reproduced() {
    assert_values(&[
        (
            "selective",
            &[("moore-nim:k=2(1,1,2), moore-nim:k=2(1,1,1)", 1), ("S(1)(2), S(1)(1)", 3)],
        ),
        (
            "conjunctive",
            &[("moore-nim:k=2(2,2,3), moore-nim:k=2(2,3,3)", 1), ("S(1)(2), S(1)(1)", 1)],
        ),
        ("ordered:order=0-1", &[("*2, *3", 5), ("*0, *1", 1), ("S(1)(2), *1", 2)]),
        ("ordered:order=0-2,1-2,1-3", &[("*1, *1, *1, *1", 0), ("*1, *2, *3, *4", 2)]),
        (
            "pass",
            &[
                ("nim(1,1)", 1),
                ("nim(1,2)", 0),
                ("nim(2,2)", 2),
                ("nim(1,2,3)", 1),
                ("nim(3,6,7)", 0),
            ],
        ),
    ]);
}

#[test]
fn huge_positions_move_to_any_smaller_value() {
    check_huge(&[
        "hypergraph:edges=0-1,1-2,3(nim(#), nim(#), exact-nim:k=2(#, #, #), nim(#))",
        "conjunctive(moore-nim:k=2(#, #, #), nim(#, #))",
        "conjunctive(moore-nim:k=2(~, ~, ~), exact-nim:k=2(~, ~, ~, ~))",
        "selective(moore-nim:k=2(#, #, #), exact-nim:k=2(#, #, #, #))",
        "selective(moore-nim:k=2(~, ~, ~), exact-nim:k=2(~, ~, ~, ~))",
        "ordered:order=0-2,1-2,2-3,2-4(nim(#), nim(#), nim(#, #), yama(#, #), nim(#))",
        "pass(nim(#))",
    ]);
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[
        ("ordered:order=0-1,1-2,2-0(*1, *1, *1)", "cycle 0 < 1 < 2 < 0"),
        ("ordered:order=0-0(*1)", "cycle 0 < 0"),
        ("ordered:order=0-1,0-2(*1, *1)", "3 vertices, but 2 games"),
    ]);
}
