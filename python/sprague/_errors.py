"""The exceptions. Their messages are the command line's, with keywords in place of flags."""

from __future__ import annotations

from typing import Any


class SpragueError(Exception):
    """A question that got no answer."""


class InputError(SpragueError, ValueError):
    """The game, position or claim is wrong, or the question does not apply to it."""


class FileError(SpragueError, OSError):
    """A file could not be read or written."""


class LimitError(SpragueError):
    """A limit of time, memory or size was reached first.

    `partial` holds what was found up to then, or None.
    """

    partial: Any = None


for _exception in (SpragueError, InputError, FileError, LimitError):
    _exception.__module__ = "sprague"
