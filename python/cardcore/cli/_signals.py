"""One rule for Ctrl-C, `kill` and a closed terminal, in every command.

The first signal raises `KeyboardInterrupt`. The second ends the process, whatever it is doing.
A command that has something to keep says where the first may come in:

    with signals.held():
        with suppress(KeyboardInterrupt), signals.allowed():
            work()
        save()
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from cardcore._basics.launch import INTERRUPTED, STOP_SIGNALS
from cardcore._bindings.exits import exit_at_second_signal, forget_signals

_caught: list[int] = []
_has_come = _is_allowed = _is_over = False


@contextmanager
def caught(for_good: bool) -> Iterator[None]:
    """Keep the rule in this block, where a signal is held until it is `allowed`.

    With `for_good` the process has nothing left to save after it, and any signal ends it.
    """
    global _has_come, _is_over
    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    if threading.current_thread() is threading.main_thread():
        _caught.extend(
            number for number, old in before.items() if old not in (signal.SIG_IGN, None)
        )
    try:
        catch_again()
        yield
    finally:
        _is_over = for_good
        if not for_good:
            while _caught:
                number = _caught.pop()
                signal.signal(number, before[number])
            forget_signals()
            _has_come = False


def catch_again() -> None:
    """Take the signals back from a module that has set handlers of its own."""
    for number in _caught:
        signal.signal(number, _on_signal)
        exit_at_second_signal(number, INTERRUPTED)


def held() -> AbstractContextManager[None]:
    """In this block the first signal is only recorded."""
    return _letting_in(False)


def allowed() -> AbstractContextManager[None]:
    """Raise `KeyboardInterrupt` for a signal that has come, or comes in this block."""
    return _letting_in(True)


def has_come() -> bool:
    return _has_come


def check() -> None:
    """Raise `KeyboardInterrupt` if a signal has come, and is not being held."""
    if _has_come and _is_allowed:
        raise KeyboardInterrupt


@contextmanager
def _letting_in(is_allowed: bool) -> Iterator[None]:
    global _is_allowed, _has_come
    before = _is_allowed
    try:
        _is_allowed = is_allowed
        check()
        yield
    except KeyboardInterrupt:  # one that a player raises counts as a signal too
        _has_come = True
        raise
    finally:
        _is_allowed = before


def _on_signal(*_: object) -> None:
    global _has_come
    if _is_over:
        os._exit(INTERRUPTED)
    _has_come = True
    check()
