"""Starts commands, and waits for what they and their children do."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

HERE = Path(__file__).parent
COMMAND = [sys.executable, "-m", "cardcore"]
PATIENCE = 120
IS_WINDOWS = sys.platform == "win32"
# Windows has consoles for process groups, and Ctrl-C is the one signal that comes from outside.
APART = {"creationflags": subprocess.CREATE_NO_WINDOW} if IS_WINDOWS else {"process_group": 0}
SENT_SIGNALS = [signal.SIGINT] if IS_WINDOWS else [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
PRESS_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def windows_lacks(thing):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {thing}")


def send_signal(process, number, to_group=False):
    if IS_WINDOWS:
        assert number == signal.SIGINT
        subprocess.run([sys.executable, "-ISc", PRESS_CTRL_C, str(process.pid)], check=True)
    else:
        (os.killpg if to_group else os.kill)(process.pid, number)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    """A zombie is not: it only waits for an init that may never come."""
    if IS_WINDOWS:
        import psutil

        return psutil.pid_exists(int(pid))
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")


@contextmanager
def started(*args, command=COMMAND, **options):
    """Its pipes stay open for as long as any of its workers or programs lives."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*command, *map(str, args)], cwd=HERE, text=True, **APART | pipes | options
    ) as process:
        try:
            yield process
        except BaseException:
            with suppress(ProcessLookupError):
                process.kill() if IS_WINDOWS else os.killpg(process.pid, signal.SIGKILL)
            raise


@contextmanager
def interrupt_soon():
    """Ctrl-C comes to this process shortly after the block begins."""
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
