"""The calls of a `Batch` of 1,024 deals, with the rows at every stage of a deal."""

import random
from typing import Any

import numpy as np
import pytest

import cardcore as cc

SIZE = 1024
GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]

pytestmark = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)


def mixed_states(game: cc.Game) -> list[cc.State]:
    rng = random.Random(0)
    states = [game.deal(0, number) for number in range(SIZE)]
    for state in states:
        while not state.is_over:
            state.play(rng.choice(state.legal_moves()))
        for _ in range(1 + rng.randrange(len(state.history()))):
            state.undo()
    return states


def test_new_batch(benchmark: Any, game: cc.Game) -> None:
    benchmark(cc.Batch, game, SIZE, seed=0)


@pytest.mark.parametrize("member", ["legal", "observe", "hands"])
def test_batch_array(benchmark: Any, game: cc.Game, member: str) -> None:
    fill = getattr(cc.Batch.from_states(mixed_states(game)), member)
    benchmark(fill, out=fill())


def test_batch_step(benchmark: Any, game: cc.Game) -> None:
    states = mixed_states(game)
    moves = cc.Batch.from_states(states).legal().argmax(axis=1)
    benchmark.pedantic(
        cc.Batch.step, setup=lambda: ((cc.Batch.from_states(states, seed=0), moves), {}), rounds=200
    )


def test_batch_choose(benchmark: Any, game: cc.Game) -> None:
    logits = np.random.default_rng(0).standard_normal((SIZE, game.num_moves), np.float32)
    benchmark(cc.Batch.from_states(mixed_states(game), seed=0).choose, logits)


@pytest.mark.parametrize("rival", ["shipped", "policy", "random", "heuristic"])
def test_learners_step(benchmark: Any, game: cc.Game, rival: str) -> None:
    player = cc.Policy.default(game) if rival == "shipped" else cc.bots.make(rival, seed=0)
    opponents = [None, *[player] * (game.players - 1)]
    batch = cc.Batch.from_states(mixed_states(game), seed=0, opponents=opponents)
    tensors = batch.observe()
    benchmark(lambda: (batch.observe(tensors), batch.step(batch.choose())))


def test_dataset(benchmark: Any, game: cc.Game) -> None:
    states = mixed_states(game)
    benchmark(lambda: sum(len(chunk["moves"]) for chunk in cc.dataset(states)))
