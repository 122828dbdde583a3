//! The report of a game in progress, along random plays.

use itertools::Itertools;
use serde_json::{Value, json};
use sprague::{Budget, Notation, Request};

fn ask(question: &str, position: &str, played: &[String], more: Value) -> Value {
    let mut fields = json!({"question": question, "position": position, "played": played});
    fields.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let request: Request = serde_json::from_value(fields).unwrap();
    let topic = request.topic(&Notation::without_files()).unwrap();
    json!(request.answer(&topic, &request.options(Budget::default())).unwrap())
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn with(played: &[String], offer: &Value) -> Vec<String> {
    [played, &[offer["code"].as_str().unwrap().to_owned()]].concat()
}

/// The spots of a diagram, or those of all the members of a compound.
fn spots_of(board: &Value) -> Vec<&Value> {
    match board["members"].as_array() {
        Some(members) => members.iter().flat_map(|it| spots_of(&it["diagram"])).collect(),
        None => list(&board["spots"]).iter().collect(),
    }
}

const STARTS: [&str; 10] = [
    "cram(2x3) + nim(2) + chomp(2x2)",
    "kayles(4) + top-entails(4) + wythoff(1, 2)",
    "node-kayles(path:5) + poset(a<c, b<c) + arc-kayles(grid:2x2)",
    "hackenbush(0-1,0-1,1-2,2-2) + nimstring(1x1)",
    "clobber(XO/OX) + juniper-green(4)",
    "graph-nim(complete:3) + geography(a->b,b->a,b->c at a)",
    "pass(nim(2) + nim(1)) + amazons(X..)",
    "conjunctive(kayles(4) + kayles(4), cram(2x3))",
    "selective(nim(2), node-kayles(complete:3), wythoff(1, 1))",
    "ordered:order=0-1,0-2(hackenbush(0-1,0-1), kayles(3), chomp(2x2))",
];

#[test]
fn codes_presses_and_advice_agree_with_the_rules() {
    let mut random = fastrand::Rng::with_seed(1);
    for start in STARTS.iter().cycle().take(2 * STARTS.len()) {
        let mut played = Vec::new();
        loop {
            let turn = ask("play", start, &played, json!({"advice": true}));
            let (moves, context) = (list(&turn["moves"]), format!("{start} after {played:?}"));
            let why = ask("explain", start, &played, json!({"plain": true}));
            let results = |moves: &[Value]| -> Vec<String> {
                moves.iter().map(|it| it["to"].to_string()).sorted().dedup().collect()
            };
            assert_eq!(results(moves), results(list(&why["options"])), "{context}");
            let Some(offer) = random.choice(moves) else { break };

            let advice = &turn["advice"];
            assert_eq!((&advice["outcome"], &advice["perfect"]), (&why["outcome"], &json!(true)));
            let left = ask("explain", start, &with(&played, &advice["move"]), json!({}));
            let keeps_turn = advice["move"]["kind"] == "carry-on";
            let wins = (left["outcome"] == "N") == keeps_turn;
            assert_eq!(wins, why["outcome"] == "N", "{context}");

            let boards = list(&turn["boards"]);
            let board = boards.iter().find(|board| board["part"] == offer["part"]).unwrap();
            assert_eq!(board["playable"], true, "{context}");
            if board["kind"] != "sticks" && !offer["text"].as_str().unwrap().ends_with("pass") {
                let (spots, all) = (list(&offer["spots"]), spots_of(board));
                let is_open = |spot: &Value| all[spot.as_u64().unwrap() as usize]["open"] == true;
                assert!(!spots.is_empty() && spots.iter().all(is_open), "{context}");
                let pressed = [&[offer["part"].clone()], spots].concat();
                let narrowed = ask("play", start, &played, json!({"pressed": pressed}));
                assert!(list(&narrowed["moves"]).contains(offer), "{context}");
            }
            played = with(&played, offer);
            assert_eq!(ask("play", start, &played, json!({}))["position"], offer["to"]);
        }
    }
}

/// The positions left by the moves that touch exactly these spots.
fn pressing(game: &str, position: &str, spots: &[usize]) -> Vec<String> {
    let pressed = [&[1], spots].concat();
    let turn = ask("play", position, &[], json!({"game": game, "pressed": pressed}));
    let exact = list(&turn["moves"]).iter().filter(|offer| offer["spots"] == json!(spots));
    exact.map(|offer| offer["to"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_move_in_a_word_can_be_pressed_wherever_it_leaves_the_same_word() {
    for word in ["aaabaa", "ababab", "abbbba"] {
        for taken in 1..=2 {
            let rule = format!("move w[:i] + w[i + {taken}:] for i in 0..len(w) - {taken}");
            for start in 0..=word.len() - taken {
                let spots = (start..start + taken).collect_vec();
                let left = [&word[..start], &word[start + taken..]].concat();
                assert_eq!(pressing(&format!("game g(w: word): {rule}"), word, &spots), [left]);
            }
        }
    }
    let doubling = "game g(w: word): move w[:i + 1] + w[i:] for i in indices(w) if len(w) < 5";
    assert_eq!(pressing(doubling, "aaab", &[0]), ["aaaab"]);
}

#[test]
fn a_compound_is_pressed_only_where_the_player_moves() {
    for (game, position, spots, left) in [
        ("ordered:order=0-1", "nim(2), nim(1)", &[0, 1][..], "*0, *0"),
        ("ordered:order=0-1", "nim(2), nim(1)", &[2], "nim(2), *0"),
        ("conjunctive", "kayles(4), nim(2)", &[2, 4], "kayles(1) + kayles(2), nim(1)"),
        ("pass", "nim(2) + nim(2)", &[3], "nim(1) + nim(2)"),
    ] {
        let found = pressing(game, position, spots);
        assert!(matches!(&found[..], [only] if only.contains(left)), "{position}: {found:?}");
    }
}

#[test]
fn an_illegal_move_ends_the_replay() {
    for illegal in ["1#99", "3#1", "0#1", "1=9", "take 3 from 1 at 2", "#0", "", "no such move"] {
        let played = ["take 1 from 2", illegal, "take 1 from 2"].map(str::to_owned);
        let turn = ask("play", "kayles(7) + nim(3)", &played, json!({}));
        assert!(turn["refused"].is_string(), "{illegal}");
        assert_eq!(turn["position"], "kayles(7) + nim(2)", "{illegal}");
    }
}

#[test]
fn a_position_out_of_reach_gets_a_move_that_is_not_called_perfect() {
    for (start, misere) in
        [("cram(9x7)", false), ("chomp(20x19)", false), ("dawsons-chess(40, 41)", true)]
    {
        let settings = json!({"advice": true, "max_steps": 1_000_000, "misere": misere});
        let advice = &ask("play", start, &[], settings)["advice"];
        assert_eq!(advice["perfect"], false, "{start}");
        assert!(ask("play", start, &with(&[], &advice["move"]), json!({}))["refused"].is_null());
    }
}
