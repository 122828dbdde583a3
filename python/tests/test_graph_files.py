"""Graphs that NetworkX, igraph, pandas and NumPy write are read as the very same graphs."""

import json
import pickle
import random
import re
import warnings

import igraph
import networkx as nx
import numpy
import pandas
import pytest
import sprague

NAME = r'"(?:[^"]|"")*"|\w+'
NAMINGS = {
    "numbers": lambda n: n,
    "words": lambda n: ["Zoë", "Saint-Denis", "node", "x_y", "R&D"][n % 5] + "abcdefg"[n // 5],
    "phrases": lambda n: ["New York", "Hall #", "a, b", "c; d", "<i>"][n % 5] + str(n),
    "pairs": lambda n: divmod(n, 4),
}
ANY, WORDS, NUMBERS = tuple(NAMINGS), ("numbers", "words"), ("numbers",)
TEXT = (*WORDS, "phrases")


def graphs(namings, *, directed=False, lone=True, most=25):
    for seed in range(30):
        chance = random.Random(seed)
        size = chance.randint(2, 5 if seed % 3 == 0 else most)
        graph = nx.gnp_random_graph(size, chance.uniform(0.1, 0.7), seed)
        graph.add_edge(0, size - 1)
        if directed:
            rank = chance.sample(range(size), size)
            edges = [sorted(edge, key=rank.__getitem__) for edge in graph.edges]
            graph = nx.empty_graph(size, nx.DiGraph)
            graph.add_edges_from(edges)
        if not lone:
            graph.remove_nodes_from(list(nx.isolates(graph)))
        if seed % 2:
            for edge in graph.edges:
                graph.edges[edge]["weight"] = chance.randint(1, 9) + 0.5
        yield nx.relabel_nodes(graph, NAMINGS[chance.choice(namings)])


def assert_same(path, graph, **keywords):
    """The poset game shows directions, and Node-Kayles does not."""
    game = sprague.game("poset" if graph.is_directed() else "node-kayles")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        text = str(game(path, **keywords)).removeprefix(f"{game.name}(")
    edge = tuple if graph.is_directed() else frozenset
    items = re.findall(rf"({NAME})(?:->?({NAME}))?", text)
    items = [[name.strip('"') for name in item if name] for item in items]
    assert {name for item in items for name in item} == set(map(str, graph)), path.read_text()
    edges = {edge(item) for item in items if len(item) == 2}
    assert edges == {edge(map(str, ends)) for ends in graph.edges()}, path.read_text()


def dumped(convert):
    return lambda graph, path: path.write_text(json.dumps(convert(graph)))


def printed(convert):
    return lambda graph, path: path.write_text(str(convert(graph)), encoding="utf-8")


def frame(method, **keywords):
    return lambda graph, path: getattr(nx.to_pandas_edgelist(graph), method)(path, **keywords)


def unnamed_frame(graph, path):
    pandas.DataFrame(list(graph.edges)).to_csv(path)


def in_igraph(method):
    def write(graph, path):
        copy = igraph.Graph.from_networkx(graph)
        del copy.vs["_nx_name"]
        copy.vs["name"] = list(map(str, graph))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            getattr(copy, method)(str(path))

    return write


# The file's extension, its writer, the names that it can hold, and whether it holds lone vertices.
WRITERS = [
    ("edgelist", nx.write_edgelist, (*WORDS, "pairs"), False),
    ("edgelist", lambda g, path: nx.write_edgelist(g, path, data=False), WORDS, False),
    ("edgelist", nx.write_weighted_edgelist, WORDS, False),
    ("csv", lambda g, path: nx.write_edgelist(g, path, delimiter=","), WORDS, False),
    ("txt", nx.write_edgelist, (*WORDS, "pairs"), False),
    ("txt", nx.write_adjlist, (*WORDS, "pairs"), True),
    ("txt", nx.write_multiline_adjlist, (*WORDS, "pairs"), True),
    ("gml", nx.write_gml, TEXT, True),
    ("txt", nx.write_graphml, ANY, True),
    ("gexf", nx.write_gexf, ANY, True),
    ("net", nx.write_pajek, TEXT, True),
    ("json", dumped(nx.node_link_data), ANY, True),
    ("txt", dumped(lambda g: nx.node_link_data(g, edges="links")), ANY, True),
    ("json", dumped(nx.adjacency_data), ANY, True),
    ("json", dumped(nx.cytoscape_data), TEXT, True),
    ("json", dumped(nx.to_dict_of_lists), TEXT, True),
    ("json", dumped(nx.to_dict_of_dicts), TEXT, True),
    ("json", dumped(lambda g: list(g.edges)), TEXT, False),
    ("txt", printed(lambda g: g.edges), ANY, False),
    ("txt", printed(lambda g: g.edges(data=True)), ANY, False),
    ("txt", printed(nx.to_dict_of_lists), ANY, True),
    ("csv", frame("to_csv"), ANY, False),
    ("csv", frame("to_csv", index=False, sep=";", decimal=","), ANY, False),
    ("tsv", frame("to_csv", sep="\t"), ANY, False),
    ("json", frame("to_json"), TEXT, False),
    ("json", frame("to_json", orient="records"), TEXT, False),
    ("csv", unnamed_frame, TEXT, False),
    ("csv", lambda g, path: nx.to_pandas_adjacency(g).to_csv(path), TEXT, True),
    ("txt", lambda g, path: numpy.savetxt(path, nx.to_numpy_array(g, weight=None)), NUMBERS, True),
    ("txt", printed(lambda g: nx.to_numpy_array(g, weight=None)), NUMBERS, True),
    ("gml", in_igraph("write_gml"), NUMBERS, True),
    ("graphml", in_igraph("write_graphml"), TEXT, True),
    ("dot", in_igraph("write_dot"), NUMBERS, True),
    ("ncol", in_igraph("write_ncol"), NUMBERS, False),
    ("lgl", in_igraph("write_lgl"), NUMBERS, True),
    ("gw", in_igraph("write_leda"), TEXT, True),
    ("net", in_igraph("write_pajek"), TEXT, True),
    ("txt", in_igraph("write_adjacency"), NUMBERS, True),
]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("extension", "write", "namings", "lone"), WRITERS)
def test_a_written_graph_is_read_back(tmp_path, extension, write, namings, lone, directed):
    path = tmp_path / f"graph.{extension}"
    for graph in graphs(namings, directed=directed, lone=lone):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            write(graph, path)
        assert_same(path, graph)


@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("write", [nx.write_graph6, nx.write_sparse6])
def test_the_codes_of_nauty_are_read_back(tmp_path, write, header):
    for graph in graphs(NUMBERS, most=70):
        write(graph, str(tmp_path / "graph.txt"), header=header)
        assert_same(tmp_path / "graph.txt", graph)


def test_a_heading_that_could_be_an_edge_is_settled_by_name(tmp_path):
    path = tmp_path / "graph.csv"
    pandas.DataFrame({"u": ["p", "q"], "v": ["q", "r"]}).to_csv(path, index=False)
    kayles = sprague.game("node-kayles")
    with pytest.raises(sprague.InputError, match="heading or an edge"):
        kayles(path)
    assert_same(path, nx.path_graph("pqr"), graph_format="headed-edge-list")
    assert_same(path, nx.Graph(["uv", "pq", "qr"]), graph_format="edge-list")
    assert kayles.solve(path, graph_format="edge-list").grundy == 3
    copy = pickle.loads(pickle.dumps(kayles(path, graph_format="edge-list")))
    assert str(copy) == "node-kayles(u-v,p-q,q-r)"
    assert len(kayles.moves(path, graph_format="headed-edge-list").moves) == 3
    with pytest.raises(sprague.InputError, match="not played on a graph"):
        sprague.game("nim").solve("3 4", graph_format="dot")
    with pytest.raises(sprague.InputError, match="the formats are"):
        kayles(path, graph_format="xls")
