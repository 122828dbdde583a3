"""The keyword options that every question shares, and progress in notebooks."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypedDict

from . import _native
from ._numbers import count, seconds


class Progress(NamedTuple):
    """How far long work has come."""

    unit: str
    done: int
    total: int | None
    detail: str

    def __str__(self) -> str:
        of = "" if self.total is None else f" of {self.total:,}"
        return ", ".join(filter(None, [f"{self.done:,}{of} {self.unit}", self.detail]))


class Options(TypedDict, total=False):
    """The keywords of every question. They mean what the flags of the same names do."""

    misere: bool
    plain: bool
    shortcuts: bool
    conjectures: bool
    max_moves: int
    value_only: bool
    remoteness: bool
    seed: int
    threads: int | None
    memory: int | str | None
    timeout: float | None
    checkpoint: str | os.PathLike[str] | None
    certificate: str | os.PathLike[str] | None
    progress: bool | Callable[[Progress], object]


_DEFAULTS: Options = {
    "misere": False,
    "plain": False,
    "shortcuts": True,
    "conjectures": False,
    "max_moves": 100,
    "value_only": False,
    "remoteness": False,
    "seed": 0,
    "threads": None,
    "memory": None,
    "timeout": None,
    "checkpoint": None,
    "certificate": None,
    "progress": True,
}


class _NotebookLine:
    """One line under the running cell, shown only once the work has proved to be long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 0.7
        self._display: Any = None

    def __call__(self, progress: Progress) -> None:
        if time.monotonic() >= self._due:
            self._show(str(progress))

    def _show(self, text: str) -> None:
        bundle = {"text/plain": text}
        if self._display is None:
            self._display = sys.modules["IPython.display"].display(
                bundle, raw=True, display_id=True
            )
        else:
            self._display.update(bundle, raw=True)

    def clear(self) -> None:
        if self._display is not None:
            self._show("")


@contextmanager
def listening(options: Options) -> Iterator[Callable[[Progress], object] | None]:
    """The receiver of progress: the user's own, a line in a notebook, or none."""
    progress = options.get("progress", True)
    if callable(progress):
        yield progress
    elif progress and "ipykernel" in sys.modules and "IPython.display" in sys.modules:
        line = _NotebookLine()
        try:
            yield line
        finally:
            line.clear()
    else:
        yield None


def settings_of(options: Options) -> dict[str, Any]:
    """Every option in the type that the engines take, or an error that names the keyword."""
    settings: dict[str, Any] = {**_DEFAULTS, **options}
    for keyword, value in settings.items():
        if isinstance(default := dict(_DEFAULTS)[keyword], bool):
            settings[keyword] = bool(value)
        elif value is None and default is None:
            continue
        elif keyword == "timeout":
            settings[keyword] = seconds(value, keyword)
        elif keyword in ("max_moves", "seed", "threads") or (
            keyword == "memory" and not isinstance(value, str)
        ):
            settings[keyword] = count(value, keyword)
    return settings


@contextmanager
def calling(options: Options) -> Iterator[_native.Call]:
    """One call into the engines under these options."""
    for keyword in options.keys() - _DEFAULTS.keys():
        raise TypeError(f"unknown option {keyword!r}; the options are {', '.join(_DEFAULTS)}")
    with listening(options) as listener:
        relay = listener and (lambda *fields: listener(Progress(*fields)))
        yield _native.Call(settings_of(options), relay)
