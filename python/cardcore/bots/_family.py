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
# It is told the program's id, since a program may leave for a group of its own, as `timeout` does.
_WATCHER = """
import os, sys
for group in *sys.stdin.read().split(), 0:
    try: os.killpg(int(group), 9)
    except OSError: pass
"""


class _Family:
    def __init__(self) -> None:
        self.children: list[subprocess.Popen[bytes]] = []  # the latest first: the program

    def _add(self, argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        self.children.insert(0, subprocess.Popen(argv, 0, stdin=subprocess.PIPE, **options))
        return self.children[0]


if sys.platform != "win32":

    class Family(_Family):
        """The program starts in its watcher's process group, so it is never unwatched."""

        def start(self, argv: Sequence[str], folder: str | None) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-I", "-S", "-c", _WATCHER]
            watcher = self._add(command, stdout=subprocess.DEVNULL, process_group=0)
            program = self._add(argv, stdout=subprocess.PIPE, cwd=folder, process_group=watcher.pid)
            assert watcher.stdin is not None
            with suppress(OSError):  # the program may have ended its group already
                watcher.stdin.write(b"%d" % program.pid)
            return program

        def kill(self) -> None:
            for child in self.children:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            for child in self.children:
                child.wait()
            for watcher in self.children[-1:]:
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
