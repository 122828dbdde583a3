//! Rules with `assume` lines, true and false.

use fastrand::Rng;

use super::position;
use crate::testing::{Comparison, options};
use crate::{Basis, Convention, Error, Game, Methods, Notation, Options, Outcome, Sum, solve};

const ERASE: &str =
    "game g(w: word): move w[:i] + w[i + 2:] for i in 0..len(w) - 2 if w[i] != w[i + 1]";
const NECKLACE: &str = "game g(w: word): move w[:i] + w[i + 1:] for i in indices(w) if len(w) > 1 and w[i - 1] != w[i]";
const GROUPS: &str = r#"game g(B: board): move delete(B, group(B, c)) for c in cells(B); move delete(B, c) for c in cells(B)"#;
const BRANCHES: &str =
    "game g(G: graph): move delete(G, v) for v in vertices(G) if len(component(G, v)) % 3 != 1";
const SORT: &str = r#"game g(w: word): move put(put(w, i, "a"), i + 1, "b") for i in 0..len(w) - 2 if w[i] == "b" and w[i + 1] == "a""#;
/// A stone steps away from a neighbour, either way, so no count of marks shows that play ends.
const SPREAD: &str = r#"game g(w: word): move put(put(w, i, "."), i + d, "a") for i in 1..len(w) - 2 for d in [-1, 1] if w[i - d] == "a" and w[i] == "a" and w[i + d] == "." and (i + 2 * d not in indices(w) or w[i + 2 * d] == ".")"#;

fn refusal(rules: &str, start: &str) -> Error {
    let read = Notation::without_files().question(&[rules, start]);
    read.and_then(|sum| solve(&sum, &Options::default())).expect_err(rules)
}

/// The position with no engine but the search that rests on the lines.
pub(super) fn assuming(rules: &str, start: &str) -> Sum {
    let rules = Notation::load(crate::game(rules).unwrap().rule_source().unwrap()).unwrap();
    let game = sprague_engines::search::assuming(rules);
    let numbers = || sprague_core::text::read_list("the position", start).unwrap();
    Sum::new([game.read(start).unwrap().unwrap_or_else(|| game.position(&numbers()).unwrap())])
}

#[test]
fn lines_are_used_only_where_they_save_more_than_compiling_does() {
    let basis = |rules: &str, start| {
        let options = Options { value_only: true, ..Options::default() };
        solve(&position(rules, start), &options).unwrap().basis
    };
    if cfg!(feature = "jit") {
        let necklace = format!("{NECKLACE}; assume symmetric under shifts");
        assert_eq!(basis(&necklace, "aabcbabcabcabbacbca"), Basis::Computed);
    }
    let heaps = "game g(h: heaps): move take(h, i, t) for i in indices(h) for t in 1..2; \
                 assume parts sum(g([n]) for n in h) if len(h) > 1";
    assert_eq!(basis(heaps, "20 21 22 23 24 25 26 27"), Basis::Assumed);
}

#[test]
fn true_lines_change_no_answer_and_are_named() {
    for (rules, lines, start) in [
        (ERASE, r#"assume symmetric under reversal, exchange("abc")"#, "abcabbacab"),
        (ERASE, "assume symmetric under reversed(w)", "abcabbacab"),
        (NECKLACE, "assume symmetric under shifts", "aabcbab"),
        (GROUPS, r#"assume symmetric under turns, reflections, exchange("XO")"#, "XOX/OOX"),
        (GROUPS, "assume symmetric under half_turn, shifts; assume parts components", "XOX/OOX"),
        (BRANCHES, "assume symmetric under isomorphisms; assume parts components", "grid:2x3"),
        (
            "game g(G: digraph of marks, v: vertex): move (delete(G, v), u) for u in group(G, v) if u != v",
            "assume symmetric under isomorphisms",
            "0->1,1->2,2->0,2->3 at 0",
        ),
        (
            "game g(h: heaps): move take(h, i, t) for i in indices(h) for t in 1..2",
            "assume symmetric under reversed(sorted(h))",
            "3 1 4",
        ),
        (
            "game g(x, y): move (x - k, y) for k in 1..3; move (x, y - k) for k in 1..2",
            "assume parts (x, 0) + (0, y) if x > 0 and y > 0",
            "6 5",
        ),
        (SPREAD, "assume play ends", "..aaaa..."),
    ] {
        let text = format!("{rules}; {lines}");
        let sum = if rules == SPREAD { position(&text, start) } else { assuming(&text, start) };
        Comparison::new(Convention::Misere).check(&sum);
        Comparison::new(Convention::Normal).check(&sum);
        let solution = solve(&sum, &Options::default()).unwrap();
        assert_eq!(solution.basis, Basis::Assumed, "{lines}");
        assert!(lines.split("; ").all(|line| solution.method.contains(line)), "{solution}");
        let exact = solve(&sum, &options(Methods::NoShortcuts, Convention::Normal)).unwrap();
        assert_eq!(exact.basis, Basis::Computed);
    }
}

#[test]
fn what_the_form_shows_rests_on_no_line() {
    let rules = r#"game g(B: board): move delete(B, t) for t in placements(B, "oo"); assume play ends; assume symmetric under turns"#;
    assert_eq!(solve(&position(rules, "3x3"), &Options::default()).unwrap().basis, Basis::Computed);
}

#[test]
fn a_false_line_is_shown_by_a_position_and_a_move() {
    for (rules, start, shown) in [
        (
            format!("{SORT}; assume symmetric under reversal"),
            "ba",
            "g(ba) does not play as g(ab): the move",
        ),
        (
            r#"game g(B: board): move delete(B, t) for t in translations(B, "oo"); assume symmetric under turns"#.into(),
            "1x2",
            r#"g(1x2) does not play as g(2x1): the move "cover (1, 1), (1, 2)" in g(1x2)"#,
        ),
        (
            "game g(x, y): move (x - 1, y - 1); assume parts (x, 0) + (0, y) if x and y".into(),
            "1 1",
            "g(1, 1) does not play as",
        ),
        (
            "game g(G: graph): move delete(G, v) for v in vertices(G) if v == 5; assume symmetric under isomorphisms".into(),
            "4-5",
            "has no counterpart",
        ),
        ("game g(n): move n - 1; move 3 if n == 1; assume play ends".into(), "3", "leads back to g(3)"),
    ] {
        let error = refusal(&rules, start);
        assert!(error.message().contains(shown), "{error}");
        assert_eq!(error.place().unwrap().column(), rules.find("assume").unwrap() + 1);
    }
}

#[test]
fn a_line_that_makes_no_sense_is_refused() {
    for (rules, cause) in [
        ("game g(n): move n - 1; assume it ends", "expected `play`, `symmetric` or `parts`"),
        ("game g(n): move n - 1; assume symmetric under turns", "no symmetry of these"),
        ("game g(n): move n - 1; assume symmetric under g(n) + g(0)", "one position"),
        ("game g(n): move n - 1; assume parts components", "needs a board or a graph"),
        ("game g(n): move n - 1; assume play ends if n > 1", "takes `for` or `if`"),
        ("game g(n): move n - 1 again; assume play ends", "without `again`"),
        ("game g(n): move n - 1; assume symmetric under n + 1", "more than 5040 images"),
    ] {
        let error = refusal(rules, "2");
        assert!(error.message().contains(cause), "{error}");
    }
    let named = position("game g(assume, turns = 1): move (assume - turns, turns)", "3");
    assert_eq!(solve(&named, &Options::default()).unwrap().outcome, Outcome::N);
}

/// Small games are tested at every position, so a line is either refuted or harmless.
#[test]
fn rules_that_are_nearly_symmetric_or_nearly_split_get_no_wrong_answer() {
    const LINES: [&str; 4] = [
        "symmetric under reversal",
        "symmetric under shifts",
        r#"symmetric under exchange("ab")"#,
        r#"parts g(w[:i]) + g(w[i + 1:]) for i in indices(w) if w[i] == "c""#,
    ];
    let (mut random, mut verdicts) = (Rng::with_seed(1), [0, 0]);
    for _ in 0..200 {
        let mut word = |letters: &str, lengths: std::ops::Range<usize>| -> String {
            (0..random.usize(lengths))
                .map(|_| char::from(random.choice(letters.bytes()).unwrap()))
                .collect()
        };
        let (run, start) = (word("aabbc", 1..3), word("aabbc", 3..8));
        let other = match random.u8(..3) {
            0 => run.chars().rev().collect(),
            1 => run.replace('a', "x").replace('b', "a").replace('x', "b"),
            _ => "ab".to_owned(),
        };
        let rules = format!(
            r#"game g(w: word): move w[:i] + w[j:] for i in indices(w) for j in i + 1..len(w) if w[i:j] == "{run}" or w[i:j] == "{other}"; assume {}"#,
            LINES[random.usize(..LINES.len())]
        );
        let sum = assuming(&rules, &start);
        match solve(&sum, &Options::default()) {
            Ok(solution) => {
                let plain = solve(&sum, &options(Methods::Plain, Convention::Normal)).unwrap();
                assert_eq!(solution.grundy, plain.grundy, "'{rules}' {start}");
                verdicts[0] += 1;
            }
            Err(error) => {
                assert!(error.message().contains("has no counterpart"), "'{rules}': {error}");
                verdicts[1] += 1;
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 30), "{verdicts:?}");
}

#[test]
fn a_mark_that_cannot_occur_is_refused() {
    let game = |rest: &str| format!(r#"game g(B: board of "XO"): move {rest}"#);
    for rest in [
        r#"delete(B, c) for c in cells(B, "x")"#,
        r#"delete(B, c) for c in cells(B) if B[c] in {"X", "x"}"#,
        r#"put(B, c, "x") for c in cells(B, ".")"#,
    ] {
        let error = refusal(&game(rest), "XO.");
        assert!(error.message().contains("`x` is not one of the marks"), "{error}");
    }
    position(&game(r#"put(B, c, "A") for c in cells(B) if B[c] != "A""#), "XO.");
}
