"""A match whose totals sink for ever is given up, wherever it is played."""

import io
import pickle

import numpy as np
import pytest

import cardcore as cc
from cardcore.cli import main
from support import play_randomly

RULES = {"jack_of_diamonds": -26, "no_trick_bonus": -26, "moon": "shooter", "target": 1000}
SINKING = cc.Hearts(passing=False, **RULES)
STALLED = "no total has reached a new high for 1,000 deals"


def deals_since_a_high(totals):
    """`totals` has those before the match and after each deal."""
    rises = np.diff(np.maximum.accumulate(totals), axis=0).any(axis=1)
    return rises[::-1].argmax()


def test_a_match():
    match, totals = cc.Match(SINKING, 1), [(0,) * 4]
    with pytest.raises(cc.OptionError, match=STALLED):
        for number in range(20_000):
            play_randomly(match.state, number)
            totals.append(match.totals)
            if number % 100 == 0:
                match = pickle.loads(pickle.dumps(match))
            match.next_deal()
    assert deals_since_a_high(totals) == 1000
    assert match.totals == totals[-1]


def test_a_match_of_a_fixed_length_goes_on():
    match = cc.Match(SINKING, 1, deals=10**6)
    for number in range(3000):
        play_randomly(match.state, number)
        match.next_deal()
    assert max(match.totals) < 0


def test_a_resumed_match_keeps_its_count(tmp_path, capsys, monkeypatch):
    match, deals = cc.Match(SINKING, 1), []
    with pytest.raises(cc.OptionError, match=STALLED):
        for number in range(20_000):
            deals.append(play_randomly(match.state, number))
            match.next_deal()
    path = tmp_path / "match.jsonl"
    cc.write_records(path, deals)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert main(["play", "--resume", str(path), "--bot", "random"]) == 2
    assert STALLED in capsys.readouterr().err
    assert list(cc.read_records(path)) == deals


def test_a_batch():
    rival = cc.bots.make("random", 1)
    batch = cc.Batch(SINKING, 1, 1, opponents=[None, rival, rival, rival], matches=True)
    totals = []
    with pytest.raises(cc.OptionError, match=f"^row 0: .*{STALLED}"):
        for step in range(13 * 20_000):
            if step % 13 == 0:
                totals.append(batch.totals()[0])
                batch = pickle.loads(pickle.dumps(batch)) if step % 1000 == 0 else batch
            before = batch.state(0)
            batch.step(batch.choose())
    assert deals_since_a_high(totals) == 1000
    assert batch.state(0) == before
    batch.reset()
    batch.step(batch.choose())


def test_the_arena_and_its_command(capsys):
    bot = cc.bots.make("policy", 1)
    with pytest.raises(cc.OptionError, match=STALLED):
        cc.duel(SINKING, bot, bot, 2, seed=1, matches=True)
    rules = [f"--rule={name}={value}" for name, value in RULES.items()]
    assert main(["duel", "hearts", "policy", "policy", "--matches", "-n", "2", *rules]) == 2
    assert STALLED in capsys.readouterr().err


def test_training_ends():
    assert cc.train(SINKING, deals=500, seed=1).training[-1]["deals"] >= 500
