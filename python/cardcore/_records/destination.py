"""Opens a path for writing so that what it held is never lost to a half-written file."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any, BinaryIO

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
    if (descriptor := _descriptor_named(path)) is not None:
        # Opening it anew would wipe a file that the shell opened with >>.
        _flush_standard_streams()
        return open(descriptor, "wb", closefd=False)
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
    # The draft of a private file must not be open to others even for a moment.
    mode = 0o666 if old is None else 0o600
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            if old is not None:
                _copy_owner_and_mode(old, file.fileno())
            os.fsync(file.fileno())
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.filename == draft:
            raise OSError(error.errno, error.strerror, path) from None
        raise
    _sync_folder(folder)


def _copy_owner_and_mode(old: os.stat_result, descriptor: int) -> None:
    """Only root may give a file away, and some file systems have neither owners nor modes."""
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(descriptor, owner, group)
    with suppress(PermissionError):
        os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _sync_folder(folder: str) -> None:
    """Make the new name last through a power cut, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _descriptor_named(path: str) -> int | None:
    """The open descriptor that a path such as /dev/stdout or /dev/fd/3 stands for."""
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
