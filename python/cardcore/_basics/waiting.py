"""Waits that answer Ctrl-C. On Windows, a wait for a lock, a queue or a future does not."""

import math
import sys
import time
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

_SECONDS_DEAF = 0.05

_Result = TypeVar("_Result")


def next_in(queue: SimpleQueue[_Result], seconds: float | None) -> _Result:
    """Raise `Empty` when the time is up."""
    if sys.platform == "win32":
        deadline = math.inf if seconds is None else time.monotonic() + seconds
        while deadline - time.monotonic() > _SECONDS_DEAF:
            with suppress(Empty):
                return queue.get(timeout=_SECONDS_DEAF)
        seconds = max(0, deadline - time.monotonic())
    return queue.get(timeout=seconds)


def result_of(future: Future[_Result]) -> _Result:
    """A task may raise `TimeoutError` itself, so only `done` tells that it has ended."""
    while sys.platform == "win32" and not future.done():
        with suppress(TimeoutError):
            return future.result(_SECONDS_DEAF)
    return future.result()
