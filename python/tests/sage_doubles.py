"""Stand-ins for Sage's types, with the habits that set them apart from Python's own."""

import numbers
from fractions import Fraction


class Element:
    """No subclass of int or float, though it compares and hashes as they do."""

    def __init__(self, value):
        self._value = value

    def __int__(self):
        return int(self._value)

    def __float__(self):
        return float(self._value)

    def __eq__(self, other):
        return self._value == getattr(other, "_value", other)

    def __hash__(self):
        return hash(self._value)

    def __repr__(self):
        return str(self._value)


@numbers.Rational.register
class Rational(Element):
    """What `6/2` gives. The parts are methods, where Python has properties."""

    def __init__(self, numerator, denominator=1):
        super().__init__(Fraction(numerator, denominator))

    def numerator(self):
        return Integer(self._value.numerator)

    def denominator(self):
        return Integer(self._value.denominator)

    def __index__(self):
        if self._value.denominator != 1:
            raise TypeError(f"{self} is not an integer")
        return self._value.numerator


@numbers.Integral.register
class Integer(Rational):
    """What `5` gives."""


@numbers.Real.register
class RealLiteral(Element):
    """What `1e6` gives: 53 bits, and no `__index__`."""

    def __init__(self, text):
        super().__init__(float(text))


class Graph:
    """Iterates over its vertices, has no `nodes`, and by default gives edges with labels."""

    def __init__(self, order, edges=()):
        self._vertices = [Integer(vertex) for vertex in range(order)]
        self._edges = [(Integer(a), Integer(b)) for a, b in edges]

    def __iter__(self):
        return self.vertex_iterator()

    def __len__(self):
        return len(self._vertices)

    def is_directed(self):
        return False

    def vertex_iterator(self):
        return iter(self._vertices)

    def edge_iterator(self, vertices=None, labels=True):
        return ((*edge, None) if labels else edge for edge in self._edges)

    def edges(self):
        return list(self.edge_iterator())


class DiGraph(Graph):
    def is_directed(self):
        return True


class Poset:
    def __init__(self, order, covers):
        self._diagram = DiGraph(order, covers)

    def __iter__(self):
        return iter(self._diagram)

    def hasse_diagram(self):
        return self._diagram

    def cover_relations(self):
        return [list(edge) for edge in self._diagram.edge_iterator(labels=False)]
