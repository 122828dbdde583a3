//! Counts that need no automaton of the losing positions: by periods, and by the tallies of boxes.

use itertools::Itertools;

use crate::Convention::{self, Misere, Normal};
use crate::catalogue::losses::{Losses, Lost};
use crate::planner::Planner;
use crate::planner::proofs::{Group, Order, Progression};
use crate::testing::options;
use crate::{AnyGame, Bounds, Budget, Meter, Methods, Natural, count_losing, game, losing};

fn counts(game: &AnyGame, bounds: &Bounds, methods: Methods, play: Convention) -> [Natural; 3] {
    let found = count_losing(game, bounds, &options(methods, play)).unwrap();
    [found.count, found.total, found.winning]
}

fn best(name: &str, bounds: &Bounds) -> [Natural; 3] {
    counts(&game(name).unwrap(), bounds, Methods::Best, Normal)
}

fn googol() -> Natural {
    Natural::from(10u8).pow(100)
}

fn up_to_googol(heaps: usize, condition: &str) -> Bounds {
    Bounds { heaps: Some(heaps), condition: Some(condition.to_owned()), ..Bounds::up_to(googol()) }
}

#[test]
fn periods_count_heaps_that_are_chosen_alone() {
    let cases = [
        ("S(2,5,7)", 1, 300, "n // 2 % 3 == 1 or n > 200 and n % 4 == 0"),
        ("S(2,4,7)", 2, 40, "x % 4 != 1 and y > 5"),
        ("S(2,4,7)", 3, 14, "all(x % 5 != 2 for x in h)"),
        ("0.75", 2, 9, "x > 2"),
    ];
    let ways = cases.into_iter().cartesian_product([Normal, Misere]);
    for (((name, heaps, side, kept), play), sorted) in ways.cartesian_product([false, true]) {
        let (game, condition) = (game(name).unwrap(), format!("({kept}) and max(h) <= {side}"));
        let huge = Bounds { sorted, from: Natural::ONE, ..up_to_googol(heaps, &condition) };
        let [huge, small] =
            [Natural::ONE << 30, (side as u16).into()].map(|to| Bounds { to, ..huge.clone() });
        let expected = counts(&game, &small, Methods::Plain, play);
        assert_eq!(counts(&game, &huge, Methods::Best, play), expected, "{name}: {kept}, {play:?}");
    }
}

#[test]
fn a_period_leaves_out_the_sizes_that_a_family_lacks() {
    let cycles = crate::family(&game("node-kayles").unwrap(), "cycle:n").unwrap();
    for kept in ["n % 3 != 1", "popcount(n) % 2 == 0"] {
        let huge = up_to_googol(1, &format!("{kept} and n < 150"));
        let small = Bounds { to: 150u8.into(), ..huge.clone() };
        let [huge, small] = [huge, small].map(|it| counts(&cycles, &it, Methods::Best, Normal));
        assert_eq!(huge, small);
    }
    let [lost, _, won] = counts(&cycles, &Bounds::up_to(googol()), Methods::Best, Normal);
    assert_eq!(lost + won, googol() - 2u8);
    let linked = count_losing(&cycles, &up_to_googol(4, "h[0] < 2 * h[1]"), &Default::default());
    assert!(linked.unwrap_err().message().contains("with this link"));
}

/// The periods are too long for an automaton on so many heaps.
#[test]
fn periods_count_heaps_that_are_linked_by_order_or_by_cases() {
    let cases = [
        (2, 60, "x < y"),
        (2, 60, "x > y and y > 7"),
        (2, 60, "x >= y"),
        (2, 60, "x != y"),
        (2, 60, "x == y"),
        (2, 60, "(x + y) % 3 == 1"),
        (2, 60, "x > 30 or y % 2 == 0"),
        (3, 14, "h[0] < h[1] < h[2]"),
        (3, 14, "h[2] < h[0] and h[1] % 2 == 1"),
        (3, 14, "h[0] != h[1] and h[1] != h[2] and h[0] != h[2]"),
        (3, 14, "h[0] == h[1] == h[2]"),
        (3, 14, "sum(h) % 2 == 0"),
    ];
    for (heaps, side, kept) in cases {
        let games = [("S(17,41,58)", Normal), ("kayles", Normal), ("kayles", Misere)];
        for (name, play) in if heaps == 2 { &games[..1] } else { &games[1..] } {
            let (game, huge) = (
                game(name).unwrap(),
                up_to_googol(heaps, &format!("({kept}) and max(h) <= {side}")),
            );
            let [huge, small] =
                [1u32 << 30, side].map(|to| Bounds { to: to.into(), ..huge.clone() });
            let found = count_losing(&game, &huge, &options(Methods::Best, *play)).unwrap();
            assert!(found.method.contains("period"), "{found}");
            let expected = counts(&game, &small, Methods::Plain, *play);
            assert_eq!([found.count, found.total, found.winning], expected, "{name}: {kept}");
        }
    }
}

#[test]
fn sums_are_counted_from_the_heaps_of_each_value() {
    let names = [
        "subtraction:S=3,7,10",
        "subtraction:S=3,10,13",
        "sink-subtraction:S=2,5,7",
        "sink-subtraction:S=4,9,13",
        "minimum-nim:f=[n // 3]",
        "minimum-nim:f=[min(n, 4)]",
        "imark:S=1,4:D=3",
        "imark:S=1,2:D=7",
    ];
    for (name, sorted) in names.into_iter().cartesian_product([false, true]) {
        let game = game(name).unwrap();
        let bounds = Bounds { heaps: Some(2), sorted, from: 3u8.into(), ..Bounds::up_to(70u8) };
        let mut found = count_losing(&game, &bounds, &options(Methods::Plain, Normal)).unwrap();
        let expected = [&mut found.count, &mut found.total, &mut found.winning].map(std::mem::take);
        let losses = Losses::of(&game, 2, Normal, &mut Planner::new(&Default::default()));
        let Lost::Valued(census) = losses.unwrap().unwrap().answer.lost else { panic!("{name}") };
        let heaps = vec![Progression::between(&bounds.from, &bounds.to, 1)];
        let kept = [vec![Group { heaps, count: 2, order: Order::sorted_if(sorted) }]];
        found.count_valued(census, &kept, &mut Meter::new(&Budget::default())).unwrap();
        assert_eq!([found.count, found.total, found.winning], expected, "{name}");
    }
    // Below the least amount no heap has a move, and from there on each has one.
    let huge = up_to_googol(2, "x < y and y < 10^9 + 3");
    let [lost, _, won] = best("additive-subtraction:a=10^9:b=10^10+7", &huge);
    assert_eq!([lost, won], [(10u64.pow(9) * 999_999_999 / 2 + 3).into(), 3_000_000_000u64.into()]);
}

/// The period is 1513, too long for an automaton on two heaps.
#[test]
fn the_residues_of_a_long_period_add_up() {
    let name = "additive-subtraction:a=17:b=41";
    let parts = (0..3).map(|rest| best(name, &up_to_googol(2, &format!("y % 3 == {rest}"))));
    let added = parts.reduce(|a, b| [0, 1, 2].map(|at| &a[at] + &b[at]));
    assert_eq!(added, Some(best(name, &Bounds { heaps: Some(2), ..Bounds::up_to(googol()) })));
}

/// What the entry's own theorem says of a box.
fn tally(game: &AnyGame, ranges: &[[Natural; 2]]) -> [Natural; 2] {
    let meter = &mut Meter::new(&Budget::default());
    let planner = &mut Planner::new(&Default::default());
    let losses = Losses::of(game, ranges.len(), Normal, planner).unwrap().unwrap().answer;
    let Lost::Counted(mut counter) = losses.lost else { panic!("{game:?} has no counter") };
    counter(&ranges.iter().cloned().map(|[from, to]| from..=to).collect_vec(), meter).unwrap()
}

#[test]
fn the_tallies_of_boxes_agree_with_the_plain_solver() {
    let heaps = [
        "additive-subtraction:a=3:b=7",
        "subtraction:S=3,10,13",
        "sink-subtraction:S=2,5,7",
        "maximum-nim:f=[n // 3]",
        "maximum-nim:f=[isqrt(n)]",
        "minimum-nim:f=[min(n, 4)]",
        "imark:S=1,4:D=3",
        "imark:S=1,2:D=7",
    ];
    let ranges: [&[[u8; 2]]; 4] = [&[[0, 0]], &[[0, 2]], &[[1, 64]], &[[9, 250]]];
    let coins: [(&str, &[[u8; 2]]); 4] = [
        ("coin-product:games=ruler,ruler", &[[0, 3]; 4]),
        ("coin-product:games=ruler,mock-turtles", &[[1, 4], [1, 2], [2, 3], [0, 2]]),
        ("coin-product:games=turning-turtles,ruler", &[[1, 3], [1, 2]].repeat(3)),
        ("coin-product:games=ruler,turning-turtles,ruler", &[[1, 2]; 6]),
    ];
    for (name, ranges) in heaps.into_iter().cartesian_product(ranges).chain(coins) {
        let (game, ranges) = (game(name).unwrap(), ranges.iter().map(|it| it.map(Natural::from)));
        let slice = |(at, [from, to]): (usize, [Natural; 2])| (format!("h[{at}]"), from..=to);
        let slices = ranges.clone().enumerate().map(slice).collect();
        let bounds = Bounds { heaps: Some(ranges.len()), slices, ..Bounds::default() };
        let [count, total, _] = counts(&game, &bounds, Methods::Plain, Normal);
        assert_eq!(tally(&game, &ranges.collect_vec()), [count, total], "{name}: {bounds:?}");
    }
}

#[test]
fn the_tallies_of_huge_boxes_agree_with_periods_and_automata() {
    let names = [
        "additive-subtraction:a=17:b=41",
        "sink:S=2,5,7",
        "imark:S=1,4:D=3",
        "maximum-nim:f=[n // 2]",
    ];
    for name in names {
        let found =
            count_losing(&game(name).unwrap(), &up_to_googol(1, "n >= 0"), &Default::default());
        let (found, whole) = (found.unwrap(), [[Natural::ZERO, googol()]]);
        assert!(found.method.contains("period") || found.method.contains("automaton"), "{found}");
        assert_eq!(tally(&game(name).unwrap(), &whole), [found.count, found.total], "{name}");
    }
}

/// The product of 2^i and 2^j tells the bits of `i & j` and `i xor j`, and no more.
#[test]
fn pairs_of_heads_in_the_rulers_product_match_by_their_exponents() {
    let bits = 20;
    let mut heads = std::collections::HashMap::<_, Natural>::new();
    for (i, j) in (0..bits).cartesian_product(0..bits) {
        *heads.entry((i & j, i ^ j)).or_default() += Natural::ONE << (2 * bits - 2 - i - j);
    }
    let bounds = Bounds { heaps: Some(4), ..Bounds::up_to(Natural::ones(bits)) };
    let [lost, _, won] = best("coin-product:games=ruler,ruler", &bounds);
    let coins = Natural::ones(bits).sqr();
    assert_eq!(lost, heads.values().map(|alike| alike * (alike - 1u8)).sum());
    assert_eq!(lost + won, &coins * (&coins - 1u8));
}

#[test]
fn tallied_positions_are_listed_and_narrowed() {
    let thirds = game("maximum-nim:f=[n // 3]").unwrap();
    let huge = up_to_googol(1, "n % 2 == 1 and n < 200");
    let small = Bounds { to: 200u8.into(), ..huge.clone() };
    let [huge, small] =
        [(huge, Methods::Best), (small, Methods::Plain)].map(|(bounds, methods)| {
            let found = losing(&thirds, &bounds, &options(methods, Normal)).unwrap();
            (found.positions, found.total, found.winning)
        });
    assert_eq!(huge, small);

    let coins = game("coin-product:games=ruler,turning-turtles").unwrap();
    let [far, near] = [1u64 << 40, 0].map(|shift| {
        let slices =
            ["h[0]", "h[2]"].map(|it| (it.into(), (shift + 1).into()..=(shift + 3).into()));
        let bounds = Bounds { heaps: Some(4), slices: slices.into(), ..Bounds::up_to(3u8) };
        let found = losing(&coins, &bounds, &Default::default()).unwrap().positions.unwrap();
        found.into_iter().map(|at| at.iter().map(|it| it % 4u8).collect_vec()).collect_vec()
    });
    assert!(!near.is_empty() && far == near, "{far:?}");
}

#[test]
fn a_small_range_far_out_is_solved_position_by_position() {
    // Both games have the period 34 before heap 100.
    let far = Natural::from(34u8) * googol();
    for (name, kept) in [("0.137", "(y - x) % 5 != 0"), ("0.07", "x < 2 * y and z - x != 3")] {
        let from = |from: Natural| Bounds {
            to: &from + 11u8,
            from,
            sorted: true,
            ..up_to_googol(3, kept)
        };
        let game = game(name).unwrap();
        let near = losing(&game, &from(100u8.into()), &options(Methods::Plain, Normal)).unwrap();
        let found = losing(&game, &from(&far + 100u8), &Default::default()).unwrap();
        let moved = |at: &Vec<Natural>| at.iter().map(|heap| heap + &far).collect_vec();
        assert_eq!(
            found.positions.unwrap(),
            near.positions.unwrap().iter().map(moved).collect_vec()
        );
        assert!(found.winning == near.winning && found.count > Natural::ZERO);
    }
}

#[test]
fn sums_that_are_counted_by_their_values_can_be_listed() {
    let (game, from) = (game("minimum-nim:f=[(n - 1) // 2]").unwrap(), Natural::ONE << 90);
    let bounds = Bounds { heaps: Some(2), from: &from - 2u8, ..Bounds::up_to(&from + 2u8) };
    let listed = losing(&game, &bounds, &Default::default()).unwrap();
    let counted = counts(&game, &bounds, Methods::Best, Normal);
    assert_eq!([listed.positions.unwrap().len().into(), listed.total, listed.winning], counted);
}
