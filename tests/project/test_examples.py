"""The examples run, from outside the checkout, and do what they say."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
import pytest

import cardcore as cc
from bench.compiled import EXAMPLES, ROLLOUTS, mean_returns_in
from cardcore import capi
from probing import ROOT, SUFFIX, compile_cython, require_compiler
from processes import IS_WINDOWS
from src import toolchain
from support import play_randomly


@functools.cache
def cython_rollouts_by_clang():
    require_compiler()
    module = ROOT / "build" / "examples" / f"rollout_cython{SUFFIX}"
    compile_cython(EXAMPLES / "rollout_cython.pyx", module, cc.get_include())
    return mean_returns_in(module)


if IS_WINDOWS:  # where the example's own build needs Visual Studio
    ROLLOUTS = ROLLOUTS | {"Cython": cython_rollouts_by_clang}
every_compiler = pytest.mark.parametrize("compiler", ROLLOUTS)


def run_example(folder, script, *arguments):
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    command = [sys.executable, "-W", "error", script, *arguments]
    env = os.environ | {"CC": shlex.join(toolchain.compiler())}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mean_returns_printed(output):
    return [float(mean) for mean in re.findall(r"mean return ([-+.\d]+)", output)]


def ducking_move(state, rng):
    """The examples' policy over the ordinary classes."""
    trick = [card for _, card in state.trick]
    followed = [card for card in trick if card // 13 == trick[0] // 13]
    ducks = [
        card
        for card in state.legal_moves()
        if trick and card // 13 == trick[0] // 13 and card < max(followed)
    ]
    return max(ducks) if ducks else capi.random_move(capi.position(state), rng)


def ducking_returns(start, n, seed):
    rng = capi.rng(seed)
    rows = []
    for _ in range(n):
        if isinstance(start, cc.View):
            state = start.sample(rng[0])
            capi.sample(capi.position(state), capi.sampler(start), rng)  # moves rng on
        else:
            state = start.clone()
        while not state.is_over:
            state.play(ducking_move(state, rng))
        rows.append(state.returns())
    return np.mean(rows, axis=0).tolist()


@every_compiler
@pytest.mark.parametrize("moves", [0, 5, 30, 64])
def test_the_compiled_rollouts_follow_their_policy(compiler, moves):
    state = play_randomly(cc.Hearts().deal(moves), 1, moves)
    for start in (state, state.view(2)):
        assert ROLLOUTS[compiler]()(start, 8, 3) == ducking_returns(start, 8, 3)


@every_compiler
def test_threads_can_share_a_view(compiler):
    view = cc.Hearts().deal(1).view(0)
    mean_returns = ROLLOUTS[compiler]()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: mean_returns(view, 3000, seed), range(4)))
    assert together == [mean_returns(view, 3000, seed) for seed in range(4)]


@every_compiler
def test_the_rollouts_refuse_what_they_cannot_play(compiler):
    with pytest.raises(ValueError, match="plays Hearts"):
        ROLLOUTS[compiler]()(cc.FourAFour().deal(1), 1, 0)
    with pytest.raises(ValueError, match="plays Hearts for four"):
        ROLLOUTS[compiler]()(cc.Hearts(players=5).deal(1), 1, 0)
    with pytest.raises(TypeError, match=r"view must be a cardcore\.View, not Match"):
        ROLLOUTS[compiler]()(cc.Match(cc.Hearts()), 1, 0)


def test_the_numba_example_runs(tmp_path):
    assert "as seat 0 sees it: [" in run_example(tmp_path, "rollout_numba.py")


def test_the_c_search_beats_random_play_in_every_game(tmp_path):
    require_compiler()
    means = mean_returns_printed(run_example(tmp_path, "best_move.py"))
    assert len(means) == 4
    assert min(means) > 0


@pytest.mark.skipif(not find_spec("torch"), reason="needs the extra torch")
def test_the_torch_example_trains_duels_and_draws(tmp_path):
    sizes = ["--rounds=2", "--deals=8", "--simulations=2", "--test-deals=8", "--pupil-deals=8"]
    output = run_example(tmp_path, "train_torch.py", "jinx", *sizes)
    assert "after 16 deals, the network over heuristic: " in output
    assert re.search(r"its search over the network: [-+]\d", output)
    assert (tmp_path / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert re.search(r"its pupil over the network: [-+]\d", output)
    assert cc.Policy.load(tmp_path / "pupil.npz").training[0]["teacher"] == "model"


def test_a_best_response_to_a_copy_beats_the_original(tmp_path):
    sizes = ["--copy-deals=200", "--deals=8000", "--test-deals=200"]
    output = run_example(tmp_path, "exploit.py", "jinx", "heuristic", *sizes)
    assert float(re.search(r"foretells ([.\d]+)%", output)[1]) > 75
    found = re.search(r"best response over heuristic: (\S+), standard error (\S+)", output)
    assert float(found[1]) > 3 * float(found[2])


@pytest.mark.skipif(not find_spec("pyspiel"), reason="needs the extra openspiel")
def test_cfr_solves_tiny_jinx_hearts(tmp_path):
    output = run_example(tmp_path, "solve_tiny.py")
    at_random, solved, trained, expert = map(float, re.findall(r"exploitability (\S+)", output))
    assert solved < 0.005 and max(trained, expert) < at_random


def test_the_list_of_examples_is_whole():
    listed = (EXAMPLES / "README.md").read_text("utf-8")
    files = [path.name for path in EXAMPLES.iterdir() if path.suffix in (".py", ".pyx", ".c")]
    assert [name for name in files if f"`{name}`" not in listed] == []
