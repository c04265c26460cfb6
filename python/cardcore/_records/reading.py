"""Reads a file of records, one deal at a time."""

import os
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

from cardcore._bindings.state import State
from cardcore._records.record import from_record
from cardcore._records.source import Unreadable, read_lines
from cardcore._records.splitter import Broken, Splitter
from cardcore.errors import RecordError, printable

# So many entries in a row that do not even have hands mean that this is no file of deals.
MAX_STRAYS = 1000
_PBN_LINE = re.compile(r'^% *PBN |^[NESW]:\w*\.|\[\s*Deal\s*"', re.IGNORECASE)
_JSON_KEY = re.compile(r'"\w+"\s*:')
_MOST_HEADER_LINES = 200

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class Fault(NamedTuple):
    """What is wrong at one place of a file."""

    path: str
    line: int
    cause: str
    ends_reading: bool = False

    def __str__(self) -> str:
        return f"{shown_path(self.path)}, line {self.line}: {self.cause}"


def read_records(path: Path) -> Iterator[State]:
    """Yield the deals of a file, each replayed and checked. "-" is standard input.

    The file is JSON Lines or a JSON array, in UTF-8 or UTF-16, and may be compressed with gzip,
    bzip2 or xz. It is read as a stream. A wrong record raises `RecordError`, which names the file,
    the line and the move.
    """
    return _states_of(os.fsdecode(path))


def _states_of(path: str) -> Iterator[State]:
    for entry in scan_records(path):
        if isinstance(entry, Fault):
            raise RecordError(str(entry))
        yield entry


def scan_records(path: str) -> Iterator[State | Fault]:
    """Yield a state for each right record and a fault for each wrong one, as far as can be read."""
    with closing(scan_with_records(path)) as entries:
        yield from (entry for entry, _ in entries)


def scan_with_records(path: str) -> Generator[tuple[State | Fault, Any], None, None]:
    """Yield the same, each with its record as it is written."""
    with closing(read_lines(path)) as lines:
        splitter = Splitter(_refusing_pbn(lines))
        try:
            yield from _entries(path, splitter)
        except Unreadable as error:
            yield _fault(path, splitter, str(error))._replace(ends_reading=True), None


def _refusing_pbn(lines: Iterator[str]) -> Iterator[str]:
    """Look ahead to the first key of JSON, since each line of PBN would be a fault of its own."""
    header = []
    for line in islice(lines, _MOST_HEADER_LINES):
        header.append(line)
        if _JSON_KEY.search(line):
            break
        if _PBN_LINE.search(line):
            raise Unreadable(
                "this is Portable Bridge Notation (PBN), and records are JSON: "
                'give each deal as the "hands" of a record, or to from_hands'
            )
    yield from header
    yield from lines


def _entries(path: str, splitter: Splitter) -> Iterator[tuple[State | Fault, Any]]:
    strays = 0
    for row, record in _records(splitter):
        entry = record.cause if isinstance(record, Broken) else _state_or_cause(record)
        if isinstance(entry, State):
            strays = 0
            yield entry, record
            continue
        yield _fault(path, splitter, f"row {row} of the table: {entry}" if row else entry), record
        strays = 0 if _has_hands(record) else strays + 1
        if strays == MAX_STRAYS:
            raise Unreadable(f"{MAX_STRAYS:,} entries in a row are no deals")


def _records(splitter: Splitter) -> Iterator[tuple[int, object]]:
    """Each record, with its row from 1 if it is in a table, and else 0."""
    for entry in splitter:
        rows = _table_rows(entry)
        yield from ((0, entry),) if rows is None else enumerate(rows, start=1)


def _table_rows(entry: object) -> list[Any] | None:
    """The rows of a table that pandas wrote as "columns", "index", "split" or "table", or None."""
    if type(entry) is not dict or not entry or type(entry.get("game")) is str:
        return None
    if all(type(value) is dict for value in entry.values()):
        if _names_hands(entry):
            labels = dict.fromkeys(label for column in entry.values() for label in column)
            # Each column has every label. Anything else could be far larger as rows.
            if any(len(column) != len(labels) for column in entry.values()):
                return None
            return [{key: column[label] for key, column in entry.items()} for label in labels]
        return list(entry.values()) if all(map(_names_hands, entry.values())) else None
    rows, columns = entry.get("data"), entry.get("columns")
    if type(rows) is not list:
        return None
    if "schema" in entry:
        return rows
    if type(columns) is list and all(type(key) is str for key in columns):
        is_whole = all(type(row) is list and len(row) == len(columns) for row in rows)
        return [dict(zip(columns, row, strict=True)) for row in rows] if is_whole else None
    return None


def _names_hands(members: dict[str, Any]) -> bool:
    return any(key.strip().lower() == "hands" for key in members)


def _state_or_cause(record: object) -> State | str:
    try:
        return from_record(record)  # type: ignore[arg-type]
    except RecordError as error:
        return str(error)


def _has_hands(record: object) -> bool:
    return isinstance(record, dict) and any(
        key.strip().lower() == "hands" and isinstance(value, list | str) and len(value) > 1
        for key, value in record.items()
    )


def _fault(path: str, splitter: Splitter, cause: str) -> Fault:
    if splitter.place_in_array:
        cause = f"record {splitter.place_in_array} of the array: {cause}"
    return Fault(path, splitter.line, cause)


def raw_records(path: str) -> list[object]:
    """The records as they are written, with the keys that `read_records` passes over."""
    with closing(read_lines(path)) as lines:
        return [record for _, record in _records(Splitter(lines))]


def shown_path(path: str) -> str:
    """A file's name for a message: whole, but with control characters escaped."""
    return "standard input" if path == "-" else printable(path)
