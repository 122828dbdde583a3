//! Counts against lists, claims against direct tests, and rules against the OEIS.

use itertools::Itertools;

use super::*;
use crate::testing::{data, options};
use crate::{AnyGame, Convention, Methods, Natural, Options, game};

const WYTHOFF: &str = "game w(x, y): symmetric; move (x - i, y) for i in 1..x; move (x - i, y - i) for i in 1..min(x, y)";
const SQUARES: &str = "game g(n): move n - k^2 for k in 1..isqrt(n)";

fn small(numbers: &[Natural]) -> Vec<u64> {
    numbers.iter().map(|number| number.try_into().unwrap()).collect()
}

#[test]
fn sums_from_the_histogram_match_a_table_of_them() {
    let forbidding = "game g(n): forbid n == 5; move n - k for k in 1..3";
    for ((rules, heaps), sorted) in
        [SQUARES, forbidding].into_iter().cartesian_product(2..=4).cartesian_product([false, true])
    {
        let bounds = Bounds { from: 2u8.into(), heaps: Some(heaps), sorted, ..Bounds::up_to(11u8) };
        let game = game(rules).unwrap();
        let all = table(&game, &bounds, &options(Methods::Plain, Convention::Normal)).unwrap();
        let positions = (0..heaps).map(|_| 2..=11).multi_cartesian_product().zip(all.entries());
        let legal =
            positions.filter_map(|(at, entry)| Some((at, entry.value()?.nimber()?.is_zero())));
        let (lost, won): (Vec<_>, Vec<_>) = legal.partition(|(_, loses)| *loses);
        let lost = lost.into_iter().map(|(at, _)| at).collect_vec();
        let report = losing(&game, &bounds, &Options::default()).unwrap();
        assert_eq!(report.positions.unwrap().iter().map(|at| small(at)).collect_vec(), lost);
        let expected = [lost.len() as u64, lost.concat().iter().sum(), won.len() as u64];
        assert_eq!(small(&[report.count, report.total, report.winning]), expected);
    }
}

#[test]
fn a_period_gives_the_counts_that_a_table_gives() {
    for (name, heaps, from) in [("0.07", 1, 999u32), ("S(2,5)", 2, 16_770_000)] {
        let bounds = Bounds {
            from: from.into(),
            heaps: Some(heaps),
            sorted: true,
            ..Bounds::up_to((1u32 << 24) + 5)
        };
        let mut shorter = bounds.clone();
        shorter.to = Natural::from(1u32 << 24);
        let game = game(name).unwrap();
        let count = |bounds| count_losing(&game, bounds, &Options::default()).unwrap();
        let (long, short) = (count(&bounds), count(&shorter));
        // The positions that only the longer range has end in one of its last five heaps.
        let mut ends = bounds.clone();
        ends.slices
            .push((format!("h[{}]", heaps - 1), shorter.to.clone() + 1u8..=bounds.to.clone()));
        let rest = count(&ends);
        assert_eq!(long.count, short.count + rest.count, "{name}");
        assert_eq!(long.total, short.total + rest.total, "{name}");
        assert_eq!(long.winning, short.winning + rest.winning, "{name}");
    }
}

#[test]
fn the_counterexample_is_the_least_by_total_and_then_lexicographically() {
    let game = game(WYTHOFF).unwrap();
    let cases = [
        ("x + y < 150 or x < 70", Some([70, 80])),
        ("(x, y) not in {(0, 200), (90, 90), (91, 89)}", Some([90, 90])),
        ("P == (x == y)", Some([1, 1])),
        ("x < 198 or N", Some([198, 122])),
        ("grundy == grundy(y, x) and P == P(sorted(h)) and not D", None),
        ("x < 150 or grundy(x + 60, 0) == x + 60", None),
    ];
    for (claim, expected) in cases {
        let report = check(&game, claim, &Bounds::up_to(200u8), &Options::default()).unwrap();
        assert_eq!(report.counterexample.as_deref().map(small), expected.map(Vec::from), "{claim}");
        assert!(expected.is_some() || report.checked == 201 * 201);
        assert!(!report.to_string().contains("prove"));
    }
    let error = check(&game, "x // (y - 150) < 999", &Bounds::up_to(200u8), &Options::default())
        .unwrap_err();
    assert!(error.message().starts_with("at the position (0, 150): division by zero"), "{error}");
    let far = check(&game, "x < 5", &Bounds::up_to(1u64 << 40), &Options::default()).unwrap();
    assert_eq!(far.counterexample.as_deref().map(small), Some(vec![5, 0]));
}

/// Rules that take each amount and leave the rest in each of these numbers of heaps.
fn take_and_break(moves: &[(u32, &str)]) -> String {
    let line = |(amount, heaps): &(u32, &str)| {
        format!(
            "move sum(g(a) for a in parts) for k in {{{heaps}}} for parts in partitions(n - {amount}, k)"
        )
    };
    format!("game g(n): {}", moves.iter().map(line).join("; "))
}

/// The first index and the terms of a sequence.
fn oeis(number: u32) -> (u64, Vec<u64>) {
    let text = data(&format!("oeis/b{number:06}.txt"));
    let numbers = text.split_whitespace().map(|word| word.parse().unwrap());
    let (indices, terms): (Vec<u64>, _) = numbers.tuples::<(u64, u64)>().unzip();
    (indices[0], terms)
}

fn values(game: &AnyGame, from: u64, to: u64) -> Vec<u64> {
    let found =
        table(game, &Bounds { from: from.into(), ..Bounds::up_to(to) }, &Options::default());
    found.unwrap().entries().map(|entry| entry.to_string().parse().unwrap()).collect()
}

#[test]
#[ignore = "needs the published data in SPRAGUE_DATA"]
fn rules_give_the_values_in_the_oeis() {
    let any = "0, 1, 2";
    let turtles =
        "game g(row: coins): move flip(row, i, s) for i in row for s in subsets(1..i - 1, 0..2)";
    let cases = [
        (14586, SQUARES.to_owned()),
        (14589, "game g(n): move n - p for p in primes(n)".to_owned()),
        (14587, "game g(n): move n - factorial(k) for k in 1..20".to_owned()),
        (14588, "game g(n): move n - fibonacci(k) for k in 2..90".to_owned()),
        (25480, "game g(n): move n - k for k in 1..n // 2".to_owned()),
        (2186, take_and_break(&[(1, any), (2, any)])),
        (71074, take_and_break(&[(1, any), (2, any), (3, any), (4, any)])),
        (2187, take_and_break(&[(1, "0"), (2, "0, 1"), (3, any)])),
        (46695, take_and_break(&[(1, "1, 2")])),
        (71426, take_and_break(&[(1, "0"), (2, "0"), (3, "0, 1"), (4, "0, 1"), (5, any)])),
        (71464, take_and_break(&[(1, "0"), (2, "1"), (3, any)])),
        (125944, take_and_break(&[(0, "2"), (1, any), (2, "1"), (3, "1, 2")])),
        (2188, "game g(n): move g(a) + g(n - a) for a in 1..n - 1 if a != n - a".to_owned()),
        (69, turtles.to_owned()),
    ];
    for (number, rules) in cases {
        let (first, terms) = oeis(number);
        assert_eq!(
            values(&game(&rules).unwrap(), first, first + terms.len() as u64 - 1),
            terms,
            "A{number:06}"
        );
    }
}

#[test]
#[ignore = "needs the published data in SPRAGUE_DATA"]
fn rules_give_the_losing_heaps_in_the_oeis() {
    let split = "game g(n): move g(a) + g(n - a) for a in 1..n - 1 if a != n - a";
    let cases = [
        (30193, 0u8, SQUARES),
        (25043, 0, "game g(n): move n - p for p in primes(n)"),
        (215721, 0, "game g(n): move g(a) + g(n - 2 - a) for a in 0..n - 2"),
        (36685, 0, split),
        (36686, 0, split),
        (274161, 2, "game g(n): move g(a) + g(n - a) for a in 2..n - 2"),
        (362416, 1, "game g(n): end if n == 1; move n + 1; move n // p for p in prime_factors(n)"),
        (5240, 0, "game g(n): end if n == 0; let s = isqrt(n)^2; move n - s; move n + s"),
    ];
    for (number, from, rules) in cases {
        let (_, mut terms) = oeis(number);
        let mut options = Options::default();
        if number == 36686 {
            // The last term, 94, is minutes of search away.
            terms.retain(|&heap| heap <= 60);
            options.convention = Convention::Misere;
        }
        let bounds = Bounds { from: from.into(), ..Bounds::up_to(terms[terms.len() - 1]) };
        let report = losing(&game(rules).unwrap(), &bounds, &options).unwrap();
        assert_eq!(small(&report.positions.unwrap().concat()), terms, "A{number:06}");
    }
}

#[test]
#[ignore = "needs the published data in SPRAGUE_DATA"]
fn rules_give_wythoffs_game_as_the_oeis_has_it() {
    let [diagonals, partners] = [4481, 2251].map(|number| oeis(number).1);
    let (all, side) = (values(&game(WYTHOFF).unwrap(), 0, 119), 120);
    let places = (0..side).flat_map(|sum| (0..=sum).map(move |x| x * side + sum - x));
    assert_eq!(places.map(|place| all[place]).take(diagonals.len()).collect_vec(), diagonals);
    let found = all.chunks(side).filter_map(|row| row.iter().position(|&value| value == 0));
    assert_eq!(found.map(|y| y as u64).take(partners.len()).collect_vec(), partners);
}
