"""Python objects in the notation that the engines read."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from ._errors import InputError
from ._options import whole


def is_graph(value: Any) -> bool:
    """Whether this is a NetworkX graph, which is told without importing NetworkX."""
    return all(hasattr(value, name) for name in ("nodes", "edges", "is_directed"))


def graph_text(graph: Any) -> str:
    """A NetworkX graph as DOT, with its own node names."""
    names = {node: str(node).replace("\\", "\\\\").replace('"', '\\"') for node in graph.nodes}
    if len(set(names.values())) < len(names):
        raise InputError("two nodes of the graph have the same text, so moves could not name them")
    kind, link = ("digraph", "->") if graph.is_directed() else ("graph", "--")
    nodes = "".join(f'"{name}";\n' for name in names.values())
    edges = "".join(f'"{names[a]}" {link} "{names[b]}";\n' for a, b in graph.edges())
    return f"{kind} {{\n{nodes}{edges}}}\n"


def position_text(value: Any) -> str:
    """A number, a list of them, a list of such lists, a graph, a path, or text as it stands."""
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if is_graph(value):
        return graph_text(value)
    if isinstance(value, Iterable):
        items = [
            f"({position_text(item)})" if _is_list(item) else position_text(item) for item in value
        ]
        return " ".join(items)
    number: Any = whole(value)
    # `str` alone refuses more than a few thousand digits.
    return f"{Decimal(operator.index(number)):f}"


def parameter_text(value: Any) -> str:
    """The value of a game's parameter: a number, a list, a list of edges, or text."""
    if not _is_list(value):
        return position_text(value)
    items = sorted(value) if isinstance(value, set | frozenset) else value
    return ",".join(
        "-".join(map(str, item)) if _is_list(item) else position_text(item) for item in items
    )


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and not is_graph(value)
