"""Weighted `sample_hands` beside the uniform one, in CPU time on one thread.

    python -m bench.weighted

Each call draws 10,000 worlds, and a weighted call prepares its sampler anew. The target is a fifth
of the uniform rate, in Hearts.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

import cardcore as cc
from bench.deals import positions

GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]
WORLDS = 10_000
ROUNDS = 15
TARGET = 0.2


def some_weights(game: cc.Game) -> NDArray[np.float64]:
    return np.random.default_rng(0).lognormal(size=(game.players + 1, game.num_cards))


def seconds_for(call: Callable[[], object], times: int) -> float:
    start = time.process_time()
    for _ in range(times):
        call()
    return (time.process_time() - start) / times


def report(game: cc.Game, moves: int) -> None:
    state, weights = positions(game, moves)[0], some_weights(game)
    assert state.player is not None
    view = state.view(state.player)
    draw = partial(view.sample_hands, WORLDS, 0, np.empty((WORLDS, game.players + 1), np.int64))
    calls: list[tuple[Callable[[], object], int]] = [
        (draw, 1),
        (partial(draw, weights=weights), 1),
        (partial(view.sample_hands, 0, 0, weights=weights), 20),
        (partial(view.fit_weights, weights / weights.sum(axis=0)), 1),
    ]
    # The calls take turns, so that a busy spell slows them alike.
    rounds = [[seconds_for(*call) for call in calls] for _ in range(ROUNDS)]
    uniform, weighted, prepare, fit = np.min(rounds, axis=0)
    print(
        f"{game.name:8}{moves:6}{WORLDS / uniform:13,.0f}{WORLDS / weighted:13,.0f}"
        f"{uniform / weighted:7.2f}{prepare * 1e6:13.0f}{fit * 1e6:9.0f}"
    )


def main() -> None:
    print("game     moves    uniform/s   weighted/s  ratio   prepare µs   fit µs")
    for game in GAMES:
        for moves in (0, 26):
            report(game, moves)
    print(f"The target for the ratio in Hearts is {TARGET}.")


if __name__ == "__main__":
    main()
