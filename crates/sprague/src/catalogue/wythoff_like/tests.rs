//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use itertools::Itertools;

use crate::testing::Comparison;
use crate::testing::answers::{
    agree, assert_refusals, assert_values, limit, refusal, solved, value, values,
};
use crate::testing::theorems::{check_box, check_huge};
use crate::{Convention, Natural, Outcome, game};

#[test]
fn wythoffs_pairs_are_exact_for_huge_heaps() {
    let smaller: Natural = "1618033988749894848204586834365".parse().unwrap();
    let larger = &smaller + Natural::from(10u8).pow(30);
    assert_eq!(solved(&format!("wythoff({smaller}, {larger})")).outcome, Outcome::P);
    assert_eq!(values("wythoff", "3,0 3,1 3,2 3,3 3,4 3,5 3,6 3,7"), "3 4 5 6 2 0 1 9");
    for convention in [Convention::Normal, Convention::Misere] {
        let game = game("wythoff").unwrap();
        let mut comparison = Comparison::new(convention);
        for (x, y) in (0..30).cartesian_product(0..30) {
            comparison.check(&game.at_numbers(&[x, y]).unwrap().into());
        }
    }
}

#[test]
fn stairs_are_used_only_where_they_are_proved() {
    let mut random = fastrand::Rng::with_seed(2);
    for h in 2..=4 {
        let stairs = [
            format!("1..{}", 3 * h - 1),
            format!("all-but {h}"),
            format!("all-but {h},{}", 2 * h),
            format!("non-multiples {},{}", 2 * h, 3 * h),
            "non-multiples".to_owned(),
        ];
        for [first, second] in stairs.iter().array_combinations() {
            let game = format!("generalised-nimhoff:h={h}:sets=[{first}; {second}]");
            let sum = |_| {
                format!("{game}({}, {}) + *{}", random.u8(..24), random.u8(..14), random.u8(..9))
            };
            assert!(
                agree((0..3).map(sum)).iter().all(|solution| solution.method.contains("stair"))
            );
            let huge = solved(&format!("{game}(10^100+1, 10^99)"));
            let after = huge.winning_moves.first().map(|played| value(&played.to));
            assert_eq!(after.as_deref(), (huge.outcome == Outcome::N).then_some("0"));
        }
    }
    let stairless = "generalised-nimhoff:h=3:sets=[all; 1,2,6,9]";
    assert!(!solved(&format!("{stairless}(10^20, 5)")).method.contains("stair"));
    let beyond_proofs = format!("{stairless}(10^20, 5, 1, 1, 1, 1, 1)");
    assert!(refusal(&beyond_proofs).contains("the 2nd set does not give a stair"));
}

#[test]
fn yama_nim_and_its_relatives() {
    check_box("yama", 2, 14, true);
    check_box("yama-wythoff", 2, 20, true);
    check_box("triangular", 2, 15, true);
    for twist in ["c=0", "c=1", "c=2", "ratio=2", "ratio=3"] {
        check_box(&format!("triangular-wythoff:{twist}"), 2, 14, false);
    }
    check_box("digraph-yama:arcs=0-1,1-2", 3, 5, true);
    check_box("digraph-yama:arcs=0-1,0-2", 3, 6, false);
    check_box("digraph-yama:arcs=0-1,0-2,0-3,3-1", 4, 4, false);
}

#[test]
fn edges_read_alike_however_they_are_typed() {
    for arcs in ["0-1,1-2", "0->1, 1->2", "0 - 1; 1 - 2", "[0-1-2]", "{0–1, 1–2, 0–1}"] {
        assert_eq!(value(&format!("digraph-yama:arcs={arcs}(13, 4, 3)")), "5", "{arcs}");
    }
}

#[test]
fn an_outcome_is_no_value() {
    let refusal = limit("triangular-wythoff(10^100, 10^99) + *1");
    assert!(refusal.message().contains("triangular-wythoff("), "{refusal}");
}

#[test]
fn the_published_values_are_reproduced() {
    assert_eq!(values("euclid", "1,5 5,8 5,12 7,25"), "5 0 2 3");
    assert_eq!(values("positive-euclid", "1,5 5,8 5,12 7,25"), "4 0 1 3");
    assert_eq!(values("cyclic-nimhoff:h=3", "1,2 2,2 4,5 3,7 5,7,9 4,8,9"), "0 1 0 10 0 0");
    assert_values(&[
        ("yama", &[("0,2", 1), ("3,4", 0), ("7,20", 8)]),
        ("triangular", &[("0,5", 4), ("2,4", 1), ("3,6", 8), ("4,7", 3), ("14,18", 9)]),
        ("triangular-wythoff", &[("1,1", 1), ("4,4", 7), ("3,7", 1)]),
        ("digraph-yama:arcs=0-1,1-2,2-0", &[("0,2,1", 0), ("0,1,2", 1), ("3,4,5", 3)]),
    ]);
}

#[test]
fn huge_positions_move_to_any_smaller_value() {
    check_huge(&[
        "yama(#, #)",
        "yama-wythoff(#, #)",
        "triangular(#, #)",
        "triangular(~, ~)",
        "digraph-yama:arcs=0-1,1-2,3-4,4-3(#, #, #, #, #)",
    ]);
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[
        ("positive-euclid(0, 4)", "must hold a counter"),
        ("generalised-nimhoff:h=2:sets=[odd](3)", "`odd` is not a set"),
        ("generalised-nimhoff:h=2:sets=[all;all](3)", "2 sets need 2 heaps"),
        ("yama(1, 2, 3)", "2 numbers, not 3"),
        ("digraph-yama:arcs=0-1,1-1(1, 2)", "1-1 is a loop"),
        ("triangular-wythoff:c=1:ratio=2(1, 2)", "only one"),
    ]);
}
