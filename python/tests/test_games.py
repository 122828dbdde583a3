import doctest
import json
import pickle
import subprocess
import sys
from pathlib import Path

import networkx
import numpy
import pytest
import sprague
from sprague import Nimber

ROOT = Path(__file__).parents[2]
kayles = sprague.game("kayles")


def command(*arguments):
    line = [sys.executable, "-m", "sprague", *arguments]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def test_a_report_has_the_fields_and_the_text_of_the_command():
    solution = kayles.solve(7, 12, misere=True)
    fields = json.loads(command("solve", "kayles", "7", "12", "--misere", "--json").stdout)
    assert solution.to_dict() == {**fields, "remoteness": None, "count": None, "vertices": None}
    assert f"{solution}\n" == command("solve", "kayles", "7", "12", "--misere").stdout


def test_an_exception_has_the_message_of_the_command():
    with pytest.raises(sprague.InputError) as caught:
        sprague.game("0.8.1")
    refusal = command("solve", "0.8.1", "3")
    assert (refusal.returncode, refusal.stderr) == (2, f"error: {caught.value}\n")


@pytest.mark.parametrize(
    "position",
    [(3, 5, 7), ([3, 5, 7],), ("3-5-7",), (numpy.array([3, 5, 7]),), (3.0, 5, Nimber(7))],
)
def test_every_spelling_of_a_position_gives_the_same_moves(position):
    moves = sprague.game("sticks").solve(*position, misere=True).winning_moves
    assert [move.to for move in moves] == ["2 5 7", "3 4 7", "3 5 6", "2 3 4 5"]


@pytest.mark.parametrize(("heap", "cause"), [(-3, "negative"), (2.5, "whole"), (1e30, "exact")])
def test_a_bad_heap_is_refused(heap, cause):
    with pytest.raises(sprague.InputError, match=cause):
        kayles.solve(heap)


def test_an_unknown_option_is_refused():
    with pytest.raises(TypeError, match="mysere"):
        kayles.solve(3, mysere=True)


def test_options_are_converted_or_refused_by_name():
    assert kayles.solve(1, misere=1, memory=1e9).outcome == "P"
    for keyword, value in [("timeout", "1"), ("max_moves", -1), ("threads", "two")]:
        with pytest.raises(sprague.InputError, match=keyword):
            kayles.solve(3, **{keyword: value})


def test_positions_add_to_nimbers_and_graphs_to_graphs():
    assert Nimber(3) + kayles(3) == sum([kayles(3), sprague.Position("*3")])
    paths = networkx.path_graph(3), networkx.path_graph(5)
    assert sprague.game("node-kayles").solve(*paths).grundy == 2 ^ 3


def test_integers_have_any_size():
    huge = 10**5000
    assert sprague.game("nim").solve(huge, 1).grundy == huge + 1
    values = sprague.game("lasker").values(10**30, from_=10**30)
    assert (values.from_, list(values)) == (10**30, [10**30 - 1])
    assert sprague.game("0.07").losing(10**18, count=True).count > 2**53


def test_values_are_a_signed_array_that_knows_its_basis():
    values = kayles.values(1e6)
    assert (values.dtype, values.shape, values.basis) == (numpy.int64, (10**6 + 1,), "proved")
    assert list(values[:6] - 1) == [-1, 0, 1, 2, 0, 3]
    assert type(values.max()) is numpy.int64
    assert kayles.values(5, from_=4).to_pandas().to_dict() == {4: 1, 5: 4}


def test_a_limit_carries_what_was_found():
    with pytest.raises(sprague.LimitError, match="time limit") as caught:
        sprague.game("0.007").values(10**8, timeout=0.5)
    assert list(caught.value.partial[:7]) == [0, 0, 0, 1, 1, 1, 2]
    with pytest.raises(sprague.LimitError, match="memory"):
        kayles.values(10**6, memory="1MB")


def test_tables_losing_positions_and_claims():
    wythoff = sprague.game("wythoff")
    table = wythoff.table(7)
    assert list(table[1]) == [1, 2, 0, 4, 5, 3, 7, 8]
    assert table.to_pandas().loc[3, 5] == 0
    assert wythoff.table(7, where={"x": range(2, 4)}).values.shape == (2, 8)
    assert wythoff.table(where={"x": range(2, 4), "y": range(3)}).values.shape == (2, 3)
    assert wythoff.losing(7, sorted=True).positions == [(0, 0), (1, 2), (3, 5), (4, 7)]
    assert list(wythoff.losing(2).to_pandas().columns) == ["x", "y"]
    assert wythoff.check("P == (x == y)", 9).counterexample == (1, 1)
    assert sprague.game("nim").check("grundy == n", 50)


def test_a_guess_is_a_claim_that_check_accepts():
    game = sprague.game("game two(x, y): move (a, y) for a in 0..x-1; move (x, b) for b in 0..y-1")
    assert game.check(game.guess(40).conjectures[0].claim, 60)
    assert "sg-decreasing" in str(sprague.game("nim").properties(20).to_dict())


def test_parameters_are_keywords():
    assert sprague.game("subtraction", S={4, 1, 3}).period().period == 7
    assert sprague.game("slow-nim", k=2).solve(3, 4, 5, remoteness=True).remoteness == 5


def test_positions_add_and_can_be_played_on():
    position = kayles(7) + sprague.Position("*3")
    after = position.solve().winning_moves[0].position
    assert after.solve().outcome == "P"
    assert after in [move.position for move in position.moves().moves]


def test_misere_theory_and_certificates(tmp_path):
    proof = tmp_path / "kayles.json"
    quotient = kayles.quotient(certificate=proof)
    assert (quotient.order, quotient.p_portion_size, quotient.period) == (40, 9, 12)
    assert "digraph" in quotient.to_dot()
    assert sprague.verify(proof)
    assert kayles.genus(5).genus[5] == kayles(5).genus().genus == "4^146"
    assert kayles(4).canonical().form == sprague.canonical("*1").form
    with pytest.raises(OSError, match="missing"):
        sprague.verify(tmp_path / "missing")


def test_a_networkx_graph_keeps_its_names():
    node_kayles = sprague.game("node-kayles")
    graph = networkx.path_graph(['left "end"', "mid-dle", ("a", 1)])
    assert ["mid-dle" in move.text for move in node_kayles.solve(graph).winning_moves] == [True]
    graph.add_node("alone")
    assert node_kayles.solve(graph).grundy == 3
    assert node_kayles.solve(networkx.grid_2d_graph(3, 5)).grundy == 3
    assert list(node_kayles.family("grid:3xn").values(4, from_=1)) == [2, 1, 1, 0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: kayles,
        lambda: kayles(7) + sprague.Position("*3"),
        lambda: kayles.solve(7, 12),
        lambda: kayles.solve(7, 12).winning_moves[0].position,
        lambda: kayles.quotient(),
        lambda: sprague.game("wythoff").table(3),
        lambda: Nimber(5),
    ],
)
def test_pickling(make):
    assert pickle.loads(pickle.dumps(make())) == make()


def test_pickled_values_and_exceptions_keep_their_fields():
    assert pickle.loads(pickle.dumps(kayles.values(9, from_=3))).from_ == 3
    assert str(pickle.loads(pickle.dumps(sprague.LimitError("late")))) == "late"


def test_nimbers_form_a_field():
    assert (Nimber(4) * 4, Nimber(16) * 16, Nimber(5) * 7, Nimber.mex([0, 1, 3])) == (6, 24, 13, 2)
    for size in [*range(1, 40), 2**64 + 5]:
        assert Nimber(size) / size == 1
        assert Nimber(size) * (Nimber(9) + 3) == Nimber(size) * 9 + Nimber(size) * 3


def test_users_text_stays_text_in_html():
    report = sprague.game("node-kayles").solve(networkx.Graph([("<b>", "c")]))
    assert "&lt;b&gt;" in report._repr_html_()
    assert "<b>" not in report._repr_html_()


def test_the_examples_in_the_docstrings_and_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    modules = [module for name, module in sys.modules.items() if name.startswith("sprague")]
    results = [doctest.testmod(module, optionflags=flags) for module in modules]
    for name in ("docs/guides/python.md", "python/README.md"):
        page = (ROOT / name).read_text(encoding="utf-8").replace("```", "\n")
        manual = doctest.DocTestParser().get_doctest(page, {}, name, None, 0)
        results.append(doctest.DocTestRunner(optionflags=flags).run(manual))
    assert sum(result.attempted for result in results) > 20
    assert sum(result.failed for result in results) == 0


def test_inline_rules_take_parameters_and_a_set_is_a_game():
    rules = "param k = 2; game h(n): move n - k  # take k"
    assert sprague.game(rules, k=3).values(6).tolist() == sprague.game({3}).values(6).tolist()
    with pytest.raises(sprague.InputError, match="`j`"):
        sprague.game(rules, j=3)
    with pytest.raises(sprague.InputError, match="give it to solve"):
        sprague.game("nim", misere=True)


def test_the_timeout_covers_reading() -> None:
    # Read to its end, this text would be refused for its last term.
    with pytest.raises(sprague.LimitError, match="time limit"):
        sprague.solve("kayles(7) + " * 10**5 + "nonsense", timeout=0)
    with pytest.raises(sprague.LimitError, match="time limit"):
        sprague.game("nim").solve("7 " * 10**6 + "nonsense", timeout=0)
