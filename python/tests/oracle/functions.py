"""The built-in functions. Lists are tuples, sets are frozen, and a graph is two sets."""

import functools
import itertools
import math
import operator

OFF_THE_ROW = frozenset({-1})
"""What turning a coin that does not exist leaves. It is no position."""


class Between(frozenset):
    """A range, which a set that is written around it takes in whole."""


def ordered(collection):
    return tuple(sorted(collection)) if isinstance(collection, frozenset) else tuple(collection)


def spread(*items):
    """The numbers among items that are numbers or collections."""
    return [n for item in items for n in ([item] if isinstance(item, int) else item)]


def members(items):
    return frozenset(n for item in items for n in (item if isinstance(item, Between) else [item]))


def folding(combine, start):
    return lambda *items: functools.reduce(combine, spread(*items), start)


def partitions(n, count, least=1):
    if count == 0:
        return ((),) if n == 0 else ()
    firsts = range(least, n + 1)
    return tuple((a, *rest) for a in firsts for rest in partitions(n - a, count - 1, a))


def subsets(collection, sizes=None):
    sizes = range(len(collection) + 1) if sizes is None else spread(sizes)
    return tuple(frozenset(c) for k in sizes for c in itertools.combinations(collection, k))


def changed(heaps, chosen, change):
    places = {range(len(heaps))[i] for i in spread(chosen)}
    return tuple(change(heap) if i in places else heap for i, heap in enumerate(heaps))


def reductions(heaps, chosen):
    sizes = [range(heap + 1) if i in spread(chosen) else [heap] for i, heap in enumerate(heaps)]
    return tuple(lower for lower in itertools.product(*sizes) if lower != heaps)


def flip(row, *places):
    for place in spread(*places):
        if place < 1 or row == OFF_THE_ROW:
            return OFF_THE_ROW
        row = row ^ {place}
    return row


def neighbours(graph, vertex):
    return frozenset(v for edge in graph[1] if vertex in edge for v in edge) - {vertex}


def delete(graph, *gone):
    gone = set(spread(*gone))
    return graph[0] - gone, frozenset(edge for edge in graph[1] if gone.isdisjoint(edge))


def divisors(n):
    return frozenset(d for d in range(1, n + 1) if n % d == 0)


FUNCTIONS = {
    "between": lambda a, b: Between(range(a, b + 1)),
    "plus": lambda a, b: a | b if isinstance(a, frozenset) else a + b,
    "ordered": ordered,
    "members": members,
    "isqrt": math.isqrt,
    "popcount": int.bit_count,
    "bit_length": int.bit_length,
    "is_prime": lambda n: len(divisors(n)) == 2,
    "is_square": lambda n: n >= 0 and math.isqrt(n) ** 2 == n,
    "sum": folding(operator.add, 0),
    "nim_sum": folding(operator.xor, 0),
    "gcd": folding(math.gcd, 0),
    "count": lambda items: sum(map(bool, items)),
    "divisors": divisors,
    "partitions": partitions,
    "indices": lambda collection: frozenset(range(len(collection))),
    "sorted": lambda collection: tuple(sorted(collection)),
    "reversed": lambda collection: ordered(collection)[::-1],
    "set": frozenset,
    "mex": lambda numbers: next(n for n in itertools.count() if n not in numbers),
    "subsets": subsets,
    "take": lambda heaps, chosen, amount: changed(heaps, chosen, lambda heap: heap - amount),
    "put": lambda heaps, chosen, size: changed(heaps, chosen, lambda _: size),
    "reductions": reductions,
    "flip": flip,
    "vertices": lambda graph: graph[0],
    "edges": lambda graph: graph[1],
    "neighbours": neighbours,
    "degree": lambda graph, vertex: len(neighbours(graph, vertex)),
    "delete": delete,
    "delete_edges": lambda graph, edge: (graph[0], graph[1] - {edge}),
}
