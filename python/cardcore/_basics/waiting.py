"""Waits that answer Ctrl-C.

A plain wait for a lock, a queue or a future never does on Windows. Elsewhere it misses a signal
that another thread takes, or that comes just before the wait.
"""

import math
import time
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

_SECONDS_DEAF = 0.05

_Result = TypeVar("_Result")


def next_in(queue: SimpleQueue[_Result], seconds: float | None) -> _Result:
    """Raise `Empty` when the time is up."""
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > _SECONDS_DEAF:
        with suppress(Empty):
            return queue.get(timeout=_SECONDS_DEAF)
    return queue.get(timeout=max(0, left))


def result_of(future: Future[_Result]) -> _Result:
    """A task may raise `TimeoutError` itself, so only `done` tells that it has ended."""
    while not future.done():
        with suppress(TimeoutError):
            return future.result(_SECONDS_DEAF)
    return future.result()
