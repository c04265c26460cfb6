"""The choice of CPU path, and how long calls treat the GIL, Ctrl-C and memory."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

import cardcore as cc
from support import CPU_PATHS, run_python

SHOW_PATH = "import cardcore; print(cardcore.cpu_path(), end='')"


@pytest.mark.parametrize("asked", ["baseline", "avx2", "avx512", " AVX2 "])
def test_the_variable_can_only_lower_the_path(asked):
    wanted = asked.strip().lower()
    assert run_python(SHOW_PATH, asked) == (wanted if wanted in CPU_PATHS else CPU_PATHS[-1])


@pytest.mark.parametrize("command", [["info"], ["simulate", "hearts"]])
def test_an_unknown_path_is_an_error(command):
    env = os.environ | {"CARDCORE_CPU": "sse9"}
    call = [sys.executable, "-m", "cardcore", *command]
    done = subprocess.run(call, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "CARDCORE_CPU is 'sse9', but must be one of baseline, avx2, avx512" in done.stderr


def test_import_needs_numpy_alone():
    code = """
import sys
import numpy
before = set(sys.modules)
import cardcore
new = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*(name for name in new - sys.stdlib_module_names if name[0] != "_" and "cython" not in name))
"""
    assert set(run_python(code).split()) <= {"cardcore", "numpy"}


@pytest.mark.parametrize(
    "call",
    [
        "state.perft(40)",
        "state.playouts(10**8)",
        "state.playouts(10**8, threads=2)",
        "cc.simulate(state.game, 10**8, threads=2)",
    ],
)
def test_long_calls_answer_ctrl_c_and_let_other_threads_run(call):
    """The signal comes from a Python thread, which can run only if the GIL is free."""
    code = f"""
import faulthandler, signal, threading
import cardcore as cc
faulthandler.dump_traceback_later(60, exit=True)
state = cc.FourAFour().deal(0)
try:
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    {call}
except KeyboardInterrupt:
    print(state == cc.FourAFour().deal(0))
"""
    assert run_python(code) == "True\n"


def test_playouts_keep_their_position_while_another_thread_plays_on():
    state = cc.Quinto().deal(0)
    move = state.legal_moves()[0]
    expected = [state.playouts(20_000, seed=1)]
    state.play(move)
    expected.append(state.playouts(20_000, seed=1))
    stop = threading.Event()

    def meddle():
        while not stop.is_set():
            state.undo()
            state.play(move)

    thread = threading.Thread(target=meddle)
    thread.start()
    try:
        results = [state.playouts(20_000, seed=1) for _ in range(10)]
    finally:
        stop.set()
        thread.join()
    assert all(any(np.array_equal(result, one) for one in expected) for result in results)


def test_a_state_takes_at_most_528_bytes_more_than_a_bare_object():
    assert sys.getsizeof(cc.FourAFour().deal(0)) <= sys.getsizeof(object()) + 528
