"""Surveys of whole families, on local threads or on a Dask cluster."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Any

from . import _native
from ._numbers import Number, optional_whole, seconds
from ._options import Options, calling
from ._report import Report, receive

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Survey(Report):
    """How the games of a survey came out, with one of its `records` for each."""

    games: int
    proved: int
    conjectured: int
    no_period: int
    cut_short: int
    failed: int
    pending: int
    records: list[Report]
    _table = "records"


def survey(
    family: str | Iterable[str],
    to: Number | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    each: float | None = None,
    client: Any = None,
    **options: Unpack[Options],
) -> Survey:
    """Finds the periods, or with `misere=True` the quotients, of a family such as `"0.???"`.

    With `output`, each game's line goes to that file, and the survey resumes from it. `each` is the
    time for one game, in seconds. With a Dask `client`, the games run on its workers.
    """
    families = [family] if isinstance(family, str) else list(family)
    last, each = optional_whole(to), None if each is None else seconds(each, "each")
    with (
        calling(options, "survey") as call,
        closing(_native.Survey(families, last, each, output, call)) as run,
    ):
        if client is None:
            answer = run.run(call)
        else:
            from ._cluster import run_on_cluster

            answer = run_on_cluster(client, run, call, last, each, options)
        return receive(Survey, answer, records=[Report(json.loads(line)) for line in run.lines()])
