use itertools::Itertools;
use sprague_core::game::{Coverage, Goal, Oracle, SolverKind, Step, visit_moves};

use super::lists;
use crate::planner::Planner;
use crate::testing::options;
use crate::{Budget, Convention, Game, Methods, Natural, Nimber, Outcome, Part, expression, game};

/// The moves that the theorems alone offer, and whether they claim to be all.
fn offered(planner: &mut Planner, part: &Part, goal: &Goal) -> Option<(Vec<Step>, bool)> {
    let mut steps = Vec::new();
    let coverage = planner.ask_among(&[SolverKind::Theorem], part.game(), |solver, planner| {
        let mut answer = Ok(None);
        let list = |moves: &mut crate::Moves<'_, Part>| {
            answer = solver.moves_to(part.game(), part, goal, planner, moves);
            Ok(())
        };
        visit_moves(&Budget::default(), list, |option| {
            steps.push(option.keep());
            if steps.len() < 500 { Ok(()) } else { Err(crate::Stop::Enough) }
        })?;
        answer
    });
    coverage.unwrap().map(|coverage| (steps, coverage.answer == Coverage::All))
}

/// Compares the theorems with the rules on `parts`. With `has_values` they must also reach every
/// smaller value unaided, and otherwise every win that they know of.
fn check(parts: impl Iterator<Item = Part>, has_values: bool) {
    let [mut best, mut plain] = [Methods::Best, Methods::Plain]
        .map(|methods| Planner::new(&options(methods, Convention::Normal)));
    for part in parts {
        let here = std::slice::from_ref(&part);
        let value = plain.value(here).unwrap().answer;
        assert_eq!(best.value(here).unwrap().answer, value, "{part}");
        let value = value.nimber().unwrap().to_u64().unwrap();
        let lost = |planner: &mut Planner| {
            planner.outcome(here, Convention::Misere).unwrap().answer == Outcome::P
        };
        let misere = best.solver_outcome(&part, Convention::Misere).unwrap().map(|known| {
            assert_eq!(known.answer == Outcome::P, lost(&mut plain), "misère {part}");
            Goal::MisereWin
        });
        let targets = 0..=if has_values { value + 1 } else { 0 };
        for goal in targets.map(|target| Goal::Value(target.into())).chain(misere) {
            let Some((steps, is_all)) = offered(&mut best, &part, &goal) else {
                assert!(!has_values, "no theorem for {part}");
                continue;
            };
            let wanted = plain.moves_to(&part, &goal, usize::MAX).unwrap().answer.steps;
            let has = |list: &[Step], step: &Step| {
                list.iter().any(|other| other.to == step.to && other.label == step.label)
            };
            assert!(steps.iter().all(|step| has(&wanted, step)), "{part} {goal:?} {steps:?}");
            assert!(
                !is_all || wanted.iter().all(|step| has(&steps, step)),
                "{part} {goal:?} is incomplete"
            );
            let is_raise = matches!(&goal, Goal::Value(target) if *target > value.into());
            assert!(is_raise || wanted.is_empty() || !steps.is_empty(), "{part} misses {goal:?}");
        }
    }
}

fn check_box(name: &str, count: usize, to: u64, has_values: bool) {
    let game = game(name).unwrap();
    let numbers =
        lists(count, to).filter(|heaps| count < 3 || !game.is_symmetric() || heaps.is_sorted());
    check(numbers.filter_map(|heaps| game.at_numbers(&heaps).ok()), has_values);
}

#[test]
fn saturations() {
    for base in ["2", "3", "5", "3,2", "2,3", "6,2"] {
        for family in ["saturated-nim", "saturated-misere-nim"] {
            check_box(&format!("{family}:base={base}"), 2, 13, true);
            check_box(&format!("{family}:base={base}"), 3, 5, true);
        }
    }
    check_box("saturated-misere-nim:base=2:weight=2", 4, 4, true);
    check_box("saturated-misere-nim:base=5,2:weight=2", 3, 6, true);
    check_box("saturated-nim:base=3:weight=2", 4, 4, true);
    check_box("welter", 4, 9, true);
    check_box("saturated-welter:base=3", 3, 9, true);
    check_box("saturated-welter:base=4", 2, 17, true);
    check_box("misere-nim", 3, 9, false);
    check_box("misere-nim", 2, 70, false);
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
fn hypergraph_nim() {
    check_box("moore-nim:k=2", 3, 8, true);
    check_box("moore-nim:k=3", 4, 4, true);
    check_box("moore-nim:k=2", 4, 4, false);
    check_box("exact-nim:k=2", 3, 7, true);
    check_box("exact-nim:k=2", 4, 6, true);
    check_box("hypergraph-nim:sizes=2,3", 5, 3, true);
    check_box("hypergraph-nim:sizes=2,4", 5, 3, true);
    check_box("hypergraph-nim:edges=0-1,1-2,2-3,3-0", 4, 4, true);
    check_box("hypergraph-nim:edges=0-1,1-2,2-3,3-4,4-0", 5, 3, true);
    check_box("hypergraph-nim:edges=0-1,0-2,1-2,0-3,1-3,2-4", 5, 2, true);
}

#[test]
fn random_hypergraphs_on_four_vertices() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let edges = (0..4).powerset().skip(1).filter(|edge| random.usize(..6) < edge.len().min(2));
        let edges = edges.chain([vec![2, 3]]).map(|edge| edge.iter().join("-")).join(",");
        check_box(&format!("hypergraph-nim:edges={edges}"), 4, 2, false);
    }
}

#[test]
fn slow_and_fibonacci_nim() {
    check_box("slow-nim:k=2", 3, 16, false);
    check_box("slow-nim:k=4", 5, 7, false);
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

/// Each `#` is a number of 100 digits. From `~` on, all are close to one such number.
#[test]
fn huge_positions_move_to_any_smaller_value() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut huge =
        move || (0..100).map(|_| random.digit(10)).collect::<String>().parse::<Natural>().unwrap();
    for pattern in [
        "saturated-nim:base=7,3,10(#, #, #, #)",
        "saturated-misere-nim:base=6,2:weight=3(#, #, #)",
        "saturated-misere-nim:base=10^30(#, #, #)",
        "welter(#, #, #, #)",
        "saturated-welter:base=5(#, #, #, #)",
        "saturated-welter:base=3(~, ~, ~)",
        "moore-nim:k=3(#, #, #, #)",
        "moore-nim:k=2(~, ~, ~)",
        "exact-nim:k=3(~, ~, ~, ~, ~, ~)",
        "exact-nim:k=3(#, #, #, #, #)",
        "hypergraph-nim:edges=0-1,1-2,2-3,3-4,4-0(#, #, #, #, #)",
        "hypergraph-nim:edges=0-1,0-2,1-2,0-3,1-4,2-5(~, ~, ~, ~, ~, ~)",
        "hypergraph-nim:edges=0-1-2,0-3-4,0-5-6,1-3-5,1-4-6,2-3-6,2-4-5(#, #, #, #, #, #, #)",
        "yama(#, #)",
        "yama-wythoff(#, #)",
        "triangular(#, #)",
        "triangular(~, ~)",
        "digraph-yama:arcs=0-1,1-2,3-4,4-3(#, #, #, #, #)",
        "hypergraph:edges=0-1,1-2,3(nim(#), nim(#), exact-nim:k=2(#, #, #), nim(#))",
        "conjunctive(moore-nim:k=2(#, #, #), nim(#, #))",
        "conjunctive(moore-nim:k=2(~, ~, ~), exact-nim:k=2(~, ~, ~, ~))",
        "selective(moore-nim:k=2(#, #, #), exact-nim:k=2(#, #, #, #))",
        "selective(moore-nim:k=2(~, ~, ~), exact-nim:k=2(~, ~, ~, ~))",
        "ordered:order=0-2,1-2,2-3,2-4(nim(#), nim(#), nim(#, #), yama(#, #), nim(#))",
        "pass(nim(#))",
    ] {
        for round in 0..6 {
            let near = huge();
            let number = |mark: char| match mark {
                '#' => huge().to_string(),
                '~' => (&near + huge() % Natural::from(10u8).pow(9 * round + 4)).to_string(),
                _ => mark.to_string(),
            };
            let part = &expression(&pattern.chars().map(number).join("")).unwrap().parts[0];
            let few = crate::Options { max_moves: 2, ..options(Methods::Best, Convention::Normal) };
            let mut planner = Planner::new(&few);
            let value = planner.part_value(part).unwrap().answer.nimber().unwrap().size().clone();
            if value.is_zero() {
                continue;
            }
            let targets = [Natural::ZERO, &value - 1u8, &value >> 100, huge() % &value];
            for target in targets.map(Nimber::from) {
                let case = format!("{part} to {target}");
                let found = planner.moves_to(part, &Goal::Value(target.clone()), 1).expect(&case);
                let to = &found.answer.steps.first().expect(&case).to;
                assert_eq!(planner.value(to).unwrap().answer.nimber(), Some(&target), "{case}");
                assert_ne!(part.game().allows(part, to), Some(false), "{case}");
            }
        }
    }
}
