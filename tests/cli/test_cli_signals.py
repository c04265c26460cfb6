"""The first signal stops a command cleanly, and the second always gets out."""

import json
import os
import select
import signal
import sys
import time

import pytest

import cardcore as cc
from cardcore._basics.launch import STOP_SIGNALS
from cardcore.cli import main
from processes import (
    IS_WINDOWS,
    PATIENCE,
    SENT_SIGNALS,
    is_running,
    send_signal,
    started,
    wait_until,
    windows_lacks,
)
from support import run_python

TELLS_OF_DEALS = [
    sys.executable,
    "-c",
    "import contextlib, os, sys; from cardcore.cli import _output, main;"
    "_output.progress = lambda *_: contextlib.nullcontext(lambda _: os.write(2, b'finished\\n'));"
    "sys.exit(main())",
]


def stuck_process(process):
    word, pid = process.stderr.readline().split()
    assert word == "stuck"
    return int(pid)


def assert_two_signals_end(process):
    send_signal(process, signal.SIGINT)
    time.sleep(0.1)  # two at the same instant may arrive as one
    send_signal(process, signal.SIGINT if IS_WINDOWS else signal.SIGTERM)
    assert process.wait(PATIENCE) == 130


@pytest.mark.parametrize("number", STOP_SIGNALS)
def test_any_signal_gives_simulates_summary(number, monkeypatch, capsys):
    monkeypatch.setattr(
        "cardcore.cli._simulate.simulate_from", lambda *_: signal.raise_signal(number)
    )
    before = signal.getsignal(number)
    assert main(["simulate", "hearts", "--json"]) == 130
    assert json.loads(capsys.readouterr().out)["interrupted"]
    assert signal.getsignal(number) == before


@pytest.mark.parametrize(("player", "jobs"), [("swallows_one_signal", 1), ("hangs_late", 2)])
@pytest.mark.parametrize("number", SENT_SIGNALS)
def test_the_first_signal_keeps_the_finished_deals(player, jobs, number, tmp_path):
    args = ["duel", "hearts", f"arena_players:{player}", "random", "-j", jobs, "--json"]
    with started(*args, "--records", tmp_path / "deals", command=TELLS_OF_DEALS) as process:
        # Signal only once both deals have come back from the workers.
        words = sorted(process.stderr.readline().split()[0] for _ in range(2 + jobs))
        assert words == ["finished"] * 2 + ["stuck"] * jobs
        send_signal(process, number, to_group=True)
        out, err = process.communicate(timeout=PATIENCE)
    deals = json.loads(out)["deals"]
    assert process.returncode == 130 and "Traceback" not in err
    assert deals == 2 and len(list(cc.read_records(tmp_path / "deals"))) == 4


@pytest.mark.parametrize("player", ["swallows_every_signal", "keeps_the_gil"])
def test_the_second_signal_gets_past_any_player(player):
    with started("arena", "hearts", f"arena_players:{player}") as process:
        stuck_process(process)
        assert_two_signals_end(process)


@windows_lacks("/dev/stdout")
def test_the_second_signal_gets_past_a_stalled_pipe():
    reader, writer = os.pipe()
    args = ["arena", "hearts", "random", "-n", "1e9", "--records", "/dev/stdout"]
    with started(*args, stdout=writer) as process:
        wait_until(lambda: not select.select([], [writer], [], 0)[1])
        assert_two_signals_end(process)
    os.close(reader)
    os.close(writer)


@windows_lacks("FIFOs")
def test_the_second_signal_gets_past_a_pipe_with_no_reader(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with started("play", "hearts", "--save", tmp_path / "pipe", env=unbuffered) as process:
        assert any(line.startswith("Hand") for line in process.stdout)
        assert_two_signals_end(process)


def test_workers_end_with_a_killed_run():
    with started("arena", "hearts", "arena_players:keeps_the_gil", "-j", 2) as process:
        worker = stuck_process(process)
        process.kill()
        process.communicate(timeout=PATIENCE)
    wait_until(lambda: not is_running(worker))


@pytest.mark.parametrize("as_module", [True, False])
def test_ctrl_c_during_the_import_is_quiet(as_module, tmp_path):
    (tmp_path / "numpy.py").write_text("import signal; signal.raise_signal(signal.SIGINT)")
    (tmp_path / "bin").mkdir()
    (script := tmp_path / "bin" / "cardcore").write_text("from cardcore.cli import main")
    command = [sys.executable, *(["-m", "cardcore"] if as_module else [script])]
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    with started("info", command=command, env=env) as process:
        assert process.communicate(timeout=PATIENCE) == ("", "")
    assert process.returncode == 130


def test_the_library_leaves_signals_alone():
    code = "import signal, cardcore; print(signal.getsignal(2) is signal.default_int_handler)"
    assert run_python(code) == "True\n"


@pytest.mark.parametrize("more", ["", "from cardcore.cli import main"])
def test_a_users_script_that_is_named_cardcore_keeps_its_signals(more, tmp_path):
    (script := tmp_path / "cardcore").write_text(
        f"import signal, cardcore\n{more}\nprint(signal.getsignal(2) is signal.default_int_handler)"
    )
    with started(command=[sys.executable, script]) as process:
        assert process.communicate(timeout=PATIENCE) == ("True\n", "")


def test_a_players_module_cannot_take_the_signals(tmp_path, monkeypatch):
    (tmp_path / "deaf.py").write_text(
        "import signal\n"
        "signal.signal(signal.SIGINT, signal.SIG_IGN)\n"
        "play = lambda view: signal.raise_signal(signal.SIGINT) or view.legal_moves()[0]"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert main(["arena", "hearts", "deaf:play", "-n", "1"]) == 130


def test_an_ignored_signal_stays_ignored(monkeypatch):
    number = STOP_SIGNALS[-1]
    monkeypatch.setattr("cardcore.cli._info.run", lambda _: signal.raise_signal(number) or 0)
    before = signal.signal(number, signal.SIG_IGN)
    try:
        assert main(["info"]) == 0
    finally:
        signal.signal(number, before)
