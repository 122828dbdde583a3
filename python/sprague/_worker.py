"""A survey's task on a Dask worker."""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import Any, NamedTuple

from distributed import get_worker

from . import _native


class Question(NamedTuple):
    """What is asked about every game, in plain types that any worker can unpickle."""

    to: int | str | None
    settings: dict[str, Any]


def examine(games: list[str], seconds: float | None, question: Question) -> dict[str, str | None]:
    """The line of each game, or None where the engine failed. A cancelled task leaves games out."""
    worker: Any = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    call = _native.Call(question.settings, None)
    ended, cancelled = threading.Event(), threading.Event()

    # Dask cannot stop a thread: it only marks the task, as it also does when the client is gone.
    def watch() -> None:
        while not ended.wait(0.05):
            if task.state == "cancelled":
                cancelled.set()
                call.cancel()

    threading.Thread(target=watch, daemon=True).start()
    lines: dict[str, str | None] = {}
    try:
        for game in games:
            line = None
            with suppress(RuntimeError):
                line = _native.Survey.examine(game, question.to, seconds, call)
            if cancelled.is_set():
                break
            lines[game] = line
    except KeyboardInterrupt:
        if not cancelled.is_set():
            raise
    finally:
        ended.set()
    return lines
