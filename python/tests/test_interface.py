"""What the docs show, against interface/python.txt. UPDATE_DOCS=1 adds new lines."""

import inspect
import os
import re
from pathlib import Path

import sprague

ROOT = Path(__file__).parents[2]
LISTED = ROOT / "interface/python.txt"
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


def shown_words():
    """The words that the manual, but for its internals, and the README set as code."""
    pages = [page for page in ROOT.glob("docs/**/*.md") if page.parent.name != "internals"]
    texts = (page.read_text(encoding="utf-8") for page in [*pages, ROOT / "README.md"])
    return set(re.findall(r"\w+", " ".join(code for it in texts for code in it.split("`")[1::2])))


def is_shown(line, words):
    """Whether the docs show all that a line names. A class counts through its members."""
    name, _, parameter = line.partition("(")
    if " is a " in name:
        return set(name.split(" is a ")) <= words
    owner, _, member = name.rpartition(".")
    named = [owner if member == "__init__" else member, *re.findall(r": \**(\w+)", parameter)[:1]]
    return all(word in words or word in OPERATORS for word in named) and "self" not in named


def test_the_released_interface_is_whole_and_the_list_is_current():
    found = set()
    for name in sprague.__all__:
        value = getattr(sprague, name)
        found.update((members if inspect.isclass(value) else parameters)(name, value), [name])
    listed = set(LISTED.read_text().splitlines())
    assert listed
    assert sorted(listed - found) == [], "these were released, and must stay"
    words = shown_words()
    found = listed | {line for line in found if is_shown(line, words)}
    if "UPDATE_DOCS" in os.environ:
        LISTED.write_text("".join(f"{line}\n" for line in sorted(found)))
    else:
        assert sorted(found - listed) == [], "UPDATE_DOCS=1 adds these to the list"
