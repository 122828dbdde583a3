"""Nimbers, and their arithmetic as a field."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable
from functools import total_ordering
from typing import SupportsIndex

from . import _native
from ._errors import InputError


@total_ordering
class Nimber:
    """The value of a Nim heap. `+`, `-` and `^` are the nim-sum, and `*` is the nim-product.

    >>> Nimber(5) + Nimber(3), Nimber(2) * 3, 1 / Nimber(4)
    (*6, *1, *15)
    """

    __slots__ = ("_size",)

    def __init__(self, size: SupportsIndex = 0) -> None:
        self._size = operator.index(size)
        if self._size < 0:
            raise InputError(f"a nimber cannot be negative, as {size} is")

    @staticmethod
    def mex(values: Iterable[SupportsIndex]) -> Nimber:
        """The least nimber that is not among the values."""
        taken = set(map(operator.index, values))
        return Nimber(next(size for size in itertools.count() if size not in taken))

    def inverse(self) -> Nimber:
        """The nimber whose product with this one is 1."""
        if not self:
            raise ZeroDivisionError("the nimber 0 has no inverse")
        # The nimbers below 2^(2^k) form a field, in which x^(size - 1) = 1.
        bits = 1 << self._size.bit_length().bit_length()
        return self ** ((1 << bits) - 2)

    def __add__(self, other: SupportsIndex) -> Nimber:
        if not isinstance(other, SupportsIndex):
            return NotImplemented
        return Nimber(self._size ^ Nimber(other)._size)

    __radd__ = __sub__ = __rsub__ = __xor__ = __rxor__ = __add__

    def __neg__(self) -> Nimber:
        return self

    def __mul__(self, other: SupportsIndex) -> Nimber:
        return Nimber(_native.nim_product(self._size, Nimber(other)._size))

    __rmul__ = __mul__

    def __truediv__(self, other: SupportsIndex) -> Nimber:
        return self * Nimber(other).inverse()

    def __rtruediv__(self, other: SupportsIndex) -> Nimber:
        return self.inverse() * other

    def __pow__(self, exponent: SupportsIndex) -> Nimber:
        exponent = operator.index(exponent)
        base, power = self.inverse() if exponent < 0 else self, Nimber(1)
        for bit in f"{abs(exponent):b}":
            power = power * power * (base if bit == "1" else 1)
        return power

    def __index__(self) -> int:
        return self._size

    def __bool__(self) -> bool:
        return self._size != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SupportsIndex) and self._size == operator.index(other)

    def __lt__(self, other: SupportsIndex) -> bool:
        return self._size < operator.index(other)

    def __hash__(self) -> int:
        return hash(self._size)

    def __reduce__(self) -> tuple[type[Nimber], tuple[int]]:
        return Nimber, (self._size,)

    def __repr__(self) -> str:
        return f"*{self._size}"
