"""Adapts a Python function from a position to its options, for the engines."""

from __future__ import annotations

import inspect
import operator
import re
import sys
import threading
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator
from enum import Enum
from itertools import islice
from numbers import Integral
from typing import Any

from ._errors import InputError
from ._report import Written

Rules = Callable[..., Iterable[Any]]
Encoded = list[int] | tuple[int, str]
"""A position as the engines hold it: its numbers, or its place in a table and its text."""

_NEGATIVE = (
    "a position with a negative number is played like any other; "
    "unlike a rule file, a function must leave out such options itself"
)


class Sum(list[Hashable]):
    """An option that is several positions side by side. A plain list means the same."""

    def __init__(self, *positions: Hashable) -> None:
        super().__init__(positions)


class FunctionGame:
    """A function of one parameter takes any hashable position; one of several, coordinates."""

    def __init__(self, rules: Rules) -> None:
        parameters = inspect.signature(rules).parameters.values()
        positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
        self.coordinates = [
            p.name for p in parameters if p.kind in positional and p.default is p.empty
        ]
        if not self.coordinates:
            raise InputError(
                "the function must take a position, or one parameter for each coordinate"
            )
        self.name = re.sub(r"\W", "", getattr(rules, "__name__", "")) or "game"
        self._rules = rules
        self._objects: list[Hashable] = []
        self._by_object: dict[Hashable, tuple[int, str]] = {}
        self._by_text: dict[str, tuple[int, str]] = {}
        self._lock = threading.Lock()
        self._has_warned = False

    def encode(self, position: Hashable) -> Encoded:
        several = len(self.coordinates) > 1
        parts = position if several else (position,)
        if not isinstance(parts, tuple) or len(parts) != len(self.coordinates):
            wanted = f"a tuple ({', '.join(self.coordinates)})"
            raise InputError(
                f"a position of {self.name} is {wanted}, not {position!r}\n"
                "help: a list is read as a sum of positions"
            )
        # A truth value or a member of an enumeration must come back to the function as itself.
        if all(isinstance(part, Integral) and not isinstance(part, bool | Enum) for part in parts):
            numbers = [operator.index(part) for part in parts]
            if min(numbers) >= 0:
                return numbers
            if not self._has_warned:
                self._has_warned = True
                warnings.warn(_NEGATIVE, stacklevel=1)
        with self._lock:
            if position not in self._by_object:
                text = (
                    position if isinstance(position, str) and position.isalpha() else repr(position)
                )
                if text in self._by_text:
                    text = f"{text}#{len(self._objects)}"
                self._by_object[position] = self._by_text[text] = (len(self._objects), text)
                self._objects.append(position)
            return self._by_object[position]

    def is_notation(self, given: object) -> bool:
        """Whether this is text for the engines to read, and not a word for the function."""
        if not isinstance(given, str):
            return False
        if isinstance(given, Written) or len(self.coordinates) > 1:
            return True
        if given in self._by_text or given.startswith(f"{self.name}("):
            return True
        # "110" is a word to a function on words, and a heap to one that does arithmetic.
        return (given[:1].isdigit() or given.startswith(("(", "*"))) and not self._takes(given)

    def _takes(self, word: str) -> bool:
        try:
            list(islice(self._rules(word), 1000))
        except TypeError:
            return False
        return True

    def find(self, text: str) -> Encoded | None:
        """The object that was written as this text, if there is one."""
        return self._by_text.get(text.strip())

    def options_of_numbers(self, numbers: list[int]) -> Iterator[list[Encoded]]:
        return self._options(numbers)

    def options_of_object(self, index: int) -> Iterator[list[Encoded]]:
        position: Any = self._objects[index]
        return self._options(position if len(self.coordinates) > 1 else [position])

    def _options(self, arguments: Iterable[Any]) -> Iterator[list[Encoded]]:
        try:
            for option in self._rules(*arguments):
                parts = option if isinstance(option, list) else [option]
                yield [self.encode(part) for part in parts]
        except TypeError as error:
            # Usually a list was taken for a sum, or a parameter with a default for no coordinate.
            if sys.version_info >= (3, 11):
                error.add_note(f"in the call {self.name}({', '.join(map(repr, arguments))})")
            raise
