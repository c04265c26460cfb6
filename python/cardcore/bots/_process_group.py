"""Starts a program so that it and all its children can be ended, and cannot outlive this process.

They are in a process group of their own, or a job on Windows, so Ctrl-C misses them.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

# Its input ends when we do, even by SIGKILL. A program that hangs would never notice that.
# It is told the program's id, since a program may leave for a group of its own, as `timeout` does.
_WATCHER = """
import os, sys
for group in *sys.stdin.read().split(), 0:
    try: os.killpg(int(group), 9)
    except OSError: pass
"""


class _Children:
    def __init__(self) -> None:
        self.children: list[subprocess.Popen[bytes]] = []  # the latest first: the program

    def _add(self, argv: Sequence[str], **options: Any) -> subprocess.Popen[bytes]:
        self.children.insert(0, subprocess.Popen(argv, 0, stdin=subprocess.PIPE, **options))
        return self.children[0]

    def is_stopped_by_terminal(self) -> bool:
        return False

    def has_unread_input(self) -> bool:
        """False where the system cannot tell."""
        return False


if sys.platform != "win32":
    import fcntl
    import termios

    _SECONDS_FOR_LAST_LOGS = 0.5

    def _terminal_stops_writers() -> bool:
        """Under `stty tostop`, only the terminal's foreground group may write to it."""
        return os.isatty(2) and bool(termios.tcgetattr(2)[3] & termios.TOSTOP)

    def _relay_logs(pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe, open(2, "wb", closefd=False) as terminal:
            while logs := pipe.read(2**16):
                terminal.write(logs)
                terminal.flush()

    class ProcessGroup(_Children):
        """The program starts in its watcher's process group, so it is never unwatched."""

        _relay: threading.Thread | None = None

        def start(self, argv: Sequence[str], folder: str | None) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-I", "-S", "-c", _WATCHER]
            watcher = self._add(command, stdout=subprocess.DEVNULL, process_group=0)
            logs = subprocess.PIPE if _terminal_stops_writers() else None
            program = self._add(
                argv, stdout=subprocess.PIPE, stderr=logs, cwd=folder, process_group=watcher.pid
            )
            assert watcher.stdin is not None
            with suppress(OSError):  # the program may have ended its group already
                watcher.stdin.write(b"%d" % program.pid)
            if logs:
                self._relay = threading.Thread(
                    target=_relay_logs, args=(program.stderr,), daemon=True
                )
                self._relay.start()
            return program

        def is_stopped_by_terminal(self) -> bool:
            with suppress(ChildProcessError, AttributeError):  # macOS has `waitid` from 3.13 on
                flags = os.WSTOPPED | os.WNOHANG | os.WNOWAIT
                stop = os.waitid(os.P_PID, self.children[0].pid, flags)
                return stop is not None and stop.si_status in (signal.SIGTTIN, signal.SIGTTOU)
            return False

        def has_unread_input(self) -> bool:
            pipe = self.children[0].stdin
            with suppress(OSError, ValueError):  # it may be closed
                return pipe is not None and any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))
            return False

        def kill(self) -> None:
            for child in self.children:
                with suppress(OSError):
                    os.killpg(child.pid, signal.SIGKILL)
            for child in self.children:
                child.wait()
            for watcher in self.children[-1:]:
                assert watcher.stdin is not None
                watcher.stdin.close()
            if self._relay is not None:
                self._relay.join(_SECONDS_FOR_LAST_LOGS)

else:
    from cardcore._basics import windows

    class ProcessGroup(_Children):
        def __init__(self) -> None:
            super().__init__()
            self._job = windows.Job()

        def start(self, argv: Sequence[str], folder: str | None) -> subprocess.Popen[bytes]:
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
