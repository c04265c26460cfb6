"""`cardcore arena`."""

import gzip
import json
import math
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import pytest

import cardcore as cc
from arena_players import fails_late, lowest, lowest_in_step
from cardcore.cli import _players, main
from cardcore.cli._comparing import run_file
from cardcore.cli._signals import allowed, caught
from cardcore.cli._workers import workers
from processes import HERE, IS_WINDOWS

COMMAND = [sys.executable, "-m", "cardcore", "arena"]


@pytest.fixture
def call(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*args, status=0):
        assert main(list(map(str, args))) == status
        out, err = capsys.readouterr()
        assert (out + err).replace("\n", "").isprintable()
        return (json.loads(out) if "--json" in args and out else out), err

    return run


@pytest.fixture
def arena(call):
    return partial(call, "arena")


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


OPTIONS = """
import numpy as np
import cardcore as cc

shipped = cc.Policy.default(cc.Hearts())
model = lambda tensors, legal: print("thinking") or np.tile(np.arange(52.0), (len(legal), 1))
beliefs = lambda view: np.arange(1, 261).reshape(5, 52)
sampler = lambda view, n, seed: view.sample_hands(n, seed)
"""


@pytest.mark.parametrize(
    ("option", "name"),
    [("policy", "shipped"), ("policy", "model"), ("beliefs", "beliefs"), ("sampler", "sampler")],
)
def test_a_bots_option_may_come_from_a_module(arena, tmp_path, monkeypatch, option, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_options.py").write_text(OPTIONS)
    bots = [f"ismcts:seed=1,simulations=6,{option}=my_options:{name}", "random:seed=2"]
    # The lambdas cannot be pickled, and reach the workers by name.
    report, _ = arena("hearts", *bots, "-n", 2, "--seed", 5, "--json", "--jobs", 2)
    given = {option: getattr(sys.modules["my_options"], name)}
    players = [cc.bots.make("ismcts", 1, simulations=6, **given), *[cc.bots.make("random", 2)] * 3]
    result = cc.arena(cc.Hearts(), players, 2, 5, names=[*bots, bots[1], bots[1]])
    assert report["means"] == list(result.means)


@pytest.mark.skipif(IS_WINDOWS, reason="no file's name has a colon there")
def test_a_policys_file_wins_over_a_module(arena, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    args = ["4a4", "policy:policy=absent:net", "random", "-n", 1]
    assert "cannot load 'absent:net'" in arena(*args, status=2)[1]
    cc.Policy.default(cc.FourAFour()).save("absent:net")
    arena(*args)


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
    _, err = arena(
        "hearts", "arena_players:cheats", "--records", tmp_path / "old", "--overwrite", status=1
    )
    assert "does not hold" in err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_failure_that_is_no_exception_is_reported_alike(arena, tmp_path, monkeypatch):
    _, err = arena("hearts", "arena_players:is_cancelled", status=1)
    assert "raised asyncio.exceptions.CancelledError" in err and err.count("\n") == 2
    (tmp_path / "cancelled_import.py").write_text("raise GeneratorExit")
    monkeypatch.chdir(tmp_path)
    assert "GeneratorExit" in arena("hearts", "cancelled_import:play", status=2)[1]


def test_a_worker_that_dies_leaves_the_finished_deals(arena, tmp_path):
    args = ["hearts", "arena_players:dies_late", "random", "--seed", 1, "--json"]
    report, err = arena(*args, "-j", 2, "-n", "1e6", "--records", tmp_path / "deals", status=1)
    assert err.startswith(f"cardcore: a worker process died after {report['deals']} deal")
    assert 0 < report["deals"] <= 40 and report["interrupted"] and err.count("\n") == 1
    assert report["means"] == arena(*args, "-n", report["deals"])[0]["means"]
    assert len(list(cc.read_records(tmp_path / "deals"))) == 4 * report["deals"]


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


@pytest.mark.parametrize("jobs", [1, 2])
def test_nothing_that_a_player_prints_reaches_standard_output(jobs):
    args = ["jinx", "arena_players:writes_past_python", "random", "-n", "1", "-j", str(jobs)]
    command = [*COMMAND, *args, "--json", *([] if IS_WINDOWS else ["--records", "/dev/stdout"])]
    done = subprocess.run(command, cwd=HERE, capture_output=True, text=True)
    *records, report = map(json.loads, done.stdout.splitlines())
    assert (len(records), report["deals"]) == (0 if IS_WINDOWS else 4, 1)
    assert all(word in done.stderr for word in ("raw", "child", "buffered", "from C", "at exit"))


@pytest.mark.parametrize("size", ["COLUMNS", "LINES"])
def test_a_terminal_of_no_size_gets_the_table(arena, monkeypatch, size):
    monkeypatch.setenv(size, "0")
    assert "mean return" in arena("jinx", "random", "-n", 2)[0]


@pytest.mark.parametrize("matches", [[], ["--matches"]])
def test_a_duel_gives_the_lead(call, matches):
    args = ["duel", "hearts", "arena_players:lowest_in_step", "random:seed=1", "-n", 3, *matches]
    args += ["--seed", 5, "--rule", "target=30"]
    lowest_in_step.sizes.clear()
    report, _ = call(*args, "--json")
    rival = cc.bots.make("random", 1)
    lead, error = cc.duel(cc.Hearts(target=30), lowest, rival, 3, 5, matches=bool(matches)).margin(
        0
    )
    assert (report["lead"], report["lead_error"], report["matches"]) == (lead, error, bool(matches))
    assert max(lowest_in_step.sizes) == 6
    assert f"{lead:+.3f}" in call(*args)[0].splitlines()[-1]


def test_a_run_goes_on_from_its_file(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CTRL_C_AT", "110")
    args = ["duel", "jinx", "arena_players:presses_ctrl_c", "random", "--error", 0.2, "--json"]
    kept = ["--resume", "run", "--records", "parts.gz"]
    first, _ = call(*args, *kept, "--seed", 3, status=130)
    assert first["deals"] == 110
    monkeypatch.setenv("CTRL_C_AT", "-1")
    whole, _ = call(*args, "--seed", 3, "--records", "whole.gz")
    assert whole["deals"] > 110 and whole["lead_error"] <= 0.2
    for _ in range(2):  # the second time nothing is left to play
        assert call(*args, *kept)[0] | {"seconds": 0} == whole | {"seconds": 0}
        assert gzip.open("parts.gz").read() == gzip.open("whole.gz").read()  # noqa: SIM115


@pytest.mark.parametrize("less", [["-n", 5], ["--error", 9]])
def test_a_shorter_run_is_the_start_of_the_saved_one(call, tmp_path, less):
    args = ["duel", "jinx", "random", "random", "--seed", 3, "--json"]
    kept = ["--resume", tmp_path / "run", "--records", tmp_path / "deals"]
    call(*args, *kept, "-n", 130)
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    unbroken = call(*args, *less)[0] | {"seconds": 0}
    assert unbroken["deals"] < 130
    assert call(*args, *kept, *less)[0] | {"seconds": 0} == unbroken
    assert files == {path: path.read_bytes() for path in tmp_path.iterdir()}


def test_a_saved_run_is_packed_as_its_name_says(arena, tmp_path):
    path = tmp_path / "run.json.gz"
    for deals in 2, 3:
        arena("jinx", "random", "-n", deals, "--resume", path)
        assert len(json.loads(gzip.decompress(path.read_bytes()))["returns"]) == deals
    path.write_bytes(path.read_bytes()[:-20])
    assert "cut off" in arena("jinx", "random", "--resume", path, status=1)[1]
    assert "cannot be compressed" in arena("jinx", "random", "--resume", f"{path}.zip", status=1)[1]


def test_a_long_run_saves_as_it_goes(arena, tmp_path, monkeypatch):
    monkeypatch.setattr(run_file, "_SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(run_file, "_SHARE_FOR_SAVING", math.inf)
    saved = []

    def spy(view):
        if view.number:
            saved.append(len(json.loads((tmp_path / "run").read_text())["returns"]))
        return lowest(view)

    monkeypatch.setattr("arena_players.spy", spy, raising=False)
    arena("jinx", "arena_players:spy", "-n", 3, "--resume", tmp_path / "run")
    assert set(saved) == {1, 2}


def test_a_saved_run_keeps_its_seating_and_may_have_been_through_another_tool(arena, tmp_path):
    path, args = tmp_path / "run", ["jinx", "random", "--json"]
    assert arena(*args, "-n", 1)[0]["seating"] == "mixed"
    whole, _ = arena(*args, "-n", 4, "--seed", 13, "--seating", "fixed")
    for form in float, str:
        path.unlink(missing_ok=True)
        arena(*args, "-n", 2, "--seed", 13, "--seating", "fixed", "--resume", path)
        run = json.loads(path.read_text()) | {"seed": form(13), "run_format": form(1), "note": "x"}
        run["rules"]["players"] = form(run["rules"]["players"])
        del run["digests"]  # as in release 0.2
        path.write_text(json.dumps(run))
        assert arena(*args, "-n", 4, "--resume", path)[0] | {"seconds": 0} == whole | {"seconds": 0}
        assert json.loads(path.read_text())["note"] == "x"


@pytest.mark.parametrize("bot", ["policy:policy=~/100", "policy:policy=100", "retrained:policy"])
def test_a_policy_that_was_trained_again_is_another_player(bot, call, tmp_path, monkeypatch):
    def train(seed):
        cc.train(cc.JinxHearts(), deals=1, seed=seed).save("100")
        sys.modules.pop("retrained", None)
        _players._imported.cache_clear()

    monkeypatch.chdir(tmp_path)
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "retrained.py").write_text("import cardcore\npolicy = cardcore.Policy.load('100')")
    args = ["duel", "jinx", bot, "random", "--seed", 1, "--records=~/deals"]
    for deals in 2, 3:
        train(1)
        call(*args, "-n", deals, "--resume=~/run")
    train(2)
    assert "weights or options of player 0" in call(*args, "--resume", "run", status=2)[1]
    assert "another run's records" in call(*args, status=1)[1]
    assert len(list(cc.read_records("deals"))) == 6


def test_records_of_another_run_are_refused_kept_or_overwritten(call, tmp_path, monkeypatch):
    def games():
        return [state.game.name for state in cc.read_records("deals")]

    monkeypatch.chdir(tmp_path)
    args = ["random", "random", "--seed", 1, "--records", "deals"]
    call("duel", "hearts", *args, "-n", 3)
    assert "--overwrite" in call("duel", "jinx", *args, status=1)[1]
    for deals in 1, 2:
        call("duel", "jinx", *args, "-n", deals, "--resume", "run")
        assert games() == ["hearts"] * 6 + ["jinx"] * 2 * deals
    call("duel", "jinx", *args, "-n", 3, "--resume", "run", "--overwrite")
    assert games() == ["jinx"] * 6
    call("duel", "jinx", *args, "-n", 1, "--overwrite")
    assert games() == ["jinx"] * 2


@pytest.mark.parametrize("matches", [[], ["--matches", "--rule", "target=30"]])
def test_deals_whose_records_are_missing_are_played_again(call, tmp_path, matches):
    run, deals = tmp_path / "run", tmp_path / "deals"
    args = ["duel", "hearts", "arena_players:chatty", "random", "-n", 6, "--json", *matches]
    args += ["--seed", 1, "--resume", run, "--records", deals]
    report, thoughts = call(*args)
    whole, saved = deals.read_bytes(), run.read_bytes()
    lines = whole.splitlines(keepends=True)
    for left in (
        lines[: len(lines) // 3] + lines[-3:],
        lines[:-1],
        [*lines[:-2], lines[-2][:50]],
        [],
    ):
        deals.write_bytes(b"".join(left))
        again, err = call(*args)
        assert again["means"] == report["means"] and (len(err) < len(thoughts)) == bool(left)
        assert (deals.read_bytes(), run.read_bytes()) == (whole, saved)


def test_a_killed_run_loses_only_what_came_after_its_last_save(call, tmp_path):
    code = (
        "import sys; from cardcore.cli import main; from cardcore.cli._comparing import run_file;"
        "run_file._SECONDS_BETWEEN_SAVES, run_file._SHARE_FOR_SAVING = 0, 1e99; main(sys.argv[1:])"
    )
    args = ["duel", "jinx", "arena_players:kills_its_process", "random", "-n", "5", "--seed", "1"]
    kept = ["--resume", tmp_path / "run", "--records", tmp_path / "parts.gz"]
    env = os.environ | {"KILL_AT": "3"}
    assert (
        subprocess.run([sys.executable, "-c", code, *args, *kept], cwd=HERE, env=env).returncode
        == 9
    )
    assert [state.number for state in cc.read_records(kept[-1])] == [0, 0, 1, 1, 2, 2]
    call(*args, *kept)
    call(*args, "--records", tmp_path / "whole")
    assert gzip.decompress(kept[-1].read_bytes()) == (tmp_path / "whole").read_bytes()


def test_a_run_of_ties_says_why_it_stops(call):
    report, err = call("duel", "jinx", "policy", "policy", "--error", 1, "--json")
    assert report["deals"] == 10_000 and "were ties" in err


def test_only_the_same_run_goes_on(arena, tmp_path):
    path = tmp_path / "run"
    arena("jinx", "random", "-n", 2, "--seed", 1, "--resume", path)
    good = path.read_text()
    for change, cause in [
        (["heuristic"], "names"),
        (["--seed", 2], "seed"),
        (["--matches"], "matches"),
        (["--seating", "fixed"], "seating"),
        (["--rule", "passing=no"], "game"),
        (["--records", path], "a file of their own"),
    ]:
        assert cause in arena("jinx", "random", *change, "--resume", path, status=2)[1]
    assert path.read_text() == good
    changes = [{"run_format": 2}, {"returns": [[1]]}, {"seed": None}, {"rules": 1}]
    changes += [{"seating": "round"}, {"digests": 1}, {"seed": 1.5}]
    for text in [good[:50], "[]", "{}", *(json.dumps(json.loads(good) | one) for one in changes)]:
        path.write_text(text)
        assert "is no run" in arena("jinx", "random", "--resume", path, status=1)[1]
        assert path.read_text() == text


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
        (["program="], "the command is empty"),
        (["program=cat 'a"], "No closing quotation"),
        (["program=no-such-bot:1"], "no such program"),
        (["random", "--error", "nan"], "must be above 0"),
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
