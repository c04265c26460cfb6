"""The process pool behind --jobs."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from cardcore._bindings.exits import exit_with_process
from cardcore.cli import _signals as signals

_SECONDS_TO_FINISH = 1.0
_MOST_JOBS_ON_WINDOWS = 61  # Python's pool takes no more there

_Result = TypeVar("_Result")


class _SignalBlockingPool(ProcessPoolExecutor):
    """Its workers never see Ctrl-C, to which each would answer with a traceback."""

    def submit(self, fn: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        # Workers start here, and inherit the mask. Another thread may still take a signal, which
        # must not leave one half started.
        with signals.held(), _terminal_signals_blocked():
            future = super().submit(fn, *args, **kwargs)
        signals.check()
        return future


if sys.platform == "win32":
    from cardcore._basics.windows import ctrl_c_ignored as _terminal_signals_blocked
else:

    @contextmanager
    def _terminal_signals_blocked() -> Iterator[None]:
        """A process that starts in this block hears neither Ctrl-C nor a closed terminal."""
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, signal.SIG_IGN)
    # The pool ends its workers with this, even those that are too busy to run a Python handler.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None
    threading.Thread(target=exit_with_process, args=(parent.sentinel,), daemon=True).start()


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """Yield a pool, or None for one job. No worker outlives the block, or this process."""
    if jobs == 1:
        yield None
        return
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_JOBS_ON_WINDOWS)
    others = multiprocessing.active_children()
    # A fork would copy the locks of the progress bar's thread, and of any player's.
    with _terminal_signals_blocked():  # multiprocessing starts a helper of its own here
        pool = _SignalBlockingPool(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    finally:
        ours = [child for child in multiprocessing.active_children() if child not in others]
        killer = threading.Timer(_SECONDS_TO_FINISH, _kill, [ours])
        killer.start()
        pool.shutdown()
        killer.cancel()


def _kill(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.kill()
