//! The families with closed forms: their published values, and ranges beyond their examples.

use itertools::Itertools;

use super::{agree, first_values, refusal, solved, value, values};
use crate::testing::Comparison;
use crate::{Convention, Natural, Outcome, expression};

fn compare_with_plain(positions: impl IntoIterator<Item = String>) {
    for text in positions {
        Comparison::new(Convention::Normal).check(&expression(&text).expect(&text));
    }
}

#[test]
fn the_additive_formulas_agree_with_the_engine_over_two_periods() {
    for (a, b) in (1..=7u32).flat_map(|a| (a + 1..=7 * a + 2).map(move |b| (a, b))) {
        let game = crate::game(&format!("S({a},{b},{})", a + b)).unwrap();
        let [mut best, mut exact] =
            [crate::Methods::Best, crate::Methods::NoShortcuts].map(|methods| {
                crate::planner::Planner::new(&crate::testing::options(methods, Convention::Normal))
            });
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
fn wythoffs_pairs_are_exact_for_huge_heaps() {
    let smaller: Natural = "1618033988749894848204586834365".parse().unwrap();
    let larger = &smaller + Natural::from(10u8).pow(30);
    assert_eq!(solved(&format!("wythoff({smaller}, {larger})")).outcome, Outcome::P);
    assert_eq!(values("wythoff", "3,0 3,1 3,2 3,3 3,4 3,5 3,6 3,7"), "3 4 5 6 2 0 1 9");
    for convention in [Convention::Normal, Convention::Misere] {
        let (game, mut comparison) = (crate::game("wythoff").unwrap(), Comparison::new(convention));
        for (x, y) in (0..30).cartesian_product(0..30) {
            comparison.check(&game.at_numbers(&[x, y]).unwrap().into());
        }
    }
}

#[test]
fn the_classic_games_have_their_published_values() {
    let places = "1 2 3 4 5 6 7 8 2,5,7";
    assert_eq!(values("turning-turtles", places), "1 2 3 4 5 6 7 8 0");
    assert_eq!(values("mock-turtles", places), "1 2 4 7 8 11 13 14 7");
    assert_eq!(values("ruler", places), "1 2 1 4 1 2 1 8 2");
    assert_eq!(values("coin-product:games=mock-turtles,ruler", "2,2 3,2 4,2 TT/TH"), "3 8 9 3");
    assert_eq!(solved("turning-turtles(HTTHTTHTHT)").winning_moves[0].text, "turn 9, 2");
    assert_eq!(values("hackenbush", "0-1,1-2,1-3 cycle:3 cycle:4 0-1,1-2,2-3,3-1"), "1 1 0 2");
    assert_eq!(value("staircase-nim(3,1,5,2)"), "6");
    assert_eq!(values("silver-dollar", "2,5,7,11 1,4,8"), "1 2");
    assert_eq!(values("euclid", "1,5 5,8 5,12 7,25"), "5 0 2 3");
    assert_eq!(values("positive-euclid", "1,5 5,8 5,12 7,25"), "4 0 1 3");
    assert_eq!(values("serial-nim", "1,1 1,1,1 3,5 5,3 3,3 3,3,3 3,3,5 2,2,1"), "0 1 2 5 2 3 3 1");
    assert_eq!(values("cyclic-nimhoff:h=3", "1,2 2,2 4,5 3,7 5,7,9 4,8,9"), "0 1 0 10 0 0");
}

#[test]
fn huge_runs_of_coins_are_played_and_read_back() {
    for text in [
        "ruler(2^333, 10^100+6)",
        "mock-turtles(6..10^100)",
        "coin-product:games=ruler,mock-turtles((2^300,10^100) (7..10^40,3..10^99))",
    ] {
        let from = expression(text).unwrap();
        let options = crate::Options { max_moves: 1, ..Default::default() };
        let played = crate::solve(&from, &options).unwrap().winning_moves.remove(0);
        assert_eq!(value(&played.to), "0", "{text}");
        let part = &from.parts[0];
        assert_eq!(crate::Game::allows(part.game(), part, &played.position.parts), Some(true));
    }
}

#[test]
fn fusion_holds_on_random_graphs() {
    let mut random = fastrand::Rng::with_seed(1);
    compare_with_plain((0..200).map(|_| {
        let (vertices, extra) = (random.usize(2..8), random.usize(..4));
        let tree = (1..vertices).map(|vertex| (random.usize(..vertex), vertex)).collect_vec();
        let more = (0..extra).map(|_| (random.usize(..vertices), random.usize(..vertices)));
        let edges = tree.into_iter().chain(more).map(|(from, to)| format!("{from}-{to}"));
        format!("hackenbush({}) + *{extra}", edges.format(","))
    }));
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
            assert_eq!(after.as_deref(), (huge.outcome == crate::Outcome::N).then_some("0"));
        }
    }
    assert!(
        refusal("generalised-nimhoff:h=3:sets=[all; 1,2,6,9](10^20, 5)")
            .contains("the 2nd set does not give a stair")
    );
}

#[test]
fn bad_positions_and_parameters_are_named() {
    for (text, cause) in [
        ("silver-dollar(3, 5, 3)", "two coins are on square 3"),
        ("positive-euclid(0, 4)", "must hold a counter"),
        ("ruler(0)", "numbered from 1"),
        ("ruler(2..5 4)", "listed twice"),
        ("coin-product:games=ruler,nim(1, 1)", "`nim` is not a coin-turning game"),
        ("coin-product:games=ruler,ruler(1, 1, 2)", "each head needs 2 numbers"),
        ("hackenbush(a-b)", "no vertex `0` for the ground"),
        ("hackenbush(0-1,2-3)", "the edge 2-3 is not joined"),
        ("additive:a=5:b=5(9)", "larger than a"),
        ("generalised-nimhoff:h=2:sets=[odd](3)", "`odd` is not a set"),
        ("generalised-nimhoff:h=2:sets=[all;all](3)", "2 sets need 2 heaps"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}
