//! The search against a mex over sets of vertices, on seeded random positions.

mod assumed;
mod checkpoints;
mod ground;
mod mirrors;

use fastrand::Rng;
use hashbrown::HashMap;
use itertools::{Itertools, iproduct};
use sprague_rules::graph::Graph;

use super::{Comparison, options};
use crate::{
    AnyGame, Convention, ErrorKind, Flow, Game, Methods, Moves, Notation, Options, Searchable, Sum,
    solve,
};

type Edges = Vec<(usize, usize)>;

fn position(game: &str, text: &str) -> Sum {
    Notation::without_files()
        .question(&[game, text])
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn limited(memory: u64, threads: usize) -> Options {
    let mut options =
        Options { value_only: true, ..options(Methods::NoShortcuts, Convention::Normal) };
    options.budget = options.budget.with_memory(memory).with_threads(threads);
    options
}

fn nimber(sum: &Sum, options: &Options) -> u64 {
    solve(sum, options).unwrap().grundy.unwrap().nimber().unwrap().to_u64().unwrap()
}

fn written(count: usize, edges: &Edges) -> String {
    sprague_rules::graph::notation::write(&Graph::numbered(count, edges.clone()))
}

/// A mex that knows only that components add.
struct Reference {
    neighbours: Vec<u128>,
    /// The vertices that each move needs, and those that it deletes.
    moves: Vec<(u128, u128)>,
    known: HashMap<u128, u64>,
}

impl Reference {
    fn solve(game: &str, count: usize, edges: &Edges) -> u64 {
        let mut neighbours = vec![0; count];
        for &(from, to) in edges {
            neighbours[from] |= 1 << to;
            neighbours[to] |= 1 << from;
        }
        let moves = match game {
            "node-kayles" => (0..count).map(|v| (1 << v, neighbours[v] | 1 << v)).collect(),
            _ => edges.iter().map(|&(a, b)| (1 << a | 1 << b, 1 << a | 1 << b)).collect(),
        };
        Self { neighbours, moves, known: HashMap::new() }.value((1 << count) - 1)
    }

    fn value(&mut self, set: u128) -> u64 {
        let mut part = 0;
        let mut front = set & set.wrapping_neg();
        while front != 0 {
            part |= front & front.wrapping_neg();
            front = (front | self.neighbours[front.trailing_zeros() as usize] & set) & !part;
        }
        if part != set {
            return self.value(part) ^ self.value(set ^ part);
        }
        if !self.known.contains_key(&set) {
            let legal = self.moves.iter().filter(|(needs, _)| needs & !set == 0);
            let options = legal.map(|(_, deletes)| set & !deletes).collect_vec();
            let value =
                sprague_core::value::mex(options.into_iter().map(|option| self.value(option)));
            self.known.insert(set, value);
        }
        self.known[&set]
    }
}

fn random_graph(count: usize, chance: f64, random: &mut Rng) -> Edges {
    iproduct!(0..count, 0..count).filter(|&(a, b)| a < b && random.f64() < chance).collect()
}

fn random_tree(count: usize, random: &mut Rng) -> Edges {
    (1..count).map(|child| (random.usize(child.saturating_sub(5)..child), child)).collect()
}

/// A random graph whose vertices are replaced by smaller ones of the same kind.
fn with_modules(count: usize, random: &mut Rng) -> Edges {
    if count < 2 {
        return Vec::new();
    }
    let cuts = (0..random.usize(1..6)).map(|_| random.usize(1..count)).chain([0, count]);
    let modules =
        cuts.sorted().dedup().tuple_windows().map(|(start, end)| start..end).collect_vec();
    let mut edges = Vec::new();
    for (first, second) in random_graph(modules.len(), 0.5, random) {
        edges.extend(iproduct!(modules[first].clone(), modules[second].clone()));
    }
    for module in modules {
        let inner = with_modules(module.len(), random);
        edges.extend(inner.into_iter().map(|(a, b)| (module.start + a, module.start + b)));
    }
    edges
}

fn random_shape(
    rows: usize,
    columns: usize,
    chance: f64,
    random: &mut Rng,
) -> (String, usize, Edges) {
    let cells = iproduct!(0..rows, 0..columns)
        .filter(|&cell| cell == (0, 0) || random.f64() < chance)
        .collect_vec();
    let mark = |row, column| if cells.contains(&(row, column)) { '.' } else { '#' };
    let text = (0..rows).map(|row| (0..columns).map(|column| mark(row, column)).join("")).join("/");
    let touch = |&(a, b): &(usize, usize)| {
        a < b && cells[a].0.abs_diff(cells[b].0) + cells[a].1.abs_diff(cells[b].1) == 1
    };
    (text, cells.len(), iproduct!(0..cells.len(), 0..cells.len()).filter(touch).collect())
}

#[test]
fn small_positions_have_the_moves_of_the_plain_solver() {
    let mut random = Rng::with_seed(1);
    for (round, convention) in iproduct!(0..45, [Convention::Normal, Convention::Misere]) {
        let mut comparison = Comparison::new(convention);
        let count = random.usize(1..=10);
        let edges = match round % 3 {
            0 => random_graph(count, random.f64(), &mut random),
            1 => random_tree(count, &mut random),
            _ => with_modules(count, &mut random),
        };
        for game in ["node-kayles", "arc-kayles", "poset"] {
            comparison.check(&position(game, &written(count, &edges)));
        }
        comparison.check(&position("cram", &random_shape(3, 4, 0.85, &mut random).0));
        let rows = (0..random.usize(1..6)).map(|_| random.usize(1..6)).sorted().rev().join(" ");
        comparison.check(&position("chomp", &rows));
    }
}

#[test]
fn graphs_of_every_kind_have_the_value_of_a_mex() {
    let mut random = Rng::with_seed(2);
    for round in 0..100 {
        let (count, edges) = match round % 5 {
            0 => (19, random_graph(19, 0.16, &mut random)),
            1 => (23, random_tree(23, &mut random)),
            2 => (30, with_modules(30, &mut random)),
            3 => (35, random_graph(35, 0.3 + random.f64() / 2.0, &mut random)),
            _ => (70, random_graph(70, 0.65, &mut random)),
        };
        let options = limited([1 << 30, 1 << 16][round % 2], 1 + round % 3);
        let games =
            if round % 10 < 2 { &["node-kayles", "arc-kayles"][..] } else { &["node-kayles"] };
        for game in games {
            let text = written(count, &edges);
            assert_eq!(
                nimber(&position(game, &text), &options),
                Reference::solve(game, count, &edges),
                "{game} {text}"
            );
        }
    }
}

#[test]
fn moves_inside_modules_lead_to_the_values_that_they_claim() {
    let mut random = Rng::with_seed(3);
    let listing = Options { value_only: false, ..limited(1 << 30, 1) };
    for round in 0..40 {
        let edges = with_modules(24, &mut random);
        let sum =
            crate::expression(&format!("node-kayles({}) + *{}", written(24, &edges), round % 4))
                .unwrap();
        let wins = solve(&sum, &listing).unwrap().winning_moves.into_iter().map(|played| played.to);
        let legal = crate::moves(&sum, &listing).unwrap().moves.into_iter().map(|played| played.to);
        let is_lost = |to: &String| nimber(&crate::expression(to).unwrap(), &listing) == 0;
        assert_eq!(wins.collect_vec(), legal.filter(is_lost).collect_vec());
    }
}

#[test]
fn cram_shapes_of_every_width_have_the_value_of_a_mex() {
    let mut random = Rng::with_seed(4);
    let frames =
        [(4, 5, 0.95), (5, 6, 0.7), (3, 8, 0.9), (9, 10, 0.4), (3, 25, 0.55), (14, 14, 0.3)];
    for (round, (rows, columns, chance)) in iproduct!(0..12, frames) {
        let (text, count, edges) = random_shape(rows, columns, chance, &mut random);
        let mut options = limited([1 << 30, 1 << 15][round % 2], 1 + round % 3);
        options.methods = Methods::Best;
        assert_eq!(
            nimber(&position("cram", &text), &options),
            Reference::solve("cram", count, &edges),
            "{text}"
        );
    }
}

#[test]
fn graphs_of_a_thousand_vertices_are_searched() {
    let mut random = Rng::with_seed(5);
    let mut edges = Vec::new();
    let mut expected = 0;
    for start in (0..1024).step_by(16) {
        let part = random_graph(16, 0.2, &mut random);
        expected ^= Reference::solve("node-kayles", 16, &part);
        edges.extend(part.into_iter().map(|(a, b)| (start + a, start + b)));
    }
    let options = limited(1 << 30, 2);
    assert_eq!(nimber(&position("node-kayles", &written(1024, &edges)), &options), expected);
    assert_eq!(nimber(&position("node-kayles", "bipartite:512,511"), &options), 2);
    assert_eq!(nimber(&position("poset", "path:300"), &options), 300);
}

#[test]
fn no_table_at_all_costs_only_time() {
    let cases = [
        ("cram", "4x5", 2),
        ("node-kayles", "grid:3x6", 3),
        ("node-kayles", "queens:8", 3),
        ("chomp", "3x4", 9),
    ];
    for ((game, text, expected), memory) in iproduct!(cases, [0, 300, 20_000]) {
        assert_eq!(
            nimber(&position(game, text), &limited(memory, 2)),
            expected,
            "{text} in {memory} bytes"
        );
    }
    let refusal = solve(&position("chomp", "20 20 20 20 20 20 20 20 20 19"), &limited(1 << 20, 1));
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn chomp_tables_agree_whatever_their_room_and_width() {
    for memory in [13_000, 14_000, 30_000, 200_000, 1 << 30] {
        assert_eq!(nimber(&position("chomp", "8x8"), &limited(memory, 1)), 13);
    }
    // Two rows have nimbers beyond two thirds of their cells, which overflow the first sets tried.
    for columns in [85, 86, 171, 172, 690] {
        for text in [format!("2x{columns}"), format!("{columns}x2")].iter().take(if columns < 100 {
            2
        } else {
            1
        }) {
            assert_eq!(
                nimber(&position("chomp", text), &limited(1 << 30, 1)),
                (3 * columns - 1) / 2
            );
        }
    }
}

/// Take a divisor of the heap other than itself, or split it into 1 and the rest. 0 never ends.
struct Own;

impl Game for Own {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut Moves<'_, u64>) -> Flow {
        match heap {
            0 => moves.to(0, String::new)?,
            3.. => moves.to_sum(&[2, heap - 2], String::new)?,
            _ => {}
        }
        (1..heap)
            .filter(|take| heap % take == 0)
            .try_for_each(|take| moves.to(heap - take, String::new))
    }
}

impl Searchable<2> for Own {
    fn key(&self, &heap: &u64) -> [u64; 2] {
        [0, heap]
    }

    fn endgame(&self, &heap: &u64) -> Option<u16> {
        (1..9).contains(&heap).then_some(heap as u16)
    }
}

#[test]
fn a_game_of_ones_own_is_searched() {
    let game = AnyGame::searched(Own);
    let mut comparison = Comparison::new(Convention::Normal);
    for heap in (1..40).chain([720]) {
        comparison.check(&game.at::<Own>(heap).into());
    }
    let solution = solve(&game.at::<Own>(12).into(), &Options::default()).unwrap();
    assert!(solution.method.contains("pruned on nimbers"), "{}", solution.method);
    assert_eq!(
        solve(&game.at::<Own>(0).into(), &Options::default()).unwrap_err().kind(),
        ErrorKind::Size
    );
}

#[test]
fn rules_of_ones_own_split_only_when_they_are_local() {
    let mut random = Rng::with_seed(6);
    for (moves, is_local) in [
        (
            "move delete(G, v) for v in vertices(G); move delete(G, u, v) for (u, v) in edges(G)",
            true,
        ),
        ("move delete(G, v, neighbours(G, v)) for v in vertices(G)", true),
        ("move delete(G, v) for v in vertices(G) if degree(G, v) % 2 == 0", true),
        ("move delete_edges(G, e) for e in edges(G) if any(degree(G, v) == 1 for v in e)", true),
        ("move delete(G, w) for v in vertices(G) for w in neighbours(G, v) if v < w", true),
        ("move delete(G, u, v) for u in vertices(G) for v in vertices(G)", false),
        ("move delete(G, v, v + 1) for v in vertices(G)", false),
        ("move delete(G, v) for v in vertices(G) if degree(G, v) < len(edges(G))", false),
        ("move delete(G, v) for v in vertices(G) if degree(G, 0) != 1", false),
        ("move g(delete(G, v)) + g(delete(G, v, neighbours(G, v))) for v in vertices(G)", false),
    ] {
        let rules = format!("game g(G: graph): {moves}");
        let game = crate::game(&rules).unwrap();
        assert_eq!(
            game.rules::<sprague_rules::boards::RuledGraph>().unwrap().is_local(),
            is_local,
            "{moves}"
        );
        for (round, convention) in iproduct!(0..5, [Convention::Normal, Convention::Misere]) {
            let count = if convention == Convention::Misere { 4 } else { 3 + round };
            let text = written(count, &random_graph(count, 0.3, &mut random));
            Comparison::new(convention).check(&position(&rules, &text));
        }
    }
    let idle =
        position("game g(G: graph): move delete(G, neighbours(G, v)) for v in vertices(G)", "0-1");
    assert!(solve(&idle, &Options::default()).unwrap_err().message().contains("deletes nothing"));
}
