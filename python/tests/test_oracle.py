"""The engines against an evaluator that shares nothing with them, on random rules.

`ORACLE_GAMES=10000 ORACLE_SEED=1 pytest -s python/tests/test_oracle.py` is the long run.
"""

import itertools
import os
import random
import re
from collections import Counter

import pytest
import sprague
from oracle.generator import Generator
from oracle.kinds import KINDS
from oracle.play import MOST_POSITIONS, OVER, Play, TooLarge, wins
from oracle.rules import Rules

GAMES = int(os.environ.get("ORACLE_GAMES", 300))
SEED = int(os.environ.get("ORACLE_SEED", 0))
METHODS = [{}, {"shortcuts": False}, {"plain": True}]
EVERY_MOVE = {"max_moves": 10**6}
FIELD = re.compile(r"\[.*?\]|\{.*?\}|[^, ]+")


def read_term(rules, term):
    """A term of an expression that sprague wrote. What a win leaves has no part."""
    if term.startswith("*"):
        return "nim", (int(term[1:]),)
    name, inside = re.fullmatch(r"(?:\w+(?::.*?)?\()??(\w+)(?::[^(]*)?\(([^(]*?)\)+", term).groups()
    game = rules.games[name]
    if inside == "won":
        return "nim", (0,)
    fields = [inside] if game.kinds[0] is KINDS["graph"] else FIELD.findall(inside)
    if game.kinds[0] is KINDS["heaps"] and "[" not in inside:
        heaps = len(fields) - game.given + 1
        fields[:heaps] = [" ".join(fields[:heaps])]
    return rules.part(name, [kind.read(it) for kind, it in zip(game.kinds, fields, strict=False)])


class Case:
    """One position of one set of rules, as the oracle and as sprague see it."""

    def __init__(self, text, terms, entailed, tally):
        self.rules, self.game, self.tally = Rules(text), sprague.game(text), tally
        self.play, self.terms, self.entailed = Play(self.rules), terms, entailed
        self.parts = [self.rules.part(*term) for term in terms]
        self.checked_value = None

    def position(self):
        """The position, as sprague reads it."""
        texts = []
        for name, values in self.terms:
            kinds = self.rules.games[name].kinds
            inside = ", ".join(kind.write(it) for kind, it in zip(kinds, values, strict=False))
            texts.append(f"{name}({inside})")
        return self.game("entailed " * self.entailed + " + ".join(texts))

    def seen(self, position):
        """One of sprague's positions, as the oracle has it."""
        text = repr(position)
        terms = text.removeprefix("entailed ").split(" + ")
        parts = [read_term(self.rules, term) for term in terms]
        return self.play.position(parts, text.startswith("entailed"))

    def moves(self, moves):
        return {(move.kind, self.seen(move.position)) for move in moves}

    def ask(self, question, parts, **options):
        """The answer, or None after a refusal that the manual allows."""
        self.tally["questions"] += 1
        try:
            return question(**options)
        except sprague.InputError as error:
            is_stated = re.search("no theory|round in a cycle", str(error))
            if not is_stated or not self.play.lacks_theory(parts, self.entailed):
                raise
            self.tally["refused"] += 1

    def check(self):
        if not all(self.parts):
            with pytest.raises(sprague.InputError, match="not a position"):
                self.position()
            return "forbidden"
        start = self.play.position(self.parts, self.entailed)
        try:
            outcomes = [self.play.outcomes([start], misere) for misere in (False, True)]
        except TooLarge:
            return "too large"
        position = self.position()
        legal = position.moves(**EVERY_MOVE).moves
        assert self.moves(legal) == self.play.moves(start)
        for move in legal:
            assert self.seen(position._after(move.to)) == self.seen(move.position), move.to
        for misere, methods in itertools.product((False, True), METHODS):
            options = {"misere": misere, **methods, **EVERY_MOVE}
            if solution := self.ask(position.solve, self.parts, **options):
                self.check_solution(solution, start, outcomes[misere], options)
        return "games" if start != OVER else "over"

    def check_solution(self, solution, start, outcomes, options):
        assert solution.outcome == outcomes[start], options
        self.tally[solution.outcome] += 1
        winning = {(kind, to) for kind, to in self.play.moves(start) if wins(kind, outcomes[to])}
        assert solution.all_moves_listed, options
        assert self.moves(solution.winning_moves) == winning, options
        if options["misere"] or self.entailed:
            assert solution.grundy is None, options
        elif str(solution.grundy) != self.checked_value:
            self.checked_value = str(solution.grundy)
            self.check_value(self.checked_value, options)

    def check_value(self, value, options):
        """A value says who wins beside each Nim heap."""
        assert re.fullmatch(r"\d+|loony|inf\(.*\)", value), options
        numbers = [int(number) for number in re.findall(r"\d+", value)]
        if value.isdigit():
            expected = {int(value): "P"}
        else:
            self.tally[value.partition("(")[0]] += 1
            heaps = range(max(numbers, default=2) + 3)
            expected = {n: "N" if value == "loony" or n in numbers else "D" for n in heaps}
        sums = {n: self.play.position([*self.parts, ("nim", (n,))]) for n in expected}
        outcomes = self.play.outcomes(sums.values(), False, MOST_POSITIONS * 1000)
        assert {n: outcomes[sums[n]] for n in sums} == expected, (value, options)

    def check_range(self, misere):
        """A range reaches the compiled engines, which one small position does not."""
        game = self.rules.games["g"]
        if any(kind is not KINDS["number"] for kind in game.kinds[: game.given]):
            return
        last = 6 // game.given
        box = itertools.product(range(last + 1), repeat=game.given)
        parts = {at: part for at in box if (part := self.rules.part("g", at))}
        starts = {at: self.play.position([part]) for at, part in parts.items()}
        try:
            outcomes = self.play.outcomes(starts.values(), misere)
        except TooLarge:
            return
        if losing := self.ask(self.game.losing, parts.values(), to=last, misere=misere):
            found = {at if isinstance(at, tuple) else (at,) for at in losing.positions}
            assert found == {at for at in starts if outcomes[starts[at]] == "P"}, misere
            self.tally["ranges"] += 1


@pytest.mark.filterwarnings("ignore:these numbers are read as a sum")
def test_random_rules_have_their_documented_meaning():
    tally, failures = Counter(), []
    for number in itertools.count():
        if tally["games"] >= GAMES or len(failures) >= 10:
            break
        generator = Generator(random.Random(f"{SEED} {number}"))
        text, (terms, entailed) = generator.rules(), generator.position()
        try:
            case = Case(text, terms, entailed, tally)
            tally[case.check()] += 1
            if number % 4 == 0:
                case.check_range(misere=number % 8 == 0)
        except (AssertionError, sprague.SpragueError, pytest.fail.Exception) as error:
            failures.append(f"{text}at {'entailed ' * entailed}{terms}\n{error}")
    print(dict(tally))
    assert not failures, "\n\n".join(failures)
    assert tally["refused"] < tally["questions"] / 20
    assert tally["too large"] < tally["games"] / 10
    assert all(tally[seen] for seen in ("P", "N", "D", "loony", "inf", "ranges", "forbidden"))


@pytest.mark.parametrize(
    ("statements", "heaps", "misere", "outcome"),
    [
        (["move x - k for k in 1..x"], [1, 2, 3], False, "P"),
        (["move x - k for k in 1..x"], [1, 1, 1], True, "P"),
        (["move x - 1 again"], [3], False, "P"),
        (["move x - 1", "move x - 1 entailing if x == 1"], [1, 1], False, "N"),
        (["move x - 1", "move x if x == 2", "win if x == 2"], [2], True, "N"),
        (["move x - 1", "move 2 if x == 1", "win if x == 1"], [1], True, "D"),
    ],
)
def test_the_oracle_gives_outcomes_that_can_be_seen_at_sight(statements, heaps, misere, outcome):
    play = Play(Rules("game g(x):\n" + "".join(f"    {line}\n" for line in statements)))
    start = play.position([("g", (heap,)) for heap in heaps])
    assert play.outcomes([start], misere)[start] == outcome
