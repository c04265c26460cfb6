"""Reads a file or standard input as text, whatever its compression, encoding and line ends."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any, TextIO

from cardcore._records.packing import Damaged, name_of_packing, packing_of

_PIECE_LENGTH = 2**16
_HEAD_SIZE = 4

# Python's own "surrogateescape" cannot stand in for every byte of UTF-16.
_MARK_UNDECODED = "cardcore.mark_undecoded"
codecs.register_error(_MARK_UNDECODED, lambda error: ("\udc80", error.end))


class Unreadable(Exception):
    """A fault after which the rest of a file cannot be read."""


class _Bytes(io.RawIOBase):
    """A stream with its first bytes on show, since a pipe cannot seek and `peek` may fall short.

    A fault in packed data ends the stream and is kept: raising it would lose the buffers' text.
    """

    def __init__(self, read1: Callable[[int], bytes], packing: str = "") -> None:
        self.fault: str | None = None
        self._read1 = read1
        self._packing = packing
        self.head = b""
        while len(self.head) < _HEAD_SIZE and (data := self._read(_HEAD_SIZE - len(self.head))):
            self.head += data
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._read(len(buffer))
        self._unread = b""
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        try:
            return b"" if self.fault else bytes(self._read1(size))
        except EOFError:
            self.fault = f"the {self._packing} data is cut off"
        except Damaged as error:
            self.fault = f"the {self._packing} data is damaged: {error}"
        return b""


def read_lines(path: str) -> Generator[str, None, None]:
    """Yield lines, a long one in pieces. Bytes that cannot be decoded become lone surrogates."""
    with ExitStack() as stack:
        if path != "-":
            if os.path.isdir(path):  # Windows would blame the permissions
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
            stream = _Bytes(stack.enter_context(open(path, "rb")).read1)
        elif sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        elif read1 := getattr(getattr(sys.stdin, "buffer", None), "read1", None):
            stream = _Bytes(read1)
        else:
            yield from _pieces(sys.stdin)
            return
        if packing := packing_of(stream.head):
            try:
                stream = _Bytes(packing.unpack(io.BufferedReader(stream)), packing.name)
            except ImportError:
                raise Unreadable(f"this Python was built without {packing.name}") from None
        if other := name_of_packing(stream.head):
            twice = " inside" if packing else ""
            raise Unreadable(f"the file is packed with {other}{twice}: unpack it first")
        encoding = _encoding_of(stream.head)
        errors = "surrogateescape" if encoding == "utf-8" else _MARK_UNDECODED
        yield from _pieces(io.TextIOWrapper(io.BufferedReader(stream), encoding, errors))
        if stream.fault:
            raise Unreadable(stream.fault)


def _pieces(text: TextIO) -> Iterator[str]:
    return iter(partial(text.readline, _PIECE_LENGTH), "")


def _encoding_of(head: bytes) -> str:
    """JSON begins with a byte-order mark or with ASCII, whose zero bytes give the order away."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if any(head.startswith(first.encode(encoding)) for first in "\ufeff{[ \t\r\n"):
            return encoding
    return "utf-8"
