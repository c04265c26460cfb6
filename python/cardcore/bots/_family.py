"""Starts a program so that it and all its children can be ended, and cannot outlive this process.

Ctrl-C misses them.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# Its input ends when we do, even by SIGKILL. A program that hangs would never notice that.
_WATCHER = """
import os, sys
os.read(0, 1)
try: os.killpg(int(sys.argv[1]), 9)
except OSError: pass
"""


class _Family:
    def __init__(self) -> None:
        self.children: list[subprocess.Popen[bytes]] = []  # the program comes first

    def _add(self, argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        self.children.append(subprocess.Popen(argv, 0, stdin=subprocess.PIPE, **options))
        return self.children[-1]


if sys.platform != "win32":

    class Family(_Family):
        """In a session of its own, one signal reaches all the program's children."""

        def start(self, argv: Sequence[str], folder: str | None) -> subprocess.Popen[bytes]:
            program = self._add(argv, stdout=subprocess.PIPE, cwd=folder, start_new_session=True)
            watcher = [sys.executable, "-I", "-S", "-c", _WATCHER, str(program.pid)]
            self._add(watcher, stdout=subprocess.DEVNULL, start_new_session=True)
            return program

        def kill(self) -> None:
            for child in self.children:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            for child in self.children:
                child.wait()
            for watcher in self.children[1:]:
                assert watcher.stdin is not None
                watcher.stdin.close()

else:
    from cardcore._basics import windows

    class Family(_Family):
        def __init__(self) -> None:
            super().__init__()
            self._job = windows.Job()

        def start(self, argv: Sequence[str], folder: str | None) -> subprocess.Popen[bytes]:
            # Windows would follow a relative path from our current folder, not from the program's.
            if folder and os.path.dirname(argv[0]):
                argv = [os.path.join(folder, argv[0]), *argv[1:]]
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED
            program = self._add(argv, stdout=subprocess.PIPE, cwd=folder, creationflags=flags)
            self._job.take_and_resume(program.pid)
            return program

        def kill(self) -> None:
            self._job.close()
            for child in self.children:
                with suppress(OSError):
                    child.kill()  # the job may not have taken it
                child.wait()
