"""The calls of Windows that the standard library lacks. Each raises `OSError` when it fails."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, sizeof
from ctypes.wintypes import DWORD, HANDLE
from typing import Any

assert sys.platform == "win32"

import msvcrt  # noqa: E402

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
_security = ctypes.WinDLL("advapi32", use_last_error=True)

CREATE_SUSPENDED = 0x4
_DACL_SECURITY_INFORMATION = 0x4
_ERROR_INVALID_FUNCTION, _ERROR_NOT_SUPPORTED, _ERROR_INSUFFICIENT_BUFFER = 1, 50, 122
_JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE = 0x2000
_PROCESS_SET_QUOTA, _PROCESS_SUSPEND_RESUME, _PROCESS_TERMINATE = 0x100, 0x800, 0x1


class _JobLimits(ctypes.Structure):
    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", DWORD), ("others", ctypes.c_int64 * 15))


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _handle(descriptor: int) -> HANDLE:
    return HANDLE(msvcrt.get_osfhandle(descriptor))


class Job:
    """Processes that end, with all that they have started, at `close` or when this one ends."""

    def __init__(self) -> None:
        self._handle = HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _JobLimits(flags=_JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
        kind = _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION
        _checked(_kernel.SetInformationJobObject(self._handle, kind, byref(limits), sizeof(limits)))

    def take_and_resume(self, pid: int) -> None:
        """The process must have been created suspended, so that no child of it escapes."""
        rights = _PROCESS_SET_QUOTA | _PROCESS_SUSPEND_RESUME | _PROCESS_TERMINATE
        process = HANDLE(_checked(_kernel.OpenProcess(rights, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            # `subprocess` has closed the handle of the thread, which ResumeThread would need.
            if status := ctypes.windll.ntdll.NtResumeProcess(process):
                raise ctypes.WinError(ctypes.windll.ntdll.RtlNtStatusToDosError(status))
        finally:
            _kernel.CloseHandle(process)

    def close(self) -> None:
        _kernel.CloseHandle(self._handle)


@contextmanager
def ctrl_c_ignored() -> Iterator[None]:
    """A process that starts in this block never hears Ctrl-C. Nor does this one, in the block."""
    _kernel.SetConsoleCtrlHandler(None, True)
    try:
        yield
    finally:
        _kernel.SetConsoleCtrlHandler(None, False)


def copy_access_list(source: str, target: str) -> None:
    """Does nothing on a file system that has no such lists."""
    part, size = _DACL_SECURITY_INFORMATION, DWORD()
    room = ctypes.create_string_buffer(0)
    try:
        while not _security.GetFileSecurityW(source, part, room, len(room), byref(size)):
            _checked(ctypes.get_last_error() == _ERROR_INSUFFICIENT_BUFFER)
            room = ctypes.create_string_buffer(size.value)
        _checked(_security.SetFileSecurityW(target, part, room))
    except OSError as error:
        if error.winerror not in (_ERROR_INVALID_FUNCTION, _ERROR_NOT_SUPPORTED):
            error.filename = source
            raise


def is_console(descriptor: int) -> bool:
    """`os.isatty` says so of NUL too."""
    return bool(_kernel.GetConsoleMode(_handle(descriptor), byref(DWORD())))
