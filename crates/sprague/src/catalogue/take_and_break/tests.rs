//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use crate::planner::Planner;
use crate::testing::answers::{assert_refusals, first_values, value};
use crate::testing::options;
use crate::{Convention, Methods, game};

#[test]
fn the_additive_formulas_agree_with_the_engine_over_two_periods() {
    for (a, b) in (1..=7u32).flat_map(|a| (a + 1..=7 * a + 2).map(move |b| (a, b))) {
        let game = game(&format!("S({a},{b},{})", a + b)).unwrap();
        let [mut best, mut exact] = [Methods::Best, Methods::NoShortcuts]
            .map(|methods| Planner::new(&options(methods, Convention::Normal)));
        for heap in (0..6 * a * b).map(|heap| game.at_numbers(&[heap.into()]).unwrap()) {
            let known = best.part_value(&heap).unwrap();
            assert!(known.method.contains("additive"));
            assert_eq!(known.answer, exact.part_value(&heap).unwrap().answer, "{heap}");
        }
    }
}

#[test]
fn additive_games_scale_to_huge_amounts() {
    assert_eq!(first_values("S(2,5,7)", 22).replace(' ', ""), "0011021322031001122332");
    for (set, expected) in [("1,3,4", "2"), ("2,5,7", "1"), ("3,7,10", "3"), ("5,12,17", "2")] {
        assert_eq!(value(&format!("S({set})(10^100)")), expected);
    }
    // Multiplying every amount by c gives heap n the value of heap n div c.
    assert_eq!(value("additive:a=3e50:b=7e50(10^150+99)"), "3");
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[("additive:a=5:b=5(9)", "larger than a")]);
}
