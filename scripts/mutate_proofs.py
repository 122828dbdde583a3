#!/usr/bin/env python3
"""Changes the checker of proofs in small ways, and lists the changes that its tests do not notice.

`cargo mutants` would rebuild every crate above the checker for each change. This compiles a copy
of the checker alone, once, with every change behind a switch, and runs only the tests that reach
the switch. It needs `pip install tree-sitter tree-sitter-rust`.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tree_sitter  # type: ignore[import-not-found, unused-ignore]
import tree_sitter_rust  # type: ignore[import-not-found, unused-ignore]

ROOT = Path(__file__).resolve().parent.parent
CRATE = ROOT / "crates/sprague-verify"
HEAD = """
use std::sync::LazyLock;
macro_rules! switch {
    ($mutant:literal) => {{
        static SWITCH: crate::LazyLock<bool> = crate::LazyLock::new(|| crate::reach($mutant));
        &SWITCH
    }};
}
pub mod proof;
const FORMATS: &[(&str, u32, Checker)] = &[(proof::FORMAT, proof::VERSION, proof::check)];
fn reach(mutant: &str) -> bool {
    eprintln!("reached: {mutant}");
    std::env::var("MUTANT").is_ok_and(|on| on == mutant)
}
#[inline]
fn is_on(switch: &LazyLock<bool>) -> bool {
    **switch
}
"""
SWAPS = [
    *(("==", "!="), ("<", "<="), (">", ">="), ("&&", "||"), ("+", "-"), ("true", "false")),
    *(("and", "or"), ("less", "at_most"), ("min", "max"), ("any", "all"), ("0", "1")),
]
CHANGES = {
    **dict(SWAPS),
    **{new: old for old, new in SWAPS},
    **{"unless": "and", "equal": "at_most", "complement": "clone", "*": "+", "^": "|", "!": ""},
}
NO_VERDICT = re.compile(r"[\w.()\s]*\.(spend|check_room|reserve)\(|const ")


def token(node: Any) -> Any:
    """The operator, the method or the literal of an expression."""
    if node.type == "call_expression":
        return node.children[0].child_by_field_name("field")
    if node.type == "unary_expression":
        return node.children[0]
    if node.type.endswith("_literal"):
        return node
    return node.child_by_field_name("operator") if node.type == "binary_expression" else None


def switched(file: str, node: Any, left_out: set[str]) -> str:
    """The text of a node, in which each change is made while its switch is on."""
    text: str = node.text.decode()
    if NO_VERDICT.match(text) or re.search("pattern|token_tree|type|comment", node.type):
        return text
    pieces, end = [], node.start_byte
    for child in node.children:
        pieces.append(
            node.text[end - node.start_byte : child.start_byte - node.start_byte].decode()
        )
        is_field = node.type == "field_expression" and child.type == "integer_literal"
        pieces.append(child.text.decode() if is_field else switched(file, child, left_out))
        end = child.end_byte
    usual: str = "".join(pieces) + node.text[end - node.start_byte :].decode()
    if (old := token(node)) is None or (new := CHANGES.get(old.text.decode())) is None:
        return usual
    name = f"{file}:{old.start_point[0] + 1}:{old.start_point[1] + 1} {old.text.decode()} to {new}"
    before, after = old.start_byte - node.start_byte, old.end_byte - node.start_byte
    changed = node.text[:before].decode() + new + node.text[after:].decode()
    test = f'!crate::is_on(switch!("{name}"))'
    switch = f"(if {test} {{ {usual} }} else {{ {changed} }} /*{name}*/)"
    return usual if name in left_out else switch


def switches(text: bytes) -> Iterator[tuple[str, range]]:
    """Each mutant of a file, and where its switch stands."""
    for start in re.finditer(rb'\(if !crate::is_on\(switch!\("(.*?)"\)', text):
        last = b"/*" + start[1] + b"*/)"
        yield start[1].decode(), range(start.start(), text.index(last) + len(last))


def libraries() -> dict[str, str]:
    """The files of the libraries that the checker's tests are built with."""
    command = ["cargo", "rustc", "-v", "-p", "sprague-verify", "--lib", "--profile=test", "--"]
    # A new flag makes cargo run the compiler, and show how.
    flag = f"--cfg=run_{time.time_ns()}"
    log = subprocess.run([*command, flag], cwd=ROOT, capture_output=True, text=True, check=True)
    line = next(line for line in log.stderr.splitlines() if "Running" in line and flag in line)
    return dict(re.findall(r"--extern (\w+)=(\S+\.(?:rlib|so|dylib))", line))


class Copy:
    """The checker of proofs as a crate by itself."""

    def __init__(self, folder: Path, files: dict[str, str]) -> None:
        self.folder, self.program = folder, folder / "tests"
        shutil.copytree(CRATE / "src/proof", folder / "proof", dirs_exist_ok=True)
        others = r"(#\[cfg\(test\)\]\n)?(pub )?mod \w+;|(?s:const FORMATS.*?\];)"
        (folder / "lib.rs").write_text(
            re.sub(others, "", (CRATE / "src/lib.rs").read_text()) + HEAD
        )
        self.command = [
            *("rustc", "--edition=2024", "--test", "--cap-lints=allow", str(folder / "lib.rs")),
            *(f"-o{self.program}", "-Copt-level=1", "-Cdebug-assertions", "--error-format=json"),
            *(f"--extern={name}={file}" for name, file in files.items()),
            f"-Ldependency={Path(files['sprague_core']).parent}",
        ]
        self.seconds: dict[str, float] = {}
        self.reached: dict[str, set[str]] = {}

    def build(self) -> list[str]:
        """Gives the mutants. Those that do not compile are left out, the innermost first."""
        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_rust.language()))
        paths, left_out = sorted((CRATE / "src/proof").glob("*.rs")), set[str]()
        while True:
            places = {}
            for path in paths:
                text = switched(path.name, parser.parse(path.read_bytes()).root_node, left_out)
                (self.folder / "proof" / path.name).write_text(text)
                places[path.name] = dict(switches(text.encode()))
            run = subprocess.run([*self.command, "--emit=metadata"], capture_output=True)
            if run.returncode == 0:
                subprocess.run(self.command, check=True)
                return [name for file in places.values() for name in file]
            count = len(left_out)
            for error in map(json.loads, run.stderr.splitlines()):
                for span in (span for span in error["spans"] if span["is_primary"]):
                    file = places.get(Path(span["file_name"]).name, {})
                    ends = span["byte_start"], span["byte_end"] - 1
                    around = [
                        (len(it), name) for name, it in file.items() if all(e in it for e in ends)
                    ]
                    left_out.update(name for _, name in sorted(around)[:1])
            if len(left_out) == count:
                raise SystemExit(run.stderr.decode())

    def run(self, test: str, mutant: str = "") -> subprocess.CompletedProcess[str]:
        """A test fails too if it takes much longer than it did, or much memory."""

        def limit() -> None:
            seconds = int(3 * self.seconds.get(test, 100) + 1.5)
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        command = [str(self.program), "--exact", test, "--nocapture"]
        settings = {**os.environ, "MUTANT": mutant, "RUST_BACKTRACE": "0"}
        return subprocess.run(
            command, env=settings, capture_output=True, text=True, preexec_fn=limit
        )

    def time_tests(self) -> None:
        listed = subprocess.check_output([self.program, "--list"], text=True)
        for test in re.findall(r"(\S+): test", listed):
            before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            if (run := self.run(test)).returncode != 0:
                raise SystemExit(f"{test} fails with no change:\n{run.stderr[-2000:]}")
            self.reached[test] = set(re.findall(r"reached: (.*)", run.stderr))
            self.seconds[test] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    def fate(self, mutant: str) -> str:
        """The tests that reach it run from the quickest."""
        tests = [test for test, reached in self.reached.items() if mutant in reached]
        runs = (self.run(test, mutant) for test in sorted(tests, key=self.seconds.__getitem__))
        if failure := next((run for run in runs if run.returncode != 0), None):
            return "caught" if failure.returncode > 0 else "ran away"
        return "SURVIVED" if tests else "NOT REACHED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the mutants that match this")
    parser.add_argument("--sample", type=int, help="only so many, chosen at random")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    tally = Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        copy = Copy(Path(folder), libraries())
        matching = [mutant for mutant in copy.build() if re.search(arguments.pattern, mutant)]
        random.Random(arguments.seed).shuffle(matching)
        copy.time_tests()
        for mutant in matching[: arguments.sample]:
            fate = copy.fate(mutant)
            tally[fate] += 1
            print(f"{fate}: {mutant}", flush=True)
    print(f"{tally.total()} of {len(matching)} mutants: {dict(tally)}")


if __name__ == "__main__":
    main()
