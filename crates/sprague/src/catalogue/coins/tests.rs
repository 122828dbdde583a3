//! Published values, whole boxes and huge positions, beyond the examples of the entries.

use crate::testing::answers::{assert_refusals, solved, value, values};
use crate::{Game, Options, expression, solve};

#[test]
fn huge_runs_of_coins_are_played_and_read_back() {
    for text in [
        "ruler(2^333, 10^100+6)",
        "mock-turtles(6..10^100)",
        "coin-product:games=ruler,mock-turtles((2^300,10^100) (7..10^40,3..10^99))",
    ] {
        let from = expression(text).unwrap();
        let options = Options { max_moves: 1, ..Default::default() };
        let played = solve(&from, &options).unwrap().winning_moves.remove(0);
        assert_eq!(value(&played.to), "0", "{text}");
        let part = &from.parts[0];
        assert_eq!(Game::allows(part.game(), part, &played.position.parts), Some(true));
    }
}

#[test]
fn the_published_values_are_reproduced() {
    let places = "1 2 3 4 5 6 7 8 2,5,7";
    assert_eq!(values("turning-turtles", places), "1 2 3 4 5 6 7 8 0");
    assert_eq!(values("mock-turtles", places), "1 2 4 7 8 11 13 14 7");
    assert_eq!(values("ruler", places), "1 2 1 4 1 2 1 8 2");
    assert_eq!(values("coin-product:games=mock-turtles,ruler", "2,2 3,2 4,2 TT/TH"), "3 8 9 3");
    assert_eq!(solved("turning-turtles(HTTHTTHTHT)").winning_moves[0].text, "turn 9, 2");
    assert_eq!(value("staircase-nim(3,1,5,2)"), "6");
    assert_eq!(values("silver-dollar", "2,5,7,11 1,4,8"), "1 2");
}

#[test]
fn bad_input_is_named() {
    assert_refusals(&[
        ("silver-dollar(3, 5, 3)", "two coins are on square 3"),
        ("ruler(0)", "numbered from 1"),
        ("ruler(2..5 4)", "listed twice"),
        ("coin-product:games=ruler,nim(1, 1)", "`nim` is not a coin-turning game"),
        ("coin-product:games=ruler,ruler(1, 1, 2)", "each head needs 2 numbers"),
    ]);
}
