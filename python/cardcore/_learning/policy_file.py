"""A policy's file: plain NumPy arrays in a zip, read with a bound on every size."""

import io
import json
import math
import zipfile
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cardcore._bindings.network import layout_of
from cardcore._games import GAMES
from cardcore.errors import quote

FORMAT = 1
MOST_BYTES = 32 << 20  # of the file, and of each array in it
# Later features only add rows at the end, so with zeros there an earlier policy keeps its moves.
# By game and version: the rows of the policy and of its critic.
EARLIER_ROWS = {
    ("hearts", 1): (22385, 5148),
    ("hearts", 2): (22961, 5148),
    ("jinx", 1): (24634, 4891),
    ("jinx", 2): (25354, 4891),
}

Weights = NDArray[np.int16]

# What zipfile and NumPy's header parser raise for damaged bytes.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Contents(NamedTuple):
    game: str
    weights: Weights
    critic: Weights
    training: str  # JSON: a list with one dict for each run


def encode(contents: Contents) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(
        file,
        format=FORMAT,
        game=contents.game,
        features=layout_of(GAMES[contents.game]())[0],
        training=contents.training,
        policy=contents.weights.astype("<i2"),
        critic=contents.critic.astype("<i2"),
    )
    return file.getvalue()


def decode(data: bytes) -> Contents:
    """Raise `ValueError` with the reason why the bytes are no policy that this release plays."""
    if len(data) > MOST_BYTES:
        raise ValueError(f"it is too large for a policy, at over {MOST_BYTES >> 20} MiB")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE:
        is_zip = data.startswith(b"PK")
        raise ValueError("it is cut off or damaged" if is_zip else "it is no .npz file") from None
    with archive:
        _check_version("format", _array(archive, "format", "iu", ()).item(), FORMAT)
        game = _text(archive, "game")
        if game not in GAMES:
            raise ValueError(f"it is for {quote(game)}, which is no game of this release")
        features, shape, critic_shape = layout_of(GAMES[game]())
        found = _array(archive, "features", "iu", ()).item()
        _check_version("features", found, features)
        rows = (shape[0], critic_shape[0]) if found == features else EARLIER_ROWS[game, found]
        return Contents(
            game,
            _weights(archive, "policy", rows[0], shape),
            _weights(archive, "critic", rows[1], critic_shape),
            _checked_training(_text(archive, "training")),
        )


def _check_version(name: str, found: int, known: int) -> None:
    if found > known:
        raise ValueError(
            f"it has {name} version {found}, which is newer than this release's {known}: "
            "upgrade cardcore"
        )
    if found < 1:
        raise ValueError(f"it has {name} version {found}, which no release wrote")


def _weights(archive: zipfile.ZipFile, name: str, rows: int, shape: tuple[int, int]) -> Weights:
    """The stored rows, and then zeros up to the shape."""
    weights = _array(archive, name, "i", (rows, shape[1]))
    if weights.itemsize != 2:
        raise ValueError(f"its array {name!r} must be int16, not {weights.dtype}")
    return np.pad(weights.astype(np.int16), [(0, shape[0] - rows), (0, 0)])


def _text(archive: zipfile.ZipFile, name: str) -> str:
    """NumPy would make a broken `str` of numbers that are no characters."""
    array = _array(archive, name, "U", ())
    try:
        text = array.tobytes().decode("utf-32-be" if array.dtype.str[0] == ">" else "utf-32-le")
    except UnicodeDecodeError:
        raise ValueError(f"its array {name!r} holds no text") from None
    return text.rstrip("\0")


def _checked_training(text: str) -> str:
    try:
        runs = json.loads(text)
    except (ValueError, RecursionError):
        runs = None
    if not isinstance(runs, list) or not all(isinstance(run, dict) for run in runs):
        raise ValueError("its record of training is no JSON list of runs")
    return text


def _array(archive: zipfile.ZipFile, name: str, kinds: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """`np.load` takes as much memory as a header asks for, so the header is checked first."""
    if f"{name}.npy" not in archive.namelist():
        raise ValueError(f"it has no array {name!r}, so it is no policy")
    entry = archive.getinfo(f"{name}.npy")
    if entry.file_size > MOST_BYTES:
        raise ValueError(f"its array {name!r} is too large, at {entry.file_size:,} bytes")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"its array {name!r} is compressed in a way that NumPy does not use")
    try:
        with archive.open(entry) as member:
            file = io.BytesIO(member.read(MOST_BYTES))
        # Versions 2.0 and 3.0 differ only for fields whose names are not ASCII.
        is_first = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        found, _, dtype = read_header(file)
        if dtype.kind in kinds and found == shape:
            if 0 < math.prod(shape) * dtype.itemsize == len(file.read()):
                file.seek(0)
                return npy.read_array(file)
            raise EOFError
    except Exception:  # the header is parsed as a Python literal, which can fail in many ways
        raise ValueError(f"its array {name!r} is cut off or damaged") from None
    raise ValueError(f"its array {name!r} has the wrong type or shape: {quote((dtype, found))}")
