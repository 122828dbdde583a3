//! What is not decided says why, and is never proved.

use std::time::Duration;

use sprague_core::Convention::{Misere, Normal};
use sprague_core::{Budget, ErrorKind, Limit, Meter};

use super::{meter, prove, rules};
use crate::Verdict;

#[test]
fn what_is_outside_the_fragment_is_marked() {
    let plain = "game g(x, y): move (x - 1, y)";
    for (text, claim, marked, cause) in [
        ("game g(a, b): move (a - k * b, b) for k in 1..a", "P", "k * b", "product of two"),
        ("game g(a, b): move (a % b, b) if b > 0", "P", "a % b", "division by a variable"),
        ("game g(n): move n - p for p in primes(n)", "P", "primes(n)", "function of a variable"),
        ("game g(n): move n - 1 again", "P", "move n - 1 again", "`again`"),
        ("game g(h: heaps): move h + [0]", "P", "move h + [0]", "number of heaps"),
        ("game g(n): move n * g(n - 1)", "P", "move n * g(n - 1)", "many parts"),
        ("game g(s: set): move s - {k} for k in s", "P", "g", "sets"),
        (
            "game g(n): move f(n)\ndef f(n) = 0 if n < 2 else f(n // 2)",
            "P",
            "n < 2",
            "calls itself",
        ),
        (plain, "P == (sum(k for k in 1..x) == y)", "sum(k for k in 1..x)", "unknown length"),
        (plain, "grundy == popcount(x)", "popcount(x)", "count of digits"),
        (plain, "P == ((x xor y) == 1 or 2 in digits(x, 3))", "digits(x, 3)", "in base 2"),
        ("game g(h: heaps): move take(h, 0, 1)", "P(1, 2, 3)", "P(1, 2, 3)", "of length 3"),
        ("game g(n): move n - 1 - 6 // (n % 9 - 8)", "P", "6 // (n % 9 - 8)", "(8): division by"),
    ] {
        let error = prove((&rules(text), 2), claim, Normal, &mut meter()).unwrap_err();
        let place = error.place().unwrap_or_else(|| panic!("{error}"));
        let is_marked = place.text[place.span.clone()] == *marked || cause == "calls itself";
        assert!(is_marked && error.message().contains(cause), "{error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn a_coefficient_that_is_too_large_is_marked() {
    let plain = "game g(x, y): move (x - 1, y)";
    for (text, claim, marked) in [
        (plain, "P == (x * 10^40 % 7 == 1 or 10^30 * x == y)", "10^30 * x"),
        (plain, "P == (x * 10^6 * 10^6 + x == y)", "x * 10^6 * 10^6"),
        (plain, "P == (x % (10^9 + 7) == y)", "x % (10^9 + 7)"),
        (plain, "P == (x >> 70 == y)", "x >> 70"),
        ("game g(n): move n // 10^20 if n > 0", "P == (n == 0)", "n // 10^20"),
    ] {
        let meter = &mut Meter::new(&Budget::default().capped(Limit::given(3_000_000)));
        let error = prove((&rules(text), 0), claim, Normal, meter).unwrap_err();
        let place = error.place().unwrap_or_else(|| panic!("{error}"));
        assert_eq!((&place.text[place.span.clone()], error.kind()), (marked, ErrorKind::Size));
    }
}

/// Each claim has no move within it, and a move into it from everywhere else.
#[test]
fn a_kernel_is_no_proof_unless_play_ends() {
    for (text, claim) in [
        ("game g(n): move n + 1", "P == (n % 2 == 0)"),
        ("game g(n): require n < 2; move 1 - n", "P == (n == 0)"),
        ("game g(x, y): move (x - 1, y + 1); move (x + 1, y - 1)", "P == (x % 2 == 0)"),
        ("game g(n): move n - 1; move n + 1 if n == 10^30 + 1", "P == (n % 2 == 0)"),
        ("game g(n): move g(n) + g(n - 1)", "grundy == 0"),
    ] {
        let verdict = prove((&rules(text), 0), claim, Normal, &mut meter()).unwrap();
        assert!(matches!(&verdict, Some(Verdict::Undecided(why)) if why.contains("may not end")));
    }
}

#[test]
fn sums_in_misere_play_and_values_with_wins_are_undecided() {
    let split = "game g(n): move g(a) + g(n - a) for a in 1..n - 1";
    for (text, convention) in [(split, Misere), ("game g(n): move n - 1; win if n == 9", Normal)] {
        let verdict =
            prove((&rules(text), 0), "grundy == n % 2", convention, &mut meter()).unwrap();
        assert!(matches!(verdict, Some(Verdict::Undecided(_))), "{verdict:?}");
    }
}

#[test]
fn large_automata_obey_the_limits() {
    let game = rules("game g(x, y): move (x // 1000000007, y) if x > 0");
    for (budget, kind) in [
        (Budget::default().capped(Limit::given(1_000_000)), ErrorKind::Size),
        (Budget::default().with_memory(1 << 20), ErrorKind::Memory),
        (Budget::default().with_timeout(Duration::ZERO), ErrorKind::Time),
    ] {
        let error =
            prove((&game, 0), "P == (x == 0)", Normal, &mut Meter::new(&budget)).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
    }
}
