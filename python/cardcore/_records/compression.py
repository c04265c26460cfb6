"""The ways in which a file of records is packed: by its name to write, by its bytes to read."""

import errno
import gzip
import io
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

# gzip's own default: Python's 9 is far slower for little gain.
_GZIP_LEVEL = 6
# The most that any preset of xz needs is 65 MiB.
_XZ_MEMORY = 2**27
_CHUNK = 2**16


class Damaged(Exception):
    """Packed data that cannot be unpacked."""


class Packing(NamedTuple):
    """`pack` wraps a file to write to, and `unpack` gives the `read1` of what a file holds."""

    name: str
    magic: bytes
    pack: Callable[[Any], Any]
    unpack: Callable[[Any], Callable[[int], bytes]]


class _Streams:
    """Unpacks joined streams. `BZ2File` and `LZMAFile` take a damaged later one for the end."""

    def __init__(self, file: Any, new_stream: Callable[[], Any], fault: type[Exception]) -> None:
        self._file = file
        self._new_stream = new_stream
        self._fault = fault
        self._stream = new_stream()

    def read1(self, size: int) -> bytes:
        while True:
            if self._stream.eof:
                packed = self._stream.unused_data
                while not (packed := packed.lstrip(b"\0")):  # padding
                    if not (packed := self._file.read1(_CHUNK)):
                        return b""
                self._stream = self._new_stream()
            elif not self._stream.needs_input:
                packed = b""
            elif not (packed := self._file.read1(_CHUNK)):
                raise EOFError
            try:
                if data := self._stream.decompress(packed, size):
                    return bytes(data)
            except self._fault as error:
                raise Damaged(error) from None


def _pack_gzip(file: Any) -> Any:
    return gzip.GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0)


def _unpack_gzip(file: Any) -> Callable[[int], bytes]:
    unpacked = gzip.GzipFile(fileobj=file, mode="rb")

    def read1(size: int) -> bytes:
        try:
            return unpacked.read1(size)
        except (gzip.BadGzipFile, zlib.error) as error:
            raise Damaged(error) from None

    return read1


# Python can be built without bz2 and lzma, so only a file that needs one imports it.
def _pack_bzip2(file: Any) -> Any:
    import bz2

    return bz2.BZ2File(file, "wb")


def _unpack_bzip2(file: Any) -> Callable[[int], bytes]:
    import bz2

    return _Streams(file, bz2.BZ2Decompressor, OSError).read1


def _pack_xz(file: Any) -> Any:
    import lzma

    return lzma.LZMAFile(file, "wb")


def _unpack_xz(file: Any) -> Callable[[int], bytes]:
    import lzma

    return _Streams(file, lambda: lzma.LZMADecompressor(memlimit=_XZ_MEMORY), lzma.LZMAError).read1


_BY_SUFFIX = {
    ".gz": Packing("gzip", b"\x1f\x8b", _pack_gzip, _unpack_gzip),
    ".bz2": Packing("bzip2", b"BZh", _pack_bzip2, _unpack_bzip2),
    ".xz": Packing("xz", b"\xfd7zX", _pack_xz, _unpack_xz),
}
_OTHER_SUFFIXES = (
    *(".7z", ".br", ".bz", ".bzip2", ".gzip", ".lz", ".lz4", ".lzma", ".lzo", ".rar", ".sz"),
    *(".tar", ".tbz", ".tbz2", ".tgz", ".txz", ".z", ".zip", ".zst", ".zstd"),
    *(f".tar{suffix}" for suffix in _BY_SUFFIX),
)
_OTHER_MAGIC = {
    b"PK\x03\x04": "zip",
    b"\x28\xb5\x2f\xfd": "zstd",
    b"7z\xbc\xaf": "7z",
    b"\x04\x22\x4d\x18": "lz4",
    b"Rar!": "rar",
}


def packing_named(path: str) -> Packing | None:
    """The packing that a name promises. One that cannot be written is refused."""
    name = path.lower()
    for suffix in _OTHER_SUFFIXES:
        if name.endswith(suffix):
            cause = f"records cannot be packed as {suffix}, only as {', '.join(_BY_SUFFIX)}"
            raise io.UnsupportedOperation(errno.ENOTSUP, cause, path)
    return next((packing for end, packing in _BY_SUFFIX.items() if name.endswith(end)), None)


def packing_of(head: bytes) -> Packing | None:
    """The packing that a file's first bytes show, if it is one that can be read."""
    return next((way for way in _BY_SUFFIX.values() if head.startswith(way.magic)), None)


def name_of_packing(head: bytes) -> str | None:
    """The name of any packing that a file's first bytes show."""
    packing = packing_of(head)
    return packing.name if packing else _OTHER_MAGIC.get(head)
