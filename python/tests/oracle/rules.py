"""The options of one position. A part of a sum is the name of a game and a tuple of coordinates."""

import functools
import itertools

from .functions import FUNCTIONS
from .kinds import KINDS
from .syntax import Line, statements

CATALOGUE = """
game nim(n):
    move k for k in 0..n - 1
game kayles(n):
    move kayles(a) + kayles(n - k - a) for k in 1..2 for a in 0..n - k
game wythoff(x, y):
    move (x - a * k, y - b * k) for (a, b) in [(1, 0), (0, 1), (1, 1)] for k in 1..x + y
"""
MARKS = {None: "ordinary", "again": "carry-on", "entailing": "entailing"}


class Parts(tuple):
    """An option that is a sum."""

    def __add__(self, other):
        return Parts((*self, *other))

    def __rmul__(self, copies):
        return Parts(tuple(self) * copies)


@functools.lru_cache
def translated(lines, games):
    return list(statements(lines, games))


class Game:
    def __init__(self, heading, lines, scope, games):
        self.names, self.kinds, starts = [], [], []
        while not heading.eat(")"):
            name = heading.take()
            self.kinds.append(KINDS[heading.take() if heading.eat(":") else "number"])
            if heading.eat("="):
                starts.append(f"lambda {', '.join(self.names)}: {heading.expression()}")
            self.names.append(name)
            heading.eat(",")
        self.starts = [eval(start, scope) for start in starts]
        self.given = len(self.names) - len(starts)
        self.statements = {}
        for word, option, mark, clauses in translated(tuple(lines), tuple(games)):
            results = f"[{option} for _ in [0]{clauses}]"
            run = eval(f"lambda {', '.join(self.names)}: {results}", scope)
            self.statements.setdefault(word, []).append((mark, run))

    def results(self, word, values):
        """What the statements that start with a word give, for every order that counts."""
        given, rest = values[: self.given], values[self.given :]
        orders = set(itertools.permutations(given)) if "symmetric" in self.statements else [given]
        return [
            (mark, result)
            for mark, run in self.statements.get(word, [])
            for order in orders
            for result in run(*order, *rest)
        ]

    def position(self, values):
        """The coordinates in full and in one form, or None if there is no such position."""
        values = list(values)
        if not all(kind.exists(value) for kind, value in zip(self.kinds, values, strict=False)):
            return None
        if "symmetric" in self.statements and self.given == 1 and isinstance(values[0], tuple):
            values[0] = tuple(sorted(values[0]))
        elif "symmetric" in self.statements:
            values[: self.given] = sorted(values[: self.given])
        for start in self.starts[len(values) - self.given :]:
            values.append(self.kinds[len(values)].starting(start(*values)))
        if any(holds for _, holds in self.results("forbid", values)):
            return None
        return tuple(values) if all(holds for _, holds in self.results("require", values)) else None

    def coordinates(self, option):
        """The coordinates of an option that does not name its game."""
        if len(self.names) == 1 or not isinstance(option, tuple):
            return (option,)
        is_list = self.kinds[0] is KINDS["heaps"] and not (option and isinstance(option[0], tuple))
        return (option,) if is_list else option


class Rules:
    def __init__(self, text):
        blocks = []
        for line in filter(str.strip, (text + CATALOGUE).splitlines()):
            if line.startswith(" "):
                blocks[-1].append(line)
            else:
                blocks.append([line])
        names = [Line(block[0], []).tokens[1] for block in blocks if block[0].startswith("game")]
        scope = dict(FUNCTIONS, nothing=Parts())
        scope["side_by_side"] = lambda options: sum(options, Parts())
        self.games, self.options = {}, functools.cache(self._options)
        for first, *lines in blocks:
            line = Line(first, names)
            word, name, _ = line.take(), line.take(), line.take()
            if word == "game":
                scope[name] = lambda *values, name=name: Parts([(name, values)])
                self.games[name] = Game(line, lines, scope, names)
            elif word == "def":
                arguments, _ = line.items(")"), line.take("=")
                arguments = arguments.replace("(", "").replace(")", "")
                scope[name] = eval(f"lambda {arguments}: {line.expression()}", scope)
            else:
                scope[name] = eval(line.expression(), scope)

    def part(self, name, values):
        """None if there is no such position."""
        values = self.games[name].position(values)
        return values and (name, values)

    def _options(self, part):
        """Each move's kind and the parts that it leaves. A win entails a reply in nothing."""
        name, values = part
        game = self.games[name]
        if game.results("end", values):
            return set()
        options = {("entailing", ()) for _ in game.results("win", values)}
        for mark, option in game.results("move", values):
            terms = option if isinstance(option, Parts) else [(name, game.coordinates(option))]
            parts = tuple(self.part(*term) for term in terms)
            if all(parts):
                options.add((MARKS[mark], parts))
        return options
