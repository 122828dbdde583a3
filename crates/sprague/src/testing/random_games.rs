//! Random games and positions of every kind, as the text that a user would type.

use fastrand::Rng;
use itertools::Itertools;

use crate::registry::entries;

/// A position small enough for the plain solver: one term, a sum, or a compound.
pub(super) fn position(random: &mut Rng) -> String {
    let small = |random: &mut Rng| term(random, 1);
    // A game that changes the order of play can stand only in an ordinary sum.
    let plain = |random: &mut Rng| {
        let mut terms = std::iter::repeat_with(|| small(random));
        terms.find(|term| !term.starts_with("top-entails")).expect("there are other games")
    };
    match random.u8(..20) {
        0..10 => term(random, 3),
        10..14 => format!("{} + *{}", term(random, 2), random.u8(..6)),
        14..17 => format!("{} + {}", small(random), small(random)),
        17 => format!("pass({} + {})", plain(random), plain(random)),
        _ => {
            let kinds = ["conjunctive", "selective", "ordered:order=0-1", "hypergraph:edges=0-1,1"];
            format!("{}({}, {})", pick(random, &kinds), plain(random), plain(random))
        }
    }
}

/// One game with its position. `scale` runs from 1 to 3.
fn term(random: &mut Rng, scale: u32) -> String {
    match random.u8(..10) {
        0..3 => format!("{}({})", heap_game(random), random.u32(..=7 * scale)),
        3..6 => with_parameters(random, scale),
        6..8 => from_the_catalogue(random, scale),
        _ => board(random, scale),
    }
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn numbers(random: &mut Rng, count: usize, most: u32) -> String {
    (0..count).map(|_| random.u32(..=most)).join(", ")
}

fn set(random: &mut Rng, least: u32, most: u32) -> String {
    (0..random.u8(1..4)).map(|_| random.u32(least..=most)).sorted().dedup().join(",")
}

fn heap_game(random: &mut Rng) -> String {
    let digits = |random: &mut Rng, base, most| -> String {
        (0..random.u8(1..=most)).map(|_| random.digit(base)).collect()
    };
    match random.u8(..8) {
        0..3 => format!("{}.{}", pick(random, &["0", "0", "0", "4"]), digits(random, 8, 5)),
        3 => format!("0.{}", digits(random, 16, 3)),
        4 => format!("0.{}[{}]", digits(random, 8, 2), digits(random, 8, 2)),
        5 => format!("subtraction:S={}", set(random, 1, 9)),
        6 => format!("all-but:S={}", set(random, 1, 6)),
        _ => format!("imark:S={}:D={}", set(random, 1, 3), set(random, 2, 5)),
    }
}

fn with_parameters(random: &mut Rng, scale: u32) -> String {
    let heaps = random.usize(2..=2 + scale as usize);
    let (k, base) = (random.usize(1..=heaps), set(random, 2, 4));
    let (game, heaps) = match random.u8(..13) {
        0 => (format!("slow-nim:k={k}"), heaps),
        1 => (format!("moore-nim:k={k}"), heaps),
        2 => (format!("exact-nim:k={k}"), heaps),
        3 => (format!("circular-nim:k={k}"), heaps + 1),
        4 => {
            let edge = |_| (0..heaps).filter(|_| random.bool()).join("-");
            let edges = (0..3).map(edge).filter(|edge| !edge.is_empty());
            let edges = edges.chain([(heaps - 1).to_string()]).join(",");
            (format!("hypergraph-nim:edges={edges}"), heaps)
        }
        5 => (format!("digraph-yama:arcs={}", edges(random, heaps, false)), heaps),
        6 => (format!("saturated-nim:base={base}"), heaps),
        7 => (format!("saturated-misere-nim:base={base}"), heaps),
        8 => (format!("saturated-welter:base={base}"), 2),
        9 => (format!("cyclic-nimhoff:h={}", k + 1), heaps),
        10 => (format!("triangular-wythoff:c={}", k - 1), 2),
        11 => (format!("maximum-nim:f=[n // {k}]"), 1),
        _ => (format!("minimum-nim:f=[n // {k}]"), 1),
    };
    let most = [8 * scale, 4 * scale, 2 * scale, scale + 1, 2][heaps.min(5) - 1];
    format!("{game}({})", numbers(random, heaps, most))
}

/// An example of any entry, with other numbers if it has numbers.
fn from_the_catalogue(random: &mut Rng, scale: u32) -> String {
    let examples = entries().flat_map(|entry| entry.examples).collect_vec();
    loop {
        let example = examples[random.usize(..examples.len())];
        let Some((game, inside)) = example.trim_end_matches(')').split_once('(') else { continue };
        let given = inside.split(',').map(|number| number.trim().parse::<u32>());
        if let Ok(given) = given.collect::<Result<Vec<_>, _>>() {
            let lower = |&most: &u32| random.u32(..=most.min(40) * scale / 3);
            return format!("{game}({})", given.iter().map(lower).join(", "));
        }
    }
}

/// Random edges on so many vertices, each of which is named. `upward` ones make no cycle.
fn edges(random: &mut Rng, vertices: usize, upward: bool) -> String {
    let (chance, pairs) = (random.f64(), (0..vertices).cartesian_product(0..vertices));
    let pairs = pairs.filter(|(a, b)| a < b || a > b && !upward);
    let edges = pairs.filter(|_| random.f64() < 0.1 + 0.6 * chance).collect_vec();
    let alone = (0..vertices).filter(|&v| edges.iter().all(|&(a, b)| a != v && b != v));
    edges.iter().map(|(a, b)| format!("{a}-{b}")).chain(alone.map(|v| v.to_string())).join(",")
}

fn board(random: &mut Rng, scale: u32) -> String {
    let size = random.usize(2..=1 + 2 * scale as usize);
    match random.u8(..7) {
        0 | 1 => format!("node-kayles({})", edges(random, size + scale as usize, true)),
        2 => format!("arc-kayles({})", edges(random, size + 1, true)),
        3 => format!("poset({})", edges(random, size, true)),
        4 => format!("hackenbush({})", edges(random, size.min(5), true)),
        5 => {
            let rows = (0..=scale).map(|_| random.usize(1..=size)).sorted().rev();
            format!("chomp({})", { rows }.join(", "))
        }
        _ => {
            let width = 2 + size / 2;
            let row = |_| (0..width).map(|_| pick(random, &[".", ".", ".", ".", "#"])).join("");
            format!("cram({})", (0..=scale.min(2)).map(row).join("/"))
        }
    }
}

/// Rules on one or two coordinates, in which every move lowers the total.
pub(super) fn rules(random: &mut Rng) -> String {
    let two = random.bool();
    let mut statement = |_| {
        let (a, b) = (random.u8(1..4), random.u8(..3));
        let bound = pick(random, &["x", "x // 2", "isqrt(x)", "3", "x % 4", "min(x, 5)"]);
        let condition =
            pick(random, &["", "", "", " if x % 3 != 1", " if gcd(i, x) == 1", " if i != 2"]);
        let option = match (two, random.u8(..5)) {
            (false, 0) => format!("g(i - 1) + g(x - i - {b})"),
            (false, 1) => format!("x - i * i * {a}"),
            (false, 2) => format!("(x - i) // {a}"),
            (false, _) => format!("x - {a} * i - {b}"),
            (true, 0) => format!("(x - i - {b}, y + {b})"),
            (true, 1) => format!("(y - i, x - {b})"),
            (true, 2) => format!("g(x - i, 0) + g(0, y - {b})"),
            (true, _) => format!("(x - {b} * i, y - {a} * i)"),
        };
        format!("move {option} for i in 1..{bound}{condition}")
    };
    let statements = (0..3).map(&mut statement).collect_vec();
    let coordinates = if two { "x, y" } else { "x" };
    format!("game g({coordinates}): {}", statements[random.usize(..3)..].join("; "))
}
