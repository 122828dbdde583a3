//! Counts by theorems and periods, against the plain solver.

use itertools::Itertools;

use crate::Convention::{self, Misere, Normal};
use crate::testing::options;
use crate::{
    AnyGame, Basis, Bounds, Game, LosingReport, Methods, Natural, count_losing, game, losing,
};

fn answers(it: LosingReport) -> (Option<Vec<Vec<Natural>>>, [Natural; 3]) {
    (it.positions, [it.count, it.total, it.winning])
}

fn far() -> Natural {
    Natural::from(10u8).pow(30)
}

/// A huge range, cut down by a condition, must give what a small one does.
fn compare(name: &str, (heaps, side): (usize, u8), play: Convention) {
    compare_where(&game(name).unwrap(), (heaps, side), "true", play);
}

fn compare_where(game: &AnyGame, (heaps, side): (usize, u8), kept: &str, play: Convention) {
    let (name, condition) = (game.name(), Some(format!("({kept}) and max(h) <= {side}")));
    let bounds = Bounds { heaps: Some(heaps), condition, ..Bounds::up_to(side) };
    let small = losing(game, &bounds, &options(Methods::Plain, play)).unwrap();
    let bounds = Bounds { to: Natural::ONE << 30, ..bounds };
    let huge = losing(game, &bounds, &options(Methods::Best, play)).unwrap();
    assert!(huge.basis == Basis::Proved && !huge.method.contains("induction"), "{name}: {huge}");
    assert_eq!(answers(huge), answers(small), "{name} on {heaps} heaps, {play:?}");
}

#[test]
fn theorems_give_the_losing_positions() {
    let normal = [
        ("circular-nim:k=2", 4, 3),
        ("circular-nim:k=2", 5, 3),
        ("circular-nim:k=4", 6, 2),
        ("extended-circular-nim:steps=2:k=3", 5, 3),
        ("extended-circular-nim:steps=1,2:k=5", 7, 1),
        ("exact-nim:k=2", 4, 4),
        ("exact-nim:k=3", 5, 2),
        ("hypergraph-nim:edges=0-1,1-2,2-3,3-0", 4, 3),
        ("serial-nim", 4, 3),
        ("staircase-nim", 4, 2),
        ("silver-dollar", 3, 8),
        ("silver-dollar", 4, 6),
        ("turning-turtles", 3, 7),
        ("mock-turtles", 4, 6),
        ("ruler", 2, 8),
        ("euclid", 2, 22),
        ("positive-euclid", 2, 22),
        ("cyclic-nimhoff:h=3", 3, 7),
        ("global-fibonacci-nim:factor=1", 3, 8),
        ("digraph-yama:arcs=0-2,2-1,1-0", 3, 7),
        ("digraph-yama:arcs=0-1,1-0,0-2,1-2", 3, 5),
        ("digraph-yama:arcs=0-1,1-2,3-4,4-3", 5, 4),
        ("digraph-yama:arcs=3-1,3-2,0-2", 4, 5),
        ("digraph-yama:arcs=0-1,0-2,0-3", 4, 5),
        ("hypergraph-nim:edges=0-1,1-2,2-0,3-4", 5, 3),
        ("extended-circular-nim:steps=2:k=3", 6, 2),
        ("generalised-nimhoff:h=3:sets=[1..8; all-but 3]", 2, 30),
        ("generalised-nimhoff:h=2:sets=[non-multiples 4,8,14; all]", 2, 36),
        ("generalised-nimhoff:h=2:sets=[all-but 4,6,10]", 2, 40),
        ("triangular-wythoff:ratio=3", 2, 19),
        ("welter", 5, 6),
        ("misere-nim", 3, 5),
        ("saturated-misere-nim:base=3", 2, 12),
        ("saturated-welter:base=3", 2, 12),
        ("saturated-welter:base=3", 3, 5),
        ("saturated-welter:base=4,3,2", 2, 26),
        ("saturated-welter:base=4,2", 3, 9),
        ("saturated-misere-nim:base=2,3", 3, 6),
        ("coin-product:games=mock-turtles", 2, 5),
        ("coin-product:games=mock-turtles,ruler", 2, 3),
        ("chomp", 1, 5),
        ("chomp", 2, 9),
        ("pass(nim)", 1, 9),
        ("pass(nim)", 2, 9),
        ("pass:barred=empty(nim)", 2, 9),
        ("pass(S(2,12,14))", 1, 120),
    ];
    normal.into_iter().for_each(|(name, heaps, side)| compare(name, (heaps, side), Normal));
    let both = [
        ("moore-nim:k=2", 4, 4),
        ("circular-nim:k=2", 3, 4),
        ("saturated-nim:base=3", 2, 12),
        ("saturated-nim:base=3,2,5", 2, 13),
        ("imark:S=1,2:D=5", 1, 40),
        ("slow-nim:k=2", 3, 12),
        ("slow-nim:k=3", 3, 3),
        ("slow-nim:k=1", 3, 3),
    ];
    for ((name, heaps, side), play) in both.into_iter().cartesian_product([Normal, Misere]) {
        compare(name, (heaps, side), play);
    }
    compare("nim", (4, 3), Misere);
    compare("sticks", (2, 5), Misere);
}

#[test]
fn theorems_give_the_losing_members_of_families() {
    let families = [
        ("chomp", "mxn", (2, 4), "true"),
        ("chomp", "nx1", (1, 6), "true"),
        ("cram", "2xn", (1, 6), "true"),
        ("cram", "nx1", (1, 16), "true"),
        ("cram", "mxn", (2, 4), "m % 2 == 0"),
        ("node-kayles", "star:n", (1, 6), "true"),
        ("node-kayles", "level-tree:m,n", (2, 3), "true"),
        ("node-kayles", "level-tree:m,1,n", (2, 3), "true"),
        ("node-kayles", "level-tree:1,n,3", (1, 3), "true"),
    ];
    for (name, members, shape, kept) in families {
        compare_where(&crate::family(&game(name).unwrap(), members).unwrap(), shape, kept, Normal);
    }
}

#[test]
fn a_theorem_counts_only_where_it_speaks() {
    compare_where(&game("digraph-yama:arcs=0-1,1-2,2-3").unwrap(), (4, 6), "h[3] == 0", Normal);
    let boards = crate::family(&game("cram").unwrap(), "3xn").unwrap();
    let error = count_losing(&boards, &Bounds::up_to(far()), &Default::default()).unwrap_err();
    assert!(error.message().contains("settles only some"), "{error}");
}

/// Below a unit of the base, the digits of all heaps but one are free, and fix those of the last.
#[test]
fn a_mixed_base_counts_as_its_digits_say() {
    let unit = Natural::from(12u8) << 100;
    let bounds = Bounds { heaps: Some(2), ..Bounds::up_to(&unit - 1u8) };
    let game = game("saturated-nim:base=4,3,2").unwrap();
    let found = count_losing(&game, &bounds, &Default::default()).unwrap();
    assert_eq!((found.count, found.total), (unit.clone(), (&unit - 1u8) * unit));
}

#[test]
fn periods_count_under_a_condition() {
    for play in [Normal, Misere] {
        compare("S(2,4,7)", (1, 60), play);
        compare("S(2,4)", (3, 13), play);
        compare("0.75", (2, 9), play);
    }
}

#[test]
fn the_pairs_of_a_sequence_are_counted() {
    let games = [("", Normal), ("", Misere), (":c=2", Normal), (":ratio=3", Normal)];
    for ((twist, play), sorted) in games.into_iter().cartesian_product([false, true]) {
        let game = game(&format!("triangular-wythoff{twist}")).unwrap();
        for (from, thin) in [(0u8, "x"), (2, "y")] {
            // No loss with one heap up to 12 has the other beyond 40.
            let slices = vec![(thin.to_owned(), from.into()..=12u8.into())];
            let bounds = Bounds { sorted, slices, from: 1u8.into(), ..Bounds::up_to(40u8) };
            let small = losing(&game, &bounds, &options(Methods::NoShortcuts, play)).unwrap();
            let bounds = Bounds { to: far(), ..bounds };
            let huge = losing(&game, &bounds, &options(Methods::Best, play)).unwrap();
            assert_eq!(huge.basis, Basis::Proved);
            let [small, huge] = [small, huge].map(|it| (it.positions, it.count, it.total));
            assert_eq!(huge, small, "{twist} {play:?} {thin}");
        }
    }
    // The squares up to 10^30 make 10^15 pairs in each order.
    let squares = game("triangular-wythoff:c=1").unwrap();
    let found = count_losing(&squares, &Bounds::up_to(far()), &Default::default()).unwrap();
    assert_eq!(found.count, (2 * 10u64.pow(15) + 1).into());
    assert_eq!(found.count + found.winning, (far() + 1u8).sqr());
}

#[test]
fn a_refusal_says_why_nothing_counts() {
    let cases = [
        ("subtract-a-square", "n > 0", "automata cannot decide"),
        ("triangular-wythoff", "x > 0", "tested on at most"),
        ("imark:S=1:D=2,3", "n > 0", "several divisors"),
        ("coin-product:games=ruler,ruler", "h[0] == 1", "tested on at most"),
        ("coin-product:games=ruler,mock-turtles", "h[0] > 0", "nim-product"),
        ("global-fibonacci-nim", "h[0] > 0", "open problem"),
        ("maximum-nim:f=[isqrt(n)]", "n > 0", "follows from the one before"),
        ("hypergraph-nim:edges=0-1,1-2,2-3,3-0,4", "h[0] > 0", "quadratic"),
        ("euclid", "x xor y > 5", "in Zeckendorf"),
    ];
    for (name, condition, reason) in cases {
        let is_free = condition.starts_with('h') && !name.contains("edges");
        let (heaps, condition) = (is_free.then_some(4), Some(condition.into()));
        let bounds = Bounds { heaps, condition, ..Bounds::up_to(1u64 << 62) };
        let error = count_losing(&game(name).unwrap(), &bounds, &Default::default()).unwrap_err();
        assert!(error.is_limit() && error.message().contains(reason), "{error}");
    }
}
