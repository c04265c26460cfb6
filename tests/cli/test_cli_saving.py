"""`play --save`, `train --out` and `arena --records` when the file is at risk."""

import io
import json
import os
import shlex
import subprocess
import sys
import tempfile

import pytest

import cardcore as cc
from cardcore._learning.run import Run
from cardcore.cli import main
from cardcore.cli._players import read_player
from processes import windows_lacks
from support import play_randomly

PLAY = ["play", "hearts", "--seat", "1", "--seed", "3", "--save", "deals"]
ARENA = ["arena", "hearts", "random", "--seed", "3", "--records", "deals"]
TRAIN = ["train", "jinx", "--rule", "players=6", "--seed", "1", "-n", "1", "--out"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "stdin", io.StringIO())


def run_with_room(size, args):
    import resource

    return subprocess.run(
        [sys.executable, "-m", "cardcore", *args],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )


@pytest.mark.parametrize("args", [PLAY, ARENA])
@windows_lacks("limit on the size of files")
def test_a_full_disk_is_found_before_any_play(args):
    done = run_with_room(0, args)
    assert (done.returncode, done.stdout, os.listdir()) == (1, "", [])
    assert done.stderr.endswith("deals: File too large\n")


@windows_lacks("/dev/fd")
def test_the_check_writes_nothing_to_an_open_descriptor(tmp_path):
    with open("open", "wb") as file:
        assert main([*ARENA[:-1], f"/dev/fd/{file.fileno()}", "-n", "1"]) == 0
    assert [line[:1] for line in (tmp_path / "open").read_text().splitlines()] == ["{"] * 4


@windows_lacks("limit on the size of files")
def test_a_match_that_cannot_be_saved_is_printed():
    done = run_with_room(100, PLAY)
    cause, record = done.stderr.splitlines()
    assert (done.returncode, os.listdir()) == (1, []) and "not saved" in cause
    assert cc.from_record(json.loads(record)).dealt_hands == cc.Hearts().deal(3).dealt_hands


@windows_lacks("limit on the size of files")
def test_an_arena_that_fills_the_disk_still_gives_its_result():
    done = run_with_room(20_000, [*ARENA, "--json"])
    assert (done.returncode, os.listdir()) == (1, [])
    assert done.stderr.endswith("deals: File too large\n")
    report = json.loads(done.stdout)
    assert 0 < report["deals"] < 200 and None not in report["means"]


@windows_lacks("limit on the size of files")
def test_a_page_that_fills_the_disk_still_leaves_the_whole_review():
    state = play_randomly(cc.Hearts().deal(0), 0, moves=4)
    cc.write_records("deals", [state] * 3)
    call = ["review", "deals", "--bot", "pimc:simulations=13", "--html", "page", "--json"]
    done = run_with_room(10_000, call)
    assert (done.returncode, os.listdir(), json.loads(done.stdout)["deals"]) == (1, ["deals"], 3)
    assert done.stderr.endswith("page: File too large\n")


@windows_lacks("limit on the size of files")
def test_training_needs_room_for_a_whole_policy_before_it_starts():
    done = run_with_room(20_000, [*TRAIN, "mine", "-n", "1e9"])
    assert (done.returncode, done.stdout, os.listdir()) == (1, "", [])
    assert done.stderr.endswith("mine: File too large\n")


def test_training_replaces_only_its_start_unless_told_to(tmp_path, capsys):
    for name in ("mine", "other", "default"):
        cc.Policy.default("jinx").save(name)
    for args in (["mine"], ["mine", "--start", "other"], ["default", "--start", "default"]):
        assert main([*TRAIN, *args]) == 2
        assert "--overwrite" in capsys.readouterr().err
        assert cc.Policy.load(args[0]) == cc.Policy.default("jinx")
    for args in (["mine", "--start", str(tmp_path / "mine")], ["other", "--overwrite"]):
        assert main([*TRAIN, *args]) == 0
        assert cc.Policy.load(args[0]).training[-1]["deals"] == 1


def test_checkpoints_are_whole_policies_and_change_no_result(monkeypatch):
    step, seen = Run._step, []

    def look_and_step(run, *args):
        if run.deals:
            seen.append(cc.Policy.load("mine").training[-1])
        step(run, *args)

    expected = cc.train(cc.JinxHearts(players=6), 600, seed=1)
    monkeypatch.setattr(Run, "_step", look_and_step)
    monkeypatch.setattr("cardcore.cli._train._CHECKPOINT_SECONDS", 0)
    assert main([*TRAIN, "mine", "-n", "600"]) == 0
    assert [(run["deals"], run["interrupted"]) for run in seen] == [(256, True), (512, True)]
    saved = cc.Policy.load("mine")
    assert (saved, saved.training) == (expected, expected.training)


def test_a_file_that_appears_during_training_is_kept_and_the_policy_too(
    tmp_path, capsys, monkeypatch
):
    step = Run._step
    monkeypatch.setattr(Run, "_step", lambda *a: (step(*a), (tmp_path / "mine").write_text("kept")))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert main([*TRAIN, "mine"]) == 1
    assert (tmp_path / "mine").read_text() == "kept"
    spare = capsys.readouterr().err.split("is kept as ")[1].strip()
    assert cc.Policy.load(spare).training[-1]["deals"] == 1


@windows_lacks("shell of POSIX")
@pytest.mark.parametrize("name", ["100", "1e3", "uniform", "./~", " a,b's $x.npz", "a=b:c.npz"])
def test_the_bot_that_training_names_can_be_pasted_into_a_duel(name, capsys):
    assert main([*TRAIN, name]) == 0
    [bot] = shlex.split(capsys.readouterr().out.split("As a bot it is ")[1])
    assert read_player(bot, 0, 0)._settings()["policy"] == cc.Policy.load(f"./{name}")


def test_a_file_that_appears_during_the_match_is_kept(tmp_path, capsys, monkeypatch):
    class Rival(io.StringIO):
        def readline(self, size):
            (tmp_path / "deals").write_text("another match")
            return ""

    monkeypatch.setattr(sys, "stdin", Rival())
    assert main(PLAY) == 1
    assert (tmp_path / "deals").read_text() == "another match"
    assert cc.from_record(json.loads(capsys.readouterr().err.splitlines()[-1])).number == 0


@pytest.mark.parametrize(
    "args",
    [
        [*PLAY, "--bot", "arena_players:wanders"],
        ["arena", "hearts", "arena_players:wanders", "-n", "1", "--records", "deals"],
    ],
)
def test_a_player_that_changes_folder_does_not_move_the_file(args, tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    monkeypatch.setenv("ELSEWHERE", str(elsewhere))
    assert main(args) == 0
    assert list(cc.read_records(tmp_path / "deals")) and not os.listdir(elsewhere)
