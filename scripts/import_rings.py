"""Fails if sibling modules of a crate import each other in a ring. Tests are left out.

Each argument is a crate's `src` folder, for its top-level modules, or `FOLDER:MODULE` for the
children of one of them. A name that a parent re-exports counts for the module that it comes from.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Route = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL)
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\n[^\n]*\{\n.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\buse\s([^;]*);")


def imports(tree: str) -> Iterator[tuple[str, Route]]:
    """The names that a `use` binds, each with its path.

    >>> list(imports("crate::a::{self, b::{C, D as E}}"))
    [('a', ('crate', 'a')), ('C', ('crate', 'a', 'b', 'C')), ('E', ('crate', 'a', 'b', 'D'))]
    """
    prefixes: list[Route] = [()]
    for text, end in re.findall(r"([^{},]*)([{},]|$)", tree):
        path, _, alias = text.partition(" as ")
        words = re.findall(r"\w+|\*", path)
        route = prefixes[-1] + tuple(word for word in words if word != "self")
        if end == "{":
            prefixes.append(route)
        elif words:
            yield alias.strip() or route[-1], route
        if end == "}":
            prefixes.pop()


def ring(sources: dict[Route, str], parent: Route = ()) -> list[str]:
    """The imports that make one ring among the children of `parent`, if there is any.

    >>> crate = {(): "pub use b::B;", ("a",): "use crate::B;", ("b",): "// crate::a"}
    >>> ring(crate)
    []
    >>> ring(crate | {("b", "c"): "fn f() { super::super::a::g() }"})
    ['a uses b::B', 'b::c uses a::g']
    """
    code = {name: TEST_MODULE.sub("", NOT_CODE.sub("", text)) for name, text in sources.items()}
    used = {
        module: [item for tree in USE.findall(text) for item in imports(tree)]
        for module, text in code.items()
    }

    def resolve(module: Route, route: Route, depth: int = 0) -> Route:
        for word in route:
            bound = dict(used.get(module, ())).get(word)
            if word in ("crate", "super"):
                module = () if word == "crate" else module[:-1]
            elif bound and (*module, word) not in code and depth < 8:
                module = resolve(module, bound, depth + 1)
            else:
                module = (*module, word)
        return module

    level = len(parent)
    children = {name[level] for name in code if len(name) > level and name[:level] == parent}
    needs: dict[str, dict[str, str]] = {child: {} for child in sorted(children)}
    for module, text in code.items():
        if len(module) <= level or module[:level] != parent:
            continue
        inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", text))
        routes = [route for _, route in used[module]] + [tuple(it.split("::")) for it in inline]
        for target in (resolve(module, route) for route in routes):
            sibling = target[level] if target[:level] == parent and target[level:] else None
            if sibling in children and sibling != module[level]:
                needs[module[level]][sibling] = f"{'::'.join(module)} uses {'::'.join(target)}"
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        names = error.args[1][::-1]
        return [needs[user][needed] for user, needed in zip(names, names[1:], strict=False)]
    return []


def read(folder: Path) -> dict[Route, str]:
    sources: dict[Route, str] = {}
    for file in sorted(folder.rglob("*.rs")):
        module = file.relative_to(folder).with_suffix("").parts
        if module != ("main",) and not any(re.search("tests$|^testing$", it) for it in module):
            sources[module[:-1] if module[-1] in ("mod", "lib") else module] = file.read_text()
    return sources


def main() -> int:
    status = 0
    for argument in sys.argv[1:]:
        folder, *parent = argument.split(":")
        sources = read(Path(folder))
        if tuple(parent) not in sources:
            sys.exit(f"error: there is no module {argument}")
        if found := ring(sources, tuple(parent)):
            print(f"error: a ring of imports in {argument}:", *found, sep="\n  ", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
