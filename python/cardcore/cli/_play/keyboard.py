"""Reads lines from a terminal, a pipe or a file, with or without a time limit."""

import io
import sys
import time
from contextlib import suppress

from cardcore.cli._play.inputs import LONGEST_LINE, Input


class Keyboard:
    """Keeps a buffer of its own, since a wait for input cannot see into that of `sys.stdin`."""

    def __init__(self) -> None:
        self._stream = sys.stdin or io.StringIO()
        self._encoding = self._stream.encoding or "utf-8"
        self._input: Input | None = None
        with suppress(OSError, ValueError):
            self._input = Input(self._stream.fileno(), self._encoding)
        self.is_terminal = self._input is not None and self._input.is_terminal
        self._buffer = b""
        self._has_ended = False

    def read_line(self, deadline: float | None = None) -> str | None:
        """Return a line, or None at the deadline (of `time.monotonic`). Raises `EOFError`."""
        while b"\n" not in self._buffer and not self._has_ended:
            wait = None if deadline is None else max(0, deadline - time.monotonic())
            if wait == 0 or (data := self._read(wait)) is None:
                return None
            self._has_ended = not data
            self._buffer = self._buffer[:LONGEST_LINE] + data
        if not self._buffer:
            raise EOFError
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode(self._encoding, "replace").lstrip("\ufeff").strip()

    def discard(self) -> bool:
        """Drop all that has been typed, and return whether its last line was unfinished."""
        typed, self._buffer = self._buffer, b""
        typed += self._input.take_typed() if self._input else self._read(0) or b""
        return bool(typed) and not typed.endswith(b"\n")

    def _read(self, wait: float | None) -> bytes | None:
        if self._input is None:
            return self._stream.readline().encode(self._encoding, "replace")
        return self._input.read(wait)
