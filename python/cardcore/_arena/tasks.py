"""Spreads an arena's deals over an executor, and hands them back in order."""

import os
import secrets
import tempfile
import time
import traceback
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from cardcore._arena.scheduler import DEALS_IN_STEP, Outcome, play
from cardcore._arena.settings import Settings
from cardcore._arena.turns import PlayerError
from cardcore._basics.waiting import result_of

IN_FLIGHT = 128
# Long enough to hide the cost of sending a task, and short enough to stop soon when asked.
_TASK_SECONDS = 0.05
_MOST_DEALS_IN_TASK = 250
_TASKS_FOR_EACH_PROCESS = 4
_FIRST_WINDOW = 4
_SECONDS_BETWEEN_CHECKS = 0.01
_SECONDS_BETWEEN_TASKS = 1.0


class _WorkerTraceback(Exception):
    """The text of a traceback from another process."""


class _Failure:
    """Carries a `PlayerError` from a worker. Its cause may not pickle, so that travels as text."""

    def __init__(self, error: PlayerError) -> None:
        self.error = error

    def __getstate__(self) -> tuple[Any, ...]:
        error = self.error
        text = "".join(traceback.format_exception(error.__cause__ or error))
        return text, str(error), error.name, error.index, error.seat, error.record

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.error = PlayerError(*state[1:])
        self.error.__cause__ = _WorkerTraceback(f"\n{state[0]}")


# The finished deals, the seconds that they took, and what stopped the next one.
_TaskResult = tuple[list[Outcome], float, _Failure | None]
_Task = Future[_TaskResult]


def outcomes_of(
    settings: Settings, numbers: range, executor: Executor | None, in_flight: int = IN_FLIGHT
) -> Generator[Outcome, None, None]:
    """Yield these deals in order. Closing the generator stops the work on the others."""
    try:
        if executor is None:
            yield from play(settings, numbers)
        else:
            yield from _spread(settings, numbers, executor, in_flight)
    finally:
        _release_processes(settings, 0)


def _release_processes(settings: Settings, seconds: float) -> None:
    for player in settings.resolved:
        if player.release:
            player.release(seconds)


def _spread(
    settings: Settings, numbers: range, executor: Executor, in_flight: int
) -> Iterator[Outcome]:
    # Python 3.11's process pool can hang if a worker dies while it holds a cancelled task. So it
    # gets few tasks, and the token alone stops them.
    is_pool = isinstance(executor, ProcessPoolExecutor)
    workers = getattr(executor, "_max_workers", 0)
    if is_pool and workers:
        in_flight = min(in_flight, _TASKS_FOR_EACH_PROCESS * workers)
    # Slow start: each task carries the players, and the first go out before their best size is
    # known. Each finished task widens the window by one, which doubles it in each round.
    window = min(in_flight, max(_FIRST_WINDOW, workers))
    token = _CancelToken()
    pending: deque[_Task] = deque()
    is_in_step = settings.is_in_step
    size = DEALS_IN_STEP if is_in_step else 1
    try:
        while pending or numbers:
            if numbers and len(pending) < window and not (pending and pending[0].done()):
                try:
                    pending.append(executor.submit(play_deals, settings, numbers[:size], token))
                except BrokenExecutor:
                    if not (pending and pending[0].done()):
                        raise
                else:
                    numbers = numbers[size:]
                continue
            # Taking them in order makes even the first failure independent of the split.
            outcomes, seconds, failure = result_of(pending[0])
            pending.popleft()
            window = min(in_flight, window + 1)
            if not is_in_step:
                fitting = int(_TASK_SECONDS * len(outcomes) / max(seconds, 1e-6))
                size = max(1, min(fitting, _MOST_DEALS_IN_TASK))
            yield from outcomes
            if failure is not None:
                raise failure.error
    finally:
        token.cancel([task for task in pending if is_pool or not task.cancel()])


def play_deals(settings: Settings, numbers: range, token: "_CancelToken") -> _TaskResult:
    """A worker's task."""
    start = next_check = time.perf_counter()

    def check() -> None:
        nonlocal next_check
        if (now := time.perf_counter()) >= next_check:
            next_check = now + _SECONDS_BETWEEN_CHECKS
            if token.is_cancelled:
                raise CancelledError

    finished: list[Outcome] = []
    failure = None
    try:
        finished.extend(play(settings, numbers, check))
    except PlayerError as error:
        failure = _Failure(error)
    finally:
        goes_on = len(finished) == len(numbers) and not token.is_cancelled
        _release_processes(settings, _SECONDS_BETWEEN_TASKS if goes_on else 0)
    return finished, time.perf_counter() - start, failure


class _CancelToken:
    """An empty file that tells the threads and processes of this machine to drop a run's tasks.

    Its name is new for each run. So are the tasks, then, and an executor that remembers results by
    their arguments, as Dask does, cannot answer with those of an earlier run.
    """

    def __init__(self) -> None:
        folder = os.devnull  # where no file can be, so that tasks run to their ends
        with suppress(OSError):
            folder = tempfile.gettempdir()
        self._path = os.path.join(folder, f"cardcore-stop-{secrets.token_hex(16)}")

    @property
    def is_cancelled(self) -> bool:
        return os.path.exists(self._path)

    def cancel(self, tasks: list[_Task]) -> None:
        """Make the file, and remove it when the last of the tasks has ended."""
        running = {task for task in tasks if not task.done()}

        def on_end(task: _Task) -> None:
            running.discard(task)
            if not running:
                with suppress(OSError):
                    os.unlink(self._path)

        if running:
            with suppress(OSError):
                open(self._path, "xb").close()
        for task in list(running):
            task.add_done_callback(on_end)
