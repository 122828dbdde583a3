//! Graphs, sets of pairs and sets of sets, and helpers that call themselves.

use super::check;
use super::random::check_many;

#[test]
fn graphs_are_solved_as_the_rules_say() {
    let nogo = r#"def free(G, v) = any(G[u] == "." for u in neighbours(G, group(G, v)))
game g(G: graph of marks): move A for v in vertices(G, ".") for m in "XO" let A = put(G, v, m) if free(A, v) and all(A[u] == "." or free(A, u) for u in neighbours(G, v))"#;
    let contract = "game g(G: graph): move graph(vertices(G) - {v}, [e for e in edges(G) if v not in e] + [(w, u) for w in neighbours(G, v) if w != u]) for (u, v) in edges(G) if degree(G, v) < 3";
    for (text, position) in [
        (nogo, "0-1,1-2,2-0,2-3,3-4"),
        (contract, "cycle:6"),
        (
            "game g(G: graph): move g(delete(H, vertices(H) - C)) + g(delete(H, C)) for (u, v) in edges(G) let H = delete_edges(G, {(v, u)}) let C = component(H, u) if len(C) > 1",
            "grid:2x3",
        ),
        (
            "game g(G: graph): move delete_edges(G, s) for v in vertices(G) for s in subsets(edges(G, v), 1..2)",
            "complete:4",
        ),
        (
            "game g(G: graph of numbers): move put(take(G, v, 2), u, G[u] + 1) for v in vertices(G) for u in neighbours(G, v)",
            "cycle:4 with 3,0,2,3",
        ),
        (
            "game g(G: graph of numbers, v: vertex): move (take(G, v, k), u) for k in 1..3 for u in neighbours(G, v) | {9}",
            "1-2,2-3,3-1,3-70 with 2,3,1,2 at 1",
        ),
        (
            "game g(G: digraph): move digraph(vertices(G), [(b, a) if a == v else (a, b) for (a, b) in arcs(G) if b != v]) for v in vertices(G) if predecessors(G, v) and v % 2",
            "0->1,1->2,2->3,3->0,0->2,1->3,4->1",
        ),
        (
            "let G = graph(1..8, [(a, b) for a in 1..8 for b in a + 1..8 if b % a == 1]); game g(S: set): move S - {v} - neighbours(G, v) for v in S",
            "{1, 2, 3, 4, 5, 7, 8, 9}",
        ),
    ] {
        check(text, position);
    }
}

#[test]
fn random_rules_on_graphs() {
    check_many(&[
        (
            "game",
            &[
                "game g(G: graph, t: vertex, n = 3): <move>; <move>",
                "game g(G: digraph, t: vertex, n = 3): <move>; <move>",
            ],
        ),
        (
            "position",
            &["0-1,1-2,2-0,2-3,3-4 at 2", "1-2,2-63,63-64,64-1,1-63,5 at 1", "grid:2x3 at r1c1"],
        ),
        (
            "move",
            &[
                "move (<graph>, u, n - 1) for v in <vertices> for u in {t, v} if <test>",
                "move g(<graph>, t, n - 1) + g(<graph>, v, 0) for v in <vertices>",
            ],
        ),
        (
            "test",
            &[
                "degree(G, v) % 2",
                "t in component(<graph>, v)",
                "(v, t) in edges(<graph>)",
                "len(edges(<graph>)) != 3",
                "<graph> != G",
                "any(a + b == v + 1 for (a, b) in edges(G, t))",
            ],
        ),
        (
            "graph",
            &[
                "G",
                "delete(G, v)",
                "delete(G, successors(G, v), t + 1)",
                "delete_edges(G, (v, t))",
                "delete_edges(G, edges(G, v))",
                "(delete(G, t) if v % 2 else G)",
            ],
        ),
        (
            "vertices",
            &[
                "vertices(G)",
                "neighbours(G, {t, 0})",
                "successors(G, t)",
                "predecessors(G, t)",
                "-1..3",
            ],
        ),
    ]);
}

#[test]
fn random_rules_on_labels() {
    check_many(&[
        ("game", &["game g(G: graph of numbers, n = 3): <move>; <move>"]),
        ("position", &["path:4 with 1,0,2,3", "1-2,2-3,3-1,3-65 with 4,1,1,0"]),
        ("move", &["move (<graph>, n - 1) for v in vertices(G) if <test>"]),
        ("test", &["G[v]", "len(group(G, v)) == 1", "v not in vertices(G, {0, n, 9})", "n"]),
        (
            "graph",
            &[
                "take(G, v, n - 2)",
                "take(take(G, v, 1), neighbours(G, v), 1)",
                "put(G, group(G, v), G[v] - 1)",
                "put(G, neighbours(G, v), 3 * n)",
                "delete(G, v)",
                "put(take(G, v, 2), neighbours(G, v), n)",
            ],
        ),
    ]);
    check_many(&[
        ("game", &["game g(G: graph of marks, n = 3): <move>; <move>"]),
        ("position", &["path:4", "1-2,2-3,3-1,3-65 with X..O"]),
        ("move", &["move (<graph>, n - 1) for v in <vertices> for m in \"XO\" if <test>"]),
        ("test", &["G[v] != m", "all(G[u] != m for u in neighbours(G, group(G, v)))", "n"]),
        ("vertices", &["vertices(G)", "vertices(G, \".\")", "vertices(G, \"XZ\")"]),
        (
            "graph",
            &[
                "put(G, v, m)",
                "put(G, neighbours(G, v), G[v])",
                "delete(put(G, group(G, v), \"Z\"), v)",
            ],
        ),
    ]);
}

#[test]
fn random_rules_on_sets_of_pairs() {
    check_many(&[
        ("game", &["game g(n, P: set of pairs): <move>; <move>"]),
        ("position", &["3 {(1, 2), (2, 3), (0, 3)}", "2 {(0, 0), (2, 1), (1, 2), (4, 4)}"]),
        ("move", &["move (n - 1, <set>) for (x, y) in P if <test>"]),
        ("test", &["<pair> not in P", "x <= y", "len(P & {<pair>, (1, 2)}) != 1", "(<near>) != P"]),
        ("set", &["<near>", "P - {(x, y)} | {<pair>}", "P xor {<pair>}"]),
        (
            "near",
            &[
                "{(a, b) for (a, b) in P if a < x or b < y}",
                "P - {<pair>}",
                "{p for p in P if x in p}",
            ],
        ),
        ("pair", &["(x - 1, y)", "(y, x)", "(x, n)", "(x // 2, y - 2)"]),
    ]);
}

#[test]
fn random_rules_on_sets_of_sets() {
    check_many(&[
        ("game", &["game g(n, F: set of sets): <move>; <move>"]),
        ("position", &["3 {{1, 2}, {2, 3}, {0}}", "2 {{1, 2, 30}, {2}, {5, 62}, {1, 5}}"]),
        ("move", &["move (n - 1, <family>) for s in F if <test>"]),
        ("test", &["(<set>) not in F", "len(s) != 2", "any(t < s for t in F) or n > 1", "n"]),
        (
            "family",
            &[
                "{t for t in F if not s <= t}",
                "{t - s for t in F}",
                "F - {s} | {<set>}",
                "F - set(subsets(s, 1..2))",
            ],
        ),
        ("set", &["s - {2}", "s & (1..n)", "{x for x in s if x % 2}"]),
    ]);
}

#[test]
fn helpers_may_call_themselves() {
    for (text, position) in [
        (
            "def f(a, b) = a if b == 0 else f(b, a % b); game g(S: set): move S - {a, b} for a in S for b in S if a < b and f(a, b) == 1",
            "{2, 3, 4, 6, 9, 10, 15}",
        ),
        (
            "def f(w) = 1 if len(w) < 2 else (w[0] == w[-1] and f(w[1:-1])); game g(w: word): move w[:i] + w[j:] for i in indices(w) for j in i + 2..len(w) if f(w[i:j])",
            "abbabaabbba",
        ),
        (
            "def f(S, n) = 1 if n == 0 else any(f(S - {x}, n - x) for x in S if x <= n); game g(S: set): move S - {x} for x in S if f(S - {x}, 7)",
            "{1, 2, 3, 4, 5, 6, 9}",
        ),
        (
            "def f(G, v) = max([0] + [1 + f(delete(G, v), u) for u in neighbours(G, v)]); game g(G: graph): move delete(G, v) for v in vertices(G) if f(G, v) > 1",
            "grid:2x3",
        ),
        (
            r#"def f(B, c) = 1 + sum(f(put(B, c, "X"), d) for d in neighbours(B, c) if B[d] == "O"); game g(B: board): move put(B, c, m) for c in cells(B, ".") for m in "XO" if f(B, c) % 2"#,
            "O../...",
        ),
    ] {
        check(text, position);
    }
}
