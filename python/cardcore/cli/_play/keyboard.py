"""Reads the person's lines, with or without a time limit: from a terminal, a pipe or a file."""

import io
import sys
import threading
import time
from collections.abc import Sequence
from queue import Empty, SimpleQueue
from typing import Any, Protocol

from cardcore._basics.waiting import next_in

_LONGEST_LINE = 2**16


class Keyboard(Protocol):
    is_terminal: bool

    def read_line(self, deadline: float | None, completions: Sequence[str]) -> str | None:
        """Return a line, or None at the deadline (of `time.monotonic`). Raises `EOFError`."""

    def discard(self) -> bool:
        """Drop what has been typed, and return whether its last line was unfinished."""


def open_keyboard(prompt: str) -> Keyboard:
    is_terminal = sys.stdin is not None and sys.stdin.isatty()
    if sys.platform == "win32" and is_terminal:
        from cardcore._basics.windows import is_console

        is_terminal = is_console(sys.stdin.fileno())
    if not is_terminal:
        return PipedInput()
    from cardcore.cli._play.line_editor import LineEditor

    return LineEditor(prompt)


class PipedInput:
    """`readline` has no time limit, so a thread calls it."""

    is_terminal = False

    def __init__(self) -> None:
        stream = sys.stdin or io.StringIO()
        self._encoding = stream.encoding or "utf-8"
        # Python aborts at exit if a thread still waits in a buffered stream.
        self._stream: Any = getattr(getattr(stream, "buffer", None), "raw", stream)
        self._lines: SimpleQueue[bytes | str | BaseException] = SimpleQueue()
        self._is_reading = False

    def read_line(self, deadline: float | None, completions: Sequence[str] = ()) -> str | None:
        if not self._is_reading:
            self._is_reading = True
            threading.Thread(target=self._read, daemon=True).start()
        try:
            line = next_in(self._lines, None if deadline is None else deadline - time.monotonic())
        except Empty:
            return None
        self._is_reading = False
        if isinstance(line, BaseException):
            raise line
        if not line:
            raise EOFError
        text = line if isinstance(line, str) else line.decode(self._encoding, "replace")
        return text.lstrip("\ufeff").strip()

    def discard(self) -> bool:
        if self._is_reading:
            self.read_line(time.monotonic())
        return False

    def _read(self) -> None:
        try:
            self._lines.put(self._stream.readline(_LONGEST_LINE))
        except BaseException as error:
            self._lines.put(error)
