"""A survey on Dask.

Most games of a family take a millisecond and a few take hours, and nobody knows which beforehand.
So all start in large batches with little time each. A game that needs more goes on to the next
stage, in a smaller batch with eight times as long. The last stage has the survey's own limit, so
the lines are those of a local run, and the time lost on the way is a small part of the whole.

Only the client writes the file. Dask repeats the tasks of a lost worker, and the file takes each
game once.
"""

from __future__ import annotations

import json
import time
from typing import Any, SupportsIndex

from distributed import as_completed

from . import _native
from ._errors import LimitError
from ._options import Options, Progress, calling, listening
from ._report import Answer

_STAGES = [(0.05, 32), (0.4, 4), (3.2, 1), (25.0, 1)]
"""The seconds for each game, and the games in a batch."""


def _examine(
    games: list[str], to: SupportsIndex | str | None, seconds: float | None, options: Options
) -> list[str]:
    with calling(options) as call:
        return [_native.Survey.examine(game, to, seconds, call) for game in games]


def _wants_more_time(record: dict[str, Any]) -> bool:
    return "stopped" in record or record["basis"] == "conjectured"


def run_on_cluster(
    client: Any,
    survey: _native.Survey,
    to: SupportsIndex | str | None,
    each: float | None,
    options: Options,
) -> Answer:
    """Examines the pending games on the client's workers, and adds their lines to the survey."""
    is_bounded = to is not None and not options.get("misere")
    longest = each if each is not None else float("inf") if is_bounded else _native.SURVEY_SECONDS
    stages: list[tuple[float | None, int]] = [stage for stage in _STAGES if stage[0] < longest]
    stages.append((each, 1 if stages else _STAGES[0][1]))
    remote: Options = {**options, "threads": 1, "timeout": None, "progress": False}
    timeout, pending = options.get("timeout"), survey.pending()
    deadline = float("inf") if timeout is None else time.monotonic() + timeout
    running: dict[Any, int] = {}
    finished: Any = as_completed(loop=client.loop)

    def submit(games: list[str], stage: int) -> None:
        seconds, size = stages[stage]
        for start in range(0, len(games), size):
            batch = games[start : start + size]
            future = client.submit(
                _examine, batch, to, seconds, remote, pure=False, priority=-stage
            )
            running[future] = stage
            finished.add(future)

    def collect(future: Any) -> int:
        stage, harder, lines = running.pop(future), [], future.result()
        for line in lines:
            record = json.loads(line)
            if stage + 1 < len(stages) and _wants_more_time(record):
                harder.append(record["game"])
            else:
                survey.add(line)
        if harder:
            submit(harder, stage + 1)
        return len(lines) - len(harder)

    try:
        submit(pending, 0)
        with listening(options) as listener:
            done = 0
            while running and time.monotonic() < deadline:
                if not finished.has_ready():
                    time.sleep(0.02)
                    continue
                done += collect(next(finished))
                if listener is not None:
                    listener(Progress("games", done, len(pending), ""))
    finally:
        client.cancel(list(running))
    limit = LimitError(f"the time limit of {timeout} s was reached") if running else None
    return *survey.summary()[:2], limit
