"""Opens a path for writing so that what it held is never lost to a half-written file."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, BinaryIO

from cardcore._records.permissions import copy_permissions, guard_draft, may_replace

if sys.platform != "win32":
    import fcntl

_MOST_LINKS = 40
_OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def open_destination(path: str) -> Iterator[BinaryIO]:
    """Files are replaced when the block ends well. Pipes and devices can only be written to."""
    try:
        with _destination(path) as file:
            yield file
    except OSError as error:
        # A failed write does not know the name of its file.
        if error.errno in _OUT_OF_ROOM and error.filename is None and path != "-":
            error.filename = path
        raise


def _destination(path: str) -> AbstractContextManager[BinaryIO]:
    if path == "-":
        return _standard_output()
    try:
        old = os.stat(path)
    except FileNotFoundError:
        if not os.path.basename(path):
            raise
        return _replacement(path, None)
    if (descriptor := descriptor_named(path)) is not None:
        # Opening it anew would wipe a file that the shell opened with >>.
        _flush_standard_streams()
        return open(descriptor, "wb", closefd=False)
    if stat.S_ISDIR(old.st_mode):  # Windows would blame the permissions
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if not stat.S_ISREG(old.st_mode):
        return open(path, "wb")
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    return _replacement(path, old)


@contextmanager
def _replacement(path: str, old: os.stat_result | None) -> Iterator[BinaryIO]:
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    draft = os.path.join(folder, f".cardcore-{os.urandom(8).hex()}.tmp")
    if old is not None and not may_replace(old, folder):
        cause = "another user's file in a sticky folder cannot be replaced"
        raise PermissionError(errno.EPERM, cause, path)
    # The draft of a private file must not be open to others even for a moment.
    mode = 0o666 if old is None else 0o600
    is_whole = False
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old is not None:
                guard_draft(target, draft)
            yield file
            file.flush()
            if old is not None:
                copy_permissions(target, old, file.fileno())
            _sync(file.fileno())
        is_whole = True
        os.replace(draft, target)
    except BaseException as error:
        is_about_draft = isinstance(error, OSError) and error.filename == draft
        if isinstance(error, OSError) and is_whole:
            cause = f"{error.strerror}; the new file is kept as {draft}"
            raise OSError(error.errno, cause, path) from None
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, PermissionError) and is_about_draft and old is not None:
            cause = f"{error.strerror}: replacing a file needs the right to write to its folder"
            raise OSError(error.errno, cause, folder) from None
        if isinstance(error, OSError) and is_about_draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise
    _sync_folder(folder)


def _sync(descriptor: int) -> None:
    os.fsync(descriptor)
    # On macOS that stops at the drive's cache. Not every file system there can do more.
    if sys.platform != "win32" and (full_sync := getattr(fcntl, "F_FULLFSYNC", None)):
        try:
            fcntl.fcntl(descriptor, full_sync)
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise


def _sync_folder(folder: str) -> None:
    """Make the new name last through a power cut, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def descriptor_named(path: str) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
    if sys.platform == "win32":
        return None
    descriptors = os.path.realpath("/dev/fd")
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == descriptors:
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


class _AsciiWriter(io.RawIOBase):
    """Hands bytes to `sys.stdout`, which in a notebook or under a redirect takes only text."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return sys.stdout.write(bytes(data).decode("ascii"))


@contextmanager
def _standard_output() -> Iterator[BinaryIO]:
    if sys.stdout is None:
        raise OSError(errno.EBADF, "standard output is closed")
    with io.BufferedWriter(_AsciiWriter()) as file:
        yield file
    sys.stdout.flush()


def _flush_standard_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:
            stream.flush()
