use std::collections::HashSet;

use super::RuleText;
use crate::testing::answers::solved;
use crate::testing::theorems::lists;
use crate::{Budget, Game, Natural, Options, expression, move_to};

#[test]
fn the_solved_rules_have_just_the_listed_options() {
    for (text, heaps, to) in [
        ("game g(n): move n - k^2 for k in 1..isqrt(n)", 1, 40),
        ("game g(n): move n - 3 * (k - 4)^2 - 1 for k in 1..5 if k != 2", 1, 40),
        ("game g(n): require n != 5; move n - k^3 for k in 1..n; move n // 2 if n > 9", 1, 30),
        ("game g(x, y): move (x - i, y + j) for i in 2..x for j in 1..i - 1", 2, 5),
        (
            "game g(x, y): symmetric; let m = x // 2; move (i + 1, y - 2 * i) for i in 1..m - 1",
            2,
            6,
        ),
    ] {
        let game = RuleText::new(text, ()).unwrap().compiled();
        let parts: Vec<_> = lists(heaps, to).filter_map(|at| game.at_numbers(&at).ok()).collect();
        let mut moves = 0;
        for from in &parts {
            let mut options = HashSet::new();
            let note = |option: sprague_core::game::Move<'_, _>| {
                options.extend(option.to.iter().cloned());
                Ok(())
            };
            from.each_move(&Budget::default(), note).unwrap();
            moves += options.len();
            for to in &parts {
                let allowed = game.allows(from, std::slice::from_ref(to));
                assert_eq!(allowed, Some(options.contains(to)), "{text}: {from} to {to}");
            }
        }
        assert!(moves > parts.len() / 4, "{text}");
    }
}

#[test]
fn a_loop_that_cannot_be_solved_gives_no_verdict() {
    let rules = RuleText::new("game g(n): move n - fibonacci(k) for k in 2..20", ()).unwrap();
    assert_eq!(rules.is_move(&[Natural::from(9u8)], &[Natural::from(4u8)]), None);
}

#[test]
fn rules_that_split_a_position_are_refused() {
    let split = RuleText::new("game g(n): move g(a) + g(n - a) for a in 1..n - 1", ());
    assert!(split.err().unwrap().message().contains("one list of numbers"));
}

#[test]
fn moves_between_huge_positions_are_told_and_named() {
    for (from, to, label) in [
        ("wythoff(10^100, 10^99)", "wythoff(9*10^99+1, 1)", Some("from the 1st heap")),
        ("wythoff(10^100, 10^99)", "wythoff(9*10^99+2, 1)", None),
        ("subtract-a-square(10^100+7)", "subtract-a-square(7)", Some("leaving 7")),
        ("subtract-a-square(10^100+7)", "subtract-a-square(8)", None),
        ("triangular-wythoff(10^100, 5)", "triangular-wythoff(1, 10^99)", Some("to the 2nd heap")),
        ("triangular-wythoff:c=1(10^100, 10^100)", "triangular-wythoff:c=1(1, 3)", None),
    ] {
        let [from, to] = expression(&format!("{from} + {to}")).unwrap().parts.try_into().unwrap();
        let found = move_to(&from.into(), &to.into(), &Options::default()).unwrap();
        let text = found.map(|played| played.text);
        assert_eq!(text.is_some(), label.is_some(), "{text:?}");
        assert!(text.unwrap_or_default().contains(label.unwrap_or_default()));
    }
    assert_eq!(solved("subtract-a-square(4)").winning_moves[0].text, "take 4, leaving nothing");
}
