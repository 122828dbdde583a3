//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use sprague_core::game::Goal;

use crate::planner::Planner;
use crate::testing::answers::{assert_refusals, assert_values, solved};
use crate::testing::options;
use crate::testing::theorems::{check, check_box, lists, offered};
use crate::{Convention, Methods, Outcome, Part, game};

#[test]
fn fibonacci_nim() {
    check_box("fibonacci-nim", 2, 60, false);
    check_box("global-fibonacci-nim", 3, 14, false);
    check_box("global-fibonacci-nim:factor=1", 4, 5, false);
    let fibonacci = game("fibonacci-nim").unwrap();
    let parts = lists(2, 70).map(|numbers| fibonacci.at_numbers(&numbers).unwrap());
    let is_small = |part: &Part| {
        let mut best = Planner::new(&options(Methods::Best, Convention::Normal));
        offered(&mut best, part, &Goal::Value(3.into())).is_some()
    };
    check(parts.filter(is_small), true);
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
fn the_published_values_are_reproduced() {
    assert_values(&[(
        "fibonacci-nim",
        &[("4,3", 3), ("11,7", 5), ("12,8", 6), ("100,99", 12), ("1000,999", 22)],
    )]);
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[("global-fibonacci-nim(5)", "the largest move")]);
}
