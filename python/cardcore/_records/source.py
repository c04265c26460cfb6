"""Reads a file or standard input as text, whatever its compression, encoding and line ends."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

from cardcore._records.compression import CHUNK_SIZE, compression_of, decompressed
from cardcore._records.compression import Unreadable as Unreadable

_PIECE_LENGTH = 2**16
_HEAD_SIZE = 4

# Python's own "surrogateescape" cannot stand in for every byte of UTF-16.
_MARK_UNDECODED = "cardcore.mark_undecoded"
codecs.register_error(_MARK_UNDECODED, lambda error: ("\udc80", error.end))


class _Stream(io.RawIOBase):
    """Chunks as a file whose first bytes are known, since `peek` on a pipe may fall short.

    A fault ends the stream and is kept: raising it would lose the text in the buffers above.
    """

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self.fault: Unreadable | None = None
        self._chunks = filter(None, chunks)
        self._unread = b""
        while len(self._unread) < _HEAD_SIZE and (chunk := self._next_chunk()):
            self._unread += chunk
        self.head = self._unread[:_HEAD_SIZE]

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._next_chunk()
        size = min(len(data), len(buffer))
        buffer[:size], self._unread = data[:size], data[size:]
        return size

    def _next_chunk(self) -> bytes:
        try:
            return next(self._chunks, b"")
        except Unreadable as fault:
            self.fault = fault
            return b""


def read_lines(path: str) -> Generator[str, None, None]:
    """Yield lines, a long one in pieces. Bytes that cannot be decoded become lone surrogates.

    Every file of text that the package reads comes through here.
    """
    with ExitStack() as stack:
        if path != "-":
            if os.path.isdir(path):  # Windows would blame the permissions
                raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
            read1 = stack.enter_context(open(path, "rb")).read1
        elif sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        elif buffered_read := getattr(getattr(sys.stdin, "buffer", None), "read1", None):
            read1 = buffered_read
        else:
            yield from iter(partial(sys.stdin.readline, _PIECE_LENGTH), "")
            return
        stream = _Stream(iter(partial(read1, CHUNK_SIZE), b""))
        if compression := compression_of(stream.head):
            stream = _Stream(decompressed(io.BufferedReader(stream), compression))
        if inner := compression_of(stream.head):
            raise Unreadable(f"the file is compressed with {inner} inside: decompress it first")
        encoding = json.detect_encoding(stream.head)
        errors = "surrogateescape" if encoding.startswith("utf-8") else _MARK_UNDECODED
        text = io.TextIOWrapper(io.BufferedReader(stream), encoding, errors)
        yield from iter(partial(text.readline, _PIECE_LENGTH), "")
        if stream.fault:
            raise stream.fault
