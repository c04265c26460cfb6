"""Opens a file or standard input as text, whatever its compression, encoding and line ends."""

import errno
import gzip
import io
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

_GZIP_MAGIC = b"\x1f\x8b"
_HEAD_SIZE = 4
_OTHER_PACKINGS = {
    b"PK\x03\x04": "zip",
    b"BZh": "bzip2",
    b"\xfd7zX": "xz",
    b"\x28\xb5\x2f\xfd": "zstd",
    _GZIP_MAGIC: "gzip twice",
}


class Unreadable(Exception):
    """A fault after which the rest of a file cannot be read."""


class _Peeked(io.RawIOBase):
    """A stream with its first bytes on show. A pipe cannot seek, and its `peek` may fall short."""

    def __init__(self, stream: Any) -> None:
        self.head: bytes = stream.read(_HEAD_SIZE)
        self._unread = self.head
        self._read = getattr(stream, "read1", stream.read)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread or self._read(len(buffer))
        self._unread = b""
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_text(path: str) -> Iterator[TextIO]:
    """Bytes that the encoding does not allow come out as lone surrogates."""
    with ExitStack() as stack:
        if path != "-":
            stream = _Peeked(stack.enter_context(open(path, "rb")))
        elif sys.stdin is None:
            raise OSError(errno.EBADF, "standard input is closed")
        elif hasattr(sys.stdin, "buffer"):
            stream = _Peeked(sys.stdin.buffer)
        else:
            yield sys.stdin
            return
        if stream.head.startswith(_GZIP_MAGIC):
            unpacked = gzip.GzipFile(fileobj=io.BufferedReader(stream), mode="rb")
            stream = _Peeked(stack.enter_context(unpacked))
        for magic, packing in _OTHER_PACKINGS.items():
            if stream.head.startswith(magic):
                raise Unreadable(f"the file is packed with {packing}: unpack it first")
        encoding = _encoding_of(stream.head)
        errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
        yield stack.enter_context(io.TextIOWrapper(io.BufferedReader(stream), encoding, errors))


def _encoding_of(head: bytes) -> str:
    """JSON begins with a byte-order mark or with ASCII, whose zero bytes give the order away."""
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        if any(head.startswith(first.encode(encoding)) for first in "\ufeff{[ \t\r\n"):
            return encoding
    return "utf-8"
