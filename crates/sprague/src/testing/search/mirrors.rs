//! Mirror strategies against the plain solver, on rules and positions that are nearly symmetric.

use fastrand::Rng;
use itertools::Itertools;

use super::position;
use crate::planner::Planner;
use crate::testing::options;
use crate::{Basis, Convention, Limit, Methods, Options, Outcome, Sum, explain, solve};

const SMALL_GROUPS: &str = r#"game g(B: board): move A for c in cells(B, ".") for m in "XO" let A = put(B, c, m) if len(group(A, c)) <= 3"#;
const ERASE: &str =
    "game g(w: word): move w[:i] + w[i + 2:] for i in 0..len(w) - 2 if w[i] != w[i + 1]";
const DOMINOES: &str = r#"game g(B: board): move delete(B, t) for t in placements(B, "oo")"#;

fn plain_outcome(sum: &Sum) -> Outcome {
    let plain = Options { value_only: true, ..options(Methods::Plain, Convention::Normal) };
    solve(sum, &plain).unwrap().outcome
}

/// Checks any mirror that is claimed. The answer counts those of the second player and of the first.
fn check(rules: &str, start: &str) -> [usize; 2] {
    let (sum, case) = (position(rules, start), format!("'{rules}' {start}"));
    let mut planner = Planner::new(&Options::default());
    let (value, opening) = planner.value_and_opening(&sum.parts[0]);
    let is_mirrored = value.expect(&case).method.contains("mirror");
    if is_mirrored {
        assert_eq!(plain_outcome(&sum), Outcome::P, "{case}");
        for played in crate::moves(&sum, &Options::default()).unwrap().moves {
            let reply = planner.mirror_reply(&sum.parts[0], &played.position.parts[0]).unwrap();
            assert!(reply.is_some(), "{case} has no reply to {}", played.text);
        }
    }
    if let Some(opening) = &opening {
        assert_eq!(plain_outcome(&sum.after(0, &opening.answer)), Outcome::P, "{case}");
    }
    [is_mirrored.into(), opening.is_some().into()]
}

/// Letters that read the same backwards, perhaps with the first two exchanged; now and then not.
fn nearly_symmetric(random: &mut Rng, letters: &str, length: usize) -> Vec<char> {
    let letters = letters.chars().collect_vec();
    let mut all = (0..length).map(|_| *random.choice(&letters).unwrap()).collect_vec();
    let swaps = random.bool();
    for at in 0..length / 2 {
        let place = letters.iter().position(|&letter| letter == all[at]).unwrap();
        all[length - 1 - at] = letters[if swaps && place < 2 { 1 - place } else { place }];
    }
    if random.u8(..8) == 0 {
        all[random.usize(..length)] = letters[0];
    }
    all
}

fn total(counts: impl Iterator<Item = [usize; 2]>) -> [usize; 2] {
    counts.fold([0, 0], |sum, count| [sum[0] + count[0], sum[1] + count[1]])
}

#[test]
fn a_mirror_on_a_board_with_groups_wins() {
    const MOVES: [&str; 12] = [
        r#"A for c in cells(B, ".") for m in "XO" let A = put(B, c, m) if len(group(A, c)) <= 2"#,
        r#"A for c in cells(B, ".") let A = put(B, c, "X") if len(group(A, c)) <= 2"#,
        r#"A for c in cells(B, ".") for m in "XO" let A = put(B, c, m) if len(group(A, c)) <= (2 if m == "X" else 1)"#,
        r#"A for c in cells(B, ".") for m in "XO" let A = put(B, c, m) if any(A[d] == "." for d in neighbours(A, group(A, c)))"#,
        r#"put(B, c, "X") for c in cells(B, ".") if len(group(B, c)) >= 2"#,
        r#"delete(B, group(B, c)) for c in cells(B, "XO")"#,
        r#"delete(B, group(B, c)) for c in cells(B, "X")"#,
        r#"delete(B, c) for c in cells(B) if B[c] != "." and len(group(B, c)) >= 2"#,
        r#"delete(B, c) for c in cells(B, "XO") if len(group(B, c)) >= c[0]"#,
        r#"delete(B, c, neighbours(B, group(B, c))) for c in cells(B, "XO")"#,
        r#"put(B, group(B, c), ".") for c in cells(B, "XO") if all(B[d] == B[c] for d in diagonal_neighbours(B, c))"#,
        r#"delete(B, {c, d}) for c in cells(B, "XO") for d in group(B, c) if d != c"#,
    ];
    let mut random = Rng::with_seed(2);
    let counts = (0..300).map(|_| {
        let moves =
            (0..random.usize(1..3)).map(|_| MOVES[random.usize(..MOVES.len())]).join("; move ");
        let (rows, columns) = (random.usize(1..3), random.usize(2..5));
        let marks = ["XO.", "XO", "XO.#"][random.usize(..3)];
        let cells = nearly_symmetric(&mut random, marks, rows * columns);
        let start = cells.chunks(columns).map(String::from_iter).join("/");
        let is_small = cells.iter().filter(|&&mark| mark == '.').count() <= 4;
        let has_cycle = moves.contains(r#"c), ".")"#) && moves.contains(r#"cells(B, ".")"#);
        if is_small && !has_cycle {
            check(&format!("game g(B: board): move {moves}"), &start)
        } else {
            [0, 0]
        }
    });
    let counts = total(counts);
    assert!(counts[0] > 20 && counts[1] > 10, "{counts:?}");
}

#[test]
fn a_mirror_does_not_win_where_play_can_go_on_for_ever() {
    let rules = r#"game g(B: board): move put(B, group(B, c), m) for c in cells(B) for m in "XO" if B[c] != m"#;
    assert_eq!(solve(&position(rules, "X#X"), &Options::default()).unwrap().outcome, Outcome::D);
}

#[test]
fn a_mirror_on_a_word_wins() {
    let mut random = Rng::with_seed(3);
    let counts = (0..300).map(|_| {
        let mut run = |lengths| -> String {
            (0..random.usize(lengths)).map(|_| random.choice(['a', 'b', 'a', 'b', 'c']).unwrap()).collect()
        };
        let (old, new, context) = (run(2..4), run(0..2), run(0..2));
        let (swaps, is_exact) = (random.bool(), random.u8(..5) > 0);
        let image = |run: &str| -> String {
            let swapped = |letter| match letter {
                'a' if swaps => 'b',
                'b' if swaps => 'a',
                _ => letter,
            };
            run.chars().rev().map(swapped).collect()
        };
        let line = |[before, old, new, after]: [&str; 4]| {
            let (window, start) = (format!("{before}{old}{after}"), before.len());
            format!(
                r#"move w[:i + {start}] + "{new}" + w[i + {}:] for i in indices(w) if w[i:i + {}] == "{window}""#,
                start + old.len(),
                window.len()
            )
        };
        let other = if is_exact { image(&new) } else { "c".to_owned() };
        let lines = [line([&context, &old, &new, ""]), line(["", &image(&old), &other, &image(&context)])];
        let length = random.usize(3..10);
        let start = String::from_iter(nearly_symmetric(&mut random, "abc", length));
        let start = format!("{context}{old}{start}{}{}", image(&old), image(&context));
        check(&format!("game g(w: word): {}", lines.join("; ")), &start)
    });
    let counts = total(counts);
    assert!(counts[0] > 20 && counts[1] > 2, "{counts:?}");
}

#[test]
fn a_first_move_in_the_centre_leaves_a_lost_position() {
    let cases = [
        ("cram", "3x4"),
        ("cram", "3x3"),
        (DOMINOES, "4x3"),
        ("node-kayles", "grid:3x5"),
        (SMALL_GROUPS, "1x4"),
    ];
    assert_eq!(cases.map(|(game, start)| check(game, start)[1]), [1, 0, 1, 1, 0]);
}

#[test]
fn a_large_symmetric_position_is_answered_with_that_reason() {
    let palindrome = ["abcacb".repeat(100), "bcacba".repeat(100)].concat();
    for (rules, start) in [(SMALL_GROUPS, "8x8"), (ERASE, &palindrome)] {
        let solution = solve(&position(rules, start), &Options::default()).unwrap();
        assert_eq!((solution.outcome, solution.basis), (Outcome::P, Basis::Proved));
        assert!(solution.method.contains("mirror"));
    }
    for (game, steps) in [("cram", 2_000_000), (DOMINOES, 20_000_000)] {
        let mut options = Options::default();
        options.budget = options.budget.capped(Limit::given(steps));
        let solution = solve(&position(game, "10x11"), &options).unwrap();
        assert_eq!((solution.outcome, &solution.grundy), (Outcome::N, &None));
        let text = &solution.winning_moves[0].text;
        assert!(text.contains("(5, 6)") && text.contains("(6, 6)"), "{text}");
    }
}

#[test]
fn an_explanation_replies_with_the_image() {
    for (game, start) in [("cram", "2x4"), (DOMINOES, "2x4"), (SMALL_GROUPS, "2x2")] {
        for option in explain(&position(game, start), &Options::default()).unwrap().options {
            let left = option.reply.unwrap().to.replace(['X', 'O'], "#");
            assert!(left.chars().eq(left.chars().rev()), "{game}: {left}");
        }
    }
}

#[test]
fn a_first_move_wins_on_boards_and_graphs_that_are_nearly_symmetric() {
    let mut random = Rng::with_seed(4);
    let counts = (0..240).map(|round| {
        let (rows, columns) = (random.usize(1..4), random.usize(2..5));
        let mut board = |marks| {
            let cells = nearly_symmetric(&mut random, marks, rows * columns);
            cells.chunks(columns).map(String::from_iter).join("/")
        };
        match round % 6 {
            0 => check("cram", &board("....#")),
            1 => check("tiles:tile=o.o", &board("....#")),
            2 => check("tiles:tile=oo/o.", &board("....#")),
            3 => check("clobber", &board("XO.")),
            _ => {
                let pairs = (0..random.usize(2..6)).map(|_| (random.u8(..8), random.u8(..8)));
                let edges = pairs.flat_map(|(a, b)| [(a, b), (7 - a, 7 - b)]).chain([(3, 4)]);
                let graph =
                    edges.filter(|(a, b)| a != b).map(|(a, b)| format!("{a}-{b}")).join(",");
                let rules = "game g(G: graph): move delete(G, e) for e in edges(G)";
                check(if round % 6 == 4 { "node-kayles" } else { rules }, &graph)
            }
        }
    });
    let counts = total(counts);
    assert!(counts[0] > 5 && counts[1] > 20, "{counts:?}");
}
