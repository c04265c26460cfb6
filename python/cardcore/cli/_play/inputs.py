"""Standard input as each system offers it: reads with a time limit, and what was typed ahead."""

import os
import sys
import time
from contextlib import suppress

LONGEST_LINE = 4096

if sys.platform != "win32":
    import select
    import termios

    class Input:
        def __init__(self, descriptor: int, encoding: str) -> None:
            self._descriptor = descriptor
            self.is_terminal = os.isatty(descriptor)

        def read(self, seconds: float | None) -> bytes | None:
            """Return what has come, b"" at the end, or None when the time is up."""
            if not select.select([self._descriptor], [], [], seconds)[0]:
                return None
            return os.read(self._descriptor, LONGEST_LINE)

        def take_typed(self) -> bytes:
            """Return all that waits, an unfinished line too."""
            if not self.is_terminal:
                return self.read(0) or b""
            typed = None
            # A terminal holds an unfinished line back, unless line editing is off.
            with suppress(termios.error):
                editing = termios.tcgetattr(self._descriptor)
                raw = termios.tcgetattr(self._descriptor)
                raw[3] &= ~termios.ICANON
                raw[6][termios.VMIN], raw[6][termios.VTIME] = 0, 0
                try:
                    termios.tcsetattr(self._descriptor, termios.TCSANOW, raw)
                    typed = self.read(0)
                finally:
                    termios.tcsetattr(self._descriptor, termios.TCSAFLUSH, editing)
            return typed or b""

else:
    import msvcrt

    from cardcore._basics import windows

    _SECONDS_BETWEEN_LOOKS = 0.01
    _CTRL_D, _CTRL_Z, _ESCAPE = "\x04", "\x1a", "\x1b"

    class Input:
        """Edits a console's lines itself, since the console's own editing has no time limit."""

        def __init__(self, descriptor: int, encoding: str) -> None:
            self._descriptor, self._encoding = descriptor, encoding
            self.is_terminal = windows.is_console(descriptor)
            self._line = ""

        def read(self, seconds: float | None) -> bytes | None:
            start = time.monotonic()
            while (data := self._poll()) is None:
                if seconds is not None and time.monotonic() - start >= seconds:
                    break
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            return data

        def take_typed(self) -> bytes:
            typed = b""
            while self.is_terminal and (line := self._poll()):
                typed += line
            return typed + self._take_line() if self.is_terminal else self.read(0) or b""

        def _poll(self) -> bytes | None:
            if self.is_terminal:
                return self._edit()
            if windows.is_empty_pipe(self._descriptor):
                return None
            return os.read(self._descriptor, LONGEST_LINE)

        def _edit(self) -> bytes | None:
            for key in windows.typed_keys(self._descriptor):
                if key in "\r\n":
                    _echo("\r\n")
                    return self._take_line() + b"\n"
                if key in (_CTRL_D, _CTRL_Z) and not self._line:
                    return b""
                if key in ("\b", _ESCAPE):
                    kept = self._line[:-1] if key == "\b" else ""
                    _echo("\b \b" * (len(self._line) - len(kept)))
                    self._line = kept
                elif key.isprintable() and len(self._line) < LONGEST_LINE:
                    _echo(key)
                    self._line += key
            return None

        def _take_line(self) -> bytes:
            line, self._line = self._line, ""
            return line.encode(self._encoding, "replace")

    def _echo(text: str) -> None:
        for character in text:
            msvcrt.putwch(character)
