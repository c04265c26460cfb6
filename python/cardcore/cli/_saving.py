"""Finds out before a long run, and not after it, that its deals could not be saved."""

import errno
import os
from contextlib import suppress

from cardcore._records.compression import compression_named
from cardcore._records.destination import descriptor_named, open_destination
from cardcore.cli._output import CallError

_NO_FILES = ("-", "")


class _Enough(Exception):
    """Leaves a destination's block early, which drops the draft and keeps the old file."""


def anchored(path: str) -> str:
    """An argparse type for a file to save: a player that changes folder must not move it."""
    path = os.path.expanduser(path)  # a shell leaves the ~ in --records=~/deals
    return path if path in _NO_FILES or os.path.isabs(path) else os.path.join(os.getcwd(), path)


def check_writable(path: str) -> None:
    """Raise `OSError` unless records can be written there. Nothing is made or changed."""
    if path in _NO_FILES:
        raise CallError("give the name of a file for the deals: standard output is in use")
    compression_named(path)  # refuses a name that promises what cannot be written
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if os.path.exists(path) and not os.path.isfile(path):
        # Opening and closing a pipe would tell its reader that all has been written.
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
        return
    with suppress(_Enough), open_destination(path) as draft:
        # A full disk still has room for an empty file. A descriptor like /dev/stdout has no draft.
        if isinstance(draft.name, str):
            draft.write(b"\n")
            draft.flush()
        raise _Enough


def past_diversion(path: str, stdout: int) -> str:
    """While standard output is diverted, a name such as /dev/stdout must mean what it was."""
    return f"/dev/fd/{stdout}" if descriptor_named(path) == 1 else path
