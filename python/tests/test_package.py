"""The package as users get it: the wheel, and the tutorial notebook."""

import os
import re
import subprocess
import venv
from importlib.metadata import metadata
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


def test_the_tutorial_notebook_runs_and_shows_plots_tables_and_progress(monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(ROOT / "examples/tutorial.ipynb", as_version=4)
    endless = 'try: sprague.game("0.007").summary(10**12, timeout=2)\nexcept sprague.LimitError: 0'
    notebook.cells.append(nbformat.v4.new_code_cell(endless))
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("image/png") == 3
    assert kinds.count("text/html") >= 3
    assert [output.output_type for output in notebook.cells[-1].outputs][0] == "display_data"


def test_the_descriptions_on_package_indexes_have_no_relative_links():
    for text in (metadata("sprague").json["description"], (ROOT / "crates/README.md").read_text()):
        assert "impartial" in text
        assert re.findall(r"\]\((?!https://).*?\)", text) == []


@pytest.mark.skipif("SPRAGUE_WHEEL" not in os.environ, reason="scripts/test builds the wheel")
def test_the_wheel_works_in_a_clean_environment(tmp_path):
    def run(program, *arguments):
        line = [tmp_path / "env/bin" / program, *arguments]
        return subprocess.run(line, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    venv.create(tmp_path / "env", with_pip=True)
    run("pip", "install", os.environ["SPRAGUE_WHEEL"])
    assert [line.split()[0].split("=")[0] for line in run("pip", "freeze").splitlines()] == [
        "numpy",
        "sprague",
    ]
    assert "2 3 4 5" in run("sprague", "solve", "sticks", "3", "5", "7", "--misere")
    assert (
        run("python", "-c", "import sprague; print(sprague.game('0.77').values(5))")
        == "[0 1 2 3 1 4]\n"
    )
