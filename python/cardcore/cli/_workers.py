"""The process pool behind --jobs."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any, TypeVar

from cardcore.cli._interrupts import Interrupts

_SECONDS_TO_FINISH = 1.0

_Result = TypeVar("_Result")


class _DeafPool(ProcessPoolExecutor):
    """Its workers never see Ctrl-C, to which each would answer with a traceback."""

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        # Workers start here, and inherit the mask. Another thread may still take a signal, which
        # must not leave one half started.
        with Interrupts() as held:
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            try:
                future = super().submit(fn, *args, **kwargs)
            finally:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        if held.has_come:
            raise KeyboardInterrupt
        return future


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """Yield a pool, or None for one job. No worker outlives the block, even in a stuck player."""
    if jobs == 1:
        yield None
        return
    others = multiprocessing.active_children()
    # A fork would copy the locks of the progress bar's thread, and of any player's.
    pool = _DeafPool(jobs, multiprocessing.get_context("spawn"))
    try:
        yield pool
    finally:
        ours = [child for child in multiprocessing.active_children() if child not in others]
        pool.shutdown(wait=False, cancel_futures=True)
        deadline = time.monotonic() + _SECONDS_TO_FINISH
        for worker in ours:
            if not wait([worker.sentinel], max(0, deadline - time.monotonic())):
                worker.kill()
