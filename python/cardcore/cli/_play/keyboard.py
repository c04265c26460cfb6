"""Reads lines from a terminal, a pipe or a file, with or without a time limit."""

import io
import os
import select
import sys
import termios
import time
from contextlib import suppress

_LONGEST_LINE = 4096


class Keyboard:
    """Keeps a buffer of its own, since `select` cannot see into that of `sys.stdin`."""

    def __init__(self) -> None:
        self._stream = sys.stdin or io.StringIO()
        self._encoding = self._stream.encoding or "utf-8"
        self._descriptor: int | None = None
        with suppress(OSError, ValueError):
            self._descriptor = self._stream.fileno()
        self.is_terminal = self._descriptor is not None and os.isatty(self._descriptor)
        self._buffer = b""
        self._has_ended = False

    def read_line(self, deadline: float | None = None) -> str | None:
        """Return a line, or None at the deadline (of `time.monotonic`). Raises `EOFError`."""
        while b"\n" not in self._buffer and not self._has_ended:
            wait = None if deadline is None else max(0, deadline - time.monotonic())
            if wait == 0 or (data := self._read(wait)) is None:
                return None
            self._has_ended = not data
            self._buffer = self._buffer[:_LONGEST_LINE] + data
        if not self._buffer:
            raise EOFError
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode(self._encoding, "replace").lstrip("\ufeff").strip()

    def discard(self) -> bool:
        """Drop all that has been typed, and return whether its last line was unfinished."""
        typed, self._buffer = self._buffer, b""
        if self.is_terminal and self._descriptor is not None:
            # A terminal holds an unfinished line back, unless line editing is off.
            with suppress(termios.error):
                editing = termios.tcgetattr(self._descriptor)
                raw = termios.tcgetattr(self._descriptor)
                raw[3] &= ~termios.ICANON
                raw[6][termios.VMIN], raw[6][termios.VTIME] = 0, 0
                try:
                    termios.tcsetattr(self._descriptor, termios.TCSANOW, raw)
                    typed += self._read(0) or b""
                finally:
                    termios.tcsetattr(self._descriptor, termios.TCSAFLUSH, editing)
        else:
            typed += self._read(0) or b""
        return bool(typed) and not typed.endswith(b"\n")

    def _read(self, wait: float | None) -> bytes | None:
        if self._descriptor is None:
            return self._stream.readline().encode(self._encoding, "replace")
        if not select.select([self._descriptor], [], [], wait)[0]:
            return None
        return os.read(self._descriptor, _LONGEST_LINE)
