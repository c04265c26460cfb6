"""Guards the files that commands save. What would go wrong is found before a long run."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress

from cardcore._records.compression import compression_named
from cardcore._records.destination import descriptor_named, open_destination
from cardcore.cli import _signals as signals
from cardcore.cli._output import CallError, complain, describe_os_error

_NO_FILES = ("-", "")


class _Enough(Exception):
    """Leaves a destination's block early, which drops the temporary file and keeps the old file."""


def anchored(path: str) -> str:
    """An argparse type for a file to save: a player that changes folder must not move it."""
    path = os.path.expanduser(path)  # a shell leaves the ~ in --records=~/deals
    return path if path in _NO_FILES or os.path.isabs(path) else os.path.join(os.getcwd(), path)


def check_writable(path: str) -> None:
    """Raise `OSError` unless records can be written there. Nothing is made or changed."""
    if path in _NO_FILES:
        raise CallError("give the name of a file for the deals: standard output is in use")
    compression_named(path)  # refuses a name that promises what cannot be written
    check_room(path, 1)


def check_room(path: str, size: int) -> None:
    """Raise `OSError` unless a file of so many bytes can be saved there."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if is_stream(path):
        # Opening and closing a pipe would tell its reader that all has been written.
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        return
    with suppress(_Enough), open_destination(path) as temporary:
        temporary.write(os.urandom(size))  # a file system may compress anything else
        temporary.flush()
        raise _Enough


class SaveFile:
    """A file that a command saves again and again, but never over other work.

    It may hold something at the start only with `overwrite`, or if it is the run's `source`.
    """

    def __init__(self, path: str, overwrite: bool, source: str | None) -> None:
        self.path, self._overwrite, self._version = path, overwrite, _version_of(path)
        if not overwrite and self._version not in (None, _version_of(source)):
            raise CallError(f"{path} exists: give another name, or --overwrite")

    def save(self, write: Callable[[str], None]) -> None:
        """Call `write(path)`, or raise `FileExistsError`."""
        if not self._overwrite and _version_of(self.path) not in (None, self._version):
            raise FileExistsError(errno.EEXIST, "something else has written the file", self.path)
        write(self.path)
        self._version = _version_of(self.path)

    def checkpoint(self, write: Callable[[str], None]) -> None:
        """Save during the run. A failure is only reported, since a later save may work."""
        if is_stream(self.path):  # it would get each checkpoint after the last, not in its place
            return
        with signals.held():
            try:
                self.save(write)
            except OSError as error:
                complain(f"{describe_os_error(error)}; not saved for now")
        signals.check()


def is_stream(path: str) -> bool:
    """Whether the path names a pipe, a device or an open descriptor, which is never replaced."""
    return os.path.exists(path) and (not os.path.isfile(path) or descriptor_named(path) is not None)


def _version_of(path: str | None) -> tuple[int, ...] | None:
    """What changes when a file is written, or None if there is nothing in it to lose."""
    if path is None or not os.path.exists(path) or is_stream(path):
        return None
    about = os.stat(path)
    return (about.st_dev, about.st_ino, about.st_size, about.st_mtime_ns) if about.st_size else None


def past_diversion(path: str, stdout: int) -> str:
    """While standard output is diverted, a name such as /dev/stdout must mean what it was."""
    return f"/dev/fd/{stdout}" if descriptor_named(path) == 1 else path
