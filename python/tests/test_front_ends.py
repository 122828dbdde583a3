"""The command, the server and Python give one answer to one question, each in its own terms."""

import json
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
import sprague

COMMAND = [sys.executable, "-m", "sprague"]
QUESTIONS = [
    ("solve", "kayles", {"position": "7 12", "max_moves": 1}),
    ("solve", "kayles", {"position": "5 4", "misere": True, "plain": True}),
    ("solve", "nim", {"position": "3 5", "no_shortcuts": True, "value_only": True}),
    ("solve", "wythoff", {"position": "3 4", "remoteness": True, "memory": "50MB"}),
    ("moves", "cram", {"position": "2x3", "max_moves": 2}),
    ("explain", "kayles", {"position": "4 4"}),
    ("period", "kayles", {"to": "10^3", "threads": 1}),
    ("losing", "nim", {"from": 1, "to": 5, "heaps": 3, "sorted": True}),
    ("losing", "wythoff", {"to": 20, "count": True}),
    ("check", "nim", {"to": 9, "claim": "grundy < 5"}),
    ("prove", "yama", {"claim": "P == (x == y)"}),
    ("guess", "S(1,2)", {"to": 200, "seed": 3}),
    ("quotient", "kayles", {"to": 5, "counter_period": 4}),
]


@pytest.fixture(scope="module")
def post():
    with subprocess.Popen([*COMMAND, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        address = re.search(r"http://([^/]+)", server.stdout.readline().decode())[1]

        def post(route, fields):
            with closing(HTTPConnection(address)) as connection:
                connection.request("POST", f"/api/{route}", json.dumps(fields))
                return json.load(connection.getresponse())

        yield post
        server.kill()


def command(question, game, fields):
    words = [question, game, "--json"]
    for name, value in fields.items():
        flag = [] if name == "position" else ["--" + name.replace("_", "-")]
        words += flag if value is True else [*flag, str(value)]
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, check=False)


def python(question, game, fields):
    keywords = {"from_" if name == "from" else name: value for name, value in fields.items()}
    if keywords.pop("no_shortcuts", False):
        keywords["shortcuts"] = False
    position = [keywords.pop("position")] if "position" in keywords else []
    return getattr(sprague.game(game), question)(*position, **keywords)


@pytest.mark.parametrize(("question", "game", "fields"), QUESTIONS)
def test_the_front_ends_agree(post, question, game, fields):
    expected = json.loads(command(question, game, fields).stdout)
    assert post(question, {"game": game, **fields}) == expected
    report = python(question, game, fields)
    assert report == type(report)(expected)


def test_each_words_a_remedy_in_its_own_terms(post):
    fields = {"to": "10^9", "memory": "1MB"}
    assert "--memory SIZE" in command("values", "nim", fields).stderr
    assert "`memory`" in post("values", {"game": "nim", **fields})["error"]["help"]
    with pytest.raises(sprague.LimitError, match="`memory=`"):
        python("values", "nim", fields)


def test_a_keyword_that_would_be_ignored_is_refused(tmp_path):
    nim = sprague.game("nim")
    for keyword, ask in [
        ("checkpoint", lambda: nim.losing(3, checkpoint=tmp_path / "saved")),
        ("certificate", lambda: nim.values(3, certificate=tmp_path / "proof")),
        ("remoteness", lambda: nim.moves(3, remoteness=True)),
        ("misere", lambda: sprague.process("matching", 10, misere=True)),
        ("shortcuts", lambda: sprague.process("matching", 10, shortcuts=False)),
    ]:
        with pytest.raises(sprague.InputError, match=f"`{keyword}=.* does not apply"):
            ask()
    idle = {"checkpoint": None, "remoteness": False, "max_moves": 1, "value_only": True}
    assert list(nim.values(2, **idle)) == [0, 1, 2]
