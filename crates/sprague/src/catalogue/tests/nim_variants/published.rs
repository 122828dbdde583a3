use itertools::Itertools;
use sprague_core::text::single_number;

use super::{solved, value};
use crate::testing::options;
use crate::{Convention, Methods, Natural, Options, Outcome, expression, solve};

#[test]
fn values() {
    let cases: &[(&str, &[(&str, u64)])] = &[
        ("saturated-nim:base=3", &[("3,5,7", 3)]),
        ("saturated-nim:base=3,2,5", &[("16,27", 7)]),
        ("saturated-misere-nim", &[("2,2", 3), ("3,5,7", 0), ("2,4,6", 3)]),
        ("saturated-misere-nim:base=3,2", &[("6,12", 17)]),
        ("misere-nim", &[("2,2", 0), ("2,3", 4), ("3,5,7", 11)]),
        ("welter", &[("3,5,7", 6)]),
        ("saturated-welter:base=3", &[("3,5,7", 3), ("2,4,6,9", 15)]),
        ("saturated-welter:base=2,3", &[("2,3", 3)]),
        ("moore-nim:k=2", &[("1,1,2", 4), ("3,3,4", 2), ("4,5,6", 15), ("1,2,3,4", 10)]),
        ("exact-nim:k=2", &[("1,2,3,4", 5), ("4,5,5,6", 3), ("3,4,5", 6), ("1,2,3,4,5", 2)]),
        (
            "selective",
            &[("moore-nim:k=2(1,1,2), moore-nim:k=2(1,1,1)", 1), ("S(1)(2), S(1)(1)", 3)],
        ),
        (
            "conjunctive",
            &[("moore-nim:k=2(2,2,3), moore-nim:k=2(2,3,3)", 1), ("S(1)(2), S(1)(1)", 1)],
        ),
        ("yama", &[("0,2", 1), ("3,4", 0), ("7,20", 8)]),
        ("triangular", &[("0,5", 4), ("2,4", 1), ("3,6", 8), ("4,7", 3), ("14,18", 9)]),
        ("triangular-wythoff", &[("1,1", 1), ("4,4", 7), ("3,7", 1)]),
        ("digraph-yama:arcs=0-1,1-2,2-0", &[("0,2,1", 0), ("0,1,2", 1), ("3,4,5", 3)]),
        ("ordered:order=0-1", &[("*2, *3", 5), ("*0, *1", 1), ("S(1)(2), *1", 2)]),
        ("ordered:order=0-2,1-2,1-3", &[("*1, *1, *1, *1", 0), ("*1, *2, *3, *4", 2)]),
        (
            "fibonacci-nim",
            &[("4,3", 3), ("11,7", 5), ("12,8", 6), ("100,99", 12), ("1000,999", 22)],
        ),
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
    ];
    for (game, positions) in cases {
        for (position, expected) in *positions {
            let text = format!("{game}({position})");
            assert_eq!(value(&text), Natural::from(*expected), "{text}");
        }
    }
    let huge = value("saturated-misere-nim:base=10(4e99, 6e99)");
    assert_eq!(huge, single_number("10^100-1").unwrap());
}

#[test]
fn remoteness_of_exact_slow_nim() {
    let remoteness = |text: &str, methods, convention| {
        let options =
            Options { remoteness: true, value_only: true, ..options(methods, convention) };
        solve(&expression(text).unwrap(), &options).unwrap().remoteness.unwrap()
    };
    let conventions = [Convention::Normal, Convention::Misere];
    for (heaps, lengths) in
        [("1,1,2", [1u8, 2]), ("3,3,3", [4, 4]), ("3,4,5", [5, 6]), ("3,3,3,4", [3, 4])]
    {
        let text = format!("slow-nim:k={}({heaps})", heaps.matches(',').count());
        for (convention, length) in conventions.into_iter().zip(lengths) {
            assert_eq!(remoteness(&text, Methods::Best, convention), length.into(), "{text}");
        }
    }
    let huge = "slow-nim:k=2(10^100, 10^100, 10^100)";
    let length = single_number("15e99").unwrap();
    assert_eq!(remoteness(huge, Methods::Best, Convention::Normal), length);
}

#[test]
fn least_winning_takes_of_global_fibonacci_nim() {
    for (heaps, least) in
        [("0,8", 8), ("3,5", 2), ("3,8", 3), ("13,21", 8), ("10,20", 2), ("100,113", 13)]
    {
        let outcome = |bound| solved(&format!("global-fibonacci-nim({heaps},{bound})")).outcome;
        assert_eq!([outcome(least - 1), outcome(least)], [Outcome::P, Outcome::N], "{heaps}");
    }
}

#[test]
fn two_twelve_fourteen_with_a_pass() {
    let values = (0..36).map(|pairs| value(&format!("pass(S(2,12,14)({}))", 2 * pairs)));
    assert_eq!(values.format("").to_string(), "021010140232301310123042301210123032");
    assert_eq!(value("pass(S(2,4e50,4e50+2)(12e50+8))"), 4u8.into());
    assert_eq!(value("S(2,4e50,4e50+2)(12e50+2)"), 3u8.into());
}
