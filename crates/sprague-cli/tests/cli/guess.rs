//! `sprague guess`.

use crate::run::{json, refuses};

#[test]
fn check_accepts_each_guessed_claim_unchanged() {
    let report = json("guess examples/guess/half.game --to 2000");
    let conjectures = report["conjectures"].as_array().unwrap();
    assert!(conjectures.iter().any(|found| found["about"] == "values"));
    for found in conjectures {
        // The values have no automaton, so only the losing positions can be proved.
        assert_eq!(found["basis"] == "proved", found["about"] != "values", "{found}");
        assert_eq!(found["checked"]["to"], 2000);
        let claim = found["claim"].as_str().unwrap();
        let checked = json(&format!("check examples/guess/half.game --to 5000 --claim '{claim}'"));
        assert_eq!(checked["holds"], true, "{claim}");
    }
}

#[test]
fn a_range_that_cannot_be_split_is_refused() {
    refuses("guess kayles --to 20", 2, "too few positions");
    refuses(
        "guess 'game f(x, y): move (x - 1, y + 300000); move (x, y - 1)' --to 3",
        3,
        "explored",
    );
    refuses("guess examples/guess/circle.game", 2, "any number of heaps");
}

#[test]
fn a_refuted_formula_is_fitted_again_with_its_counterexample() {
    let rules = "'game g(x, y): move (0, 0) if x != y and (x, y) != (20, 21)'";
    let report = json(&format!("guess {rules} --to 15"));
    assert_eq!(report["refuted"][0]["counterexample"], serde_json::json!([20, 21]));
    let found = &report["conjectures"][0];
    assert!(found["basis"] == "proved" && found["fitted"]["to"].as_u64() > Some(21), "{report}");
}

#[test]
fn a_formula_in_a_parameter_is_proved_or_refuted_for_each_game() {
    let bases = |rules: &str| {
        let report = json(&format!("guess 'param k = 1; game g(x, y): {rules}:k=2..4' --to 30"));
        (report["conjectures"][0]["basis"].clone(), report["refuted"][0]["parameters"].clone())
    };
    assert_eq!(bases("move (0, 0) if y != k * x"), ("proved".into(), ().into()));
    assert_eq!(bases("move (0, 0) if y != k * x or (k == 2 and x == 10^6)").1, "k = 2");
}

#[test]
fn a_line_in_a_small_table_is_a_condition_and_no_sequence() {
    let first = |arguments| json(&format!("guess {arguments}"))["conjectures"][0]["claim"].clone();
    let diagonal = first("'game g(x, y): move (0, 0) if x != y' --to 15");
    assert_eq!(diagonal, "P == (min(x, y) == max(x, y))");
}

#[test]
fn a_pattern_that_repeats_along_the_diagonal_is_found_and_proved() {
    let report = json("guess digraph-yama:arcs=0-1,1-2,2-0 --to 30");
    let found = &report["conjectures"][0];
    assert!(found["about"] != "values" && found["basis"] == "proved", "{report}");
}
