"""Sampling the unseen cards of Hearts at the seventh trick, and valuing moves over the samples."""

import random
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pyspiel
from numpy.typing import NDArray

import cardcore as cc
from bench.deals import positions
from bench.versus.peer import ROLLOUTS, mirror, rollouts
from bench.versus.timing import Comparison, Workload
from bench.weighted import some_weights

RESAMPLER = "OpenSpiel's resample_from_infostate"
# The picks, six tricks, and half of the seventh.
MID_DEAL = 12 + 26
SAMPLES = 100
WORLDS = 1000


def view_of_mover(state: cc.State) -> cc.View:
    assert state.player is not None
    return state.view(state.player)


def resampling(twins: Sequence[Any]) -> Workload:
    chance = pyspiel.UniformProbabilitySampler(0.0, 1.0)

    def run() -> float:
        for twin in twins:
            player = twin.current_player()
            for _ in repeat(None, SAMPLES // 10):
                twin.resample_from_infostate(player, chance)
        return len(twins) * (SAMPLES // 10)

    return run


# Our workloads make each view anew, so they pay for preparing it.


def sampling(states: Sequence[cc.State]) -> Workload:
    def run() -> float:
        for view in map(view_of_mover, states):
            for _ in repeat(None, SAMPLES):
                view.sample()
        return len(states) * SAMPLES

    return run


def sampling_hands(
    states: Sequence[cc.State], weights: NDArray[np.float64] | None = None
) -> Workload:
    def run() -> float:
        views = map(view_of_mover, states)
        return sum(len(view.sample_hands(WORLDS, weights=weights)) for view in views)

    return run


def evaluating(states: Sequence[cc.State]) -> Workload:
    rng = random.Random(0)

    def run() -> float:
        views = map(view_of_mover, states)
        return WORLDS * sum(len(view.evaluate(WORLDS, rng.getrandbits(64))) for view in views)

    return run


def comparisons() -> Iterator[Comparison]:
    states = positions(cc.Hearts(), MID_DEAL)
    twins = [mirror(state) for state in states]
    peer = resampling(twins)
    yield Comparison("Hearts sample, mid-deal", "states", sampling(states), RESAMPLER, peer, 8)
    yield Comparison(
        "Hearts sample_hands, mid-deal", "worlds", sampling_hands(states), RESAMPLER, peer, 40
    )
    weighted = sampling_hands(states, some_weights(cc.Hearts()))
    yield Comparison("Hearts sample_hands with weights", "worlds", weighted, RESAMPLER, peer)
    yield Comparison(
        "Hearts evaluate, mid-deal",
        "playouts",
        evaluating(states),
        ROLLOUTS,
        rollouts(states),
        target={"avx2": 60, "avx512": 60},
    )
