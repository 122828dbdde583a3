"""What programs may rely on, against interface/python.txt. UPDATE_DOCS=1 adds new lines."""

import inspect
import os
from pathlib import Path

import sprague

LISTED = Path(__file__).parents[2] / "interface/python.txt"
OPERATORS = {"__init__", "__call__", "__add__", "__mul__", "__iter__", "__len__", "__getitem__"}


def parameters(name, function):
    """A line for each parameter, so that a new one with a default breaks nothing."""
    yield name
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        bare = parameter.replace(annotation=parameter.empty)
        where = "keyword" if parameter.kind >= parameter.KEYWORD_ONLY else place
        yield f"{name}({where}: {bare})"


def members(name, kind):
    yield from (f"{name} is a {base.__name__}" for base in kind.__mro__[1:] if is_public(base))
    for base in (base for base in kind.__mro__ if base.__module__.startswith("sprague")):
        fields = getattr(base, "__annotations__", {})
        yield from (f"{name}.{field}" for field in fields if field[0] != "_")
        for member, value in vars(base).items():
            if inspect.isfunction(value) and (member[0] != "_" or member in OPERATORS):
                yield from parameters(f"{name}.{member}", getattr(kind, member))
            elif member[0] != "_":
                yield f"{name}.{member}"


def is_public(kind):
    return kind is not object and kind.__name__[0] != "_"


def test_the_released_interface_is_whole_and_the_list_is_current():
    found = set()
    for name in sprague.__all__:
        value = getattr(sprague, name)
        found.update((members if inspect.isclass(value) else parameters)(name, value), [name])
    listed = set(LISTED.read_text().splitlines())
    assert sorted(listed - found) == [], "these were released, and must stay"
    if "UPDATE_DOCS" in os.environ:
        LISTED.write_text("".join(f"{line}\n" for line in sorted(found)))
    else:
        assert sorted(found - listed) == [], "UPDATE_DOCS=1 adds these to the list"
