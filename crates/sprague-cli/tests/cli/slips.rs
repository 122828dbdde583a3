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
