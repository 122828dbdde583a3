"""Copies and pickles keep their meaning when the files behind them change."""

import copy
import pickle
from pathlib import Path

import pytest
import sprague

FILES = {
    "q.game": ("game q(n): move n - 1", "game q(n): move n - k for k in 1..n"),
    "k.game": ("game q(n): move n - 1", "game q(n): move n - 2"),
    "heaps": ("3 4", "5 5"),
    "g.txt": ("a b\nb c\n", "a b\n"),
}
CASES = [
    ("q.game", lambda: sprague.game("q.game")),
    ("q.game", lambda: sprague.game(Path("q.game").resolve())(2)),
    ("q.game", lambda: sprague.game("q.game").solve(3)),
    ("q.game", lambda: sprague.game("q.game").moves(3).moves[0].position),
    ("q.game", lambda: (sprague.game("q.game")(2) + sprague.Nimber(3)).solve()),
    ("q.game", lambda: sprague.Position("*1 + pass(k.game(1) + q.game(2))")),
    ("q.game", lambda: sprague.game("nim")("nim(3) + q.game(2)")),
    ("heaps", lambda: sprague.game("nim")("heaps")),
    ("g.txt", lambda: sprague.game("node-kayles")(Path("g.txt"), graph_format="edge-list")),
]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, (text, _) in FILES.items():
        Path(name).write_text(text)


@pytest.mark.parametrize(("name", "make"), CASES)
def test_a_pickle_refuses_another_file_and_a_copy_reads_none(name, make):
    made, path = make(), Path(name)
    path.write_text(FILES[name][1])
    saved = pickle.dumps(made)
    for _ in ("changed", "missing"):
        with pytest.raises(sprague.InputError, match=f"{name} is missing or is not"):
            pickle.loads(saved)
        path.unlink(missing_ok=True)
    assert copy.copy(made) == copy.deepcopy(made) == made
    path.write_text(FILES[name][0])
    assert pickle.loads(saved) == made


def test_a_copy_keeps_the_rules():
    game = sprague.game("q.game")
    Path("q.game").write_text(FILES["q.game"][1])
    assert copy.deepcopy(game).solve(2).grundy == 0
    assert sprague.game("q.game").solve(2).grundy == 2


def test_a_pickle_ignores_namesake_files_and_later_changes_to_a_list():
    heaps, namesakes = [7], [Path("nim"), Path("7")]
    for path in namesakes:
        path.write_text("1")
    position = sprague.game("nim")(heaps)
    heaps.append(2)
    for path in namesakes:
        path.unlink()
    assert pickle.loads(pickle.dumps(position)).solve().grundy == 7


def test_a_pickle_without_digests_loads():
    saved = b"csprague._game\nGame\n(Vq.game\nNtR(I3\ntR."
    assert pickle.loads(saved).solve().grundy == 1
