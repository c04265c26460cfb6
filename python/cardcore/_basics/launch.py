"""Lets a signal end the `cardcore` command quietly while the package is still being imported.

Python imports the package before the command's own code can run, so this must come first in it.
"""

import os
import signal
import sys
from contextlib import suppress

STOP_SIGNALS = tuple(
    getattr(signal, name)
    for name in ("SIGINT", "SIGTERM", "SIGBREAK" if sys.platform == "win32" else "SIGHUP")
)
INTERRUPTED = 130


def _is_command() -> bool:
    words = getattr(sys, "argv", None) or [""]
    if words[0] == "-m":  # until the module is found. Its name is just before its arguments
        return sys.orig_argv[-len(words) :][:1] in (["cardcore"], ["-mcardcore"])
    if os.path.normcase(os.path.basename(words[0])) not in ("cardcore", "cardcore.exe"):
        return False
    # A user's script may have that name too. The installed one imports `cardcore.cli` alone.
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__") != "__main__":
        frame = frame.f_back
    imported = {name for name in frame.f_code.co_names if name.partition(".")[0] == "cardcore"}
    return imported == {"cardcore.cli"}


# Whether this process is the command, and not a program that uses the library.
IS_COMMAND = _is_command()

if IS_COMMAND:
    with suppress(ValueError):  # not the main thread
        for number in STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: os._exit(INTERRUPTED))
