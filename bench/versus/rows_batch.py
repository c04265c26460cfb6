"""Stepping Hearts with observations: a `Batch` beside OpenSpiel's fastest Python loop.

Each step lists the legal moves, writes the mover's observation and makes a move. The batch also
shuffles its new deals, while OpenSpiel only clones states that are already dealt.

A learner's step is every move of one seat, forced ones too, with the moves of the three policies up
to its next. Its network is left out: it draws from logits that were made beforehand.
"""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation

import cardcore as cc
from bench.deals import positions
from bench.versus.peer import ROLLOUTS, mirror, rollouts, spiel_card
from bench.versus.timing import Comparison, Workload

SIZE = 1024
PEER_DEALS = 16
PEER = "OpenSpiel's Python loop with make_observation"


def uniform_moves(legal: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.intp]:
    """Draw one legal move in each row. Every row must have one."""
    size, width = legal.shape
    places = np.flatnonzero(legal)
    row_starts = np.arange(size + 1) * width
    bounds = np.searchsorted(places, row_starts)
    chosen = bounds[:-1] + (rng.random(size) * np.diff(bounds)).astype(np.intp)
    moves: NDArray[np.intp] = places[chosen] - row_starts[:-1]
    return moves


def batch_loop(game: cc.Game, is_chosen_before: bool) -> Workload:
    rng = np.random.default_rng(0)
    batch = cc.Batch(game, SIZE, seed=0)
    legal, tensors = batch.legal(), batch.observe()
    script = []
    for _ in range(game.max_length):
        script.append(uniform_moves(batch.legal(), rng))
        batch.step(script[-1])

    def run() -> float:
        batch = cc.Batch(game, SIZE, seed=0)
        for moves in script:
            batch.legal(legal)
            batch.observe(tensors)
            batch.step(moves if is_chosen_before else uniform_moves(legal, rng))
        return SIZE * len(script)

    return run


def learner_loop(game: cc.Game) -> Workload:
    opponents = [None, *[cc.Policy.default(game)] * (game.players - 1)]
    batch = cc.Batch(game, SIZE, seed=0, opponents=opponents)
    legal, tensors = batch.legal(), batch.observe()
    logits = np.random.default_rng(0).standard_normal(legal.shape, np.float32)
    # The picks and plays of a deal, so that every run has the same mix of them.
    steps = game.max_length // game.players

    def run() -> float:
        for _ in range(steps):
            batch.observe(tensors)
            batch.legal(legal)
            batch.step(batch.choose(logits))
        return SIZE * steps

    return run


def peer_loop(game: cc.Game, is_chosen_before: bool) -> Workload:
    choose = random.Random(0).choice
    deals: list[tuple[Any, list[int]]] = []
    for number in range(PEER_DEALS):
        state = game.deal(0, number)
        twin = mirror(state)
        while not state.is_over:
            state.play(choose(state.legal_moves()))
        deals.append((twin, [spiel_card(card) for _, card in state.history()]))
    # Its Hearts has no other tensor than that of the information state.
    observe = make_observation(deals[0][0].get_game(), INFO_STATE_OBS_TYPE).set_from
    steps = sum(len(script) for _, script in deals)

    def run() -> float:
        for dealt, script in deals:
            twin = dealt.clone()
            for action in script:
                legal = twin.legal_actions()
                observe(twin, twin.current_player())
                twin.apply_action(action if is_chosen_before else choose(legal))
        return steps

    return run


def comparisons() -> Iterator[Comparison]:
    game = cc.Hearts.preset("openspiel")
    for is_chosen_before, when, target in ((True, "beforehand", 15), (False, "in the loop", None)):
        yield Comparison(
            work=f"Hearts Batch of {SIZE:,}, legal + observe + step, random moves drawn {when}",
            unit="steps",
            ours=batch_loop(game, is_chosen_before),
            against=PEER,
            peer=peer_loop(game, is_chosen_before),
            target=target,
        )
    yield Comparison(
        work=f"Hearts Batch of {SIZE:,}, a learner against three shipped policies, "
        "observe + legal + choose + step",
        unit="steps",
        ours=learner_loop(game),
        against=f"{ROLLOUTS} from a dealt position",
        peer=rollouts(positions(game.replace(passing=False))),
        target=5,
    )
