"""Times the hot paths that the guard counts, and bulk playouts as n grows."""

import numpy as np
import pytest

import cardcore as cc
from bench.operations import all_operations


@pytest.mark.parametrize("operation", all_operations(), ids=str)
def test_core(benchmark, operation):
    benchmark.group = operation.name
    benchmark.extra_info["units_per_call"] = operation.units
    benchmark(operation.call)


@pytest.mark.parametrize("n", [10**5, 10**6, 10**7, 10**8])
def test_playouts_scale_linearly(benchmark, n):
    benchmark.group = "Hearts playouts by n"
    benchmark.extra_info["units_per_call"] = n
    state = cc.Hearts(passing=False).deal(1)
    # Filled first, so that the system's first touch of each page is not timed.
    out = np.ones((n, 4), np.int16)
    benchmark.pedantic(state.playouts, (n, 1, 1, out), rounds=max(1, min(20, 10**8 // n)))
    assert np.isin(out[-1000:].sum(axis=1), (26, 78)).all()
