//! Smith's values against the definition of winning, which needs no theory.

use fastrand::Rng;
use itertools::Itertools;

use super::options;
use crate::{
    AnyGame, Bounds, Convention, Flow, Game, Methods, Moves, Notation, Options, Outcome, Sum, game,
    outcomes, solve, table,
};

/// A token on a directed graph.
struct Token(Vec<Vec<usize>>);

impl Game for Token {
    type Position = usize;

    fn moves(&self, &from: &usize, moves: &mut Moves<'_, usize>) -> Flow {
        self.0[from].iter().try_for_each(|&to| moves.to(to, String::new))
    }
}

fn tokens(game: &AnyGame, at: &[usize]) -> Sum {
    Sum::new(at.iter().map(|&vertex| game.at::<Token>(vertex)))
}

/// The outcome of each vertex, by repeating the definition until nothing changes.
fn by_definition(arcs: &[Vec<usize>], convention: Convention) -> Vec<Outcome> {
    let step = |known: Vec<Outcome>, _| {
        let outcome = |options: &Vec<usize>| match options.iter().map(|&to| known[to]).collect_vec()
        {
            all if all.is_empty() && convention == Convention::Misere => Outcome::N,
            all if all.contains(&Outcome::P) => Outcome::N,
            all if all.contains(&Outcome::D) => Outcome::D,
            _ => Outcome::P,
        };
        arcs.iter().map(outcome).collect()
    };
    (0..arcs.len()).fold(vec![Outcome::D; arcs.len()], step)
}

#[test]
fn a_small_graph_has_its_known_values() {
    let arcs = vec![vec![], vec![0], vec![0, 1, 2], vec![4], vec![1, 3], vec![6], vec![0, 5]];
    let game = AnyGame::new(Token(arcs));
    let value =
        |vertex| solve(&tokens(&game, &[vertex]), &Options::default()).unwrap().grundy.unwrap();
    assert_eq!((0..7).map(value).join(" "), "0 1 inf(0,1) inf() inf(1) 0 1");
}

#[test]
fn sums_have_the_right_outcome_and_the_first_winning_move_makes_progress() {
    const SIZE: usize = 6;
    let mut rng = Rng::with_seed(3);
    for convention in [Convention::Normal, Convention::Misere].repeat(40) {
        let arcs = (0..SIZE)
            .map(|_| (0..rng.usize(..4)).map(|_| rng.usize(..SIZE)).collect_vec())
            .collect_vec();
        let pairs = (0..SIZE).cartesian_product(0..SIZE).collect_vec();
        let both = |&(a, b): &(usize, usize)| {
            arcs[a]
                .iter()
                .map(|to| to * SIZE + b)
                .chain(arcs[b].iter().map(|to| a * SIZE + to))
                .collect_vec()
        };
        let product = pairs.iter().map(both).collect_vec();
        let (expected, game) =
            (by_definition(&product, convention), AnyGame::new(Token(arcs.clone())));
        // With the winner held to the first move listed, the loser must still lose.
        let mut strategy = product.clone();
        for (index, &(a, b)) in pairs.iter().enumerate() {
            let solution =
                solve(&tokens(&game, &[a, b]), &options(Methods::Best, convention)).unwrap();
            assert_eq!(solution.outcome, expected[index], "{arcs:?} {a} {b} {convention:?}");
            if let Some(first) = solution.winning_moves.first() {
                let to =
                    first.position.parts().iter().map(|part| *part.position::<usize>().unwrap());
                strategy[index] = vec![to.fold(0, |index, vertex| index * SIZE + vertex)];
                assert!(product[index].contains(&strategy[index][0]));
            }
        }
        assert_eq!(by_definition(&strategy, convention), expected, "{arcs:?} {convention:?}");
    }
}

#[test]
fn a_horizon_decides_only_what_is_certain() {
    // From 3 on, play climbs for ever, and no finite part of it shows that.
    let climb = game("game g(n): move n - 1 if n < 3; move 1000 * n if n >= 2").unwrap();
    for (compute, expected) in [table, outcomes].into_iter().zip(["0 1 ? ?", "P N ? ?"]) {
        let found = compute(&climb, &Bounds::up_to(3u8), &Options::default()).unwrap();
        assert_eq!(found.entries().map(|entry| found.text(&entry)).join(" "), expected);
        assert!(found.stopped.is_some());
    }
    let escape = game("game g(n): move 0 if n == 1; move 1000 * n if n > 0").unwrap();
    let solution = solve(&escape.at_numbers(&[1]).unwrap().into(), &Options::default()).unwrap();
    assert_eq!(
        (solution.outcome, solution.grundy, solution.all_moves_listed),
        (Outcome::N, None, false)
    );
    assert_eq!(solution.winning_moves[0].to, "0");
}

#[test]
fn a_move_that_ends_the_game_leaves_the_other_moves_to_misere_play() {
    let ladder = "move n - 1; move n - 2; move 4 if n == 2; move n - 1 entailing if n == 1";
    for (rules, heaps, outcome, wins) in [
        ("move n - 1; move n if n == 2; win if n == 2", "2", Outcome::N, &["1"][..]),
        ("move n - 1; move 2 if n == 1; win if n == 1", "1", Outcome::D, &[]),
        ("move n - 1; move n if n == 2; move nothing entailing if n == 2", "2", Outcome::N, &["1"]),
        (ladder, "2 2", Outcome::P, &[]),
    ] {
        let position = Notation::default().question(&[&format!("game g(n): {rules}"), heaps]);
        for methods in [Methods::Best, Methods::NoShortcuts, Methods::Plain] {
            let misere = options(methods, Convention::Misere);
            let solution = solve(position.as_ref().unwrap(), &misere).unwrap();
            assert_eq!(solution.outcome, outcome, "{rules}");
            assert_eq!(solution.winning_moves.iter().map(|played| &played.to).collect_vec(), wins);
        }
    }
}
