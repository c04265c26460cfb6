"""The Python boundary, and 4A4's scalar playouts."""

import random
import statistics
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any

import numpy as np
import pyspiel

import cardcore as cc
from bench.deals import POSITIONS, positions
from bench.versus.peer import mirror, spiel_rollouts
from bench.versus.timing import Comparison, Workload

MID_DEAL = 26
CLONES = 1000


def our_loop(states: Sequence[cc.State]) -> Workload:
    choice = random.Random(0).choice

    def run() -> float:
        for start in states:
            state = start.clone()
            while not state.is_over:
                state.play(choice(state.legal_moves()))
        return 52 * len(states)

    return run


def peer_loop(twins: Sequence[Any]) -> Workload:
    choice = random.Random(0).choice

    def run() -> float:
        for start in twins:
            state = start.clone()
            while not state.is_terminal():
                state.apply_action(choice(state.legal_actions()))
        return 52 * len(twins)

    return run


def cloning(state: Any) -> Workload:
    def run() -> float:
        for _ in repeat(None, CLONES):
            state.clone()
        return CLONES

    return run


def mean_moves_left(state: cc.State, rng: random.Random) -> float:
    def moves_left(state: cc.State) -> int:
        count = 0
        while not state.is_over:
            state.play(rng.choice(state.legal_moves()))
            count += 1
        return count

    return statistics.mean(moves_left(state.clone()) for _ in range(100))


def dou_dizhu_rollouts() -> Workload:
    """Rollouts from the first lead, after the deal and the auction, counted in moves."""
    rng = random.Random(0)
    game = pyspiel.load_game("dou_dizhu")
    starts = []
    lengths = []
    for _ in range(POSITIONS):
        start = game.new_initial_state()
        while start.is_chance_node():
            start.apply_action(rng.choice(start.legal_actions()))
        # The highest bid ends the auction.
        start.apply_action(start.legal_actions()[-1])
        starts.append(start)
        for _ in range(100):
            state = start.clone()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
            lengths.append(state.move_number() - start.move_number())
    return spiel_rollouts(starts, each=50, units_per_rollout=statistics.mean(lengths))


def four_a_four_playouts() -> Workload:
    rng = random.Random(0)
    states = positions(cc.FourAFour())
    moves = sum(mean_moves_left(state, rng) for state in states)
    out = np.empty((500, 4), np.int16)

    def run() -> float:
        for state in states:
            state.playouts(len(out), rng.getrandbits(64), out=out)
        return moves * len(out)

    return run


def comparisons() -> Iterator[Comparison]:
    yield Comparison(
        "4A4 playouts, beside a different game",
        "moves",
        four_a_four_playouts(),
        "C++ rollouts of OpenSpiel's dou_dizhu",
        dou_dizhu_rollouts(),
        target={"baseline": 15, "avx2": 100, "avx512": 100},
    )
    game = cc.Hearts(passing=False)
    dealt = positions(game)
    yield Comparison(
        "Hearts in a Python loop",
        "moves",
        our_loop(dealt),
        "the same loop in OpenSpiel",
        peer_loop([mirror(state) for state in dealt]),
        target=2.8,
    )
    state = positions(game, MID_DEAL)[0]
    yield Comparison(
        "Hearts clone, mid-deal",
        "clones",
        cloning(state),
        "OpenSpiel's clone",
        cloning(mirror(state)),
        target=15,
    )
