"""A thousand rollouts of the examples' policy, from a state and from sampled worlds."""

from typing import Any

import pytest

import cardcore as cc
from bench.compiled import ROLLOUTS


@pytest.mark.parametrize("start", ["state", "view"])
@pytest.mark.parametrize("compiler", ROLLOUTS)
def test_custom_rollouts(benchmark: Any, compiler: str, start: str) -> None:
    state = cc.Hearts(passing=False).deal(seed=7)
    arguments = (state if start == "state" else state.view(0), 1000, 0)
    mean_returns = ROLLOUTS[compiler]()
    mean_returns(*arguments)  # Numba compiles on the first call
    benchmark(mean_returns, *arguments)
