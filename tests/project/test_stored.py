"""What earlier releases wrote still opens whole. The files in stored/ are never rewritten.

Each .jsonl file has records. Each pickle has a list of (object, facts), where the facts are plain
data that the release which wrote the file read from the object.
"""

import json
import pickle
from pathlib import Path

import pytest

import cardcore as cc

STORED = Path(__file__).parents[1] / "stored"
NOT_OF_THE_DEAL = {"format", "players", "places", "deal_id", "match_id"}


def facts_of(item):
    """Only what is promised for every release: no key, and no seeded result but the deal."""
    match item:
        case cc.Game():
            return {"name": item.name, **item.options}
        case cc.CardSet():
            return {"names": str(item), "mask": int(item)}
        case cc.State():
            return {**item.to_record(), "legal": item.legal_moves(), "player": item.player}
        case cc.View():
            seen = {"seat": item.seat, "hand": str(item.hand), "history": item.history()}
            return {**seen, "worlds": item.count_worlds(), "tensor": item.tensor().tobytes()}
        case cc.Batch():
            rows = [item.state(row).to_record() for row in range(item.size)]
            return {"rows": rows, "auto_reset": item.auto_reset, "threads": item.threads}
        case cc.Match():
            now = item.state.to_record()
            following = [str(hand) for hand in item.next_deal().dealt_hands]
            return {"state": now, "totals": item.totals, "next": following}
        case cc.ArenaResult():
            return {"names": item.names, "returns": item.returns.tolist(), "seed": item.seed}
        case cc.Solution():
            return {"value": item.value, "move_values": item.move_values, "nodes": item.nodes}
        case cc.PlayerError():
            where = {"name": item.name, "index": item.index, "seat": item.seat}
            return {"message": str(item), **where, "record": item.record}
        case _:
            return {"class": type(item).__name__, "repr": repr(item)}


@pytest.mark.parametrize("name", ["format-1.jsonl", "format-2.jsonl", "release-0.2.jsonl"])
def test_records(name):
    path = STORED / name
    written = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    states = list(cc.read_records(path))
    assert {state.game.name for state in states} == {"hearts", "jinx", "quinto", "4a4"}
    for state, record in zip(states, written, strict=True):
        of_deal = {key: value for key, value in record.items() if key not in NOT_OF_THE_DEAL}
        assert of_deal.items() <= state.to_record().items()


def test_pickles():
    stored = [pair for path in STORED.glob("*.pickle") for pair in pickle.loads(path.read_bytes())]
    kinds = {cc.Hearts, cc.CardSet, cc.State, cc.View, cc.Batch, cc.Match, cc.ArenaResult}
    assert kinds | {cc.PlayerError} <= {type(item) for item, _ in stored}
    for item, facts in stored:
        assert facts.items() <= facts_of(item).items()
