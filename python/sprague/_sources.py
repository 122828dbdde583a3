"""The files behind a game or a position, so that a pickle never takes on other contents."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

from . import _native
from ._errors import InputError

Sources = dict[str, str | None]
"""The digest of each file by its name, or None if it cannot be read twice alike, as a pipe."""

_T = TypeVar("_T")
_LONGEST_PATH = 4096
_LARGEST_FILE = 64 << 20  # The engines read no longer text.


def game_files(text: str) -> set[str]:
    """The files that the text of a game may name, before its parameters."""
    text = text.strip()[:_LONGEST_PATH]
    return _rule_files({text[: end.start()] for end in re.finditer(r":|\Z", text)})


def expression_files(text: str) -> set[str]:
    """The files that the terms of an expression may name."""
    names = set()
    # A name ends at its position or its parameters, and may itself hold spaces and signs.
    for piece in set(re.split(r"\(|:(?![\\/])", text)[:-1]):
        piece = piece[-_LONGEST_PATH:]
        names |= {piece[start.end() :] for start in re.finditer(r"^|[\s+,;]", piece)}
    return _rule_files(names)


def _rule_files(names: Iterable[str]) -> set[str]:
    stripped = {name.strip() for name in names}
    return {name for name in stripped if is_file(name) and not _is_catalogued(name)}


def _is_catalogued(name: str) -> bool:
    with suppress(InputError):
        return bool(_native.catalogue(name))
    return False


def is_file(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)


def _digest(name: str) -> str | None:
    with suppress(OSError):
        if os.path.isfile(name) and os.path.getsize(name) <= _LARGEST_FILE:
            with open(name, "rb") as file:
                return hashlib.sha256(file.read()).hexdigest()
    return None


def noting(names: Iterable[str], read: Callable[[], _T]) -> tuple[_T, Sources]:
    """What `read` gives, and what these files held all the while."""
    before = {name: _digest(name) for name in names}
    result = read()
    return result, {name: old if old == _digest(name) else None for name, old in before.items()}


def restore(sources: Sources, make: Callable[..., _T], *arguments: object) -> _T:
    """Loads a pickle. Pickles hold this function's name."""
    _require(sources)
    result = make(*arguments)
    _require(sources)
    return result


def _require(sources: Sources) -> None:
    for name, digest in sources.items():
        if digest is None or digest != _digest(name):
            raise InputError(
                f"{name} is missing or is not what it was when this game or position was read\n"
                "help: put the file back as it was, or make the game or position again"
            )
