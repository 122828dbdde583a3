//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use itertools::Itertools;

use crate::testing::answers::{assert_refusals, assert_values, value};
use crate::testing::options;
use crate::testing::theorems::{check, check_huge, lists};
use crate::{Convention, Game, Methods, Options, Part, expression, game, period};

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

const CYCLE_OF_FIVE: &str = "hypergraph-nim:edges=0-1,1-2,2-3,3-4,4-0";

#[test]
fn compounds_of_graphs_matroids_and_symmetric_hypergraphs() {
    let mut random = fastrand::Rng::with_seed(4);
    for (name, count) in [
        (CYCLE_OF_FIVE, 5),
        ("hypergraph-nim:edges=0-1,0-2,1-2,0-3,1-3,2-4", 5),
        ("hypergraph-nim:sizes=2,3", 5),
    ] {
        for (kind, other, size) in [
            ("selective", "moore-nim:k=2", 3),
            ("conjunctive", "moore-nim:k=2", 3),
            ("conjunctive", "nim", 2),
        ] {
            let mut heaps =
                |count| (0..count).map(|_| random.choice([0, 1, 1, 1, 1, 2, 2]).unwrap()).join(",");
            let texts = (0..5)
                .map(|_| format!("{kind}({name}({}), {other}({}))", heaps(count), heaps(size)));
            check(terms(texts), true);
        }
    }
}

/// Heaps beyond the plain solver, at which long and short positions are both common.
#[test]
fn the_proof_finds_a_move_to_every_smaller_value() {
    use sprague_core::game::{Goal, Oracle};

    let mut random = fastrand::Rng::with_seed(5);
    let games = [
        (CYCLE_OF_FIVE, 5),
        ("hypergraph-nim:edges=0-1,0-2,1-2,0-3,1-4,2-5", 6),
        ("hypergraph-nim:sizes=2,4", 6),
        ("hypergraph-nim:sizes=2,3", 5),
        ("exact-nim:k=3", 6),
        ("moore-nim:k=2", 3),
        ("nim", 2),
    ];
    for round in 0..36 {
        let (kind, choice) = [("selective", &games[..6]), ("conjunctive", &games[..])][round % 2];
        let floor = random.u32(1..12);
        let texts = (0..2 + round % 3 / 2).map(|_| {
            let ((name, count), spread) = (random.choice(choice).unwrap(), random.u32(1..9));
            format!("{name}({})", (0..*count).map(|_| floor + random.u32(..spread)).join(","))
        });
        let part =
            &expression(&format!("{kind}({})", texts.collect_vec().join(", "))).unwrap().parts[0];
        let mut planner = crate::planner::Planner::new(&Options::default());
        let value = planner.part_value(part).unwrap().answer.nimber().unwrap().to_u64().unwrap();
        for target in (0..value).filter(|_| random.u64(..value) < 8) {
            let goal = Goal::Value(target.into());
            let (steps, _) = crate::testing::theorems::offered(&mut planner, part, &goal).unwrap();
            let to = &steps.first().unwrap_or_else(|| panic!("{part} to {target}")).to;
            assert_eq!(planner.value(to).unwrap().answer, target.into(), "{part}");
            assert_ne!(part.game().allows(part, to), Some(false), "{part} to {target}");
        }
    }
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
fn a_pass_that_is_barred_at_the_empty_heap() {
    for set in ["2,12,14", "2,16,18", "3,5,9"] {
        check(terms((0..150).map(|heap| format!("pass:barred=empty(S({set})({heap}))"))), false);
    }
    let values = (0..16).map(|heap| value(&format!("pass:barred=empty(S(2,12,14)({heap}))")));
    assert_eq!(values.format("").to_string(), "0120110011001342");
}

#[test]
fn a_whole_game_with_a_pass_has_the_period_of_its_values() {
    for pass in ["pass", "pass:barred=empty"] {
        for set in ["2,12,14", "2,20,22", "1,3,4", "2,4,7", "3"] {
            let game = game(&format!("{pass}(S({set}))")).unwrap();
            let proved = period(&game, None, &Options::default()).unwrap();
            let seen =
                period(&game, Some(1500), &options(Methods::Plain, Convention::Normal)).unwrap();
            assert_eq!(
                (proved.period, proved.preperiod),
                (seen.period, seen.preperiod),
                "{game:?}"
            );
            let theorems = game.solvers(sprague_core::game::SolverKind::Theorem);
            for formula in theorems.filter_map(|theorem| theorem.long_period(&game)) {
                assert_eq!(Some(formula.answer.start), proved.long_preperiod);
                assert_eq!(Some(formula.answer.length), proved.long_period);
            }
        }
    }
}

#[test]
fn a_code_that_may_take_any_heap_whole_is_one_move() {
    for pass in ["pass", "pass:barred=empty"] {
        let pairs =
            lists(2, 7).map(|heaps| format!("{pass}(0.[31]({}) + nim({}))", heaps[0], heaps[1]));
        check(terms(pairs), true);
    }
}

/// Rules on `count` numbers, and whether they are one-move, and also end only at the empty position.
const RULES_FOR_A_PASS: [(&str, usize, [bool; 2]); 11] = [
    ("game g(n): move 0 if n > 0; move n - k^2 for k in 1..isqrt(n)", 1, [true, true]),
    ("game g(n): move nothing if n >= 1; move isqrt(n) if n > 1", 1, [true, true]),
    ("game g(n): move 1 if n > 1; move n - 2 if n > 2", 1, [true, false]),
    ("game g(n): move n % 3 if n > 2; move n // 2 if n > 2", 1, [true, false]),
    ("game g(x, y): move (0, 0) if x + y > 0; move (x - 1, y); move (x, y - 2)", 2, [true, true]),
    ("game g(x, y): move (0, y) if x > 0; move (x - 1, y // 2)", 2, [true, false]),
    ("game g(n): move 0 if n > 0 and n != 1000; move n - 1", 1, [false, false]),
    ("game g(n): move 0 if n > 0; move n - 1; forbid n == 0", 1, [false, false]),
    ("game g(n): end if n == 5; move 0 if n > 0; move isqrt(n) if n > 1", 1, [false, false]),
    ("game g(n): move 0 if n > 0; move g(1) + g(n - 2) if n > 2", 1, [false, false]),
    ("game g(n): move 0 if n > 0; move kayles(n)", 1, [false, false]),
];

#[test]
fn rules_are_proved_to_be_one_move() {
    use sprague_core::game::Oracle;

    let mut planner = crate::planner::Planner::new(&Options::default());
    for (rules, count, expected) in RULES_FOR_A_PASS {
        let game = game(rules).unwrap();
        let part = game.at_numbers(&vec![7; count]).unwrap();
        let proved =
            [false, true].map(|emptied| planner.one_move(&part, emptied).unwrap().is_some());
        assert_eq!(proved, expected, "{rules}");
        for pass in ["pass", "pass:barred=empty"].into_iter().filter(|_| expected[0]) {
            let (pass, nim) = (crate::game(pass).unwrap(), crate::game("nim").unwrap());
            let beside = |(size, heap)| {
                let own = game.at_numbers(&[size, 3][..count]).unwrap();
                let sum = crate::Sum::new([own, nim.at_numbers(&[heap]).unwrap()]);
                pass.assemble(vec![sum]).unwrap().unwrap()
            };
            check((33..38).cartesian_product(0..4).map(beside), false);
        }
    }
}

#[test]
fn the_theorem_on_one_move_games_is_cited_only_for_those() {
    let is_cited = |text| crate::testing::answers::solved(text).to_string().contains("one-move");
    assert!(is_cited("pass(exact-nim:k=2(2, 2, 3) + nim(4))"));
    for text in ["pass(kayles(5))", "pass(wythoff(3, 4))", "pass(kayles(4) + nim(3))"] {
        assert!(!is_cited(text), "{text}");
    }
}

#[test]
fn a_game_with_a_pass_has_a_winner_where_its_table_would_not_fit() {
    let mut options = Options::default();
    options.budget = options.budget.with_memory(1 << 30);
    let solution =
        crate::solve(&expression("pass(nim(3) + nim(10^9))").unwrap(), &options).unwrap();
    assert_eq!(solution.winning_moves[0].to, "pass(nim(3) + nim(4))");
}

#[test]
fn a_game_with_a_pass_is_described_once() {
    let sum = crate::Notation::default().question(&["pass(nim)", "2", "3"]).unwrap();
    assert_eq!(sum.describe_games().matches("one-time pass").count(), 1);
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
        "selective(hypergraph-nim:sizes=2,3(~, ~, ~, ~, ~), moore-nim:k=2(#, #, #))",
        "pass(nim(#))",
    ]);
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[
        ("ordered:order=0-1,1-2,2-0(*1, *1, *1)", "cycle 0 < 1 < 2 < 0"),
        ("pass:barred=never(*1)", "`end` or `empty`"),
        ("ordered:order=0-0(*1)", "cycle 0 < 0"),
        ("ordered:order=0-1,0-2(*1, *1)", "3 vertices, but 2 games"),
    ]);
}
