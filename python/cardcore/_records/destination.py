"""Opens a path for writing so that what it held is never lost to a half-written file."""

import errno
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import IO, Any, BinaryIO

if sys.platform == "win32":
    from cardcore._basics.windows import copy_access_list
else:
    import fcntl

_ACCESS_LIST = "system.posix_acl_access"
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
    if old is not None and sys.platform != "win32":
        parent = os.stat(folder)
        if parent.st_mode & stat.S_ISVTX and os.geteuid() not in (0, old.st_uid, parent.st_uid):
            cause = "another user's file in a sticky folder cannot be replaced"
            raise PermissionError(errno.EPERM, cause, path)
    # `mkstemp` cannot give a new file the usual mode. Opening with "x" is as safe.
    temporary = tempfile.mktemp(".tmp", ".cardcore-", folder)
    opener = partial(os.open, mode=0o666 if old is None else 0o600)
    is_whole = False
    try:
        with open(temporary, "xb", opener=opener) as file:
            if sys.platform == "win32" and old is not None:
                copy_access_list(target, temporary)  # no mode is private there
            yield file
            file.flush()
            if old is not None:
                _copy_permissions(target, old, file)
            _sync(file.fileno())
        is_whole = True
        os.replace(temporary, target)
    except BaseException as error:
        if isinstance(error, OSError) and is_whole:
            cause = f"{error.strerror}; the new file is kept as {temporary}"
            raise OSError(error.errno, cause, path) from None
        with suppress(OSError):
            os.unlink(temporary)
        if not isinstance(error, OSError) or error.filename != temporary:
            raise
        if isinstance(error, PermissionError) and old is not None:
            cause = f"{error.strerror}: replacing a file needs the right to write to its folder"
            raise OSError(error.errno, cause, folder) from None
        raise OSError(error.errno, error.strerror, path) from None
    _sync_folder(folder)


def _copy_permissions(path: str, old: os.stat_result, file: IO[bytes]) -> None:
    """`copystat` leaves out the owner and the group. Only root may give a file away."""
    if sys.platform == "win32":
        return
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        with suppress(OSError):
            os.fchown(file.fileno(), owner, group)
    if os.fstat(file.fileno()).st_gid == old.st_gid:
        _copystat(path, file)
        return
    # The new group was among the others. An empty file stands in, so that it never has more rights.
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), prefix=".cardcore-") as empty:
        _copystat(path, empty)
        with suppress(PermissionError):
            os.fchmod(empty.fileno(), old.st_mode & (0o707 | (old.st_mode & 0o007) << 3))
        _copystat(empty.name, file)


def _copystat(path: str, file: IO[bytes]) -> None:
    target: Any = file.name
    if sys.platform == "linux":
        target = file.fileno()
        # `copystat` keeps an access list that the folder gave, and hides a failure to copy one.
        with suppress(OSError):
            os.removexattr(target, _ACCESS_LIST)
        try:
            access_list = os.getxattr(path, _ACCESS_LIST)
        except OSError as error:
            if error.errno not in (errno.ENODATA, errno.ENOTSUP, errno.ENOENT):
                raise
        else:
            os.setxattr(target, _ACCESS_LIST, access_list)
    # Some file systems have no modes, and the old file may be gone by now.
    with suppress(PermissionError, FileNotFoundError):
        shutil.copystat(path, target)
        os.utime(target)  # `copystat` sets the old file's times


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
