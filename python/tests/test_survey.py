import csv
import json
import os
import signal
from pathlib import Path

import pytest
import sprague
from distributed import Client, LocalCluster


def lines(path):
    return sorted(path.read_text().splitlines())


def test_a_survey_resumes_and_agrees_with_the_published_periods(tmp_path):
    path = tmp_path / "results.jsonl"
    sprague.survey("0.0??", 8000, output=path)
    survey = sprague.survey("0.???", 8000, output=path)
    found = {line["game"]: line for line in map(json.loads, lines(path))}
    assert len(lines(path)) == len(found) == len(survey.to_pandas()) == 512
    assert (found["0.770"]["period"], found["0.770"]["preperiod"]) == (12, 71)
    if data := os.environ.get("SPRAGUE_DATA"):
        table = (Path(data) / "published/octal-periods.tsv").read_text().splitlines()
        for row in csv.DictReader(table, delimiter="\t"):
            known = int(row["period"]), int(row["preperiod"])
            if line := found.get(row["code"].ljust(5, "0")):
                expected = known if 2 * sum(known) + 3 <= 8000 else (None, None)
                assert (line["period"], line["preperiod"]) == expected, row


def test_a_misere_survey_finds_quotients():
    records = sprague.survey(["0.75", "0.77"], misere=True, each=60).records
    assert [record.order for record in records] == [8, 40]


@pytest.fixture
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, processes=True, **settings) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_a_cluster_that_loses_a_worker_writes_the_lines_of_a_local_run(client, tmp_path):
    family, local, spread = ["0.1??", "0.00?"], tmp_path / "a", tmp_path / "b"
    victim, killed_at = next(iter(client.run(os.getpid).values())), []

    def kill_one(progress):
        if not killed_at:
            killed_at.append(progress.done)
            os.kill(victim, signal.SIGKILL)

    sprague.survey(family, 20000, output=local)
    survey = sprague.survey(family, 20000, output=spread, client=client, progress=kill_one)
    assert killed_at[0] < survey.games == 72
    assert lines(spread) == lines(local)


def test_a_cluster_gives_hard_games_all_the_time_allowed(client):
    record = sprague.survey("0.007", 10**9, each=0.5, client=client).records[0]
    assert "0.5 s" in record.stopped
    with pytest.raises(sprague.LimitError) as caught:
        sprague.survey("0.007", 10**9, client=client, timeout=0.2)
    assert caught.value.partial.pending == 1
