"""Ctrl-C ends a wait, whichever thread the system gives the signal to."""

import signal
import threading
from concurrent.futures import Future
from queue import SimpleQueue

import pytest

from cardcore._basics.waiting import next_in, result_of


@pytest.mark.parametrize("kind", ["future", "queue"])
def test_a_signal_that_another_thread_takes_ends_the_wait(kind):
    future, queue, has_ended = Future(), SimpleQueue(), threading.Event()

    def signal_and_give_up():
        signal.raise_signal(signal.SIGINT)
        if not has_ended.wait(10):
            future.set_result(None)
            queue.put(None)

    other = threading.Timer(0.2, signal_and_give_up)
    with pytest.raises(KeyboardInterrupt):
        other.start()
        result_of(future) if kind == "future" else next_in(queue, None)
    has_ended.set()
    other.join()
    assert not future.done()
