"""Files as people save them, damaged files, and the limits."""

import bz2
import functools
import gzip
import io
import json
import lzma
import re
import subprocess
import sys
import tracemalloc

import pytest

import cardcore as cc
from cardcore._records import source, splitter
from cardcore._records.reading import Fault, scan_records
from record_samples import LINES, RECORDS, STATES, TEXT, changed, saved
from support import require_caps

# Without the time in it, the data gives a test the same id in every process.
gzipped = functools.partial(gzip.compress, mtime=0)
PRETTY = [json.dumps(record, indent=2) + "\n" for record in RECORDS]
WITH_SYMBOLS = TEXT.replace("2C", "2♣\ufe0f").replace("3C", "3🍀")

FILES = {
    "clean": TEXT,
    "symbols": WITH_SYMBOLS,
    "byte-order mark": "\ufeff" + TEXT,
    "joined files with marks": "".join("\ufeff" + line for line in LINES),
    **{
        f"{encoding} {mark!a}": (mark + WITH_SYMBOLS.replace("\n", "\r\n")).encode(encoding)
        for encoding in ("utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
        for mark in ("", "\ufeff")
    },
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "blank lines": "\n \n" + TEXT.replace("\n", " \n\t\n  "),
    "no final newline": TEXT.rstrip(),
    "no newlines": TEXT.replace("\n", ""),
    "line separator in a note": TEXT.replace('{"format', '{"note": "a\u2028[{\\"", "format'),
    "array": json.dumps(RECORDS),
    "pretty array": json.dumps(RECORDS, indent=4),
    "array of lines": "[\n" + ",".join(LINES) + "]",
    "two arrays": json.dumps(RECORDS[:2]) + "\n[]\n" + json.dumps(RECORDS[2:]),
    "pretty records": "".join(PRETTY),
    "repeated keys that agree": TEXT.replace('"format": 1', '"format": 1, "format": 1.0'),
    "repeated unknown keys": TEXT.replace('"format"', '"x": 1, "x": 2, "format"'),
    "gzip": gzipped(TEXT.encode()),
    "joined bzip2s": b"".join(bz2.compress(line.encode()) for line in LINES),
    "joined and padded xzs": b"".join(
        lzma.compress(line.encode(), preset=0) + bytes(4) for line in LINES
    ),
    "pandas' columns": json.dumps(
        {key: {row: record[key] for row, record in enumerate(RECORDS)} for key in RECORDS[0]}
    ),
    "pandas' index": json.dumps(dict(enumerate(RECORDS))),
    "pandas' split": json.dumps(
        {"columns": list(RECORDS[0]), "data": [list(record.values()) for record in RECORDS]}
    ),
    "pandas' table": json.dumps({"schema": {"fields": []}, "data": RECORDS}),
    "joined gzips": b"".join(gzipped(line.encode()) for line in LINES),
    "gzip of a UTF-16 array": gzipped(json.dumps(RECORDS, indent=1).encode("utf-16")),
}
every_file = pytest.mark.parametrize("content", FILES.values(), ids=FILES)


def outline(path):
    """For each entry of a file, the index of its deal or the line of its fault."""
    return [
        f"line {entry.line}" if isinstance(entry, Fault) else STATES.index(entry)
        for entry in scan_records(str(path))
    ]


@every_file
def test_a_file_as_people_save_it_gives_the_same_deals(content, tmp_path):
    assert list(cc.read_records(saved(tmp_path, content))) == STATES


@every_file
def test_standard_input_too_and_it_stays_open(content, tmp_path, monkeypatch):
    with open(saved(tmp_path, content)) as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert list(cc.read_records("-")) == STATES
        assert not stream.closed


def test_standard_input_may_be_text_alone(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(TEXT))
    assert list(cc.read_records("-")) == STATES


@pytest.mark.parametrize("length", range(1, 40, 3))
def test_a_long_line_may_be_split_anywhere(length, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_PIECE_LENGTH", length)
    monkeypatch.setattr(splitter, "_LEAST_GROWTH", 1)
    records = [{"x": [None, -1.5e-9, float("-inf"), '🍀"\\']} | record for record in RECORDS]
    assert list(cc.read_records(saved(tmp_path, json.dumps(records)))) == STATES


@pytest.mark.parametrize("content", ["", "\ufeff", " \n\n", "[]", gzipped(b"")])
def test_an_empty_file_has_no_deals(content, tmp_path):
    assert list(cc.read_records(saved(tmp_path, content))) == []


def test_a_wrong_record_gives_file_line_and_move_after_the_deals_before_it(tmp_path):
    wrong = json.dumps(changed(moves=["2C", "2C"]))
    path = saved(tmp_path, f"{LINES[1]}\n{wrong}\n")
    deals = cc.read_records(path)
    assert next(deals) == STATES[1]
    with pytest.raises(cc.RecordError, match=re.escape(f"{path}, line 3: move 2 ('2C'): ")):
        next(deals)


FAULTS = [
    (LINES[0] + LINES[1][:99], "line 2: the record is cut off"),
    (PRETTY[0][:-3], "line 1: the record is cut off"),
    (json.dumps(RECORDS)[:-1], "line 1: the file is cut off before the ]"),
    (json.dumps(RECORDS)[:-30], "line 1: record 5 of the array: the record is cut off"),
    (json.dumps(RECORDS)[:-1] + ",]", "line 1: record 5 of the array: a comma follows it"),
    (f"[{LINES[0]}{LINES[1]}]", "line 2: record 1 of the array: a comma or ] must follow"),
    (f"[{LINES[0]}, 7]", "line 2: record 2 of the array: a record must be an object"),
    (PRETTY[0].replace('"hearts"', "hearts"), "line 3: this is not valid JSON: expecting value"),
    ("game,hands\n", "line 1: a record must be a JSON object"),
    ("\x1b[2J\n", r"line 1: a record must be a JSON object, which starts with {, not '\x1b[2J'"),
    ('{"game": "jinx", ' + LINES[0][1:], "line 1: game is given twice, as 'jinx' and as 'hearts'"),
    (LINES[0].replace('"passing"', '"passing": true, "passing"'), "line 1: passing is given twice"),
    ('{"x": ' + "9" * 5000 + "}", "line 1: the record has a number with too many digits"),
    ((LINES[0] + '{"x": "é"}').encode("latin-1"), "line 2: the text is neither UTF-8 nor UTF-16"),
    (TEXT.encode("utf-16") + b"{", "line 6: the text is neither UTF-8 nor UTF-16, or is cut off"),
    (gzipped(TEXT.encode())[:-8], "line 6: the gzip data is cut off"),
    (gzipped(TEXT.encode())[:-8] + bytes(8), "line 6: the gzip data is damaged"),
    (b"\x1f\x8b", "line 1: the gzip data is cut off"),
    (bz2.compress(TEXT.encode()) + b"BZh9 is no data", "line 6: the bzip2 data is damaged"),
    (lzma.compress(TEXT.encode(), preset=0)[:-8], "line 6: the xz data is cut off"),
    (lzma.compress(TEXT.encode(), preset=0) + b"\xfd7zXZ" * 4, "line 6: the xz data is damaged"),
    (b"PK\x03\x04", "line 1: the file is compressed with zip"),
    (gzipped(gzipped(b"")), "line 1: the file is compressed with gzip inside"),
    (json.dumps({0: RECORDS[0], 1: changed(game="go")}), "line 1: row 2 of the table: there is no"),
    ('{"x":' + "[" * 100 + "]" * 100 + "}", "line 1: the record is nested more than 100 deep"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_damaged_file_gives_the_line_and_the_cause(content, message, tmp_path):
    path = saved(tmp_path, content)
    with pytest.raises(cc.RecordError, match=re.escape(f"{path}, {message}")):
        list(cc.read_records(path))


def test_a_line_cut_anywhere_is_reported_once_and_costs_no_other_deal():
    for length in range(1, len(LINES[0]) - 1):
        text = LINES[1] + LINES[0][:length] + "\n" + LINES[2] + LINES[3]
        records = splitter.Splitter(io.StringIO(text))
        assert [(records.line, record) for record in records] == [
            (1, RECORDS[1]),
            (2, splitter.Broken("the record is cut off")),
            (3, RECORDS[2]),
            (4, RECORDS[3]),
        ], length


def test_reading_goes_on_after_each_kind_of_wrong_line(tmp_path):
    text = f"title\n{LINES[0]}{{oops}}\n  {LINES[1]}{{}}\n{LINES[2]}[1] x\n{LINES[3]}"
    expected = ["line 1", 0, "line 3", 1, "line 5", 2, "line 7", "line 7", 3]
    assert outline(saved(tmp_path, text)) == expected


@pytest.mark.parametrize(
    "content",
    [
        gzipped(json.dumps(RECORDS).encode()) + b"\xb6",
        gzipped(json.dumps(RECORDS).encode())[:-8],
        json.dumps(RECORDS).encode("utf-16") + b"\xb6",
    ],
    ids=["after gzip", "in gzip", "in UTF-16"],
)
def test_a_fault_at_the_end_of_a_line_costs_none_of_its_deals(content, tmp_path):
    assert outline(saved(tmp_path, content)) == [0, 1, 2, 3, 4, "line 1"]


@pytest.mark.parametrize("title", ["[Monday]", "[1st table] deals", "[[a]]", "[{draft}]", "[note"])
@pytest.mark.parametrize("body", [TEXT, json.dumps(RECORDS, indent=1)], ids=["lines", "array"])
def test_a_title_in_brackets_costs_only_its_line(title, body, tmp_path):
    assert outline(saved(tmp_path, f"{title}\n{body}")) == ["line 1", 0, 1, 2, 3, 4]


@pytest.mark.parametrize("compress", [gzipped, bz2.compress, lzma.compress])
def test_streams_may_hold_more_than_a_chunk(compress, tmp_path):
    stream = compress((TEXT + " " * 2**17).encode()) + bytes(2**16)
    assert list(cc.read_records(saved(tmp_path, stream * 2))) == STATES * 2


BOARD = '[Event "Club: Monday"]\n[Board "1"]\n[Deal "N:AKQJT98765432... - - -"]\n\n'


@pytest.mark.parametrize("start", ["", "% PBN 2.1\n", "\ufeff; note\n", "{ a\nnote }\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_pbn_file_is_named_in_one_fault(start, encoding, tmp_path):
    [fault] = scan_records(str(saved(tmp_path, (start + BOARD * 2).encode(encoding))))
    assert "Portable Bridge Notation (PBN)" in fault.cause


def test_a_title_like_a_tag_of_pbn_costs_only_its_line(tmp_path):
    assert outline(saved(tmp_path, f'[Event "Monday"]\n{TEXT}')) == ["line 1", 0, 1, 2, 3, 4]


def test_a_table_that_is_too_long_says_how_to_write_it(tmp_path):
    table = {key: dict.fromkeys(range(2000), value) for key, value in RECORDS[0].items()}
    with pytest.raises(cc.RecordError, match='orient="records"'):
        list(cc.read_records(saved(tmp_path, json.dumps(table))))


def test_a_broken_pretty_record_is_reported_once(tmp_path):
    text = PRETTY[0].replace('"hearts"', "hearts") + PRETTY[1]
    assert outline(saved(tmp_path, text)) == ["line 3", 1]


def test_a_files_name_cannot_bring_control_characters_into_a_message(tmp_path):
    name = "a\x9b\x85b" if sys.platform == "win32" else "a\x1b\nb"  # it forbids ASCII's
    with pytest.raises(cc.RecordError) as caught:
        list(cc.read_records(saved(tmp_path, "{}", name)))
    assert f"{ascii(name)[1:-1]}, line 1" in str(caught.value)


def test_a_path_must_be_a_path(tmp_path):
    with pytest.raises(TypeError):
        cc.read_records(0)
    with pytest.raises(FileNotFoundError):
        list(cc.read_records(tmp_path / "none"))


def test_a_record_may_reach_the_limits(tmp_path):
    record = changed(deep=json.loads("[" * 99 + "]" * 99), note="")
    record["note"] = "x" * (splitter.MAX_RECORD_LENGTH - len(json.dumps(record)))
    assert outline(saved(tmp_path, json.dumps(record) + "\n" + LINES[1])) == [0, 1]
    record["note"] += "x"
    assert outline(saved(tmp_path, json.dumps(record) + "\n" + LINES[1])) == ["line 1"]


@pytest.mark.parametrize("layout", ["{}\n", "[{}]"])
def test_memory_does_not_grow_with_the_file(layout, tmp_path):
    deal = json.dumps(changed(note="x" * 10_000))
    path = saved(tmp_path, layout.format(("," if "[" in layout else "\n").join([deal] * 800)))
    tracemalloc.start()
    try:
        assert sum(1 for _ in cc.read_records(path)) == 800
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 10
    finally:
        tracemalloc.stop()


CAPPED_SCAN = """
import resource, sys
from cardcore._records.reading import scan_records
with open("/proc/self/statm") as statm:
    in_use = int(statm.read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 64 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sys.setrecursionlimit(10**7)
for path in sys.argv[1:]:
    *_, last = scan_records(path)
    print(last.ends_reading, last.cause)
"""

# A start, and what follows it for a thousand million characters.
BOMBS = [
    ("", " ", "characters hold no record"),
    ("", "\n", "characters hold no record"),
    ("", "\0", "longer than 1,048,576"),
    ('{"x": "', "a", "longer than 1,048,576"),
    ('{"x": [\n', "0,\n", "longer than 1,048,576"),
    ('[{"x": [', "[],", "longer than 1,048,576"),
    ("", "[", "nested more than 100 deep"),
    ("", '{"x":', "longer than 1,048,576"),
    ("[", "0,", "1,000 entries in a row are no deals"),
    ("", "{}\n", "1,000 entries in a row are no deals"),
    ("", '{"hands": 0}\n', "1,000 entries in a row are no deals"),
    ("", "[]\n", "characters hold no record"),
    ("", "x\n", "1,000 entries in a row are no deals"),
]


@pytest.mark.measures_memory
def test_gzip_bombs_are_refused_under_a_cap_on_memory_and_time(tmp_path):
    require_caps()
    paths = []
    for index, (start, filler, _) in enumerate(BOMBS):
        block = gzipped(filler.encode() * (2**20 // len(filler)), 6)
        paths.append(saved(tmp_path, gzipped(start.encode()) + block * 1000, f"{index}.gz"))
    done = subprocess.run(
        [sys.executable, "-c", CAPPED_SCAN, *paths], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for line, (_, _, cause) in zip(done.stdout.splitlines(), BOMBS, strict=True):
        assert line.startswith("True") and cause in line
