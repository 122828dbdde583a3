//! Entailing and carry-on moves, against full play of whole sums that knows no values at all.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::planner::Planner;
use crate::questions::solve::solve_with;
use crate::testing::answers::{first_values, refusal, solved, value, values};
use crate::testing::options;
use crate::{
    AnyGame, Budget, Convention, Flow, Game, Methods, MoveKind, Moves, Notation, Options, Outcome,
    Part, Sum, expression, move_to, moves,
};

/// A random game on the positions 0, 1, 2, ..., with options of every kind.
struct Listed(Vec<Vec<(MoveKind, Vec<usize>)>>);

impl Listed {
    fn random(count: usize, random: &mut fastrand::Rng) -> Self {
        let kinds =
            [MoveKind::Ordinary, MoveKind::Ordinary, MoveKind::CarryOn, MoveKind::Entailing];
        let mut options_of = |from: usize| {
            let option = |random: &mut fastrand::Rng| {
                let parts = [0, 1, 1, 1, 1, 2, 2][random.usize(..7)];
                (kinds[random.usize(..4)], (0..parts).map(|_| random.usize(..from)).collect())
            };
            (0..random.usize(from.min(1)..=from.min(4))).map(|_| option(random)).collect()
        };
        Self((0..count).map(&mut options_of).collect())
    }
}

impl Game for Listed {
    type Position = usize;

    fn moves(&self, &from: &usize, moves: &mut Moves<'_, usize>) -> Flow {
        self.0[from].iter().try_for_each(|(kind, to)| moves.offer(*kind, to, String::new))
    }
}

/// Plays every line to its end.
struct FullPlay {
    convention: Convention,
    seen: HashMap<(Option<Part>, Vec<Part>), (bool, u32)>,
}

impl FullPlay {
    /// Each move's kind and the position that it leaves, with whether it wins and how soon.
    fn options(&mut self, sum: &Sum) -> Vec<(MoveKind, Sum, bool, u32)> {
        let mut found = Vec::new();
        for (index, part) in sum.playable() {
            let listed = part.each_move(&Budget::default(), |option| {
                let after = sum.after_option(index, option.kind, option.to);
                let (next_wins, length) = self.verdict(&after);
                let wins = next_wins == (option.kind == MoveKind::CarryOn);
                found.push((option.kind, after, wins, length + 1));
                Ok(())
            });
            assert!(listed.unwrap());
        }
        found
    }

    /// Whether the player to move wins, and the length of best play.
    fn verdict(&mut self, sum: &Sum) -> (bool, u32) {
        if let Some(&verdict) = self.seen.get(&key(sum)) {
            return verdict;
        }
        let options = self.options(sum);
        let quickest = options.iter().filter(|option| option.2).map(|option| option.3).min();
        let verdict = match (quickest, options.iter().map(|option| option.3).max()) {
            (Some(length), _) => (true, length),
            (None, Some(length)) => (false, length),
            (None, None) => (self.convention == Convention::Misere, 0),
        };
        self.seen.insert(key(sum), verdict);
        verdict
    }
}

fn key(sum: &Sum) -> (Option<Part>, Vec<Part>) {
    let live = sum.parts.iter().filter(|part| !part.is_empty_heap()).cloned().sorted().collect();
    (sum.parts.first().filter(|_| sum.entailed).cloned(), live)
}

fn compare_with_full_play(sums: &[Sum]) {
    let conventions = [Convention::Normal, Convention::Misere];
    for (convention, methods) in
        conventions.into_iter().cartesian_product([Methods::Best, Methods::Plain])
    {
        let mut full = FullPlay { convention, seen: HashMap::new() };
        let mut planner =
            Planner::new(&Options { remoteness: true, ..options(methods, convention) });
        for (sum, entailed) in sums.iter().cartesian_product([false, true]) {
            let sum = Sum { entailed, ..sum.clone() };
            let (solution, (wins, length)) =
                (solve_with(&mut planner, &sum).unwrap(), full.verdict(&sum));
            assert_eq!(solution.outcome, Outcome::losing_if(!wins), "{solution}");
            assert_eq!(solution.remoteness, Some(length.into()), "{solution}");
            let listed =
                solution.winning_moves.iter().map(|played| (played.kind, key(&played.position)));
            let winning = full.options(&sum).into_iter().filter(|option| option.2);
            let winning: BTreeSet<_> =
                winning.map(|(kind, after, ..)| (kind, key(&after))).collect();
            assert!(solution.all_moves_listed && winning == listed.collect(), "{solution}");
        }
    }
}

#[test]
fn random_games_agree_with_full_play() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..150 {
        let game = AnyGame::new(Listed::random(6, &mut random));
        let sum = |parts| Sum::new((0..parts).map(|_| game.at::<Listed>(random.usize(..6))));
        compare_with_full_play(&[1, 1, 2, 2, 2, 2, 3, 3].map(sum));
    }
}

#[test]
fn sums_of_stacks_strings_and_heaps_agree_with_full_play() {
    let stacks = (0..=7).cartesian_product(0..=4).cartesian_product(0..=2);
    let mut terms = stacks.map(|((a, b), c)| format!("top-entails({a}, {b}) + *{c}")).collect_vec();
    terms.extend((0..5).map(|n| format!("nimstring(1x2) + top-entails({n})")));
    terms.extend((0..5).map(|n| format!("nim({n}) + nimstring(ground-a,a-b) + top-entails(2)")));
    compare_with_full_play(&terms.iter().map(|text| expression(text).unwrap()).collect_vec());
}

#[test]
fn the_local_rules_of_nimstring_hold_on_random_graphs() {
    let mut random = fastrand::Rng::with_seed(6);
    let names = ["ground", "a", "b", "c", "d", "e", "f"];
    for _ in 0..300 {
        let mut string = |_| random.choose_multiple(names, 2).join("-");
        let position = expression(&format!("nimstring({})", (0..8).map(&mut string).join(",")));
        crate::testing::Comparison::new(Convention::Normal).check(&position.unwrap());
    }
}

#[test]
fn top_entails_has_its_published_values() {
    let start = "0 loony 0 loony 1 0 2 1 3 0 1 3 4 0 3 4 2 5 1 6 2 0 3 2 7";
    assert_eq!(first_values("top-entails", 25), start);
    let rules =
        "game top(n): move top(n - 1) entailing; move top(a) + top(n - a) for a in 1..n - 1";
    let table = |game: &str, last: u32| {
        let heaps = 0u8.into()..=last.into();
        crate::values(&crate::game(game).unwrap(), heaps, &Options::default()).unwrap().values
    };
    assert_eq!(table(rules, 120), table("top-entails", 120));
    let loony = table("top-entails", 40_000)
        .iter()
        .positions(|value| value == Some(crate::Value::Loony))
        .collect_vec();
    assert_eq!(loony, [1, 3, 2403, 2505, 33243]);
    assert_eq!(value("top-entails(2403, 2505) + kayles(7)"), "loony");
    assert_eq!(solved("entailed top-entails(2404, 3)").outcome, Outcome::P);
    assert!(refusal("top-entails(10^100)").contains("no known formula"));
}

#[test]
fn nimstring_has_its_published_values() {
    assert_eq!(values("nimstring", "1x1 1x2 1x3 1x4 2x2"), "1 1 1 1 0");
    let chains = "ground-a,a-ground ground-a,a-b,b-ground ground-a,a-b,b-c,c-ground";
    assert_eq!(values("nimstring", chains), "1 1 0");
    assert_eq!(
        values("nimstring", "cycle:4 ground-a ground-a,a-b path:3 path:4"),
        "0 0 loony 0 loony"
    );
}

#[test]
fn a_picture_of_a_board_is_its_open_lines() {
    let game = crate::game("nimstring").unwrap();
    let read = |text| Notation::without_files().position(&game, text).map(|sum| sum.to_string());
    let strings = read("ground-r1c1,ground-r1c2,ground-r1c2,r1c1-r1c2").unwrap();
    for picture in ["+-+ +/|/+ +-+", "\r\n  +---+   +\r\n  |        \r\n  +   +---+\r\n\r\n"] {
        assert_eq!(read(picture).unwrap(), strings);
    }
    assert_eq!(read("+ +/ /+ +").unwrap(), read("1x1").unwrap());
    assert!(read("+-+/ |/+ +").unwrap_err().message().contains("row 2 of the picture has `|`"));
}

#[test]
fn an_entailed_position_reads_back_and_is_reached() {
    for text in ["top-entails(1, 4, 4)", "*2 + top-entails(1, 5)", "entailed top-entails(3, 2)"] {
        let from = expression(text).unwrap();
        for played in moves(&from, &Options::default()).unwrap().moves {
            assert_eq!(played.to.starts_with("entailed"), played.kind == MoveKind::Entailing);
            assert_eq!(expression(&played.to).unwrap().to_string(), played.to);
            let found = move_to(&from, &played.position, &Options::default()).unwrap().unwrap();
            assert_eq!(found.key(), played.key());
        }
    }
    let question = Notation::default().question(&["top-entails", "Entailed", "4", "9", "0", "2"]);
    assert_eq!(question.unwrap().to_string(), "entailed 4 2 9");
    assert!(refusal("*1 + entailed top-entails(3)").contains("before the whole position"));
}
