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
    logits = rng.standard_normal((ROOTS, game.num_moves), np.float32)
    values = rng.standard_normal((ROOTS, game.players), np.float32)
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
    """Counts a model's rows and its CPU time."""

    def __init__(self, model: Model) -> None:
        self.model, self.rows, self.seconds = model, 0, 0.0

    def __call__(self, tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> Any:
        start = time.process_time()
        answer = self.model(tensors, legal)
        self.seconds += time.process_time() - start
        self.rows += len(legal)
        return answer


def main() -> None:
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
    main()
