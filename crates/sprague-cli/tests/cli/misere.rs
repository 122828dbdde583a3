//! `genus`, `canonical`, `quotient`, and misère sums that need a quotient.

use std::fs;

use crate::run::{Run, command, json, refuses, sprague, text, winning_moves};

/// The quotient of 0.3, as version 1 of the format holds it.
const VERSION_1: &str = r#"{"format":"sprague-quotient","version":1,
"rules":{"code":{"digits":[0,3],"recurring":[],"unequal":false}},
"period":{"start":1,"length":2},"pretending":[0,1,0,1,0],"p_portion":[1],"table":[[0,1],[1,0]]}"#;

#[test]
fn reports_have_their_fixed_fields() {
    let kayles = json("quotient kayles");
    assert_eq!([&kayles["order"], &kayles["p_portion_size"], &kayles["period"]], [40, 9, 12]);
    assert_eq!(kayles["basis"], "proved");
    assert_eq!(kayles["pretending"][5], "c");
    assert_eq!(kayles["presentation"]["relations"][0], "a2=1");
    assert!(json("quotient 0.07 --to 25")["period"].is_null());
    assert_eq!(json("genus nim --to 8")["genus"][8], "8^8[10]");
    assert_eq!(json("genus kayles 5 5 9")["genus"], "4^64");
    assert_eq!(json("quotient 'kayles(5) + *3'")["order"], 12);
}

#[test]
fn a_limit_gives_the_last_verified_quotient() {
    for limit in ["--memory 1MB", "--timeout 0.2", "--max-steps 1e7"] {
        let run = sprague(&format!("quotient 0.16 --json {limit}"));
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        assert!(run.status == 3 && run.stderr.contains("beyond heap"), "{run:?}");
        assert!(report["period"].is_null() && !run.stderr.contains("infinite"));
    }
}

#[test]
fn forms_are_read_however_the_shell_divides_them() {
    for words in ["'{*2, *3}'", "{*2, *3}", "*2 + *2", "nim 2 2", "'{1,2}' 2 2", "'nim(2)' + *2"] {
        assert_eq!(json(&format!("canonical {words}"))["form"], "{*2, *3}", "{words}");
    }
    assert_eq!(Run::of(&mut command("canonical - --json"), "{1,\r\n2} = 0\r\n").status, 0);
    assert_eq!(sprague("canonical '*2 + *2 = 0'").status, 1);
}

#[test]
fn bad_questions_are_refused() {
    refuses("canonical *2 *3", 2, "in quotes");
    refuses("canonical kayls 5", 2, "kayles");
    refuses("genus kayles 5 --to 9", 2, "not both");
    refuses("genus kayles --from 9 --to 5", 2, "beyond");
    refuses("genus kayles 10^18", 3, "memory");
    refuses("quotient kayles --counter-period 3", 2, "even");
    refuses("solve 0.16 10^18 5 --misere --timeout 1", 3, "no quotient was found");
}

#[test]
fn huge_heaps_have_their_winning_moves() {
    assert_eq!(winning_moves("kayles 10^18 25 9 --misere"), ["4 4 25 1000000000000000000"]);
}

#[test]
fn exports_hold_the_whole_structure() {
    let dot = text("quotient 0.75 --format dot");
    assert_eq!((dot.matches("fillcolor").count(), dot.matches("  edge ").count()), (2, 3));
    assert!(text("quotient 0.75 --format gap").contains("P := [Q.1, Q.2^2];;"));
}

#[test]
fn certificates_keep_their_format_and_are_checked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("proof.json");
    let verify = || sprague(&format!("verify '{}'", path.display())).status;
    text(&format!("quotient 0.3 --certificate '{}'", path.display()));
    assert_eq!(fs::read_to_string(&path).unwrap().trim(), VERSION_1.replace('\n', ""));
    for (old, new, status) in [
        ("", "", 0),
        ("[1,0]]", "[1,1]]", 1),
        ("[1],", "[0],", 1),
        ("[0,1,0,1,0]", "[0,1,1,1,0]", 1),
        ("\"table\"", "\"tables\"", 2),
    ] {
        fs::write(&path, VERSION_1.replace(old, new)).unwrap();
        assert_eq!(verify(), status, "{new}");
    }
}
