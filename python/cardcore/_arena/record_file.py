"""The file of a run's records, for the calls and the commands alike."""

import errno
import json
import os
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from itertools import chain
from typing import BinaryIO, Literal, NamedTuple

from cardcore._arena.result import changed_place
from cardcore._arena.settings import Settings
from cardcore._records.destination import descriptor_named
from cardcore._records.record import from_record
from cardcore._records.source import Unreadable, read_lines
from cardcore._records.writing import open_records
from cardcore.errors import RecordError

# Which of the lines that are in the file already stay there.
Keep = Literal["nothing", "own", "all"]

_RECORD_START = '{"format"'


class _Line(NamedTuple):
    """`number` is the deal or match of this run that the line records, or None."""

    text: str
    number: int | None = None
    play: int = 0
    length: int = 0  # how many records its play has, if this is the last of them


class _Unchanged(Exception):
    """Leaves the block of `open_records` early, so that the old file stays."""


class RecordFile:
    """Merges a run's new records with the file's old lines, in the order of the deals.

    A deal that is played again replaces its old records. The file is replaced whole by `close`,
    unless nothing was added or a write failed.
    """

    def __init__(self, path: str, settings: Settings, numbers: range, keep: Keep) -> None:
        self._is_stream = (
            path == "-"
            or descriptor_named(path) is not None
            or (os.path.exists(path) and not os.path.isfile(path))
        )
        # A player may change folder.
        self._path = path if self._is_stream or not path else os.path.join(os.getcwd(), path)
        self._settings, self._cycle, self._keep = settings, settings.cycle, keep
        self._numbers = numbers
        self._is_replayed = bytearray()  # by index in `numbers`, since the file was last saved
        self._block = (
            ExitStack()
        )  # its end saves the file, and an exception in it keeps the old one
        self._has_news = False

    def check_is_own(self, advice: str) -> None:
        """Raise `FileExistsError` if the file holds anything but this run's records."""
        if any(line.number is None for line in self._old_lines()):
            cause = f"it holds another run's records, or other text: give another file, or {advice}"
            raise FileExistsError(errno.EEXIST, cause, self._path)

    def has_whole(self, deals: int) -> list[bool]:
        """For each of the first deals, whether all its plays are recorded. A stream lacks none."""
        plays = bytearray(deals)  # a bit for each play
        counts: Counter[tuple[int, int]] = Counter()
        for _, number, play, length in self._old_lines():
            if number is not None and number < deals:
                counts[number, play] += 1
                if length and counts.pop((number, play)) == length:
                    plays[number] |= 1 << play
        all_plays = (1 << len(self._cycle[0].plays)) - 1
        return [self._is_stream or found == all_plays for found in plays]

    def open(self) -> None:
        self._was_there = os.path.exists(self._path)
        self._file: BinaryIO = self._block.enter_context(open_records(self._path))
        self._old = self._block.enter_context(closing(self._old_lines()))
        self._next: _Line | None = None

    def add(self, number: int, records: bytes) -> None:
        """Add the records of a deal or match that is later than all those added before."""
        self._has_news = False
        with self._block as block:
            self._is_replayed += bytes(self._numbers.index(number) - len(self._is_replayed)) + b"\1"
            self._copy_through(number)
            self._file.write(records)
            self._block = block.pop_all()
        self._has_news = True

    def checkpoint(self) -> None:
        """Save what has been added, and go on."""
        if self._has_news and not self._is_stream:
            last = self._numbers[len(self._is_replayed) - 1]
            self.close()
            self._is_replayed.clear()
            self._keep = "all"
            self.open()
            with self._block as block:
                self._copy_through(last)  # now, so that the caller can time the whole cost
                self._block = block.pop_all()

    def close(self) -> None:
        has_news, self._has_news = self._has_news, False
        with suppress(_Unchanged), self._block:
            if not has_news:
                raise _Unchanged
            if not self._was_there:  # another process may have made it since
                self._old = self._old_lines()
            self._copy_through(None)

    def _copy_through(self, last: int | None) -> None:
        """Copy old lines until one is of a later deal than `last`."""
        while line := self._next or next(self._old, None):
            self._next = None
            if line.number is None:
                stays = self._keep == "all"
            elif last is not None and line.number > last:
                self._next = line
                return
            else:
                stays = not self._was_replayed(line.number)
            if stays:
                self._file.write(line.text.encode(errors="surrogateescape"))

    def _was_replayed(self, number: int) -> bool:
        passed = self._numbers[: len(self._is_replayed)]
        return number in passed and bool(self._is_replayed[passed.index(number)])

    def _old_lines(self) -> Generator[_Line, None, None]:
        if self._keep == "nothing" or self._is_stream or not os.path.exists(self._path):
            return
        for text in _whole_lines(self._path):
            line = self._own_line(text)
            # A record that was cut off would make the file unreadable.
            if line or text.endswith("\n") or not _is_cut_record(text):
                yield (line or _Line(text))._replace(text=text.removesuffix("\n") + "\n")

    def _own_line(self, text: str) -> _Line | None:
        run = self._settings
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            record = json.loads(text)
            seed, number = map(
                int, str(record["match_id" if run.matches else "deal_id"]).split(":")
            )
            places = tuple(record["places"])
            play = self._cycle[number % len(self._cycle)].plays.index(places)
            if (
                seed == run.seed
                and number >= 0
                and ("match_id" in record) == run.matches
                and record["players"] == [run.names[place] for place in places]
                and changed_place(record.get("digests") or (), run.digests) is None
            ):
                state = from_record(record)
                if (state.game.name, state.game.options) == (run.game.name, run.game.options):
                    ends = bool(state.match_winners) if run.matches else state.is_over
                    length = state.number + 1 if run.matches else 1
                    return _Line(text, number, play, length if ends else 0)
        return None


def _whole_lines(path: str) -> Iterator[str]:
    """The lines that are not blank."""
    pieces: list[str] = []
    try:
        for piece in chain(read_lines(path), [""]):
            pieces.append(piece)
            if piece.endswith("\n") or not piece:
                if (line := "".join(pieces).removeprefix("\ufeff")).strip():
                    yield line
                pieces.clear()
    except Unreadable as error:
        raise RecordError(f"{path}: {error}") from None


def _is_cut_record(text: str) -> bool:
    with suppress(ValueError, RecursionError):
        json.loads(text)
        return False
    return _RECORD_START.startswith(text[: len(_RECORD_START)])
