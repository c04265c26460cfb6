"""The self-play example learns, in a short form."""

import os
import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "self_play.py"


def standard_errors_ahead(*arguments):
    # A BLAS with a thread for each core is very slow on a busy machine.
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-W", "error", EXAMPLE, *arguments]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    mean, error = re.search(r": (\S+), standard error (\S+)", done.stdout).groups()
    return float(mean) / float(error)


def test_a_short_run_beats_random_play():
    assert standard_errors_ahead("--rounds=12", "--deals=512") > 4


def test_an_untrained_policy_does_not():
    assert abs(standard_errors_ahead("jinx", "--rounds=0")) < 4
