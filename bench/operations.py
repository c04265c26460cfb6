"""The hot paths, as calls that are both timed and counted in instructions."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import cardcore as cc
from bench.deals import positions

GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]
PLAYOUTS = 2048
PERFT_LEAVES = 5000
ROWS = 512
ENDGAME_MOVES = 16
DEALS = 256
SIMULATIONS = 32


@dataclass(frozen=True)
class Operation:
    name: str
    game: cc.Game
    call: Callable[[], object]
    units: int = 1  # playouts, leaves, worlds or rows in one call

    def __str__(self) -> str:
        return f"{self.name}-{self.game.name}"


def core_operations(game: cc.Game) -> list[Operation]:
    dealt = game.deal(1)
    midway = positions(game, moves=24)[0]
    move = midway.legal_moves()[0]
    depth = next(depth for depth in range(game.max_length) if midway.perft(depth) > PERFT_LEAVES)
    out = np.empty((PLAYOUTS, game.players), np.int16)

    def play_and_undo() -> None:
        midway.play(move)
        midway.undo()

    return [
        Operation("deal", game, lambda: game.deal(1)),
        Operation("legal_moves", game, midway.legal_moves),
        Operation("play_and_undo", game, play_and_undo),
        Operation("clone", game, midway.clone),
        Operation("key", game, midway.key),
        Operation("perft", game, lambda: midway.perft(depth), midway.perft(depth)),
        Operation("playouts", game, lambda: dealt.playouts(PLAYOUTS, 1, out=out), PLAYOUTS),
        Operation("simulate", game, lambda: cc.simulate(game, PLAYOUTS, 1, out=out), PLAYOUTS),
    ]


def operations_on_top(game: cc.Game) -> list[Operation]:
    """What is built on the core. These are timed at more sizes in their own benchmarks."""
    # A forced move would leave a bot nothing to search.
    midway = next(state for state in positions(game, moves=24) if len(state.distinct_moves()) > 2)
    assert midway.player is not None
    seat = midway.player
    view = midway.view(seat)
    batch = cc.Batch(game, ROWS, seed=1)
    legal, tensors = batch.legal(), batch.observe()
    ismcts = cc.bots.make("ismcts", seed=1, simulations=ROWS, policy="uniform")
    ending = positions(game, moves=game.max_length)[0]
    for _ in range(ENDGAME_MOVES):
        ending.undo()

    def step_batch() -> None:
        batch.observe(tensors)
        batch.step(batch.legal(legal).argmax(axis=1))

    return [
        Operation("view", game, lambda: midway.view(seat)),
        Operation("sample", game, lambda: view.sample(1)),
        Operation("sample_hands", game, lambda: view.sample_hands(ROWS, 1), ROWS),
        Operation("evaluate", game, lambda: view.evaluate(ROWS, 1), ROWS),
        Operation("batch_step", game, step_batch, ROWS),
        Operation("ismcts", game, lambda: ismcts(view), ROWS),
        Operation("solve", game, lambda: cc.solve(ending)),
    ]


def learning_operations(game: cc.Game) -> list[Operation]:
    dealt, policy = game.deal(1), cc.Policy.default(game)
    states = [state for state in positions(game, moves=24) if not state.is_over]
    views = [state.view(state.player or 0) for state in states]
    weights = np.random.default_rng(1).random((game.players + 1, game.num_cards)) + 0.1
    values = np.zeros((len(views), game.players), np.float32)

    def free_model(tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> object:
        return np.zeros(legal.shape, np.float32), values[: len(legal)]

    def search() -> object:
        return cc.search(views, free_model, SIMULATIONS, 1)

    def sample_weighted() -> object:
        return views[0].sample_hands(ROWS, 1, weights=weights)

    return [
        Operation("policy_playouts", game, lambda: dealt.playouts(DEALS, 1, policy=policy), DEALS),
        Operation("train", game, lambda: cc.train(game, deals=DEALS, seed=1), DEALS),
        Operation("weighted_sample_hands", game, sample_weighted, ROWS),
        Operation("search", game, search, SIMULATIONS * len(views)),
    ]


def all_operations() -> list[Operation]:
    kinds = (core_operations, operations_on_top, learning_operations)
    return [operation for game in GAMES for kind in kinds for operation in kind(game)]
