"""Python objects in the notation that the engines read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from ._graphs import graph_text, is_graph
from ._numbers import exact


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
    # `str` alone refuses more than a few thousand digits.
    return f"{Decimal(exact(value)):f}"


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
