"""Writes deals as JSON Lines."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from cardcore._bindings.state import State
from cardcore._records.compression import compressing, compression_named
from cardcore._records.destination import open_destination
from cardcore._records.reading import Path
from cardcore.errors import quote


def write_records(path: Path, states: Iterable[State]) -> int:
    """Write the states as JSON Lines, one deal a line, and return how many there were.

    A file is replaced only once the new one is whole, so an error leaves it as it was, and `states`
    may be read from it. A name that ends in ".gz", ".bz2" or ".xz" is compressed so, and "-" is
    standard output.
    """
    name = os.fsdecode(path)
    if isinstance(states, str | bytes | dict) or not isinstance(states, Iterable):
        raise TypeError(f"states must be a list or iterator of states, not {type(states).__name__}")
    count = 0
    with open_records(name) as out:
        for state in states:
            if not isinstance(state, State):
                raise TypeError(f"item {count} of states must be a State, not {quote(state)}")
            out.write(json.dumps(state.to_record()).encode() + b"\n")
            count += 1
    return count


@contextmanager
def open_records(path: Path) -> Iterator[BinaryIO]:
    """Open a destination for lines of JSON, compressed as its name says."""
    name = os.fsdecode(path)
    compression = compression_named(name)
    with open_destination(name) as file, compressing(file, compression) as out:
        yield out
