"""The kinds of coordinate. In the templates, `@` is the coordinate's name, `$` a small number and
`~` a number that depends on the position."""

import itertools
import re


class Kind:
    measures = ()
    """Numbers from 0 up that describe a value."""
    lower = ()
    """Smaller values, each with the phrases that it needs. They may fall off the board."""
    level = ()
    """Values that are no larger, and may lead round in a cycle."""
    higher = ()
    """Values that may be larger, but are bounded."""
    fresh = ()
    """Small values made from nothing but numbers."""

    def exists(self, value):
        return min(value, default=0) >= 0

    def starting(self, value):
        """What a starting value counts as."""
        return type(value)(max(n, 0) for n in value)


class Number(Kind):
    measures = ("@", "@", "@ // 2", "popcount(@)", "isqrt(@)", "(@ xor $)")
    lower = (
        ("@ - 1", ""),
        ("@ - 1 - $", ""),
        ("@ - k", "for k in 1..@"),
        ("@ - k", "for k in {1, 2 + $}"),
        ("@ - k", "for k in 1..~"),
        ("@ - k^2", "for k in 1..isqrt(@)"),
        ("@ - d", "for d in divisors(@)"),
        ("@ // 2", "if @ > 0"),
        ("k", "for k in 0..@ - 1 if gcd(k, @) == 1"),
        ("@ - j", "for k in 1..2 let j = k + $"),
    )
    level = (("@", ""), ("@ - k", "for k in 0..1"))
    higher = (("$ + 1", ""), ("@ + 1", "if @ < 4"), ("(2 * @ + 1) % 5", ""))
    fresh = ("$", "~ % 3", "min(~, 3) - 1", "min(~, 3) - $")

    def exists(self, value):
        return value >= 0

    def starting(self, value):
        return max(value, 0)

    def draw(self, random, size):
        return random.randint(0, size)

    def write(self, value):
        return str(value)

    def read(self, text):
        return int(text)


class Heaps(Kind):
    measures = ("sum(@)", "len(@)", "nim_sum(@)", "count(e > 0 for e in @)", "mex(@)")
    lower = (
        ("take(@, i, 1 + $)", "for i in indices(@)"),
        ("take(@, i, k)", "for i in indices(@) for k in 1..@[i]"),
        ("take(@, p, 1)", "for p in subsets(indices(@), 1..2)"),
        ("put(@, i, @[i] // 2)", "for i in indices(@) if @[i]"),
        ("take(@, -1, 1)", "if @"),
        ("q", "for p in subsets(indices(@), 2) for q in reductions(@, p)"),
        ("[e - 1 for e in @ if e > 0]", "if sum(@) > 0"),
    )
    level = (("reversed(@)", ""), ("sorted(@)", ""))
    higher = (("put(@, 0, $)", "if len(@) > 0"),)
    fresh = ("[$, ~ % 2]", "[min(~, 2) - 1]", "[1, $]")

    def draw(self, random, size):
        return tuple(random.randint(0, size // 2) for _ in range(random.randint(1, 3)))

    def write(self, value):
        return str(list(value))

    def read(self, text):
        return tuple(map(int, re.findall(r"\d+", text)))


class Set(Kind):
    measures = ("len(@)", "sum(@)", "mex(@)", "len(@ & {1..2})")
    lower = (
        ("@ - {e}", "for e in @"),
        ("@ - {e} | {e - 1}", "for e in @"),
        ("@ xor {e, k}", "for e in @ for k in 0..e - 1"),
        ("@ - divisors(e)", "for e in @ if e > 0"),
        ("@ - p", "for p in subsets(@, 2)"),
    )
    level = (("@ & {0..$}", ""),)
    higher = (("@ + {$}", ""), ("@ xor {$}", ""))
    fresh = ("{$}", "{1, ~ % 3}", "{min(~, 2) - 1}")

    def draw(self, random, size):
        return frozenset(n for n in range(min(size, 4)) if random.random() < 0.5)

    def write(self, value):
        return "{" + ", ".join(map(str, sorted(value))) + "}"

    def read(self, text):
        return frozenset(map(int, re.findall(r"\d+", text)))


class Coins(Set):
    lower = (
        ("flip(@, i)", "for i in @"),
        ("flip(@, i, i - 1 - $)", "for i in @"),
        ("flip(@, i, j)", "for i in @ for j in 0..i - 1"),
        ("flip(@, i, i // 2, i // 3)", "for i in @"),
        ("flip(@, i, i - 2, i - 1 - $)", "for i in @"),
        ("flip(@, j..i)", "for i in @ for j in i - 2..i"),
        ("flip(flip(@, i, i - 1), i - 1)", "for i in @"),
        ("flip(@, i, j)", "for i in @ for j in @ if j < i"),
    )
    level = (("flip(@, i, i)", "for i in @"),)
    higher = (("flip(@, $)", ""), ("flip(@, i, i + 1)", "for i in @ if i < 3"))
    fresh = ("{1 + $}", "{1, ~ % 3}")

    def exists(self, value):
        return min(value, default=1) >= 1

    def starting(self, value):
        return frozenset(place for place in value if place >= 1)

    def draw(self, random, size):
        return frozenset(n + 1 for n in super().draw(random, size))

    def write(self, value):
        return "".join("TH"[place in value] for place in range(1, max(value, default=1) + 1))

    def read(self, text):
        heads = frozenset(place for place, side in enumerate(text, 1) if side == "H")
        return heads or super().read(text) - {0}


class Graph(Kind):
    measures = ("len(vertices(@))", "len(edges(@))")
    lower = (
        ("delete(@, v)", "for v in vertices(@)"),
        ("delete(@, v)", "for v in vertices(@) if degree(@, v) % 2 == $ % 2"),
        ("delete(@, v, neighbours(@, v))", "for v in vertices(@)"),
        ("delete(@, u, v)", "for (u, v) in edges(@)"),
        ("delete(@, u, v)", "for v in vertices(@) for u in vertices(@) if degree(@, u) == $"),
        ("delete_edges(@, e)", "for e in edges(@)"),
    )

    def exists(self, value):
        return True

    def draw(self, random, size):
        pairs = list(itertools.combinations(range(5 if size > 4 else 4), 2))
        return self.read(self.write(((), random.sample(pairs, random.randint(1, 3)))))

    def write(self, value):
        return ",".join(f"{a}-{b}" for a, b in sorted(value[1]))

    def read(self, text):
        if text.startswith("empty:"):
            return frozenset(range(int(text.removeprefix("empty:")))), frozenset()
        edges = (tuple(sorted(map(int, ends))) for ends in re.findall(r"(\d+)-(\d+)", text))
        return frozenset(map(int, re.findall(r"\d+", text))), frozenset(edges)


KINDS = {"number": Number(), "heaps": Heaps(), "set": Set(), "coins": Coins(), "graph": Graph()}
