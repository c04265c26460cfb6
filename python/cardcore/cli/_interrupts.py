"""Lets Ctrl-C stop the work of a command, but never the saving of it."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Interrupts:
    """In its block Ctrl-C, `kill` and a closed terminal wait until `allowed()` lets them in."""

    def __init__(self) -> None:
        self._is_allowed = self.has_come = False
        self._handlers: dict[int, Any] = {}

    def __enter__(self) -> Self:
        if threading.current_thread() is threading.main_thread():
            for number in _SIGNALS:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._handlers[number] = signal.signal(number, self._on_signal)
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """Raise `KeyboardInterrupt` for a signal that has come, or comes in this block."""
        try:
            self._is_allowed = True
            if self.has_come:
                raise KeyboardInterrupt
            yield
        finally:
            self._is_allowed = False

    def _on_signal(self, *_: object) -> None:
        self.has_come = True
        if self._is_allowed:
            self._is_allowed = False
            raise KeyboardInterrupt
