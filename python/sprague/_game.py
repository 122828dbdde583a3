"""A game, and the questions about it."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import Table, Values, receive_table, receive_values
from ._boards import coordinates_text, is_one_position
from ._errors import InputError
from ._function_game import FunctionGame, Rules
from ._graphs import graph_text, is_graph, is_undirected
from ._numbers import Number, optional_count, optional_whole, whole
from ._options import READING_FOR, Options, ask, calling, reading_for
from ._position import Position, Recipe, find_quotient
from ._report import receive
from ._reports import (
    Check,
    Evaluation,
    Explanation,
    GenusTable,
    Guess,
    LegalMoves,
    Losing,
    Period,
    Proof,
    Properties,
    Quotient,
    Solution,
    Summary,
)
from ._sources import Sources, expression_files, game_files, is_file, noting, restore
from ._text import position_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

    class BoxOptions(Options, total=False):
        """The options of a question about a box of positions."""

        from_: Number
        heaps: int | None
        sorted: bool
        where: Mapping[str, Number | range]


_PARAMETER_RANGE = re.compile(r"(:\w+=[\w^*+ ]+)\.\.[\w^*+ ]+(?=:|\Z)")
_ONLY_ONE_GAME = (
    "this needs one game, and a parameter has a range\n"
    "help: `table()`, `check()` and `guess()` take ranges of parameters"
)
_NO_DIRECTIONS = "the graph has no directions, so each edge leads up to the later of its vertices"


class Game:
    """An impartial game; see `sprague.game`. Calling it, as in `kayles(7, 12)`, gives a position.

    Questions take the keywords of `sprague.Options`. Ranges include both ends.
    """

    def __init__(self, rules: str | os.PathLike[str] | Rules, family: str | None = None) -> None:
        self._rules, self._family = rules, family
        self._function: FunctionGame | None = None
        self._sources: Sources = {}
        self._ranges: str | None = None
        if callable(rules):
            self._function = FunctionGame(rules)
            self._base = _native.GameHandle.of_function(self._function)
        else:
            text = os.fspath(rules)
            self._base, self._sources = noting(game_files(text), partial(self._load, text))
        self._game = self._base if family is None else self._on(family)

    def _load(self, text: str) -> _native.GameHandle:
        """The game, or where parameters have ranges the first of the games."""
        try:
            return _native.GameHandle(text)
        except InputError:
            if not _PARAMETER_RANGE.search(text):
                raise
        self._ranges = text
        return _native.GameHandle(_PARAMETER_RANGE.sub(r"\1", text))

    def _on(self, boards: str) -> _native.GameHandle:
        if self._ranges is not None:
            raise InputError(_ONLY_ONE_GAME)
        return self._base.family(boards)

    @property
    def _handle(self) -> _native.GameHandle:
        if self._ranges is not None:
            raise InputError(_ONLY_ONE_GAME)
        return self._game

    @property
    def _topic(self) -> _native.GameHandle | str:
        """For the questions that take ranges of parameters."""
        return self._game if self._ranges is None else self._ranges

    def family(self, boards: str) -> Game:
        """This game on boards with free sizes, such as `"3xn"` or `"mxn"`, as a game of those."""
        game = Game.__new__(Game)
        vars(game).update(vars(self), _family=boards, _game=self._on(boards))
        return game

    @property
    def name(self) -> str:
        """The text that names this game."""
        return self._ranges or self._game.name()

    def __call__(self, *position: Any, graph_format: str | None = None) -> Position:
        """Heaps or coordinates, tuples of them for a sum, boards, words, graphs, or text.

        `graph_format` names the format of a graph's file or text, as `--graph-format` does.
        """
        given = position[0] if len(position) == 1 else position
        if graph_format is not None:
            if not isinstance(given, str | os.PathLike):
                raise InputError("graph_format is for the file or the text of one graph")
            return Position._of(*self._read(position_text(given), graph_format))
        if isinstance(given, Position):
            return given
        kinds = self._handle.coordinate_kinds()
        if is_one_position(kinds, position):
            return Position._of(*self._read(coordinates_text(kinds, position), None))
        if kinds in (["board"], ["word"]) and len(position) > 1:
            return sum(map(self, position[1:]), self(position[0]))
        is_several = self._function is None and isinstance(given, list | tuple)
        if is_several and any(map(is_graph, given)):
            return sum(map(self, given[1:]), self(given[0]))
        if self._function is not None and not self._function.is_notation(given):
            handle = self._handle.at(
                [self._function.encode(part) for part in self._parts(position)]
            )
            return Position._of(handle, (self, position))
        if is_graph(given):
            return Position._of(*self._read_graph(given))
        return Position._of(*self._read(position_text(given), None))

    def _read(self, text: str, graph_format: str | None) -> tuple[_native.PositionHandle, Recipe]:
        names = expression_files(text) | set(filter(is_file, {text, text.strip()}))
        read = partial(self._handle.read, text, graph_format, READING_FOR.get())
        handle, sources = noting(names, read)
        if sources and graph_format is None and not {".", "/"} & set(text):
            # Such text is a file's name only if it cannot be read without files.
            with suppress(InputError):
                handle.read(text)
                sources = {}
        return handle, (restore, (sources, partial(self, graph_format=graph_format), text))

    def _read_graph(self, graph: Any) -> tuple[_native.PositionHandle, Recipe]:
        is_order = self.name == "poset"
        if is_order and is_undirected(graph):
            warnings.warn(_NO_DIRECTIONS, stacklevel=4)
        try:
            return self._read(graph_text(graph), None)
        except InputError:
            if is_order or is_undirected(graph):
                raise
        # Rules on a graph refuse the text of a digraph.
        read = self._read(graph_text(graph, directions=False), None)
        warnings.warn("this game has no directions, so arcs are played as edges", stacklevel=4)
        return read

    def _parts(self, position: tuple[Any, ...]) -> list[Any]:
        if not position:
            raise InputError(f"the position of {self.name} is missing")
        if len(position) == 1 and isinstance(position[0], list):
            return position[0]
        several = self._function is not None and len(self._function.coordinates) > 1
        is_one = several and not all(isinstance(part, tuple) for part in position)
        return [position] if is_one else list(position)

    def solve(
        self,
        *position: Any,
        graph_format: str | None = None,
        count: bool = False,
        every_vertex: bool = False,
        **options: Unpack[Options],
    ) -> Solution:
        """Who wins the position, its value, and every winning move or only their `count`.

        `every_vertex` adds the outcome with the token on each vertex of its graph.
        """
        with calling(options, "solve", count=bool(count), every_vertex=bool(every_vertex)) as call:
            with reading_for(call):
                start = self(*position, graph_format=graph_format)
            return start._solve(call)

    def moves(
        self, *position: Any, graph_format: str | None = None, **options: Unpack[Options]
    ) -> LegalMoves:
        """The legal moves of the position."""
        with calling(options, "moves") as call:
            with reading_for(call):
                start = self(*position, graph_format=graph_format)
            return start._moves(call)

    def explain(
        self, *position: Any, graph_format: str | None = None, **options: Unpack[Options]
    ) -> Explanation:
        """Why the position is won or lost, in steps."""
        with calling(options, "explain") as call:
            with reading_for(call):
                start = self(*position, graph_format=graph_format)
            return start._explain(call)

    def eval(self, expression: str, **options: Unpack[Options]) -> Evaluation:
        """The value of an expression such as `"count(P(n) for n in 1..100)"`."""
        return receive(Evaluation, ask("eval", self._handle, options, expression=expression)[0])

    def values(
        self,
        to: Number,
        *,
        from_: Number = 0,
        columns: Sequence[str] = (),
        **options: Unpack[Options],
    ) -> Values:
        """The values of heaps `from_` to `to`, as a signed NumPy array with any `columns`."""
        fields = _span(from_, to) | _columns(columns)
        return receive_values(*ask("values", self._handle, options, **fields))

    def summary(self, to: Number, *, from_: Number = 0, **options: Unpack[Options]) -> Summary:
        """The histogram, the largest value and the rare heaps, without keeping the values."""
        answer, _ = ask("values", self._handle, options, summary=True, **_span(from_, to))
        return receive(Summary, answer)

    def period(self, to: Number | None = None, **options: Unpack[Options]) -> Period:
        """The least period among the heaps up to `to`, or else within a limit on steps."""
        return receive(Period, ask("period", self._handle, options, to=optional_whole(to))[0])

    def table(
        self,
        to: Number | None = None,
        *,
        outcomes: bool = False,
        columns: Sequence[str] = (),
        **options: Unpack[BoxOptions],
    ) -> Table:
        """The values, or only the outcomes, for all coordinates up to `to`.

        This, `losing` and `check` also take `from_`, `heaps`, `sorted`, and `where`, which gives
        coordinates a value or a range of their own: `where={"z": 3, "y": range(5, 10)}`. If all
        have one, `to` may be left out here.
        """
        box = _box(to, options) | _columns(columns)
        return receive_table(*ask("table", self._topic, options, outcomes=bool(outcomes), **box))

    def losing(
        self,
        to: Number,
        *,
        count: bool = False,
        columns: Sequence[str] = (),
        if_: str | None = None,
        **options: Unpack[BoxOptions],
    ) -> Losing:
        """The losing positions up to `to` that meet the condition `if_`, or how many there are."""
        box = _box(to, options) | _columns(columns) | {"if_": if_}
        return receive(Losing, ask("losing", self._handle, options, count=bool(count), **box)[0])

    def first_losing(
        self,
        first: Number,
        to: Number | None = None,
        *,
        columns: Sequence[str] = (),
        **options: Unpack[BoxOptions],
    ) -> Losing:
        """The first so many losing positions, by their largest coordinate."""
        box = _box(to, options) | _columns(columns)
        return receive(Losing, ask("losing", self._handle, options, first=whole(first), **box)[0])

    def check(self, claim: str, to: Number, **options: Unpack[BoxOptions]) -> Check:
        """Whether a claim such as `"P == (x == y)"` holds up to `to`, or where it first fails."""
        box = _box(to, options)
        return receive(Check, ask("check", self._topic, options, claim=claim, **box)[0])

    def prove(
        self, claim: str | None = None, *, heaps: int | None = None, **options: Unpack[Options]
    ) -> Proof:
        """Whether a claim holds at every position; with no claim, the solution and its proof."""
        answer, forms = ask("prove", self._handle, options, claim=claim, heaps=_heaps(heaps))
        return receive(Proof, answer, _forms=forms)

    def guess(
        self,
        to: Number | None = None,
        *,
        from_: Number = 0,
        heaps: int | None = None,
        **options: Unpack[Options],
    ) -> Guess:
        """Formulas for the losing positions and the values, from the computed values alone."""
        answer, _ = ask("guess", self._topic, options, heaps=_heaps(heaps), **_span(from_, to))
        return receive(Guess, answer)

    def properties(
        self,
        to: Number | None = None,
        *,
        heaps: int | None = None,
        base: Sequence[int] | None = None,
        **options: Unpack[Options],
    ) -> Properties:
        """Whether the game is saturated, JM, SG-decreasing, one-move or reverse-mex."""
        radices = None if base is None else [whole(radix) for radix in base]
        fields = {"to": optional_whole(to), "heaps": _heaps(heaps), "base": radices}
        return receive(Properties, ask("properties", self._handle, options, **fields)[0])

    def genus(self, to: Number, *, from_: Number = 0, **options: Unpack[Options]) -> GenusTable:
        """The misère genus of heaps `from_` to `to`. A position has its own `genus`."""
        return receive(GenusTable, ask("genus", self._handle, options, **_span(from_, to))[0])

    def quotient(
        self,
        to: Number | None = None,
        *,
        max_steps: Number | None = None,
        counter_period: int = 2,
        **options: Unpack[Options],
    ) -> Quotient:
        """The misère quotient of the whole game, or of the heaps up to `to`."""
        return find_quotient(self._handle, to, max_steps, counter_period, options)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> object:
        return self._rules if self._function else (self.name, repr(self))

    def __copy__(self) -> Game:
        return self

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (self._sources, Game, self._rules, self._family)

    def __repr__(self) -> str:
        return self._ranges or self._game.describe()


def _span(first: Number, last: Number | None) -> dict[str, object]:
    return {"from_": whole(first), "to": optional_whole(last)}


def _box(to: Number | None, options: BoxOptions) -> dict[str, object]:
    """Takes the keywords that describe a box of positions out of `options`."""
    return {
        **_span(options.pop("from_", 0), to),
        "heaps": _heaps(options.pop("heaps", None)),
        "sorted": bool(options.pop("sorted", False)),
        "slice": {name: list(_ends(span)) for name, span in options.pop("where", {}).items()},
    }


def _columns(columns: Sequence[str]) -> dict[str, object]:
    return {"column": [columns] if isinstance(columns, str) else list(columns)}


def _heaps(heaps: Number | None) -> int | None:
    return optional_count(heaps, "heaps", 32)


def _ends(span: Number | range) -> tuple[Any, Any]:
    if not isinstance(span, range):
        return whole(span), whole(span)
    if span.step != 1 or span.stop <= span.start:
        raise InputError(f"{span} must have a step of 1 and hold a number")
    return span.start, span.stop - 1
