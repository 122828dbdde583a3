import csv
import json
import os
from pathlib import Path

import sprague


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
