"""A run adds to its own records, and loses neither them nor another run's."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import cardcore as cc
from arena_players import fails_late, highest_by_name, lowest, presses_ctrl_c
from cardcore._arena.record_file import RecordFile

JINX = cc.JinxHearts(players=3, passing=False)
RANDOM = cc.bots.make("random", 1)


def play(path, deals, game=JINX, one=lowest, seed=7, names=("a", "b"), **keywords):
    return cc.duel(game, one, RANDOM, deals, seed, names=names, records=path, **keywords)


def numbers_in(path):
    return [state.number for state in cc.read_records(path)][::2]


@pytest.mark.parametrize("matches", [False, True])
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_parts_in_any_order_give_the_file_of_the_whole(suffix, matches, tmp_path):
    parts, whole = tmp_path / f"parts{suffix}", tmp_path / f"whole{suffix}"
    for deals in range(6, 9), range(0, 6, 2), range(1, 8, 2), range(2, 4):
        play(parts, deals, matches=matches)
    play(whole, 9, matches=matches)
    assert list(cc.read_records(parts)) == list(cc.read_records(whole))


def test_only_the_deals_that_are_played_again_are_replaced(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    play(old, 6)
    lines = old.read_text().splitlines()
    # Out of order, without digests as in release 0.2, and as an editor on Windows saves them.
    records = [json.loads(line) for line in reversed(lines)]
    for record in records:
        del record["digests"]
    old.write_bytes("\r\n".join(map(json.dumps, records)).encode("utf-8-sig"))
    for path in old, new:
        play(path, range(2, 4), one=highest_by_name)
    kept = [cc.from_record(record) for record in records if record["number"] not in (2, 3)]
    assert list(cc.read_records(old)) == [*cc.read_records(new), *kept]


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 8},
        {"game": cc.JinxHearts(players=3)},
        {"names": ("b", "a")},
        {"matches": True},
        {"seating": "fixed"},
        {"one": cc.bots.make("policy")},
    ],
    ids=lambda change: next(iter(change)),
)
def test_another_runs_file_is_refused_unless_it_may_be_overwritten(change, tmp_path):
    path, first = tmp_path / "deals", {"one": cc.bots.make("heuristic", 1)}
    play(path, 6, **first)
    before = path.read_bytes()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        play(path, range(6, 7), **first | change)
    assert path.read_bytes() == before
    play(path, range(6, 7), overwrite=True, **first | change)
    play(tmp_path / "fresh", range(6, 7), **first | change)
    assert path.read_bytes() == (tmp_path / "fresh").read_bytes()


@pytest.mark.parametrize("text", [b"notes", b"[1]\n", b'{"format": 1}', b"\xff\x00\xfe"])
def test_other_text_is_refused(text, tmp_path):
    (path := tmp_path / "deals").write_bytes(text)
    with pytest.raises(FileExistsError):
        play(path, 1)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [text]


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    path = tmp_path / "deals"
    play(path, 1, progress=lambda _: play(path, range(1, 3)))
    assert numbers_in(path) == [0, 1, 2]


@pytest.mark.parametrize(
    ("player", "stop"), [(fails_late, cc.PlayerError), (presses_ctrl_c, KeyboardInterrupt)]
)
def test_a_stopped_run_keeps_its_finished_deals_and_the_older_ones(player, stop, tmp_path):
    path = tmp_path / "deals"
    play(path, range(5, 7), cc.Hearts())
    with pytest.raises(stop) as caught:
        play(path, 9, cc.Hearts(), player)
    assert caught.value.result.deals == 3 and numbers_in(path) == [0, 1, 2, 5, 6]


@pytest.mark.parametrize(("moment", "finished"), [(1, 2), (None, 3)])
def test_ctrl_c_in_the_middle_of_a_write_loses_nothing(moment, finished, tmp_path, monkeypatch):
    def interrupted(file, last):
        if last == moment:
            signal.raise_signal(signal.SIGINT)
        copy_through(file, last)

    path, copy_through = tmp_path / "deals", RecordFile._copy_through
    with ThreadPoolExecutor() as pool:  # no other thread may set a signal's handler
        pool.submit(play, path, range(5, 6)).result()
    monkeypatch.setattr(RecordFile, "_copy_through", interrupted)
    with pytest.raises(KeyboardInterrupt) as caught:
        play(path, 3)
    assert caught.value.result.deals == finished and numbers_in(path) == [*range(finished), 5]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
