"""The positions that benchmarks start from."""

import random

import cardcore as cc

POSITIONS = 16


def positions(game: cc.Game, moves: int = 0) -> list[cc.State]:
    """The same few deals in every run, each after so many random moves. All are deal 0."""
    rng = random.Random(0)
    states = [game.deal(seed) for seed in range(POSITIONS)]
    for state in states:
        while len(state.history()) < moves and not state.is_over:
            state.play(rng.choice(state.legal_moves()))
    return states
