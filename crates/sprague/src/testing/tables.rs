//! Every engine against the plain solver, on chosen rules and on random ones.

use fastrand::Rng;
use itertools::Itertools;
use sprague_rules::language;

use super::{Comparison, options};
use crate::{Bounds, Convention, Methods, Options, TableEntry, Value, game, outcomes, table};

const NORMAL: Convention = Convention::Normal;
const BOTH: [Convention; 2] = [Convention::Normal, Convention::Misere];

/// Insists that tables of values and of outcomes match the plain solver's. Returns the method.
fn compare(rules: &str, bounds: &Bounds, convention: Convention) -> String {
    let game = game(rules).unwrap_or_else(|error| panic!("{error}"));
    let [plain, fast] = [Methods::Plain, Methods::NoShortcuts].map(|m| options(m, convention));
    let mut method = String::new();
    for compute in [outcomes, table] {
        let [plain, fast] = [&plain, &fast].map(|options| {
            compute(&game, bounds, options).unwrap_or_else(|error| panic!("{rules}: {error}"))
        });
        assert!(plain.entries().eq(fast.entries()), "{rules}\n{plain}\n{fast}");
        method = fast.method;
    }
    method
}

fn heaps(count: usize, to: u64) -> Bounds {
    Bounds { heaps: Some(count), ..Bounds::up_to(to) }
}

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

#[test]
fn compiled_rules_match_the_plain_solver() {
    let cases = [
        (1, 300, "game g(n): move n - d for d in divisors(n) if d < n"),
        (1, 300, "game g(n): move n - k for k in 1..n if gcd(n, k) == 1"),
        (
            1,
            200,
            "game g(n): move n - d for d in digits(n) if d > 0; move n // p for p in prime_factors(n)",
        ),
        (1, 600, "game g(n): move n - k for k in 1..n // 2"),
        (
            1,
            90,
            "game g(n): move 3 * g(n // 2) if n > 0 and n % 2 == 0; move n - 1; move nothing if n == 7",
        ),
        (1, 30, "game g(n): move sum(g(a) for a in p) for p in partitions(n, 3) if p[0] != p[1]"),
        (
            1,
            60,
            "game g(n): move sum(g(d) for d in divisors(n) if d < n) if n > 1; move g(n + 3) + g(-1)",
        ),
        (
            1,
            40,
            "game g(n): move b(n - 1, 2); game b(n, m): move b(n - m, m + 1); move g(n) if n < 9",
        ),
        (1, 40, "game g(n, most = n - 1): move (n - t, 2 * t) for t in 1..min(n, most)"),
        (1, 40, "game g(n): move kayles(n - 1) + g(n // 2) if n > 0; move nim(2, 3) if n == 4"),
        (2, 14, "game g(x, y): symmetric; move (x - i, y + j) for i in 2..x for j in 1..i - 1"),
        (2, 20, "game g(x, y): symmetric; end if x == 0; move (x - k * y, y) for k in 1..x // y"),
        (
            2,
            9,
            "game g(x, y): require 1 <= x <= 8 and y in 1..8; symmetric; move (x - 2, y + d) for d in {1, -1}",
        ),
        (3, 6, "game g(h: heaps): move take(h, c, 1) for c in subsets(indices(h), 1..2)"),
        (
            3,
            4,
            "game g(h: heaps): move r for c in subsets(indices(h), 2) for r in reductions(h, c)",
        ),
        (
            3,
            6,
            "game g(h: heaps): symmetric; forbid h == [1, 1, 1]; move put(h, -1, k) for k in 0..h[-1] - 1",
        ),
        (
            3,
            5,
            "game g(h: heaps, m): move (take(h, i, t), t) for i in indices(h) for t in 1..min(m, h[i])",
        ),
    ];
    for (count, to, rules) in cases {
        let method = compare(rules, &heaps(count, to), NORMAL);
        assert!(method.contains("compiled"), "{rules}: {method}");
        compare(rules, &heaps(count, to.min(8)), Convention::Misere);
    }
}

#[test]
fn a_move_that_wins_at_once_makes_a_position_loony() {
    let rules =
        "game g(n): win if n % 7 == 3; move n - k for k in 1..2; move 2 * g(n // 3) if n > 0";
    assert!(compare(rules, &heaps(1, 40), NORMAL).contains("compiled"));
    compare("game g(n): win if n % 7 == 3; move n - k for k in 1..2", &heaps(2, 9), NORMAL);
    let found = table(&game(rules).unwrap(), &heaps(1, 3), &Options::default()).unwrap();
    assert_eq!(found.entry(&[3]), TableEntry::Value(Value::Loony));
}

#[test]
fn a_helper_that_calls_itself_on_numbers_is_compiled() {
    let rules = "def f(n) = 1 if n < 2 else f(n // 2) + 1; game g(n): move n - k for k in 1..f(n)";
    assert!(compare(rules, &heaps(1, 100), NORMAL).contains("compiled"));
}

#[test]
fn what_cannot_be_compiled_is_interpreted() {
    let on_a_list =
        "def f(h) = h[0] + f(h[1:]) if h else 0; game g(n): move n - k for k in 1..f(digits(n))";
    assert!(compare(on_a_list, &heaps(1, 100), NORMAL).contains("interpreted"));
    compare(
        "game g(n): move n - (n^40 + 1) % 7 - 1; move n - 10^30 // (10^29 + n)",
        &heaps(1, 60),
        NORMAL,
    );
    compare(
        "game g(n, used = {}): move (n - k, used | {k}) for k in 1..n if k not in used",
        &heaps(1, 14),
        NORMAL,
    );
    compare(
        "game g(c: coins): move flip(c, i, j) for i in c for j in 0..i - 1",
        &heaps(1, 7),
        NORMAL,
    );
}

fn expression(rng: &mut Rng, depth: u32) -> String {
    if depth == 0 {
        return pick(rng, &["x", "y", "k", "1", "2", "3", "(-2)", "(y - x)", "2^62"]).to_owned();
    }
    let forms = [
        "(A + B)",
        "(A - B)",
        "(A * B)",
        "(A // (B or 3))",
        "(A % (B or -2))",
        "(A xor B)",
        "(A & B)",
        "(A | B)",
        "(A << B % 70)",
        "(A >> B % 70)",
        "min(A, B)",
        "max(A, B, 1)",
        "gcd(A, B)",
        "lcm(A, B)",
        "abs(A)",
        "isqrt(abs(A))",
        "is_square(A)",
        "is_prime(A % 999)",
        "popcount(A)",
        "bit_length(A)",
        "(A) ** 3",
        "(A) ** (B % 4)",
        "(A < B)",
        "(A == B)",
        "(A and B)",
        "(A or B)",
        "(not A)",
        "(A if x > y else B)",
        "(A in {1, 2, 5})",
        "(A in primes(99))",
        "(A in {x, y})",
        "(A in divisors(x))",
        "[4, 1, 7][A % 3]",
        "sorted([A, B, y])[1]",
        "[A, B][-(x % 2)]",
        "ilog(abs(A) + 1, 3)",
        "factorial(A % 23)",
        "fibonacci(A % 95)",
        "binomial(x + 3, A % 4)",
        "len(zeckendorf(A % 50))",
        "sum(j * A for j in 1..y)",
        "max(A % j for j in 1..x + 1)",
        "any(j == A for j in 0..x)",
        "all(j < A for j in digits(x, 2))",
        "count(j != A for j in {1, 2})",
        "sum(p for p in primes(x))",
    ];
    let (a, b) = (expression(rng, depth - 1), expression(rng, depth - 1));
    pick(rng, &forms).replace('A', "\0").replace('B', &b).replace('\0', &a)
}

#[test]
fn compiled_arithmetic_matches_the_interpreter() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let [a, b, c] = [2, 2, 1].map(|depth| expression(&mut rng, depth));
        let rules = format!(
            "game g(x, y): move (x - 1 - {a} % 5, y) for k in 1..x; move ({b} % 9, y - k) for k in 1..y if {c}"
        );
        assert!(compare(&rules, &heaps(2, 8), NORMAL).contains("compiled"), "{rules}");
    }
}

#[test]
fn lines_match_the_plain_solver() {
    let mut rng = Rng::with_seed(2);
    let mut recognised = 0;
    for _ in 0..80 {
        let axes = &["x", "y", "z"][..rng.usize(1..=3)];
        let mut rule = |_| {
            let moving = rng.usize(..axes.len());
            let gain = rng.usize(..3) * rng.usize(..2);
            let mut option = axes.iter().enumerate().map(|(axis, name)| match axis == moving {
                true => format!("{name} - {} * i", rng.usize(1..=2)),
                false => format!("{name} - {} * i + {}", rng.usize(..4) / 2, rng.usize(..=gain)),
            });
            let (option, first) = (option.join(", "), 1 + gain * (axes.len() - 1) + rng.usize(..2));
            match rng.usize(..8) {
                0 => format!("move ({option}) for i in {{{first}}}"),
                1 => format!("move ({option}) for i in {first}..{} // 2", axes[moving]),
                _ => format!("move ({option}) for i in {first}..{}", axes[moving]),
            }
        };
        let rules = format!("game g({}): {}", axes.join(", "), (0..3).map(&mut rule).join("; "));
        let mut bounds = heaps(axes.len(), [30, 9, 4][axes.len() - 1]);
        bounds.slices.push(("x".to_owned(), 0u8.into()..=rng.u8(..9).into()));
        let method =
            compare(&rules, &bounds, BOTH[usize::from(axes.len() < 3 && rng.usize(..4) == 0)]);
        recognised += usize::from(method.contains("each line"));
    }
    assert!(recognised > 30, "{recognised}");
    let wythoff = "game g(x, y): symmetric; move (a, y) for a in 0..x - 1; move (x - i, y - i) for i in 1..min(x, y)";
    assert!(compare(wythoff, &heaps(2, 50), NORMAL).contains("each line"));
}

#[test]
fn the_sieve_matches_the_plain_solver() {
    let (mut rng, mut sieved) = (Rng::with_seed(3), 0);
    for round in 0..120 {
        let mut rule = |_| {
            let less = ["0", "0", "1", "i", "i", "j", "2 * i", "i + j", "y + j", "2 * j - 1"];
            let option =
                ["x", "y", "z"].map(|name| format!("{name} - ({})", pick(&mut rng, &less)));
            let i = pick(&mut rng, &["1..x", "2..y + 1", "1..min(x, z)", "1..z // 2", "y + 1..9"]);
            let j = pick(&mut rng, &["1..i", "1..y", "i..2 * i", "{1}", "1..x - i"]);
            let test =
                pick(&mut rng, &["1", "1", "1", "i != j", "x - y", "i + j < z", "z == 2 * j"]);
            let test = if option.iter().all(|it| it.contains("(0)")) { "0" } else { test };
            format!("move ({}) for i in {i} for j in {j} if {test}", option.join(", "))
        };
        let rules = format!("game g(x, y, z): {}", (0..2).map(&mut rule).join("; "));
        let (game, convention) = (game(&rules).unwrap(), BOTH[round % 2]);
        let [plain, fast] = [Methods::Plain, Methods::NoShortcuts]
            .map(|methods| outcomes(&game, &heaps(3, 6), &options(methods, convention)).unwrap());
        assert!(plain.entries().eq(fast.entries()), "{rules}\n{plain}\n{fast}");
        sieved += usize::from(fast.method.contains("sieve"));
    }
    assert!(sieved > 30, "{sieved}");
    let ring = "game g(h: heaps): move r for i in indices(h) for r in reductions(h, {i, (i + 1) % len(h)})";
    let sieve = |rules| outcomes(&game(rules).unwrap(), &heaps(5, 2), &Options::default()).unwrap();
    assert!(sieve(ring).method.contains("sieve"));
    for convention in BOTH {
        compare(ring, &heaps(5, 2), convention);
    }
}

#[test]
fn lines_in_many_symmetric_coordinates_are_compiled() {
    let symmetric = "game g(a, b, c, d): symmetric; move (a - i, b - i, c, d) for i in 1..a";
    for convention in BOTH {
        assert!(compare(symmetric, &Bounds::up_to(4u8), convention).contains("compiled"));
    }
    let lopsided = symmetric.replace("symmetric; ", "");
    assert!(compare(&lopsided, &Bounds::up_to(4u8), NORMAL).contains("line"));
}

/// Compiled rules test a shared condition once, and take a fraction of a coordinate to be in the table.
#[test]
fn fractions_of_a_coordinate_match_the_plain_solver() {
    for moves in [
        "move (x // d, y) for d in 2..6 if x > 0; move (x, y >> d) for d in 1..3 if y > 0",
        "move (x % d, y) for d in 2..5 if x > 5; move (x, y & -d) for d in 2..4 if y % 4 == 3",
        "move (y // d, x // 2) for d in 1..3 if x > 0; move ((x - 9) // 2, y)",
        "move (x // 2 % d, y) for d in {y + 1, 3} if x > 0; move (x, 2 * y // 3) if y > 0",
    ] {
        for convention in BOTH {
            let method =
                compare(&format!("game g(x, y): {moves}"), &Bounds::up_to(40u8), convention);
            assert!(method.contains("compiled"), "{moves}: {method}");
        }
    }
}

#[test]
fn the_sieve_leaves_passes_and_rising_moves_to_other_engines() {
    for moves in [
        "(x - i, y - j) for i in 0..x for j in 0..i",
        "(x - i, y - j) for i in 1..x for j in -1..i",
    ] {
        let rules = game(&format!("game g(x, y): move {moves}")).unwrap();
        let [plain, fast] = [Methods::Plain, Methods::NoShortcuts]
            .map(|methods| outcomes(&rules, &heaps(2, 5), &options(methods, NORMAL)).unwrap());
        assert!(plain.entries().eq(fast.entries()) && !fast.method.contains("sieve"), "{moves}");
    }
}

#[test]
fn only_true_symmetries_of_the_coordinates_are_used() {
    let ring = "for i in indices(h) let j = (i + 1) % len(h)";
    for (orders, moves) in [
        (3, "move take(h, c, 1) for c in subsets(indices(h), 1..2)".to_owned()),
        (3, "symmetric; move put(h, -1, k) for k in h[0]..h[-1] - 1".to_owned()),
        (
            3,
            "forbid sum(h) == 5 or max(h) == min(h) + 3; move take(h, i, 2) for i in indices(h)"
                .to_owned(),
        ),
        (7, format!("move r {ring} for r in reductions(h, {{i, j}})")),
        (3, format!("move take(h, i, k) {ring} for k in 1..h[j] + 1")),
        (3, format!("move take(h, i, h[j] or 2) {ring}")),
        (3, "move take(h, i, k) for i in indices(h) for k in 1..2 + (i == 3)".to_owned()),
        (1, "forbid h[0] + 2 * h[1] == 3; move take(h, i, 1) for i in indices(h)".to_owned()),
        (1, "move take(h, i, h[0] or h[1] or 1) for i in indices(h)".to_owned()),
        (0, "move take(h, i, k) for i in indices(h) for k in 1..i + 1".to_owned()),
    ] {
        let rules = format!("game g(h: heaps): {moves}");
        let loaded = language::load("rules", &rules, &[], &|name| Err(crate::Error::input(name)));
        let flat = language::flatten::flatten(loaded.unwrap().program(), 4).unwrap();
        assert_eq!(language::recognise::reorderings(&flat, 0).len(), orders, "{rules}");
        compare(&rules, &heaps(4, 3), NORMAL);
        compare(&rules, &heaps(3, 4), Convention::Misere);
    }
}

#[test]
fn fixed_subtraction_sets_match_the_plain_solver() {
    let sets = [
        (true, 1500, "move n - k^2 for k in 1..isqrt(n)"),
        (true, 500, "move n - p for p in primes(n)"),
        (true, 400, "move n - k for k in 40..n if popcount(k) != 3"),
        (true, 400, "move n - k for k in 1..n if not is_square(k + 1)"),
        (true, 300, "move n - 2^k for k in 0..bit_length(n); move n - 37"),
        (false, 200, "move n - k for k in 1..isqrt(n)"),
        (false, 200, "move n - p for p in primes(n - 1)"),
    ];
    for (is_fixed, to, moves) in sets {
        let rules = format!("game g(n): {moves}");
        assert_eq!(
            compare(&rules, &heaps(1, to), NORMAL).contains("fixed subtraction"),
            is_fixed,
            "{rules}"
        );
        compare(&rules, &heaps(1, 70), Convention::Misere);
    }
}

#[test]
fn a_row_of_coins_is_the_sum_of_its_heads_only_if_the_last_coin_turned_is_a_head() {
    for (adds, others) in
        [(true, "1..i - 1"), (true, "{i - 2, i - 3}"), (false, "1..i"), (false, "{7} if i < 7")]
    {
        let game = game(&format!(
            "game g(row: coins): move flip(row, i, j) for i in row for j in {others} if i != 3 and j != 2"
        ));
        let position =
            crate::Notation::without_files().position(&game.unwrap(), "HTHHTHHH").unwrap();
        let method = crate::solve(&position, &Options::default()).unwrap().method;
        assert_eq!(method.contains("lone heads"), adds, "{others}");
        Comparison::new(NORMAL).check(&position);
    }
}

#[test]
fn cells_widen_as_the_values_grow() {
    let nim = game("game g(n): move k for k in 0..n - 1 if k != n").unwrap();
    let values = table(&nim, &Bounds::up_to(300u16), &Options::default()).unwrap();
    assert!(values.entries().eq((0..=300).map(|n| TableEntry::Value(Value::from(n)))));
    let rook = game("game g(x, y): move (k, y) for k in 0..x - 1").unwrap();
    let mut bounds = Bounds::up_to(70_000u32);
    bounds.slices.push(("y".to_owned(), 0u8.into()..=0u8.into()));
    let values = table(&rook, &bounds, &Options::default()).unwrap();
    assert!(values.entries().eq((0..=70_000).map(|n| TableEntry::Value(Value::from(n)))));
}

#[test]
fn solving_one_position_matches_the_plain_solver() {
    let cases = [
        ("game g(x, y): symmetric; move (x - i, y + 1) for i in 2..x", "30 31"),
        ("game g(n): move n - k^2 for k in 1..isqrt(n)", "2500 17"),
        ("game g(n, k): move (n - t, k) for t in 1..n // k", "(500, 3) + (40, 2)"),
        ("game g(n): move n + k for k in 1..60 if n + k <= 700", "0"),
        ("game g(n): move n - k for k in 1..n - 1 if 1000 // n > 0", "300"),
    ];
    for (rules, position) in cases {
        let position =
            crate::Notation::without_files().position(&game(rules).unwrap(), position).unwrap();
        Comparison::new(NORMAL).check(&position);
        Comparison::new(Convention::Misere).check(&position.parts()[0].clone().into());
    }
}

fn solved(rules: &str, position: &str, options: &Options) -> crate::Result<crate::Solution> {
    crate::solve(&crate::Notation::without_files().question(&[rules, position])?, options)
}

#[test]
fn finite_games_with_large_numbers_are_not_taken_for_endless() {
    for (rules, position, value) in [
        // Kayles has the period 4 1 2 8 1 4 7 2 1 8 2 7, so the one option is worth 1 xor 8.
        ("game g(n): move kayles(1000) + kayles(999)", "1", 0),
        ("game g(n): move kayles(1000) + nim(1)", "1", 1),
        ("game g(s: set): move s | {k^3} for k in 1..7 if k^3 not in s", "{}", 1),
        ("game g(s: set): move s | {1000 * (len(s) + 1)} if len(s) < 5", "{}", 1),
        ("game g(n, k): move (2 * n + 1, k - 1)", "1 1501", 1),
    ] {
        let solution = solved(rules, position, &Options::default()).unwrap();
        assert_eq!(solution.grundy, Some(Value::from(value)), "{rules}");
        assert!(!solution.method.contains("endless"), "{rules}: {}", solution.method);
    }
}

#[test]
fn a_huge_catalogue_position_needs_no_huge_table() {
    let mut small = Options::default();
    small.budget = small.budget.with_memory(20 << 20);
    for option in ["nim(10^9)", "nim(10^5, 10^5 + 1)", "wythoff(10^6, 0)"] {
        let rules = game(&format!("game g(n): move {option} if n < 10^9")).unwrap();
        let found = outcomes(&rules, &Bounds::up_to(3u8), &small).unwrap();
        assert_eq!(found.entries().map(|entry| found.text(&entry)).join(" "), "P P P P");
    }
    let rules = game("game g(n): move nim(10^9) if n < 10^9").unwrap();
    let found = table(&rules, &Bounds::up_to(3u8), &small).unwrap();
    assert!(found.entries().eq(vec![TableEntry::Value(Value::ZERO); 4]));
}

#[test]
fn every_table_engine_counts_its_steps_alike_on_every_run() {
    for (rules, position, method) in [
        ("game g(n): move n - k for k in 1..n // 2", "2000", "compiled"),
        (
            "game g(x, y): move (x - k, y) for k in 1..x; move (x - k, y - k) for k in 1..y",
            "200 200",
            "line",
        ),
        ("game g(n): move n - k^2 for k in 1..isqrt(n)", "20000", "subtraction"),
        ("game g(s: set): move s - {k} for k in s", "{1, 2, 3, 4, 5, 6, 7}", "components"),
        ("game g(s: set): move g(s - {k}) + g({}) for k in s", "{1, 2, 3, 4, 5, 6}", "reachable"),
    ] {
        let under = |steps| {
            let mut options = Options::default();
            options.budget = options.budget.capped(sprague_core::Limit::given(steps));
            (solved(rules, position, &options), options.budget.spent())
        };
        let (solution, steps) = under(u64::MAX);
        assert!(solution.unwrap().method.contains(method), "{rules}");
        assert_eq!(under(u64::MAX).1, steps, "{rules}");
        assert!(under(steps / 8).0.unwrap_err().message().contains("steps"), "{rules}");
    }
}
