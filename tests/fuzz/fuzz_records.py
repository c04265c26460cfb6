"""Fuzzes the reader of records: python tests/fuzz/fuzz_records.py -max_total_time=60"""

import gzip
import io
import json
import random
import sys

import atheris

with atheris.instrument_imports(include=["cardcore"]):
    import cardcore as cc
    from cardcore._records import source as text_source
    from cardcore._records.reading import Fault, scan_records


def finished_record(game):
    state, rng = game.deal(0), random.Random(0)
    while not state.is_over:
        state.play(rng.choice(state.legal_moves()))
    return state.to_record()


GAMES = [cc.Hearts(moon="off"), cc.JinxHearts(players=3), cc.Quinto(doubling=True), cc.FourAFour()]
RECORDS = [finished_record(game) for game in GAMES]
SAMPLES = [
    "",
    *(f"{json.dumps(record)}\n" * 2 for record in RECORDS),
    json.dumps(RECORDS[:2]),
    json.dumps(RECORDS[1], indent=1),
]
PARTS = [
    *'[]{}",:\n\r\\ -',
    "null",
    "true",
    "1e999",
    "13.0",
    "\ufeff",
    "♠",
    '"HANDS":',
    '"\\ud800"',
]
PACKINGS = [
    lambda text: text.encode("utf-8", "surrogatepass"),
    lambda text: text.encode("utf-16", "surrogatepass"),
    lambda text: gzip.compress(text.encode("utf-8", "surrogatepass"), 1, mtime=0),
]


def damaged_file(source):
    """Random bytes never make a legal deal, so the input says how to damage a sample."""
    text = source.PickValueInList(SAMPLES)
    for _ in range(source.ConsumeIntInRange(0, 6)):
        start = source.ConsumeIntInRange(0, len(text))
        part = source.PickValueInList(PARTS) if source.ConsumeBool() else source.ConsumeUnicode(4)
        text = text[:start] + part + text[start + source.ConsumeIntInRange(0, 12) :]
    content = source.PickValueInList(PACKINGS)(text)
    if source.ConsumeBool():
        content = content[: source.ConsumeIntInRange(0, len(content))]
    return content + source.ConsumeBytes(source.remaining_bytes())


def entries_of(content, piece_length):
    sys.stdin = io.TextIOWrapper(io.BytesIO(content))
    text_source._PIECE_LENGTH = piece_length
    return list(scan_records("-"))


def check(data):
    content = damaged_file(atheris.FuzzedDataProvider(data))
    entries = entries_of(content, 2**16)
    for entry in entries:
        if isinstance(entry, Fault):
            assert entry.line >= 1 and str(entry).isprintable() and len(str(entry)) < 2000
        else:
            assert cc.from_record(entry.to_record()) == entry
    # Up to the first fault, it must not matter where a long line is split.
    for whole, split in zip(entries, entries_of(content, 37), strict=False):
        if isinstance(whole, Fault):
            assert isinstance(split, Fault)
            break
        assert whole == split


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
