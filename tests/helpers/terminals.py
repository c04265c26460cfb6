"""A command that reads from a terminal, at which the test types."""

import os
import queue
import subprocess
import sys
import threading
from contextlib import suppress

from processes import APART, COMMAND, HERE, IS_WINDOWS, PATIENCE


class Terminal:
    """A pseudo-terminal. On Windows it is a console for the keys and a pipe for the output."""

    def __init__(self, args, env):
        clean = {name: value for name, value in os.environ.items() if "COLOR" not in name}
        env = clean | {"TERM": "xterm", "COLUMNS": "100", "PYTHONIOENCODING": "utf-8"} | env
        if IS_WINDOWS:
            self._end, theirs = os.pipe()
            command = [sys.executable, "-u", HERE / "windows_console.py"]
            options = {"stdin": subprocess.PIPE, **APART}
        else:
            self._end, theirs = os.openpty()
            command, options = COMMAND, {"stdin": theirs}
        self.process = subprocess.Popen(
            [*command, *args], stdout=theirs, stderr=theirs, env=env, **options
        )
        os.close(theirs)
        self._unread, self._pieces = b"", queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with suppress(OSError):
            while piece := os.read(self._end, 4096):
                self._pieces.put(piece)
        self._pieces.put(b"")

    def type(self, text):
        os.write(self.process.stdin.fileno() if IS_WINDOWS else self._end, text.encode())

    def until(self, text):
        while text.encode() not in self._unread:
            piece = self._pieces.get(timeout=PATIENCE)
            assert piece, self._unread
            self._unread += piece
        shown, _, self._unread = self._unread.partition(text.encode())
        return shown.decode()

    def edits_lines(self):
        """Whether the terminal is out of raw mode."""
        import termios

        return bool(termios.tcgetattr(self._end)[3] & termios.ICANON)

    def close(self):
        self.process.kill()
        self.process.communicate()
        self._reader.join()
        os.close(self._end)
