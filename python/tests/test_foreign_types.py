"""The numbers, arrays and graphs of NumPy, NetworkX and Sage."""

import random
from decimal import Decimal
from fractions import Fraction

import networkx
import numpy
import pytest
import sage_doubles as sage
import sprague

kayles, node_kayles, poset = map(sprague.game, ["kayles", "node-kayles", "poset"])
NUMBERS = [
    sage.Integer,
    sage.RealLiteral,
    lambda n: sage.Rational(2 * n, 2),
    float,
    Fraction,
    Decimal,
    numpy.float32,
    numpy.uint16,
]


@pytest.mark.parametrize("kind", NUMBERS)
def test_every_argument_takes_every_kind_of_whole_number(kind):
    def answers(n):
        nim = sprague.game("nim")
        return [
            kayles.solve(n(7), n(12), max_moves=n(1), timeout=n(600), threads=n(1), seed=n(1)),
            kayles.values(n(1000), from_=n(990)).tolist(),
            kayles.quotient(n(5), counter_period=n(2)),
            nim.losing(n(3), heaps=n(2)),
            nim.properties(n(4), heaps=n(2), base=[n(2)]),
            sprague.game("wythoff").table(n(5), where={"x": n(2)}),
            sprague.game("subtraction", S=[n(1), n(3)]).period(n(100)),
            sprague.process("matching", n(20), trials=n(2), max_rounds=n(1000)).samples,
            sprague.waiter_client_sweep("complete:3", n(8), n(2)),
            sprague.survey("0.77", n(500), each=n(600)),
        ]

    assert answers(kind) == answers(int)


def test_a_real_is_taken_only_if_it_is_surely_whole():
    nim = sprague.game("nim")
    assert nim.solve(sage.RealLiteral("1e6")).grundy == 10**6
    assert nim.solve(Decimal("1e30")).grundy == nim.solve(Fraction(10**30)).grundy == 10**30
    for text in ["2.5", "1e30", "9007199254740993", "nan", "inf"]:
        for number in (float(text), sage.RealLiteral(text)):
            with pytest.raises(sprague.InputError, match="exact whole"):
                nim.solve(number)
    with pytest.raises(sprague.InputError, match="exact whole"):
        nim.values(sage.Rational(7, 2))


def test_a_table_is_copied_when_it_must_be_and_only_then():
    table = sprague.game("wythoff").table(2)
    assert numpy.asarray(table, dtype=float).tolist() == [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    assert numpy.shares_memory(numpy.asarray(table), table.values)
    assert not numpy.shares_memory(numpy.array(table), table.values)
    if not numpy.__version__.startswith("1."):
        assert numpy.shares_memory(numpy.asarray(table, copy=False), table.values)
        with pytest.raises(ValueError, match="copy"):
            numpy.asarray(table, dtype=float, copy=False)
    assert numpy.asarray(kayles.values(3), dtype=float).tolist() == [0, 1, 2, 3]


def grundy(left, removed):
    """The value when taking a vertex v removes the set `removed[v]`."""
    return int(sprague.Nimber.mex(grundy(left - removed[v], removed) for v in left))


def test_random_graphs_keep_their_lone_vertices_and_their_directions():
    chance = random.Random(1)
    for order in [0, 1, 2, *chance.choices(range(2, 7), k=40)]:
        ranks = chance.sample(range(order), order)
        edges = [(a, b) for i, a in enumerate(ranks) for b in ranks[:i] if chance.random() < 0.3]
        arrows = networkx.empty_graph(order, create_using=networkx.DiGraph)
        arrows.add_edges_from(edges)
        lines = networkx.Graph(arrows)
        value = grundy(set(lines), {v: {v, *lines[v]} for v in lines})
        for graph in (lines, networkx.MultiGraph(lines), sage.Graph(order, edges)):
            assert node_kayles.solve(graph).grundy == value, edges
        value = grundy(set(lines), {v: {v, *networkx.descendants(arrows, v)} for v in lines})
        for graph in (arrows, sage.DiGraph(order, edges), sage.Poset(order, edges)):
            assert poset.solve(graph).grundy == value, edges


def test_edgeless_graphs_alone_and_in_sums():
    assert node_kayles.solve(sage.Graph(2)).grundy == 0
    assert node_kayles.solve([sage.Graph(3), networkx.path_graph(3)]).grundy == 1 ^ 2
    assert node_kayles.solve(sage.Graph(2), "path:3").grundy == 2


@pytest.mark.parametrize("graph", [networkx.Graph([(0, 1), (1, 1)]), sage.Graph(2, [(1, 1)])])
def test_a_loop_is_refused(graph):
    with pytest.raises(sprague.InputError, match="loop|itself"):
        node_kayles.solve(graph)


def test_a_poset_without_directions_follows_the_order_of_the_vertices_and_says_so():
    for graph in (networkx.star_graph(2), sage.Graph(3, [(1, 0), (0, 2)])):
        with pytest.warns(UserWarning, match="no directions"):
            assert poset.solve(graph).grundy == poset.solve("0<1,0<2").grundy


def test_a_game_on_undirected_graphs_plays_arcs_as_edges_and_says_so():
    rules = "game g(G: graph): move delete(G, v, neighbours(G, v)) for v in vertices(G)"
    for game in (node_kayles, sprague.game(rules)):
        for graph in (networkx.DiGraph([(0, 1), (2, 1)]), sage.DiGraph(3, [(0, 1), (2, 1)])):
            with pytest.warns(UserWarning, match="no directions"):
                assert game.solve(graph).grundy == 2
    with pytest.raises(sprague.InputError):
        poset.solve(networkx.cycle_graph(3, networkx.DiGraph))


def test_vertices_with_like_names_stay_apart():
    plain = [("1", "01"), ("a", "a "), ("a\\", "a"), ("node", "graph"), ("", "a\nb")]
    for names in [*plain, ("a-b", "a−b"), ("x²", "x^2"), ("“é”", "é")]:
        assert node_kayles.solve(networkx.empty_graph(names)).grundy == 0, names
