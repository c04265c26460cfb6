"""All four games agree with deals from an independent model of the rules.

CARDCORE_TEST_DATA names the folder that holds conformance.jsonl and conformance-tables.jsonl.
"""

import json
import os
from pathlib import Path

import pytest

from support import default_games

FOLDER = os.environ.get("CARDCORE_TEST_DATA")


@pytest.mark.skipif(not FOLDER, reason="CARDCORE_TEST_DATA is not set")
@default_games
def test_movers_legal_moves_scores_and_perft(game):
    files = [Path(FOLDER, name) for name in ("conformance.jsonl", "conformance-tables.jsonl")]
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    records = [record for record in map(json.loads, lines) if record["game"] == game.name]
    assert any("perft" in record for record in records)
    for record in records:
        rules = game.replace(**record["rules"])
        state = rules.from_hands(record["hands"], record["number"], record["totals"])
        for depth, count in enumerate(record.get("perft", []), start=1):
            assert state.perft(depth) == count
        for move, mover, legal in zip(
            record["moves"], record["movers"], record["legal"], strict=True
        ):
            assert state.player == mover
            assert sorted(map(rules.move_name, state.legal_moves())) == sorted(legal.split())
            state.play(move)
        assert state.is_over
        assert list(state.scores()) == record["scores"]
