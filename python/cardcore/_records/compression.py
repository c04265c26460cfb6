"""Compressed files of records: written as the name says, and read as the first bytes show."""

import errno
import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, BinaryIO

_SUFFIXES = (".gz", ".bz2", ".xz")
_OTHER_SUFFIXES = (
    *(".7z", ".br", ".bz", ".bzip2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar", ".sz"),
    *(".tar", ".tbz", ".tbz2", ".tgz", ".txz", ".z", ".zip", ".zst", ".zstd"),
    *(f".tar{suffix}" for suffix in _SUFFIXES),
)
_MAGIC = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bzip2",
    b"\xfd7zX": "xz",
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"7z\xbc\xaf": "7z",
    b"\x04\x22\x4d\x18": "lz4",
    b"Rar!": "rar",
}
_LEVEL = 6  # the default of the gzip and xz programs
_XZ_MEMORY = 2**27  # no preset of xz needs over 65 MiB
CHUNK_SIZE = 2**16


class Unreadable(Exception):
    """A fault after which the rest of a file cannot be read."""


def compression_named(path: str) -> str | None:
    """The format that a name promises, as xopen calls it. One that cannot be read is refused."""
    name = path.lower()
    for suffix in _OTHER_SUFFIXES:
        if name.endswith(suffix):
            cause = f"records cannot be compressed as {suffix}, only as {', '.join(_SUFFIXES)}"
            raise io.UnsupportedOperation(errno.ENOTSUP, cause, path)
    return name.rpartition(".")[2] if name.endswith(_SUFFIXES) else None


def compressing(file: BinaryIO, compression: str | None) -> AbstractContextManager[BinaryIO]:
    """Wrap a file to write to. The end of the block leaves the file open."""
    if compression is None:
        return nullcontext(file)
    from xopen import xopen

    return xopen(file, "wb", _LEVEL, threads=0, format=compression)


def compression_of(head: bytes) -> str | None:
    """The name of the compression that a file's first four bytes show."""
    return next((name for magic, name in _MAGIC.items() if head.startswith(magic)), None)


def decompressed(file: io.BufferedReader, compression: str) -> Iterator[bytes]:
    """Yield all that precedes any damage, and then raise `Unreadable`.

    xopen's readers lose deals. ISA-L drops the last block before a fault in gzip, and `BZ2File`
    and `LZMAFile` take a damaged later stream, or padding, for the end of the file.
    """
    damage: tuple[type[Exception], ...] = (OSError, zlib.error)
    try:
        if compression == "gzip":
            yield from iter(partial(gzip.GzipFile(fileobj=file).read1, CHUNK_SIZE), b"")
        elif compression == "bzip2":
            import bz2

            yield from _joined_streams(file, bz2.BZ2Decompressor)
        elif compression == "xz":
            import lzma

            damage = (lzma.LZMAError,)
            yield from _joined_streams(file, partial(lzma.LZMADecompressor, memlimit=_XZ_MEMORY))
        else:
            raise Unreadable(f"the file is compressed with {compression}: decompress it first")
    except ImportError:
        raise Unreadable(f"this Python was built without {compression}") from None
    except EOFError:
        raise Unreadable(f"the {compression} data is cut off") from None
    except damage as error:
        raise Unreadable(f"the {compression} data is damaged: {error}") from None


def _joined_streams(file: io.BufferedReader, decompressor: Callable[[], Any]) -> Iterator[bytes]:
    stream = decompressor()
    while data := file.read1(CHUNK_SIZE):
        while data or not (stream.eof or stream.needs_input):
            if stream.eof:
                if not (data := data.lstrip(b"\0")):  # padding
                    break
                stream = decompressor()
            yield stream.decompress(data, CHUNK_SIZE)
            data = stream.unused_data
    if not stream.eof:
        raise EOFError
