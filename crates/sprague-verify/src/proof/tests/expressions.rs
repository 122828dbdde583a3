//! Conditions mean what the interpreter says.

use itertools::Itertools;
use sprague_core::{Budget, Meter, Result};
use sprague_rules::language::Expression;
use sprague_rules::language::ir::Expr;

use super::columns;
use crate::proof::System;
use crate::proof::automaton::Automaton;
use crate::proof::claim::flattened;
use crate::proof::expressions::Reader;
use crate::proof::induction::position;
use crate::proof::logic::Logic;

fn read(system: &System, text: &str) -> Result<(Expression, Automaton)> {
    let condition = Expression::parse("test", text, &["x", "y"]).unwrap();
    let program = flattened(&condition, [0, 1].map(Expr::Variable).into(), 2).expect(text);
    let mut logic = Logic::new(system.clone(), Meter::new(&Budget::default()));
    let frame = position(2).into_iter().enumerate().collect();
    let mut reader = Reader { logic: &mut logic, program: &program, probe: None };
    Ok((condition, reader.holds(&program.games[0].forbidden[0].0, &frame)?))
}

fn compare(system: System, texts: &[&str]) {
    let budget = Budget::default();
    for text in texts {
        let (condition, set) = read(&system, text).unwrap_or_else(|it| panic!("{text}: {it}"));
        let points = (0..18).chain([27, 64, 101, 255]).cartesian_product((0..18).chain([41, 256]));
        let truths = points.map(|(x, y): (u64, u64)| {
            let holds = !condition.evaluate(&[x.into(), y.into()], &budget).unwrap().is_zero();
            let numbers = set.tracks.iter().map(|track| [x, y][track.near]).collect_vec();
            let word = columns(&system, &numbers, x as usize % 3);
            assert_eq!(set.accepts(&word), holds, "{text} at {x}, {y} in {system:?}");
            holds
        });
        assert_eq!(truths.unique().count(), 2, "{text}");
    }
}

#[test]
fn linear_conditions_are_read_in_every_system() {
    let texts = [
        "2 * x - y + 1 < 0",
        "(x - 7) // 2 == y - 4",
        "(y - x) % -3 == -1 or x == 101",
        "abs(x - y) + min(x, 5) == 7",
        "x % 2 xor y % 3 == 2",
        "((x - 5) & 3) == (y ** 1 | 0) - x ** 0 + (x & 0)",
    ];
    compare(System::Base(2), &texts);
    compare(System::Base(3), &texts);
    compare(System::Ostrowski(vec![1]), &texts[..2]);
    // A large constant that is the value of a place.
    compare(System::Base(2), &["x == 64"]);
    compare(System::Base(3), &["x == 27"]);
    for period in [vec![2], vec![1, 2], vec![2, 1]] {
        compare(System::Ostrowski(period), &["x + 1 == y", "y <= x"]);
    }
}

#[test]
fn choices_and_lists_are_read() {
    let texts = [
        "sorted([x, y, 7])[1] == y",
        "[4, 0, 2][x % 6 - 3] == y if x <= y else x in {5, 9}",
        "((x and y) or 5) == 5",
        "(x and y) + 1 == 1",
        "x - y and not y - 3",
        "[3, 1, 4, 1, 5, 9, 2, 6, -5, 3, 8][x % 11] < y - 4",
        "x % 3 * 10^9 + x % 2 * y > 10^9",
    ];
    compare(System::Base(2), &texts);
}

#[test]
fn slices_are_read() {
    let texts = [
        "sum([x, y, 7][1:]) == 9",
        "sum([x, y, 7][:-1]) == 9",
        "sum([x, y, 7][-5:1]) == 9",
        "sum([x, y, 7, 2][1:9][1:2]) == y",
        "sum(a - b for a in [x, y, 7][:2] for b in [1, y, 2][1:]) == 4",
    ];
    compare(System::Base(2), &texts);
}

#[test]
fn loops_are_read() {
    let texts = [
        "all(k != y - 3 for k in x - 9..x + 4)",
        "sum(k for k in [x, y, 1] if k > 2) == 7",
        "any(k * k == x for k in 1..14)",
        "min(k for k in [x, y, 20] if k > 4) == 6",
        "max(k - 5 for k in 0..x if k % 3 == 1 or k == 0) == y - 6",
        "min(min(x..x + y), 5) == 4",
        "len(x..y) < 2",
        "len(x..y) == 0",
        "sum(k for k in 2..15 if k < x) == 119",
        "sum(k for k in 2..15 if k < x) > 70 + y",
    ];
    compare(System::Base(2), &texts);
}

#[test]
fn sets_and_lists_of_unknown_length_are_read() {
    let texts = [
        "len([k for k in 0..3 if k < x - y]) == 2",
        "not [k for k in x..y if k > 9]",
        "{x, y} == {3, 5} or x in {9, 1..y // 2, y + 2}",
        "x in {2 * k for k in 1..y} | {7}",
        "(x..y) == {2, 3} or all(k != y for k in {0..x, x + 2})",
        "min(k for k in {x..y, 9}) == 9",
    ];
    compare(System::Base(2), &texts);
}

#[test]
fn bits_are_read_in_powers_of_2() {
    let texts = [
        "(x & -x) == y",
        "(x xor y) > 5",
        "((x - 5) | (y - 9)) < -2",
        "(x - 9) >> 1 == (y << 1) - 6",
    ];
    compare(System::Base(2), &texts);
    compare(System::Base(4), &texts[..2]);
}

#[test]
fn digits_are_read_in_their_systems() {
    let binary = [
        "popcount(x - 3) == 2 or (popcount(y) + 2) % 3 == 1",
        "bit_length(x - 4) - 1 == 2 or 3 < 1 + bit_length(y) and bit_length(x) % 3 == 0",
        "x > 0 and ilog(x, 3) >= 2 or not popcount(y)",
        "popcount(x) in 3..30 or bit_length(x % 4) + 1 == y",
        "popcount(x) == y % 3",
        "len(digits(x, 5)) == 1 or len(digits(y, 2)) % 3 == 1",
    ];
    compare(System::Base(2), &binary);
    let ternary = [
        "0 in digits(x, 3) and all(d < 2 for d in digits(y, 3))",
        "sum(digits(x, 3)) == 3 or max(digits(y, 3)) == 1",
        "count((x - 2) % 3 ** i == 0 for i in 1..bit_length(x - 2)) % 2 == 1",
        "count(x % 3 ** i == 0 for i in 1..bit_length(x)) == 2",
        "digits(x, 3)[0] == digits(y, 3)[-1] or x > 8 and digits(x, 3)[-3] == 2",
    ];
    compare(System::Base(3), &ternary);
    let zeckendorf = ["x > 0 and min(zeckendorf(x)) > y", "len(zeckendorf(y - 2)) == 1"];
    compare(System::Ostrowski(vec![1]), &zeckendorf);
}

#[test]
fn roots_are_read_in_the_systems_of_their_fields() {
    compare(System::Ostrowski(vec![1]), &["floor((x - 3) * phi) == y - 7"]);
    compare(System::Ostrowski(vec![2]), &["floor(x * sqrt(2)) == y"]);
    for period in [vec![1, 2], vec![2, 1]] {
        compare(System::Ostrowski(period), &["floor(x * sqrt(3)) == y"]);
    }
    // These roots are (2 + θ) / 2 and (3 + 2θ) / 2.
    compare(System::Ostrowski(vec![1, 4]), &["floor(x * sqrt(2)) == y"]);
    compare(System::Ostrowski(vec![4, 3]), &["floor(x * sqrt(3)) == y"]);
}

#[test]
fn a_fault_is_an_error_just_where_it_can_be_met() {
    let guarded = [
        "x < 3 and [5, 1, 7][x] == y",
        "y % 3 == 0 or x // (y % 3) == 2",
        "(y * x if x < 3 else 0) == 4",
        "any(k * y == 6 if k < 4 else 0 for k in 0..x)",
    ];
    compare(System::Base(2), &guarded);
    for text in [
        "x // (y % 2) == 1",
        "x < 3 and [1, 2][x] == y",
        "min(x..y) == 2",
        "min(min(x..y), 5) == 2",
        "1 in digits(x - y, 2)",
        "ilog(x, 2) == 1",
        "popcount(x) % 0 == 1",
        "digits(x, 2)[-2] == 1",
    ] {
        assert!(read(&System::Base(2), text).is_err(), "{text}");
    }
}

#[test]
fn what_no_automaton_of_the_system_recognises_is_an_error() {
    for text in [
        "(x xor y) == 1",
        "(x & 5) == 1",
        "popcount(x) == 1",
        "bit_length(x) % 2 == 1",
        "bit_length(x) == y",
        "2 * bit_length(x) == 4",
        "bit_length(x) == bit_length(y)",
        "1 in digits(x, 2)",
        "sum(digits(x, 2)) == 1",
        "sum(2 for d in digits(x, 3)) == 2",
        "sum(d for d in digits(x, 3) if d > 1) == 2",
        "digits(x, 5)[0] == 1",
        "digits(x + 9, 3)[1] == 1",
        "len(zeckendorf(x)) == 1",
        "count(y % 3 ** i == 0 for i in 1..bit_length(x)) == 2",
        "count(x % 3 ** i == 0 for i in 0..bit_length(x)) == 2",
        "count(x % 2 ** i == 0 for i in 1..bit_length(x)) == 2",
        "sum(k for k in 1..x) == 6",
        "floor(x * phi) == y",
    ] {
        assert!(read(&System::Base(3), text).is_err(), "{text}");
    }
    for text in ["floor(x * sqrt(2)) == y", "sum(zeckendorf(x)) == 1"] {
        assert!(read(&System::Ostrowski(vec![1]), text).is_err(), "{text}");
    }
}
