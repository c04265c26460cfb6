"""Spreads an arena's deals over an executor, and hands them back in order."""

import os
import secrets
import tempfile
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import suppress

from cardcore._arena.runner import DEALS_IN_STEP, Contest, Outcome
from cardcore._arena.turns import PlayerError
from cardcore._basics.waiting import result_of

IN_FLIGHT = 128
# Long enough to hide the cost of sending a task, and short enough to stop soon when asked.
_TASK_SECONDS = 0.05
_MOST_DEALS_IN_TASK = 250
_TASKS_FOR_EACH_PROCESS = 4
_SECONDS_BETWEEN_LOOKS = 0.01
_SECONDS_BETWEEN_TASKS = 1.0

_Task = Future[tuple[list[Outcome], float]]


def outcomes_of(
    contest: Contest, numbers: range, executor: Executor | None, in_flight: int = IN_FLIGHT
) -> Generator[Outcome, None, None]:
    """Yield these deals in order. Closing the generator stops the work on the others."""
    try:
        if executor is None:
            yield from contest.play(numbers)
        else:
            yield from _spread(contest, numbers, executor, in_flight)
    finally:
        contest.rest(0)


def _spread(
    contest: Contest, numbers: range, executor: Executor, in_flight: int
) -> Iterator[Outcome]:
    # Python 3.11's process pool can hang if a worker dies while it holds a cancelled task. So it
    # gets few tasks, and the sign alone stops them.
    is_pool = isinstance(executor, ProcessPoolExecutor)
    if is_pool:
        processes = getattr(executor, "_max_workers", in_flight)
        in_flight = min(in_flight, _TASKS_FOR_EACH_PROCESS * processes)
    sign = _StopSign()
    pending: deque[_Task] = deque()
    is_in_step = contest.is_in_step
    size = DEALS_IN_STEP if is_in_step else 1
    try:
        while pending or numbers:
            if numbers and len(pending) < in_flight and not (pending and pending[0].done()):
                try:
                    pending.append(executor.submit(play_deals, contest, numbers[:size], sign))
                except BrokenExecutor:
                    if not (pending and pending[0].done()):
                        raise
                else:
                    numbers = numbers[size:]
                continue
            # Taking them in order makes even the first failure independent of the split.
            try:
                outcomes, seconds = result_of(pending[0])
            except PlayerError as error:
                yield from vars(error).pop("_finished", ())
                raise
            pending.popleft()
            if not is_in_step:
                fitting = int(_TASK_SECONDS * len(outcomes) / max(seconds, 1e-6))
                size = max(1, min(fitting, _MOST_DEALS_IN_TASK))
            yield from outcomes
    finally:
        sign.show_to([task for task in pending if is_pool or not task.cancel()])


def play_deals(contest: Contest, numbers: range, sign: "_StopSign") -> tuple[list[Outcome], float]:
    """A worker's task. It also returns the seconds that it took, to size the next ones."""
    start = next_look = time.perf_counter()

    def check() -> None:
        nonlocal next_look
        if (now := time.perf_counter()) >= next_look:
            next_look = now + _SECONDS_BETWEEN_LOOKS
            if sign.is_shown:
                raise CancelledError

    finished: list[Outcome] = []
    try:
        finished.extend(contest.play(numbers, check))
    except PlayerError as error:
        vars(error)["_finished"] = finished
        raise
    finally:
        goes_on = len(finished) == len(numbers) and not sign.is_shown
        contest.rest(_SECONDS_BETWEEN_TASKS if goes_on else 0)
    return finished, time.perf_counter() - start


class _StopSign:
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
    def is_shown(self) -> bool:
        return os.path.exists(self._path)

    def show_to(self, tasks: list[_Task]) -> None:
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
