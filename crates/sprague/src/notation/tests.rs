use super::*;
use crate::Game;

fn question(words: &[&str]) -> Result<Sum> {
    Notation::default().question(words)
}

#[test]
fn every_spelling_of_a_game_gives_the_same_name() {
    for (name, spellings) in [
        ("0.77", &[".77", "·77", "0,77", " 0.770 ", "0·77", "０．７７"][..]),
        ("0.3F", &["0.3f"]),
        ("4.3", &["4.30"]),
        ("0.[7]", &["0.(7)", "0.7\u{307}", "0.777...", "0.777…", "0.7[77]", "0.7\u{305}"]),
        ("0.1[37]", &["0.1373737...", "0.13\u{307}7\u{307}", "0.13(73)"]),
        (
            "subtraction:S=1,3,4",
            &["S(1,3,4)", "{1,3,4}", "s{1, 3, 4}", "S = {1,3,4}", "Subtraction: s=1,3,4"],
        ),
        ("dawsons-chess", &["Dawson’s Chess", "DAWSONS_CHESS"]),
    ] {
        for spelling in spellings {
            assert_eq!(game(spelling).expect(spelling).name(), name);
        }
    }
}

#[test]
fn a_question_reads_alike_however_the_shell_divides_it() {
    for (words, expected) in [
        (&["kayles", "7,", "12"][..], "kayles(7) + kayles(12)"),
        (&["kayles(7,12)"], "kayles(7) + kayles(12)"),
        (&["kayles(7)", "+", "*3"], "kayles(7) + *3"),
        (&["*+*10^2+1+(0.(7)(2^3))"], "*1 + *101 + 0.[7](8)"),
        (&["0.(7)", "3"], "0.[7](3)"),
        (&["0.1(37)", "3"], "0.1[37](3)"),
        (&["0.77(7)"], "0.77(7)"),
        (&["subtraction:S=1,3(20)"], "subtraction:S=1,3(20)"),
        (&["S(1,3)(20) + {2}(5)"], "subtraction:S=1,3(20) + subtraction:S=2(5)"),
        (&["kayles", "kayles(3) + nim(2)"], "kayles(3) + nim(2)"),
        (&["nim", "2^(3)"], "nim(8)"),
    ] {
        assert_eq!(question(words).expect(expected).expression(), expected);
    }
}

#[test]
fn bad_input_names_its_cause() {
    let deep = format!("{}nim(1){}", "(".repeat(5000), ")".repeat(5000));
    for (words, said) in [
        (&["0.8.1", "3"][..], "only one point"),
        (&["0.7G", "3"], "column 4"),
        (&["2.7", "3"], "starts with 0"),
        (&["0.77...", "3"], "three times"),
        (&["0.[7", "3"], "must be closed"),
        (&["S()", "3"], "the set is empty"),
        (&["{}", "3"], "the set is empty"),
        (&["S(0,1)", "3"], "0 is too small"),
        (&["S(1,-3)", "3"], "no signs"),
        (&["4", "7", "10"], "quotes"),
        (&["kayls", "3"], "did you mean kayles"),
        (&["kayles"], "position of kayles is missing"),
        (&["S(1,2)"], "is missing"),
        (&["kayles:k=2", "3"], "no parameter `k`"),
        (&["all-but", "3"], "needs the parameter S"),
        (&["missing.game", "3"], "no rule file"),
        (&["kayles(3) + "], "term is missing"),
        (&["kayles(3) + nym(2)"], "column 13"),
        (&[&deep], "limit of 32"),
    ] {
        let error = question(words).expect_err(said);
        assert!(error.to_string().contains(said) && !error.is_limit(), "{words:?}: {error}");
    }
}

#[test]
fn files_are_read_only_where_allowed() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "\u{feff}|||\r\n| | | | |\r\n").unwrap();
    let words = ["nim", file.path().to_str().unwrap()];
    assert_eq!(question(&words).unwrap().to_string(), "3 5");
    assert!(Notation::without_files().question(&words).is_err());
}
