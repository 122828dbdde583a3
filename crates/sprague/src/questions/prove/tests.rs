//! Everything that is proved is compared with the plain solver or a theorem.

use fastrand::Rng;
use sprague_core::table::Region;

use super::*;
use crate::planner::tables::naturals;
use crate::{Budget, Natural, count_losing, losing, outcomes, solve, table};

fn play(convention: Convention) -> Options {
    Options { convention, ..Options::default() }
}

fn plain(convention: Convention) -> Options {
    Options { methods: Methods::Plain, ..play(convention) }
}

fn decided(game: &str, claim: &str, heaps: Option<usize>) -> ProofReport {
    prove(&crate::game(game).unwrap(), Some(claim), heaps, &Options::default()).unwrap()
}

/// A game on one or two heaps whose moves are linear, and lower the total.
fn linear_game(random: &mut Rng, heaps: usize) -> String {
    let mut rule = || {
        let (a, b, c) = (random.u8(1..4), random.u8(0..3), random.u8(2..4));
        let guards = ["", "", " if x % 2 == 0", " if x > 4", " if x % 3 != 1"];
        let guard = guards[random.usize(..guards.len())];
        match (heaps, random.u8(..4)) {
            (1, 0) => format!("move x // 2 if x > {b}{guard}"),
            (1, _) => format!("move x - {}{guard}", a + b),
            (_, 0) => format!("move (x - {a}, y - {b}){guard}"),
            (_, 1) => format!("move (x - i, y + 1) for i in {c}..x"),
            (_, 2) => format!("move (x, y - i) for i in {a}..y{guard}"),
            _ => format!("move (x - {b}, y - {a}) if x <= y"),
        }
    };
    let rules = [rule(), rule(), rule()].join("; ");
    let ban = if random.u8(..4) == 0 { "forbid x == 3; " } else { "" };
    format!("game g({}): {ban}{rules}", if heaps == 1 { "x" } else { "x, y" })
}

#[test]
fn automata_of_random_games_agree_with_the_plain_solver_beyond_their_tables() {
    let (mut random, mut proved) = (Rng::with_seed(20), 0);
    for round in 0..16 {
        let (heaps, convention) =
            (1 + round % 2, [Convention::Normal, Convention::Misere][round / 2 % 2]);
        let text = linear_game(&mut random, heaps);
        let game = crate::game(&text).unwrap();
        // The limit on each table keeps it to some hundreds of positions.
        let side = [2500, 40][heaps - 1];
        let meter = &mut Meter::new(&Budget::default().capped(Limit::given(20_000_000)));
        let names = ["x", "y"].map(str::to_owned);
        let problem = Problem::new(&game, &names[..heaps], convention, meter).unwrap();
        let needs_values = convention == Convention::Normal && round % 8 < 4;
        let systems = problem.systems(None).unwrap();
        let Ok(theory) = problem.learn(needs_values, &systems, Limit::given(20_000), meter) else {
            continue;
        };
        proved += 1;
        let lost = theory.losing(&mut Meter::new(&Budget::default())).unwrap();
        let fill = if needs_values { table } else { outcomes };
        let truth = fill(&game, &Bounds::up_to(side), &plain(convention)).unwrap();
        let compared = Region::up_to(&vec![side; heaps]).each(|at| {
            let value =
                truth.entry(at).value().and_then(|it| it.nimber()).map(|it| it.size().clone());
            let has_value = match (&theory.solution, &value) {
                (Solution::Values(values), Some(value)) => {
                    values.accepts(&[naturals(at), vec![value.clone()]].concat())
                }
                _ => true,
            };
            let agrees = has_value && lost.accepts(&naturals(at)) == (value == Some(Natural::ZERO));
            if agrees { Ok(()) } else { Err(format!("{text} at {at:?}, {convention:?}")) }
        });
        compared.unwrap();
    }
    assert!(proved >= 6, "{proved}");
}

#[test]
fn claims_are_proved_refuted_or_left_open() {
    let pairs = "P == any(min(x, y) == floor(k * phi) and abs(x - y) == k for k in 0..)";
    let ring = "game ring(n): move row(n - 1); game row(n): move n - k for k in 1..2";
    let fibonacci = "game g(n, most = n - 1): move (n - k, 2 * k) for k in 1..most";
    let proved = [
        ("wythoff", pairs, None),
        ("nim", "grundy == x xor y xor z", Some(3)),
        ("game g(n): require n != 1; move n - k for k in 1..n", "P == (x == y)", Some(2)),
        ("kayles", "n >= 71 implies grundy == grundy(n + 12)", None),
        ("circular-nim:k=2", "P == (h[0] == h[2] and h[1] == h[3])", Some(4)),
        (ring, "P == (n == 0 or n % 3 != 1)", None),
        (fibonacci, "P == (len(zeckendorf(n)) <= 1)", None),
    ];
    for (game, claim, heaps) in proved {
        let report = decided(game, claim, heaps);
        assert_eq!(report.proved, Some(true), "{report}{:?}", report.stopped);
    }
    let nim = crate::game("nim").unwrap();
    for (claim, holds) in [("x xor y xor (max(x, y) <= 1)", true), ("x xor y", false)] {
        let claim = format!("grundy == ({claim})");
        let report = prove(&nim, Some(&claim), Some(2), &play(Convention::Misere)).unwrap();
        assert_eq!(report.proved, Some(holds), "{report}");
    }
    let far = decided("S(1,2)", "P == (n % 3 == 0 or n == 10^30)", None);
    assert_eq!(far.counterexample, Some(vec![Natural::from(10u8).pow(30)]));
    assert_eq!((far.proved, far.outcome), (Some(false), Some(Outcome::N)));

    let squares = "game g(n): move n - k^2 for k in 1..n";
    let open = decided(squares, "P implies not P(n + 1)", None);
    assert!(open.proved.is_none() && open.stopped.unwrap().place().is_some());
    assert_eq!(
        decided(squares, "P == (n % 5 in {0, 2})", None).counterexample,
        Some(naturals(&[25]))
    );
    let endless = decided("game g(n): move n + 1", "not P", None);
    assert_eq!(endless.proved, None);
    assert!(
        !prove(&crate::game("yama").unwrap(), Some("P == w"), None, &play(Convention::Normal))
            .unwrap_err()
            .is_limit()
    );
}

#[test]
fn a_false_claim_is_refuted_though_the_values_of_sums_have_no_automaton() {
    let report = decided("officers", "n > 2100 implies grundy < 100", None);
    let values =
        table(&crate::game("officers").unwrap(), &Bounds::up_to(4096u32), &Options::default());
    let values = values.unwrap();
    let value = |heap: u64| values.entry(&[heap]).value().unwrap().nimber().unwrap().size().clone();
    let first = (2101..).find(|&heap| value(heap) >= Natural::from(100u8)).unwrap();
    assert_eq!(report.counterexample, Some(naturals(&[first])));
}

#[test]
fn a_claim_about_one_heap_may_ask_about_several() {
    let thirds = "game g(n): move n // 3 if n > 0";
    for (game, claim, is_true) in [
        ("kayles", "P(n, n)", true),
        ("S(1,2)", "N(n, 2 * n + 1)", false),
        ("lasker", "grundy(n, n + 1, 3) != 4", true),
        ("nim", "grundy(n, 2 * n) == n xor 2 * n", true),
        ("nim", "P(n, 2 * n, 3 * n) == (n & 2 * n == 0)", true),
        ("nim", "P(n, 2 * n, 3 * n)", false),
        (thirds, "n > 0 implies P(n, 9 * n) and N(n, 3 * n)", true),
    ] {
        let (report, game) = (decided(game, claim, None), crate::game(game).unwrap());
        assert_eq!(report.proved, Some(is_true), "{report}{:?}", report.stopped);
        assert!(report.method.unwrap().contains("automat"));
        let table = check(&game, claim, &Bounds::up_to(60u8), &Options::default()).unwrap();
        assert_eq!((table.holds, table.counterexample), (report.proved, report.counterexample));
    }
}

#[test]
fn part_of_the_misere_values_is_decided() {
    let nim = crate::game("nim").unwrap();
    let decided = |claim| prove(&nim, Some(claim), Some(2), &play(Convention::Misere)).unwrap();
    assert_eq!(decided("x > 1 implies grundy == x xor y").proved, Some(true));
    // This one is true in normal play.
    let wrong = decided("x > 0 implies grundy == x xor y");
    assert_eq!((wrong.counterexample, wrong.grundy), (Some(naturals(&[1, 0])), Some(0u64.into())));
}

#[test]
fn a_claim_on_several_heaps_asks_for_their_number() {
    let (nim, claim) = (crate::game("nim").unwrap(), "P == (x xor y xor z == 0)");
    let error = prove(&nim, Some(claim), None, &Options::default()).unwrap_err();
    assert!(error.remedy().unwrap().settings().eq([Setting::Heaps]), "{error}");
    assert!(error.help().unwrap().ends_with(" 3"));
}

#[test]
fn a_search_that_is_stopped_says_what_it_saw() {
    let budget = Budget::default().capped(Limit::given(30_000_000));
    let options = Options { budget, ..Options::default() };
    let report = prove(&crate::game("imark:S=1:D=2,3").unwrap(), None, None, &options).unwrap();
    let stopped = report.stopped.unwrap();
    assert!(report.proved.is_none() && stopped.message().contains("in base 2, "), "{stopped}");
}

#[test]
fn a_game_with_no_positions_is_refused() {
    let game = crate::game("game g(n): require n < 0; move n - 1").unwrap();
    for (claim, heaps) in [(Some("P"), None), (None, None), (Some("P"), Some(2))] {
        let error = prove(&game, claim, heaps, &Options::default()).unwrap_err();
        assert!(error.message().contains("forbid every position"), "{error}");
    }
}

#[test]
fn moves_at_huge_positions_are_told_from_others() {
    let yama = "game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x";
    let halves = "game g(n): move n // 2 - k for k in 1..n; move g(a) + g(n - 1 - a) for a in 1..n";
    let cases = [
        (yama, "10^100 10^50", "10^70 10^50+1", true),
        (yama, "10^100 10^50", "5 10^50+1", true),
        (yama, "10^100 10^50", "10^100-1 10^50+1", false),
        (halves, "10^100", "10^40", true),
        (halves, "10^100", "10^99-1 9*10^99", true),
        (halves, "10^100", "10^99 9*10^99", false),
    ];
    for (rules, from, to, is_legal) in cases {
        let game = crate::game(rules).unwrap();
        let [from, to] =
            [from, to].map(|it| crate::Notation::default().position(&game, it).unwrap());
        let played = crate::move_to(&from, &to, &Options::default()).unwrap();
        assert_eq!(played.is_some(), is_legal, "{from} to {to}");
    }
}

#[test]
fn the_checker_accepts_what_is_proved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let certify = |game: &str, claim, heaps, convention| {
        let options = Options { certificate: Some(file.path().to_owned()), ..play(convention) };
        let report = prove(&crate::game(game).unwrap(), claim, heaps, &options).unwrap();
        assert!(
            report.proved == Some(true) && report.stopped.is_none(),
            "{report}{:?}",
            report.stopped
        );
        let verification = crate::verify(file.path(), &Budget::default()).unwrap();
        assert!(
            verification.valid && verification.claim.contains(claim.unwrap_or("")),
            "{verification}"
        );
    };
    let pairs = "P == any(min(x, y) == floor(k * phi) and abs(x - y) == k for k in 0..)";
    let ring = "game ring(n): move row(n - 1); game row(n): move n - k for k in 1..2";
    let cases = [
        ("wythoff", pairs, None),
        ("nim", "grundy == x xor y xor z", Some(3)),
        ("game g(n): require n != 1; move n - k for k in 1..n", "P == (x == y)", Some(2)),
        ("nim", "P == (nim_sum(h[1:]) == sum(h[:-2]))", Some(3)),
        ("lasker", "n % 4 == 3 implies grundy == n + 1", None),
        ("lasker", "P(n, n) and N(n, n, 1)", None),
        (
            "circular-nim:k=3",
            "P == (h[0] + h[1] == h[3] + h[4] and h[1] + h[2] == h[4] + h[5])",
            Some(6),
        ),
        (ring, "P == (n == 0 or n % 3 != 1)", None),
        (
            "game g(n, most = n - 1): move (n - k, 2 * k) for k in 1..most",
            "P == (len(zeckendorf(n)) <= 1)",
            None,
        ),
        ("game g(n): win if n == 2; move n - 1", "P == (n == 0 or n > 1 and n % 2 == 1)", None),
    ];
    for (game, claim, heaps) in cases {
        certify(game, Some(claim), heaps, Convention::Normal);
    }
    certify("nim", Some("P == (x xor y == (max(x, y) <= 1))"), Some(2), Convention::Misere);
    certify("S(1,2)", Some("grundy == (1 - n) % 3"), None, Convention::Misere);
    certify("nim", Some("grundy == (1 - n if n < 2 else n)"), None, Convention::Misere);
    certify("nim", Some("n > 1 implies grundy == n"), None, Convention::Misere);
    certify("yama", None, None, Convention::Normal);
}

#[test]
fn huge_positions_get_the_moves_of_the_theorems() {
    let yama = "game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x";
    let wythoff = "game g(x, y): symmetric; move (x - i, y - j * i) for i in 1..x for j in 0..1";
    let halves = "game g(n): move k for k in 0..n - 1; move g(a) + g(n - a) for a in 1..n // 2 if n < 10^3 or n > 0";
    let cases = [
        (yama, "yama", "(10^100, 3*10^99) + (10^40, 7)", Convention::Normal),
        (yama, "yama", "10^100 10^50", Convention::Misere),
        (wythoff, "wythoff", "10^100 10^100+10^90", Convention::Normal),
        (halves, "lasker", "10^30+3", Convention::Normal),
    ];
    for (rules, name, position, convention) in cases {
        let [found, known] = [rules, name].map(|game| {
            let sum = crate::Notation::default().question(&[game, position]).unwrap();
            let solution = solve(&sum, &play(convention)).unwrap();
            let numbers = |part: &crate::Part| part.numbers().filter(|it| *it != [Natural::ZERO]);
            let left =
                |sum: &crate::Sum| sum.parts().iter().filter_map(numbers).sorted().collect_vec();
            let moves = solution.winning_moves.iter().map(|it| left(&it.position)).sorted();
            ((solution.outcome, solution.basis, moves.collect_vec()), solution.method)
        });
        assert_eq!(found.0, known.0, "{name}");
        assert!(found.1.contains("automaton") && !found.0.2.is_empty(), "{}", found.1);
    }
}

#[test]
fn counts_by_automata_agree_with_tables() {
    let cases = [
        ("nim", 3, "x + 2 * y != z", Convention::Normal),
        ("nim", 3, "x != 5", Convention::Misere),
        ("kayles", 2, "x > 1", Convention::Normal),
        ("wythoff", 2, "x % 2 == 0", Convention::Normal),
        ("welter", 3, "x + y < 20", Convention::Normal),
    ];
    for ((name, heaps, condition, convention), sorted) in
        cases.into_iter().zip([false, true].into_iter().cycle())
    {
        let (game, condition) =
            (crate::game(name).unwrap(), format!("max(h) <= 12 and {condition}"));
        let bounds = Bounds {
            from: 1u8.into(),
            heaps: Some(heaps),
            sorted,
            condition: Some(condition),
            ..Bounds::up_to(12u8)
        };
        let small = losing(&game, &bounds, &plain(convention)).unwrap();
        let huge =
            losing(&game, &Bounds { to: Natural::from(10u8).pow(30), ..bounds }, &play(convention))
                .unwrap();
        assert_eq!((huge.basis, small.count.is_zero()), (Basis::Proved, false), "{name}");
        let answers = [huge, small].map(|it| (it.positions, it.count, it.total, it.winning));
        assert_eq!(answers[0], answers[1], "{name}");
    }
    // Below a power of 2, any two heaps of Nim have one third that makes them lose.
    let bounds = Bounds { heaps: Some(3), ..Bounds::up_to((Natural::ONE << 300) - 1u8) };
    let found = count_losing(&crate::game("nim").unwrap(), &bounds, &Options::default()).unwrap();
    assert_eq!((found.count, found.total), (Natural::ONE << 600, (&bounds.to * 3u8) << 599));
}
