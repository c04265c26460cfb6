"""Playouts by the shipped policy, in which every seat weighs every move, and training."""

from collections.abc import Iterator, Sequence

import cardcore as cc
from bench.deals import POSITIONS, positions
from bench.versus import peer
from bench.versus.timing import Comparison, Workload

EACH = 100
TRAINING_DEALS = 2048


def policy_playouts(states: Sequence[cc.State]) -> Workload:
    policy = cc.Policy.default(states[0].game)
    return lambda: sum(len(state.playouts(EACH, policy=policy)) for state in states)


def policy_deals(game: cc.Game) -> Workload:
    """No two of them share a move, as playouts from one state do at first."""
    policy = cc.Policy.default(game)
    return lambda: len(cc.simulate(game, POSITIONS * EACH, policy=policy))


def batch_playouts(game: cc.Game) -> Workload:
    """The same in a batch, which is dealt anew for each call."""
    policy, batch = cc.Policy.default(game), cc.Batch(game, POSITIONS * EACH, auto_reset=False)

    def run() -> float:
        batch.reset()
        batch.play_out(policy)
        return len(batch)

    return run


def training(game: cc.Game) -> Workload:
    def run() -> float:
        cc.train(game, deals=TRAINING_DEALS, seed=0, threads=1)
        return TRAINING_DEALS

    return run


def comparisons() -> Iterator[Comparison]:
    with_passing = cc.Hearts.preset("openspiel")
    dealt = positions(with_passing.replace(passing=False))
    numbered = [with_passing.deal(number, number=number) for number in range(POSITIONS)]
    for work, states, target in [
        ("from a dealt position", dealt, {"avx2": 1.5, "avx512": 1.5}),
        ("with passing", numbered, None),
    ]:
        random_play = peer.rollouts(states)
        yield Comparison(
            f"Hearts policy playouts {work}",
            "playouts",
            policy_playouts(states),
            peer.ROLLOUTS,
            random_play,
            target,
        )
    yield Comparison(
        "Hearts policy playouts, each of a deal of its own",
        "playouts",
        policy_deals(dealt[0].game),
        peer.ROLLOUTS,
        peer.rollouts(dealt),
        {"avx2": 2.8, "avx512": 2.8},
    )
    yield Comparison(
        "Hearts play_out by the policy, with the deals",
        "playouts",
        batch_playouts(with_passing),
        "our simulate with the policy",
        policy_deals(with_passing),
        {"avx2": 0.8, "avx512": 0.8},
    )
    yield Comparison(
        "Hearts training by self-play, with passing",
        "deals",
        training(with_passing),
        peer.ROLLOUTS,
        peer.rollouts(numbered),
    )
