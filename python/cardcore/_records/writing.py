"""Writes deals as JSON Lines."""

import gzip
import json
import os
from collections.abc import Iterable
from contextlib import nullcontext

from cardcore._records.destination import open_destination
from cardcore._records.reading import Path
from cardcore._state import State
from cardcore.errors import quote

# gzip's own default: Python's 9 is far slower for little gain.
_COMPRESSION = 6


def write_records(path: Path, states: Iterable[State]) -> int:
    """Write the states as JSON Lines, one deal a line, and return how many there were.

    A file is replaced only once the new one is whole, so an error leaves it as it was, and `states`
    may be read from it. A name that ends in ".gz" gives gzip, and "-" is standard output.
    """
    name = os.fsdecode(path)
    if isinstance(states, str | bytes | dict) or not isinstance(states, Iterable):
        raise TypeError(f"states must be a list or iterator of states, not {type(states).__name__}")
    is_gzip = name.lower().endswith(".gz")
    count = 0
    with (
        open_destination(name) as file,
        gzip.GzipFile("", "wb", _COMPRESSION, file, mtime=0)
        if is_gzip
        else nullcontext(file) as out,
    ):
        for state in states:
            if not isinstance(state, State):
                raise TypeError(f"item {count} of states must be a State, not {quote(state)}")
            out.write(json.dumps(state.to_record()).encode() + b"\n")
            count += 1
    return count
