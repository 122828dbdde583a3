//! What new users type on their first try: it is understood, or the message shows the way.

use crate::run::{Run, command, json, refuses, sprague, text, winning_moves};

const FIBONACCI: &str = "'game f(n, most = n - 1): move (n - t, 2 * t) for t in 1..min(n, most)'";

#[test]
fn a_coordinate_with_a_starting_value_can_be_given() {
    let openings = "max(t for t in 0..m - 1 if t == 0 or P(m - t, 2 * t))";
    let claim = format!("sum({openings} for m in 1..100) == 728");
    assert_eq!(json(&format!("check {FIBONACCI} --to 0 --claim '{claim}'"))["holds"], true);
    assert!(sprague(&format!("solve {FIBONACCI} 97 6")).stderr.contains("the text 'f(97, 6)'"));
    let results = winning_moves(&format!("{FIBONACCI} 31 18"));
    assert!(results.iter().any(|to| to == "f(18) + f(20, 22)"), "{results:?}");
    assert_eq!(json(&format!("solve {FIBONACCI} '{}'", results[0]))["outcome"], "P");
}

#[test]
fn slips_in_rules_are_named() {
    let split = "'game k(n): move a + (n - 1 - a) for a in 0..n - 1'";
    refuses(&format!("solve {split} 9"), 2, "write `k(a) + k(");
    assert!(text("solve 'game d(n): move n // 2' 9").contains("d(0) has a move to itself"));
    refuses("check kayles --to 9 --claim 'g(n) == 1'", 2, "grundy(");
}

#[test]
fn graphs_have_their_textbook_names() {
    for (name, family) in [
        ("K3,4", "bipartite:3,4"),
        ("'K(3,4)'", "bipartite:3,4"),
        ("'K_{3,4}'", "bipartite:3,4"),
        ("K5", "complete:5"),
        ("C7", "cycle:7"),
        ("P4", "path:4"),
    ] {
        assert_eq!(json(&format!("solve node-kayles {name}"))["position"], family);
    }
}

#[test]
fn one_line_of_edges_is_no_heading() {
    assert_eq!(json("solve node-kayles a-b,source,target")["grundy"], 1);
}

#[test]
fn nothing_at_all_reads_back_beside_a_game_on_graphs() {
    assert_eq!(json("solve node-kayles '*0'")["position"], "*0");
}

#[test]
fn a_position_of_the_wrong_length_gets_a_hint() {
    refuses("solve wythoff 5,4 8,11", 2, "in brackets");
    refuses("solve fibonacci-nim 100", 2, "help: Fibonacci");
    refuses("genus kayles", 2, "--to N");
    refuses("genus '{*2}' --to 3", 2, "sprague canonical");
}

#[test]
fn a_misere_range_turns_to_the_quotient_once_search_is_slow() {
    let losing = json("losing kayles --misere --from 1 --to 200");
    assert_eq!(losing["positions"], serde_json::json!([1, 4, 9, 12, 20]));
}

#[test]
fn a_tame_position_has_a_genus_at_any_size() {
    assert_eq!(json("genus nim 5 10^18 10^18")["genus"], "5^57");
    let huge = "100000000000000000000";
    assert_eq!(
        json("genus sticks 10^20")["genus"],
        format!("{huge}^[{huge}][100000000000000000002]")
    );
}

#[test]
fn a_certificate_is_read_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    for question in ["period 0.77", "quotient 0.75", "solve cram 3x4"] {
        json(&format!("{question} --certificate '{}'", path.display()));
        let proof = std::fs::read_to_string(&path).unwrap();
        let marked = format!("\u{feff}{}", proof.replace('\n', "\r\n"));
        assert_eq!(Run::of(&mut command("verify -"), &marked).status, 0, "{question}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(&path, wide).unwrap();
        assert_eq!(json(&format!("verify '{}'", path.display()))["valid"], true);
        std::fs::remove_file(&path).unwrap();
    }
    refuses("verify README.md", 2, "--certificate");
}

#[test]
fn a_stopped_run_says_where_its_work_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let question = format!("period 0.007 --timeout 0.1 --checkpoint '{}'", path.display());
    refuses(&question, 3, "the same command resumes it");
}

#[test]
fn a_cell_of_a_bar_is_bitten_and_a_covered_one_is_refused() {
    let play = |arguments, typed| Run::of(&mut command(arguments), typed);
    assert_eq!(play("play chomp 3x3", "2,2\n").stdout, play("play chomp 3x3", "bite 2 2\n").stdout);
    let run = play("play cram 3x3", "9,9 9,8\n");
    assert!((run.stdout + &run.stderr).contains("is not a legal move here"));
}

#[test]
fn a_checkpoint_survives_too_little_memory_and_the_wrong_command() {
    let folder = tempfile::tempdir().unwrap();
    let (board, heaps) = (folder.path().join("board"), folder.path().join("heaps"));
    let saving = |question: &str, path: &std::path::Path| {
        format!("{question} --checkpoint '{}'", path.display())
    };
    json(&saving("solve cram 5x6 --value-only", &board));
    let size = || board.metadata().unwrap().len();
    let whole = size();
    sprague(&saving("solve cram 5x6 --value-only --memory 1KB --timeout 0.05", &board));
    assert!(whole > 2000 && size() >= whole, "{whole}");
    assert_eq!(json(&saving("solve cram 5x6 --value-only", &board))["grundy"], 2);
    json(&saving("period kayles", &heaps));
    refuses(&saving("period kayles", &board), 2, "holds the search of a board");
    refuses(&saving("solve cram 3x4", &heaps), 2, "holds work on heaps");
}

#[test]
fn inline_rules_take_parameters() {
    let rules = "param k = 2; game h(n): move n - k  # take k";
    assert_eq!(
        json(&format!("values '{rules}:k=3' --to 3"))["values"],
        serde_json::json!([0, 0, 0, 1])
    );
    refuses(&format!("values '{rules}:j=3' --to 3"), 2, "`j`");
}

#[test]
fn the_deepest_compounds_are_solved_or_stop_in_time() {
    let nested =
        |name: &str, inner| format!("'{}{inner}{}'", format!("{name}(").repeat(32), ")".repeat(32));
    assert_eq!(json(&format!("solve {}", nested("pass", "nim(0)")))["outcome"], "P");
    for name in ["pass", "conjunctive", "selective"] {
        let run = sprague(&format!("solve {} --timeout 0.2", nested(name, "nim(2)")));
        assert!(matches!(run.status, 0 | 3), "{run:?}");
    }
}

#[test]
fn a_proved_period_is_guessed_from_any_heap() {
    let found = &json("guess 'S(1,2,3)' --from 1 --to 200")["conjectures"];
    let is_plain =
        |it: &serde_json::Value| it["claim"] == "P == (n % 4 == 0)" && it["basis"] == "proved";
    assert!(found.as_array().unwrap().iter().any(is_plain), "{found}");
}

#[test]
fn a_board_that_is_drawn_like_a_tile_is_not_taken_for_stones() {
    for board in ["ooo/ooo", "oo./ooo", "XXX/XXX"] {
        refuses(&format!("solve tiles {board}"), 2, "is a stone here");
    }
    assert_eq!(json("solve tiles X../...")["grundy"], json("solve tiles '#../...'")["grundy"]);
    let put = r#"'game g(B: board): move put(B, t, "o") for t in placements(B, "oo")'"#;
    assert_eq!(json(&format!("solve {put} oo/oo"))["outcome"], "P");
}

#[test]
fn named_vertices_keep_their_names_in_sets_and_numbers() {
    let rules = "'game g(G: graph, used = {}): move (G, used | {v}) for v in vertices(G) - used'";
    let moves = text(&format!("moves {rules} 'g((b-a,a-7), {{7}})'"));
    assert!(moves.contains("add a  ->  g((b-a,a-7), {a, 7})"), "{moves}");
    let is_warned = |condition: &str, graph: &str| {
        let rules = format!("game g(G: graph): move delete(G, v) for v in vertices(G) {condition}");
        let run = sprague(&format!("solve '{rules}' {graph}"));
        (run.stdout + &run.stderr).contains("counted from 0: a is 0, 2 is 1")
    };
    assert!(is_warned("if v % 2 == 0", "a-2") && is_warned("if v in neighbours(G, 1)", "a-2"));
    assert!(!is_warned("if v % 2 == 0", "1-2"));
    assert!(!is_warned("if any(u < v for u in neighbours(G, v))", "a-2"));
}

#[test]
fn a_clash_of_types_names_the_likely_slip() {
    for (rules, help) in [
        ("(P: pairs): move P", "did you mean `set of pairs`"),
        ("(P: set): move P - {p} for p in P", "P: set of pairs"),
        ("(P: set): move P for (a, b) in P", "P: set of pairs"),
        ("(n, P = {}): move (n - 1, P | {(n, n)})", "P: set of pairs"),
        (r#"(G: graph): move delete(G, v) for v in vertices(G) if v == "a""#, "root: vertex"),
        (r#"(G: graph of marks): move delete(G, v) for v in vertices(G) if v == "a""#, "`G[v]`"),
        (r#"(B: board): move delete(B, c) for c in cells(B) if c != "X""#, "`B[c]`"),
        (r#"(w: word): move w[:i] for i in indices(w) if i == "a""#, "`w[i]`"),
    ] {
        refuses(&format!("solve 'game g{rules}' '{{(1, 2)}}'"), 2, help);
    }
}

#[test]
fn slices_of_every_coordinate_need_no_end() {
    let sliced = "table wythoff --slice x=1..3 --slice y=2..5";
    assert_eq!(json(sliced), json(&format!("{sliced} --to 9")));
    refuses("table wythoff --slice x=1..3", 2, "`y` has no greatest value");
}

#[test]
fn the_quotient_of_a_family_names_each_position_once() {
    let quotient = text("quotient examples/boards/cut.game 'a^n' --to 5");
    assert!(quotient.contains("of 6 positions") && quotient.contains("b = (aaaaa)"), "{quotient}");
}

#[test]
fn powers_and_free_sizes_go_wherever_they_are_natural() {
    let flip = r#"'game g(w: word): move put(w, {i, i + 1}, "-") for i in indices(w) if w[i:i + 2] == "++"'"#;
    for family in ["'+^n'", r#"'"+"^n'"#, r#"'"+^n"'"#] {
        assert!(text(&format!("values {flip} {family} --to 6")).contains("0 0 1 1 2 0 3"));
    }
    refuses(&format!("solve {flip} ++++"), 2, "double quotes");
    assert_eq!(json("solve examples/boards/cut.game 'a^2(bc)^2a'")["position"], "aabcbca");
    assert_eq!(json("solve clobber '(XO)^2/O^4'")["position"], "XOXO/OOOO");
    refuses("solve examples/boards/cut.game 'a^99999999999999999999'", 3, "at most");
    let heaps =
        "'game g(G: graph of numbers): move take(G, v, k) for v in vertices(G) for k in 1..G[v]'";
    assert!(text(&format!("values {heaps} 'path:2 with n,2' --to 3")).contains("2 3 0 1"));
}

#[test]
fn a_condition_goes_on_over_a_line_that_starts_with_and() {
    let rules =
        "game g(n):\n  move n - k for k in 1..4 if k != 2\n    and k != 3\n  move n if false";
    assert!(text(&format!("values '{rules}' --to 5")).contains("0 1 0 1 2 0"));
}

#[test]
fn marks_that_can_never_match_are_refused() {
    let blank = r#"'game g(B: board): move put(B, c, "X") for c in cells(B) if B[c] == " "'"#;
    refuses(&format!("solve {blank} 2x2"), 2, "a blank is no mark");
    let pairs =
        r#"'game g(w: word): move w[:i] + w[i + 2:] for i in indices(w) if w[i:i + 2] == "ab"'"#;
    refuses(&format!("solve {pairs} ABAB"), 2, "the rules do not know `A`");
    assert_eq!(json(&format!("solve {pairs} Abab"))["grundy"], 1);
    refuses("prove wythoff 'P == (x == y)'", 2, "looks like a claim: put --claim");
    refuses("prove nim --misere --claim 'n > 1 implies P(n, n)'", 3, "in normal play");
    refuses("prove yama --claim 'wythoff(1, 2) == 0 or P'", 3, "values of another game");
}

#[test]
fn the_first_losing_positions_are_found_however_far_a_condition_puts_them() {
    let found = json("losing 'S(1,2)' --to 10^30 --if 'n > 10^12' --first 3");
    let far = [2u64, 5, 8].map(|more| 1_000_000_000_000 + more);
    assert_eq!(found["positions"], serde_json::json!(far));
}

#[test]
fn a_table_has_the_mirrored_boards_beyond_those_that_are_out_of_reach() {
    let rules = r#"'game g(B: board): move A for c in cells(B, ".") for m in "XO"
        let A = put(B, c, m) if len(group(A, c)) <= 2'"#
        .replace('\n', "");
    let run = sprague(&format!("table {rules} mxn --from 7 --to 8 --outcomes --timeout 4"));
    assert!(run.stdout.contains("8 | P P"), "{run:?}");
}

#[test]
fn a_large_board_is_a_graph_at_once() {
    assert!(text("moves geography 'grid:300x300 at r1c1'").contains("go to r2c1"));
}

#[test]
fn a_failed_proof_or_count_names_its_cause() {
    let far = "'game g(n): move n - 1; move n - 2; end if n == 10^6'";
    refuses(&format!("prove {far}"), 3, "the rules name 1000000");
    refuses("losing 0.77 --heaps 2 --to 9 --if 'grundy(x) == 1'", 2, "numbers of a position");
}
