"""Runs the command at this process's console, and types there what comes on standard input."""

import ctypes
import msvcrt
import os
import runpy
import struct
import threading
from ctypes.wintypes import DWORD, HANDLE

from cardcore.cli._play.line_editor import LineEditor


def type_keys(script):
    keyboard = HANDLE(msvcrt.get_osfhandle(0))
    while text := os.read(script, 4096).decode():
        for key in text.replace("\n", "\r"):
            for is_down in True, False:
                event = struct.pack("<HxxiHHHHI", 1, is_down, 1, 0, 0, ord(key), 0)
                ctypes.windll.kernel32.WriteConsoleInputW(keyboard, event, 1, ctypes.byref(DWORD()))


def announce_and_read(editor, *args, read_line=LineEditor.read_line):
    """A pipe gets no prompt on Windows, and the tests must know when to type."""
    print(">", flush=True)
    return read_line(editor, *args)


LineEditor.read_line = announce_and_read
script = os.dup(0)
os.dup2(os.open("CONIN$", os.O_RDWR), 0)
threading.Thread(target=type_keys, args=(script,), daemon=True).start()
runpy.run_module("cardcore", run_name="__main__")
