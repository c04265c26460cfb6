"""`play --save` and `arena --records` when the file is at risk."""

import io
import json
import os
import subprocess
import sys

import pytest

import cardcore as cc
from cardcore.cli import main
from processes import windows_lacks

PLAY = ["play", "hearts", "--seat", "1", "--seed", "3", "--save", "deals"]
ARENA = ["arena", "hearts", "random", "--seed", "3", "--records", "deals"]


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


def test_a_file_that_appears_during_the_match_is_kept(tmp_path, capsys, monkeypatch):
    class Rival(io.StringIO):
        def readline(self):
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
