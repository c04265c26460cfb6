"""Benchmarks of records: one at a time, and in files."""

from pathlib import Path
from typing import Any

import pytest

import cardcore as cc
from bench.reading import count_deals, finished_deals

DEALS = 1000

every_game = pytest.mark.parametrize("name", ["hearts", "jinx", "quinto", "4a4"])
every_compression = pytest.mark.parametrize("file_name", ["deals.jsonl", "deals.jsonl.gz"])


@every_game
def test_to_record(benchmark: Any, name: str) -> None:
    [state] = finished_deals(cc.game(name), 1)
    assert benchmark(state.to_record)["game"] == name


@every_game
def test_from_record(benchmark: Any, name: str) -> None:
    [state] = finished_deals(cc.game(name), 1)
    assert benchmark(cc.from_record, state.to_record()) == state


@every_compression
def test_read_records(benchmark: Any, tmp_path: Path, file_name: str) -> None:
    cc.write_records(tmp_path / file_name, finished_deals(cc.Hearts(), DEALS))
    assert benchmark(count_deals, tmp_path / file_name) == DEALS


@every_compression
def test_write_records(benchmark: Any, tmp_path: Path, file_name: str) -> None:
    states = finished_deals(cc.Hearts(), DEALS)
    assert benchmark(cc.write_records, tmp_path / file_name, states) == DEALS
