//! The Waiter–Client game, against plain counting and a plain minimax.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use sprague_building::Hypergraph;
use sprague_building::waiter_client::{Board, Edge, Game, Report, Settings, Sweep};
use sprague_core::{Budget, ErrorKind};

const GRAPHS: [&str; 8] = [
    "0-1",
    "path:3",
    "complete:3",
    "cycle:4",
    "0-1,2-3",
    "0-1,1-2,2-0,2-3",
    "0-1,0-2,0-3",
    "complete:4",
];

fn game(graph: &str, n: u32, b: u32) -> Game {
    Game::new(Hypergraph::read(graph, 2).unwrap(), n, b).unwrap()
}

fn play(game: &Game, waiter: &str, client: &str) -> Report {
    let settings = Settings::default();
    let (waiter, client) = (game.waiter(waiter, &settings), game.client(client, &settings));
    game.play(&mut *waiter.unwrap(), &mut *client.unwrap(), &settings).unwrap()
}

/// The edge sets of all copies of H, found by trying every placing.
fn all_copies(game: &Game) -> BTreeSet<BTreeSet<Edge>> {
    let placings = (0..game.n()).permutations(game.graph().vertex_count() as usize);
    let edges = |places: Vec<u32>| {
        let ends =
            game.graph().edges().iter().map(|e| (places[e[0] as usize], places[e[1] as usize]));
        ends.map(|(a, b)| (a.min(b), a.max(b))).collect()
    };
    placings.map(edges).collect()
}

#[test]
fn games_are_counted_right_and_keep_both_guarantees() {
    for graph in GRAPHS.into_iter().chain(["cycle:5"]) {
        let copies = all_copies(&game(graph, 9, 1));
        for (b, waiter, client) in
            itertools::iproduct!(1..=4, ["greedy", "staged", "random"], ["potential", "random"])
        {
            let game = game(graph, 9, b);
            let report = play(&game, waiter, client);
            let kept: BTreeSet<_> = report.kept.iter().copied().collect();
            assert_eq!(kept.len() as u32, 36 / b);
            assert_eq!(
                report.copies,
                copies.iter().filter(|copy| copy.is_subset(&kept)).count() as u128
            );
            let bound = copies.len() as u128 / u128::from(b).pow(game.graph().edges().len() as u32);
            assert_eq!(report.client_guarantee, bound);
            assert!(client != "potential" || report.copies <= bound, "{graph}, b = {b}, {waiter}");
            assert!(report.copies >= report.waiter_guarantee.unwrap_or(0));
        }
    }
}

#[test]
fn triangles_are_counted_right_across_word_boundaries() {
    let game = game("complete:3", 70, 3);
    let report = play(&game, "staged", "potential");
    let kept: BTreeSet<_> = report.kept.iter().copied().collect();
    let apexes = |&(a, b): &Edge| {
        (0..a).filter(|&c| kept.contains(&(c, a)) && kept.contains(&(c, b))).count()
    };
    assert_eq!(report.copies, kept.iter().map(apexes).sum::<usize>() as u128);
    // Parts of 23 vertices: 23^3 copies, thrice divided by 3 and lessened by 23.
    assert_eq!(report.waiter_guarantee, Some(418));
    assert!((418..=report.client_guarantee).contains(&report.copies));
}

#[test]
fn the_greedy_waiter_comes_close_to_the_bound() {
    let report = game("complete:3", 30, 2).play_best("potential", &Settings::default()).unwrap();
    assert_eq!((report.waiter.as_str(), report.client_guarantee), ("greedy", 507));
    assert!((460..=507).contains(&report.copies), "{}", report.copies);
}

#[test]
fn exact_values_match_the_table() {
    for (graph, b, values) in [
        ("complete:3", 2, &[0, 1, 2, 4][..]),
        ("complete:3", 3, &[0, 0, 0, 1]),
        ("path:3", 2, &[3, 6, 13]),
        ("path:3", 3, &[0, 2, 5]),
        ("cycle:4", 2, &[0, 0, 1]),
    ] {
        for (n, &value) in (4..).zip(values) {
            let copies = game(graph, n, b).solve(&Settings::default()).unwrap().copies;
            assert_eq!(copies, value, "{graph}, n = {n}, b = {b}");
        }
    }
}

fn minimax(
    copies: &[u32],
    b: usize,
    kept: u32,
    free: u32,
    known: &mut HashMap<(u32, u32), usize>,
) -> usize {
    if let Some(&value) = known.get(&(kept, free)) {
        return value;
    }
    let offers = (0..10).map(|edge| 1 << edge).filter(|edge| free & edge != 0).combinations(b);
    let worst_reply = |offer: Vec<u32>| {
        let left = free - offer.iter().sum::<u32>();
        offer.iter().map(|edge| minimax(copies, b, kept | edge, left, known)).min()
    };
    let built = copies.iter().filter(|&&copy| copy & kept == copy).count();
    let value = offers.filter_map(worst_reply).max().unwrap_or(built);
    known.insert((kept, free), value);
    value
}

#[test]
fn the_exact_search_agrees_with_plain_minimax() {
    for (graph, n, b) in itertools::iproduct!(GRAPHS, 4..=5, 1..=4) {
        let game = game(graph, n, b);
        let mask =
            |copy: &BTreeSet<Edge>| copy.iter().map(|(a, b)| 1 << (b * (b - 1) / 2 + a)).sum();
        let copies: Vec<u32> = all_copies(&game).iter().map(mask).collect();
        let value =
            minimax(&copies, b as usize, 0, (1 << (n * (n - 1) / 2)) - 1, &mut HashMap::new());
        assert_eq!(
            game.solve(&Settings::default()).unwrap().copies,
            value as u128,
            "{graph}, n {n}, b {b}"
        );
    }
}

#[test]
fn the_board_refuses_illegal_rounds() {
    let mut board = Board::new(&game("complete:3", 4, 2), &Budget::default()).unwrap();
    board.play(&[(1, 0), (2, 3)], (0, 1)).unwrap();
    for (offer, kept, fault) in [
        (&[(0, 2)][..], (0, 2), "not 1"),
        (&[(0, 2), (2, 0)], (0, 2), "twice"),
        (&[(0, 2), (3, 2)], (0, 2), "offered before"),
        (&[(0, 2), (0, 4)], (0, 2), "no edge"),
        (&[(0, 2), (1, 1)], (0, 2), "no edge"),
        (&[(0, 2), (0, 3)], (1, 2), "not on offer"),
    ] {
        assert!(board.play(offer, kept).unwrap_err().message().contains(fault), "{fault}");
    }
    assert_eq!(board.free_edges().count(), 4);
}

#[test]
fn a_sweep_ends_where_client_allows_nothing() {
    let triangle = Hypergraph::read("complete:3", 2).unwrap();
    let sweep = Sweep::new(&triangle, 12, None, &Settings::default()).unwrap();
    // There are 220 triangles, and 6^3 < 220 < 7^3.
    assert_eq!(sweep.rows.iter().map(|row| row.b).collect::<Vec<_>>(), [2, 3, 4, 5, 6, 7]);
    assert!(sweep.rows.iter().all(|row| row.greedy.max(row.staged) as f64 <= row.random_graph));
    assert_eq!(
        Sweep::new(&triangle, 12, Some(3), &Settings::default()).unwrap().rows,
        sweep.rows[..2]
    );
}

#[test]
fn work_that_is_too_large_is_refused() {
    let mut settings = Settings::default();
    assert_eq!(game("complete:3", 8, 2).solve(&settings).unwrap_err().kind(), ErrorKind::Size);
    assert_eq!(
        game("cycle:6", 999, 2).play_best("potential", &settings).unwrap_err().kind(),
        ErrorKind::Size
    );
    settings.max_steps = Some(1000);
    assert!(
        game("complete:3", 8, 2).solve(&settings).unwrap_err().message().contains("1000 steps")
    );
}
