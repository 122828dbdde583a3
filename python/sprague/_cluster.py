"""A survey on Dask.

Most games of a family take a millisecond and a few take hours, and nobody knows which beforehand.
So all start in large batches with little time each. A game that needs more goes on to the next
stage, in a smaller batch with eight times as long. The last stage has the survey's own limit, so
the lines are those of a local run, and the time lost on the way is a small part of the whole.

Only the client writes the file. Dask repeats the tasks of a lost worker, and gives up on one that
has been on several. That says little about any one game, so those games are only suspects. Once the
rest are done, each suspect has a worker to itself, and only the deaths there count against it.
"""

from __future__ import annotations

import asyncio
import json
import logging
import math
import time
from collections import Counter, deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from distributed import KilledWorker

from . import _native
from ._errors import LimitError
from ._options import Options, Progress, listening, settings_of
from ._report import Answer
from ._worker import Question, examine

_Stage = tuple[float | None, int]
"""The seconds for each game, and the games in a batch."""

_STAGES = [(0.05, 32), (0.4, 4), (3.2, 1), (25.0, 1)]
_DEATHS = 3
"""How many workers must die under a suspect, since one may just have reached its wall time."""
_ROLL_CALL = 0.25
"""The seconds between looks at which workers there are."""
_WAITING = "waiting for workers"


class _Task(NamedTuple):
    future: Any
    games: list[str]
    stage: int
    worker: str | None
    """The worker that a suspect has to itself."""


class _Dispatcher:
    """Hands out the pending games, and gives the survey their lines."""

    def __init__(
        self,
        client: Any,
        survey: _native.Survey,
        call: _native.Call,
        stages: list[_Stage],
        question: Question,
    ) -> None:
        self._client, self._survey, self._call = client, survey, call
        self._stages, self._question = stages, question
        self._queues = [deque(survey.pending()), *(deque[str]() for _ in stages[1:])]
        self._suspects: deque[tuple[str, int]] = deque()
        self._deaths: Counter[str] = Counter()
        self._running: dict[Future[Any], _Task] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()
        self._next_roll_call = -math.inf
        self.workers: dict[str, int] = {}
        self.done, self.total = 0, len(self._queues[0])

    def step(self) -> None:
        """Keeps the workers busy, and waits a moment for one result."""
        if time.monotonic() >= self._next_roll_call:
            self._call_roll()
        self._submit_batches()
        self._submit_suspects()
        with suppress(Empty):
            result = self._finished.get(timeout=0.05)
            if result in self._running:
                self._collect(self._running.pop(result), result)

    def close(self) -> None:
        """Stops the tasks that are left."""
        self._cancel(list(self._running))

    def _cancel(self, results: list[Future[Any]]) -> None:
        futures = [self._running.pop(result).future for result in results]
        if futures and self._client.status == "running":
            self._client.cancel(futures)

    def _call_roll(self) -> None:
        self.workers = self._client.nthreads()
        self._next_roll_call = time.monotonic() + _ROLL_CALL
        for result, task in list(self._running.items()):
            if task.worker is not None and task.worker not in self.workers and not result.done():
                self._cancel([result])
                self._note_death(task)

    def _submit_batches(self) -> None:
        # Submitting millions of games at once would swamp the scheduler, and outlast a time limit.
        most = 64 + 8 * sum(self.workers.values())
        for stage, queue in enumerate(self._queues):
            while queue and len(self._running) < most:
                size = min(self._stages[stage][1], len(queue))
                self._submit([queue.popleft() for _ in range(size)], stage)

    def _submit_suspects(self) -> None:
        if not self._suspects:
            return
        taken = {task.worker for task in self._running.values()}
        if None in taken:
            return
        if self.workers.keys() - taken:
            # A worker that the last suspect killed must not count against the next.
            self._call_roll()
        for worker in self.workers.keys() - taken:
            if self._suspects:
                game, stage = self._suspects.popleft()
                self._submit([game], stage, worker)
        if not self._running:
            # An adaptive cluster starts a worker only if some task waits for one.
            self._submit([], 0)

    def _submit(self, games: list[str], stage: int, worker: str | None = None) -> None:
        arguments = games, self._stages[stage][0], self._question
        future = self._client.submit(
            examine, *arguments, pure=False, priority=-stage, workers=worker
        )

        # A finished task's result can be lost with its worker, so even fetching must not block.
        async def fetch() -> Any:
            return await self._client.gather(future, asynchronous=True)

        result = asyncio.run_coroutine_threadsafe(fetch(), self._client.loop.asyncio_loop)
        self._running[result] = _Task(future, games, stage, worker)
        result.add_done_callback(self._finished.put)

    def _collect(self, task: _Task, result: Future[Any]) -> None:
        try:
            lines = result.result()
        except KilledWorker:
            if task.worker is None:
                self._suspects.extend((game, task.stage) for game in task.games)
            else:
                self._note_death(task)
            return
        for game in task.games:
            if game not in lines:
                self._repeat(game, task.stage, task)
            elif lines[game] is None:
                self._fail(game, "the engine failed")
            elif task.stage + 1 < len(self._stages) and _wants_more_time(lines[game]):
                self._repeat(game, task.stage + 1, task)
            else:
                self._survey.add(lines[game])
                self.done += 1

    def _repeat(self, game: str, stage: int, last: _Task) -> None:
        if last.worker is None:
            self._queues[stage].append(game)
        else:
            self._suspects.append((game, stage))

    def _note_death(self, task: _Task) -> None:
        [game] = task.games
        self._deaths[game] += 1
        if self._deaths[game] < _DEATHS:
            self._repeat(game, task.stage, task)
        else:
            self._fail(
                game,
                f"its worker died {_DEATHS} times while running this game alone; "
                "memory= and each= must fit within a worker's memory and wall time",
            )

    def _fail(self, game: str, cause: str) -> None:
        self._survey.add_failure(game, cause, self._call)
        self.done += 1


def _wants_more_time(line: str) -> bool:
    record = json.loads(line)
    return "stopped" in record or record["basis"] == "conjectured"


class _WaitingNotice:
    """Where nothing shows progress, logs each spell without workers that is not a mere restart."""

    def __init__(self) -> None:
        self._due = time.monotonic() + 2

    def __call__(self, progress: Progress) -> None:
        if progress.detail != _WAITING:
            self._due = time.monotonic() + 2
        elif time.monotonic() >= self._due:
            logging.getLogger("sprague").warning("survey: %s", progress)
            self._due = math.inf


# About how long a game runs under its default limit on steps. It only sizes the batches.
_USUAL_SECONDS = 2.0


def _stages(each: float | None, is_bounded: bool) -> list[_Stage]:
    longest = each if each is not None else math.inf if is_bounded else _USUAL_SECONDS
    shorter: list[_Stage] = [stage for stage in _STAGES if stage[0] < longest]
    return [*shorter, (each, 1 if shorter else _STAGES[0][1])]


def run_on_cluster(
    client: Any,
    survey: _native.Survey,
    call: _native.Call,
    to: int | str | None,
    each: float | None,
    options: Options,
) -> Answer:
    """Examines the pending games on the client's workers, and adds their lines to the survey."""
    settings = settings_of(options)
    timeout = settings.get("timeout")
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    stages = _stages(each, is_bounded=to is not None and not settings.get("misere"))
    question = Question(to, {**settings, "question": "survey", "threads": 1, "timeout": None})
    with (
        closing(_Dispatcher(client, survey, call, stages, question)) as games,
        listening(options) as listener,
    ):
        show: Callable[[Progress], object] | None = listener
        if show is None and options.get("progress", True):
            show = _WaitingNotice()
        while games.done < games.total and time.monotonic() < deadline:
            games.step()
            if show is not None:
                show(Progress("games", games.done, games.total, "" if games.workers else _WAITING))
    late = (
        LimitError(f"the time limit of {timeout:g} s was reached") if timeout is not None else None
    )
    return *survey.summary()[:2], late if games.done < games.total else None
