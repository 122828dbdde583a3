"""The numbers of Python, NumPy, Sage and the like, as the engines take them."""

from __future__ import annotations

import math
import operator
from contextlib import suppress
from decimal import Decimal
from numbers import Rational, Real
from typing import Any, SupportsFloat, SupportsIndex

from ._errors import InputError

Number = SupportsIndex | SupportsFloat | str
"""An integer, a whole real such as 1e6, or text such as "10^18"."""


def exact(number: Any) -> int:
    """The integer that a number stands for. A float must be too short to have been rounded."""
    # Sage's rationals have `__index__`, which fails unless they are whole.
    with suppress(TypeError):
        return operator.index(number)
    if not isinstance(number, Real | Decimal):
        raise TypeError(f"a whole number is needed, not {number!r}")
    with suppress(ValueError, OverflowError):
        value = int(number)  # type: ignore[arg-type]
        is_short = abs(value) <= 10**22 and float(f"{value:.15g}") == value
        if number == value and (is_short or isinstance(number, Rational | Decimal)):
            return value
    raise InputError(f"{number!r} is not an exact whole number\nhelp: use an int, as in 10**30")


def whole(number: Number) -> int | str:
    """An integer of any size, or text for the engines to read."""
    return number if isinstance(number, str) else exact(number)


def optional_whole(number: Number | None) -> int | str | None:
    return None if number is None else whole(number)


def count(number: Number, name: str, bits: int = 64) -> int:
    """The value of the argument `name`, which the engines hold in so many bits."""
    with suppress(TypeError):
        if 0 <= (value := exact(number)) < 2**bits:
            return value
    raise InputError(f"{name} is a whole number from 0 to 2^{bits}-1, not {number!r}")


def optional_count(number: Number | None, name: str, bits: int = 64) -> int | None:
    return None if number is None else count(number, name, bits)


def seconds(time: object, name: str) -> float:
    """The value of the argument `name`, which is a length of time."""
    if isinstance(time, Real | Decimal) and 0 <= float(time) < math.inf:
        return float(time)
    raise InputError(f"{name} is a number of seconds, not {time!r}")
