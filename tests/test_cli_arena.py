"""`cardcore arena`."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import cardcore as cc
from arena_players import fails_late, lowest
from cardcore.cli import main
from cardcore.cli._signals import allowed, caught
from cardcore.cli._workers import workers

COMMAND = [sys.executable, "-m", "cardcore", "arena"]
HERE = Path(__file__).parent


@pytest.fixture
def arena(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*args, status=0):
        assert main(["arena", *map(str, args)]) == status
        out, err = capsys.readouterr()
        assert (out + err).replace("\n", "").isprintable()
        return (json.loads(out) if "--json" in args and out else out), err

    return run


def test_it_finds_what_the_library_finds(arena, tmp_path):
    bots = ["heuristic:seed=4", "random:seed=1e3", "arena_players:chatty"]
    args = ["hearts", *bots, "-n", 7, "--seed", 5, "--rule", "passing=no"]
    report, err = arena(*args, "--json", "--records", tmp_path / "command")
    players = [cc.bots.make("heuristic", 4), cc.bots.make("random", 1000), lowest, lowest]
    game, names = cc.Hearts(passing=False), [*bots, bots[-1]]
    result = cc.arena(game, players, 7, 5, names=names, records=tmp_path / "library")
    assert (report["means"], report["errors"]) == (list(result.means), list(result.errors))
    assert (report["names"], report["deals"]) == ([*bots, bots[-1]], 7)
    assert (tmp_path / "command").read_bytes() == (tmp_path / "library").read_bytes()
    assert "thinking" in err
    rows = [line.split() for line in arena(*args)[0].splitlines()]
    assert [bots[0], f"{result.means[0]:+.3f}", f"{result.errors[0]:.3f}"] in rows


def test_copies_of_a_bot_get_seeds_of_their_own(arena):
    report, _ = arena("jinx", "random", "-n", 5, "--seed", 1, "--json")
    assert len(set(report["means"])) > 1


def test_one_deal_has_no_standard_error(arena):
    assert arena("quinto", "random", "-n", 1, "--json")[0]["errors"] == [None, None]


def test_jobs_change_nothing_and_the_current_folder_is_importable(arena):
    args = [
        "quinto",
        "arena_players:anonymous",
        "ismcts:simulations=20",
        "-n",
        "30",
        "--seed",
        "2",
        "--json",
    ]
    # -P keeps the current folder off the path, as it is for an installed script.
    command = [sys.executable, "-P", *COMMAND[1:], *args, "--jobs", "2"]
    done = subprocess.run(command, cwd=HERE, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout)["means"] == arena(*args)[0]["means"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_gives_its_record_and_keeps_the_finished_deals(arena, tmp_path, jobs):
    path = tmp_path / "deals"
    out, err = arena(
        "hearts", "arena_players:fails_late", "random", "-j", jobs, "--records", path, status=1
    )
    cause, record = err.splitlines()
    assert not out and "'arena_players:fails_late'" in cause
    state = cc.from_record(json.loads(record))
    with pytest.raises(Exception, match="ideas"):
        fails_late(state.view(state.player))
    assert len(list(cc.read_records(path))) == 3 * 4


def test_a_failure_in_the_first_deal_leaves_an_old_file(arena, tmp_path):
    (tmp_path / "old").write_text("kept")
    arena("hearts", "arena_players:cheats", "--records", tmp_path / "old", status=1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_failure_that_is_no_exception_is_reported_alike(arena, tmp_path, monkeypatch):
    _, err = arena("hearts", "arena_players:is_cancelled", status=1)
    assert "raised asyncio.exceptions.CancelledError" in err and err.count("\n") == 2
    (tmp_path / "cancelled_import.py").write_text("raise GeneratorExit")
    monkeypatch.chdir(tmp_path)
    assert "GeneratorExit" in arena("hearts", "cancelled_import:play", status=2)[1]


def test_a_worker_that_dies_is_one_line(arena):
    _, err = arena("hearts", "arena_players:dies", "-j", 2, status=1)
    assert err == "cardcore: a worker process died after 0 deals\n"


def test_ctrl_c_gives_the_finished_deals(arena, tmp_path):
    args = ["hearts", "arena_players:presses_ctrl_c", "random", "--seed", 1, "--json"]
    report, err = arena(*args, "--records", tmp_path / "deals", status=130)
    assert "interrupted after 3 of 200" in err and report["interrupted"]
    assert report["means"] == arena(*args, "-n", 3)[0]["means"]
    assert len(list(cc.read_records(tmp_path / "deals"))) == 3 * 4


def test_ctrl_c_waits_until_a_worker_has_started(monkeypatch):
    started = []

    def submit(pool, task):
        # As Python runs the handler when another thread has taken the signal.
        signal.getsignal(signal.SIGINT)(signal.SIGINT, None)
        started.append(task)

    monkeypatch.setattr(ProcessPoolExecutor, "submit", submit)
    with pytest.raises(KeyboardInterrupt), caught(False), allowed(), workers(2) as pool:
        pool.submit(lowest)
    assert started == [lowest]


def test_ctrl_c_ends_workers_that_hang():
    command = [*COMMAND, "hearts", "arena_players:hangs_late", "-j", "2"]
    with subprocess.Popen(
        command,
        cwd=HERE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as process:
        try:
            assert process.stderr.readline().startswith("hanging")
            os.killpg(process.pid, signal.SIGINT)
            # The pipes stay open for as long as any worker lives.
            _, err = process.communicate(timeout=60)
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == 130
    assert "interrupted after" in err and "Traceback" not in err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["clever"], "the bots are random, heuristic"),
        (["\x1b[31m[bold]"], "or give module:callable"),
        (["random"] * 5, "at most 4 bots"),
        (["random:depth=3"], "no option 'depth'"),
        (["random:name=3"], "name"),
        (["random:seed=x"], "seed must be an int"),
        (["random:seed=1,seed=2"], "each option once"),
        (["ismcts:seconds=nan"], "seconds must be above 0"),
        (["pimc:seconds=0.5,simulations=1e3"], "not both"),
        (["heuristic:fast"], "heuristic:NAME=VALUE"),
        (["no_such_module:play"], "No module named"),
        (["arena_players:missing"], "no attribute 'missing'"),
        (["arena_players:os"], "must be a function"),
        (["arena_players:Unpicklable"], "must be a function"),
        (["bots/mine.py:play"], "is not module:callable"),
        (["random", "-n", 0], "whole number"),
        (["random", "--records", "-"], "name of a file"),
    ],
)
def test_a_wrong_call_is_one_line(arena, args, cause):
    _, err = arena("hearts", *args, status=2)
    assert cause in err and err.count("\n") == 1


def test_an_unwritable_file_stops_it_before_any_play(arena, tmp_path):
    for path in (tmp_path, tmp_path / "no" / "deals"):
        _, err = arena("hearts", "arena_players:chatty", "--records", path, status=1)
        assert err.startswith(f"cardcore: {path}: ")
