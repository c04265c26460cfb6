"""Types its input at the console of the process that argv names, where "\\x03" is Ctrl-C."""

import ctypes
import msvcrt
import struct
import sys
from ctypes.wintypes import DWORD, HANDLE

kernel = ctypes.WinDLL("kernel32", use_last_error=True)
pid, text = int(sys.argv[1]), sys.stdin.buffer.read().decode()
kernel.FreeConsole()
assert kernel.AttachConsole(pid), ctypes.WinError(ctypes.get_last_error())
if text == "\x03":
    kernel.SetConsoleCtrlHandler(None, True)
    assert kernel.GenerateConsoleCtrlEvent(0, 0)
else:
    with open("CONIN$", "rb+", buffering=0) as keyboard:
        handle = HANDLE(msvcrt.get_osfhandle(keyboard.fileno()))
        for key in text.replace("\n", "\r"):
            for is_down in True, False:
                event = struct.pack("<HxxiHHHHI", 1, is_down, 1, 0, 0, ord(key), 0)
                assert kernel.WriteConsoleInputW(handle, event, 1, ctypes.byref(DWORD()))
