"""Splits text into JSON records in flat memory, however they are laid out over its lines."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from cardcore._records.fields import object_of
from cardcore._records.source import Unreadable
from cardcore.errors import quote

# In characters. A deal takes under a thousand.
MAX_RECORD_LENGTH = 2**20
MAX_NESTING = 100

_LEAST_GROWTH = 2**12
_LONGEST_TOKEN = len("-Infinity")

_decode = json.JSONDecoder(object_pairs_hook=object_of).raw_decode
# Byte-order marks turn up in mid-file when files are joined.
_CONTENT = re.compile(r"[^\s\ufeff]")
_NEXT_BRACKET = re.compile(r'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+")*+([\[\]{}])')
_RECORD_IN_ARRAY = re.compile(r'\[\s*+(?:\]|\{\s*+")')
_UNINDENTED_RECORD = re.compile(r"\n\ufeff?\{")
_INNER_LINE = re.compile(r'[ \t]*["\]}\n]|[ \t]+(?!\{.*\}$)\S', re.MULTILINE)
_ABRUPT_END = re.compile(r"(?:-|t|tru?|f|fa|fals?|n|nul?)?$", re.MULTILINE)
_TABLE = re.compile(r'\{\s*"(?:columns"|[^"]*"\s*:\s*\{)')
_UNDECODED = re.compile("[\ud800-\udfff]")


class Broken(NamedTuple):
    """Stands for a record that is not JSON."""

    cause: str


class Splitter:
    """Yields each record, or `Broken`, and raises `Unreadable` where it cannot go on.

    The window holds one line while each line is a whole record, and grows when one is not.
    """

    def __init__(self, lines: Iterator[str]) -> None:
        self.line = 1  # where the latest record starts, or where the latest fault lies
        self.place_in_array: int | None = None  # counted from 1
        self._lines = lines
        self._window = ""
        self._at = 0
        self._line_at = 1
        self._dropped = 0  # the characters before the window
        self._gap_start = 0  # the end of the latest record, counted from the start of the text
        self._may_nest_deeply = False
        self._read_fault: Unreadable | None = None

    def __iter__(self) -> Iterator[object]:
        while first := self._next_character():
            if first == "[" and not self._is_title():
                yield from self._array()
                continue
            record = self._record() if first == "{" else self._stray_text()
            yield record
            if type(record) is Broken:
                self._skip_broken_record()
            self._gap_start = self._dropped + self._at

    def _is_title(self) -> bool:
        """Whether the [ here begins a line such as "[Monday]", which no array can begin with."""
        if _RECORD_IN_ARRAY.match(self._window, self._at):
            return False
        line = self._window[self._at : self._window.find("\n", self._at) + 1 or None]
        if '{"' in line or _is_too_deep(line, 0):
            return False
        try:
            _decode(line)
        except json.JSONDecodeError as error:
            return not _may_lack_text(error)
        except (ValueError, RecursionError):
            pass
        return False

    def _array(self) -> Iterator[object]:
        self._checked_gap()
        self._at += 1
        self.place_in_array = 0
        while (mark := self._next_character()) != "]":
            if mark and self.place_in_array:
                if mark != ",":
                    raise Unreadable(f"a comma or ] must follow it, not {quote(mark)}")
                self._at += 1
                if (mark := self._next_character()) == "]":
                    raise Unreadable("a comma follows it, but no record")
            if not mark:
                self.place_in_array = None
                raise Unreadable("the file is cut off before the ] that ends its array")
            self.place_in_array += 1
            record = self._record()
            if type(record) is Broken:
                raise Unreadable(record.cause)
            self._gap_start = self._dropped + self._at
            yield record
        self._at += 1
        self.place_in_array = None

    def _next_character(self) -> str:
        """Move to the next character that is not blank and return it, or "" at the end."""
        while not (found := _CONTENT.search(self._window, self._at)):
            self._move_to(len(self._window))
            if not self._grow(1 + self._checked_gap()):
                return ""
        self._move_to(found.start())
        self.line = self._line_at
        return found[0]

    def _record(self) -> object:
        while True:
            try:
                if self._may_nest_deeply and _is_too_deep(self._window, self._at):
                    raise RecursionError
                record, end = _decode(self._window, self._at)
            except json.JSONDecodeError as error:
                held = len(self._window) - self._at
                if not _may_lack_text(error):
                    return self._broken(error)
                self._check_length(held)
                if not self._grow(max(held, _LEAST_GROWTH)):
                    return self._broken(error)
            except RecursionError:
                return Broken(f"the record is nested more than {MAX_NESTING} deep")
            except ValueError:
                return Broken("the record has a number with too many digits")
            else:
                self._check_length(end - self._at)
                if undecoded := self._undecoded(end):
                    return undecoded
                self._move_to(end)
                return record

    def _broken(self, error: json.JSONDecodeError) -> Broken:
        window = self._window
        if undecoded := self._undecoded(error.pos + 1):
            return undecoded
        runs_into_next = not self.place_in_array and _UNINDENTED_RECORD.search(
            window, self._at, error.pos + len("{")
        )
        ends_in_string = error.msg.startswith("Unterminated")
        if runs_into_next or ends_in_string or _ABRUPT_END.match(window, error.pos):
            return Broken("the record is cut off")
        self.line += window.count("\n", self._at, error.pos)
        rest = window[error.pos : error.pos + 20].partition("\n")[0]
        cause = error.msg.removesuffix(" at")
        return Broken(f"this is not valid JSON: {cause[0].lower()}{cause[1:]} at {quote(rest)}")

    def _stray_text(self) -> Broken:
        text = self._window[self._at : self._at + 40].partition("\n")[0]
        return self._undecoded(self._at + len(text)) or Broken(
            f"a record must be a JSON object, which starts with {{, not {quote(text)}"
        )

    def _undecoded(self, end: int) -> Broken | None:
        if self._window.isascii() or not (found := _UNDECODED.search(self._window, self._at, end)):
            return None
        self.line += self._window.count("\n", self._at, found.start())
        return Broken("the text is neither UTF-8 nor UTF-16, or is cut off inside a character")

    def _skip_broken_record(self) -> None:
        """Move to the next line that could start a record: not one inside a spread-out record."""
        is_in_object = self._window[self._at] == "{"
        skipped = 0
        while True:
            line_end = self._window.find("\n", self._at) + 1
            skipped += (line_end or len(self._window)) - self._at
            self._check_length(skipped)
            self._move_to(line_end or len(self._window))
            if self._at == len(self._window) and not self._grow(1):
                return
            if line_end and not (is_in_object and _INNER_LINE.match(self._window, self._at)):
                return

    def _check_length(self, length: int) -> None:
        if length > MAX_RECORD_LENGTH:
            is_table = _TABLE.match(self._window, self._at)
            raise Unreadable(
                f"a record or line is longer than {MAX_RECORD_LENGTH:,} characters"
                + (': have pandas write it with orient="records"' if is_table else "")
            )

    def _checked_gap(self) -> int:
        """The number of characters since the latest record."""
        gap = self._dropped + self._at - self._gap_start
        if gap > MAX_RECORD_LENGTH:
            raise Unreadable(f"over {MAX_RECORD_LENGTH:,} characters hold no record")
        return gap

    def _move_to(self, index: int) -> None:
        self._line_at += self._window.count("\n", self._at, index)
        self._at = index

    def _grow(self, wanted: int) -> bool:
        """Drop what is done with and add lines of at least so many characters, if there are any."""
        pieces = []
        try:
            for piece in self._lines:
                pieces.append(piece)
                wanted -= len(piece)
                if wanted <= 0:
                    break
        except Unreadable as fault:
            # The records before the fault come first.
            self._read_fault = fault
        if pieces:
            window = self._window = self._window[self._at :] + "".join(pieces)
            self._dropped += self._at
            self._at = 0
            self._may_nest_deeply = window.count("[") + window.count("{") > MAX_NESTING
        elif self._read_fault:
            self.line = self._line_at
            raise self._read_fault
        return bool(pieces)


def _may_lack_text(error: json.JSONDecodeError) -> bool:
    """Whether the fault may only be that the window ends too soon."""
    if error.doc.endswith("\n"):
        return error.pos == len(error.doc)
    return error.pos >= len(error.doc) - _LONGEST_TOKEN or error.msg.startswith("Unterminated")


def _is_too_deep(text: str, at: int) -> bool:
    """Checked before decoding, because the decoder recurses in C."""
    depth = 0
    while found := _NEXT_BRACKET.match(text, at):
        depth += 1 if found[1] in "[{" else -1
        if not 0 < depth <= MAX_NESTING:
            break
        at = found.end()
    return depth > MAX_NESTING
