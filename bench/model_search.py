"""Time `cc.search` on one thread, and the model's share of it: `python -m bench.model_search`.

Set OPENBLAS_NUM_THREADS=1, so that the network has one thread too.
"""

import random
import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardcore as cc
from cardcore._basics.arguments import Model

ROOTS = 512
SIMULATIONS_PER_ROOT = 64
UNITS = 64
REPEATS = 5
SINGLE_SIMULATIONS = 1000
MOST_SINGLE_CALLS = 500  # the target
MOST_ROWS = 2048  # that a search of these roots gives its model


def roots(game: cc.Game) -> list[cc.State]:
    """Deals that are played at random until half the cards are gone and there is a choice."""
    rng = random.Random(0)
    states: list[cc.State] = []
    while len(states) < ROOTS:
        state = game.deal(rng.getrandbits(64))
        while not state.is_over:
            if 2 * sum(state.hand_sizes) <= game.num_cards and len(state.legal_moves()) > 1:
                states.append(state)
                break
            state.play(rng.choice(state.legal_moves()))
    return states


def free_model(game: cc.Game) -> Model:
    """Random logits and values that were made beforehand."""
    rng = np.random.default_rng(0)
    logits = rng.standard_normal((MOST_ROWS, game.num_moves), np.float32)
    values = rng.standard_normal((MOST_ROWS, game.players), np.float32)
    return lambda tensors, legal: (logits[: len(legal)], values[: len(legal)])


def small_network(game: cc.Game) -> Model:
    """One hidden layer of random float32 weights."""
    rng = np.random.default_rng(0)
    first = rng.standard_normal((*game.observation_shape, UNITS), np.float32) / 16
    second = rng.standard_normal((UNITS, game.num_moves + game.players), np.float32) / 8

    def model(tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> Any:
        outputs = np.maximum(tensors.astype(np.float32) @ first, 0) @ second
        return outputs[:, : game.num_moves], outputs[:, game.num_moves :]

    return model


class Timed:
    """Counts a model's calls, its rows and its CPU time."""

    def __init__(self, model: Model) -> None:
        self.model, self.calls, self.rows, self.seconds = model, 0, 0, 0.0

    def __call__(self, tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> Any:
        start = time.process_time()
        answer = self.model(tensors, legal)
        self.seconds += time.process_time() - start
        self.calls += 1
        self.rows += len(legal)
        return answer


def single_roots() -> None:
    print(f"| game | most calls for one root (target: {MOST_SINGLE_CALLS}) | CPU µs a search |")
    print("|---|--:|--:|")
    for game in map(cc.game, ["hearts", "jinx", "quinto", "4a4"]):
        views = [state.view(state.player or 0) for state in roots(game)[:100]]
        free = free_model(game)
        models = [Timed(free) for _ in views]
        start = time.process_time()
        for view, model in zip(views, models, strict=True):
            cc.search([view], model, SINGLE_SIMULATIONS, 0)
        micros = (time.process_time() - start) / len(views) * 1e6
        print(f"| {game.name} | {max(model.calls for model in models)} | {micros:,.0f} |")


def many_roots() -> None:
    print("| game | model | simulations a CPU second | rows a simulation | the model's share |")
    print("|---|---|--:|--:|--:|")
    for game in map(cc.game, ["hearts", "jinx", "quinto", "4a4"]):
        states = roots(game)
        for name, make in [("free", free_model), (f"{UNITS} units", small_network)]:
            model = Timed(make(game))
            start = time.process_time()
            for seed in range(REPEATS):
                views = [state.view(state.player or 0) for state in states]
                cc.search(views, model, SIMULATIONS_PER_ROOT, seed)
            seconds = time.process_time() - start
            done = REPEATS * ROOTS * SIMULATIONS_PER_ROOT
            figures = f"{done / seconds:,.0f} | {model.rows / done:.1f}"
            print(f"| {game.name} | {name} | {figures} | {model.seconds / seconds:.0%} |")


if __name__ == "__main__":
    many_roots()
    print()
    single_roots()
