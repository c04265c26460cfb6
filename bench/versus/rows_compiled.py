"""A caller's own rollout policy, over the table of calls. The code is that of the examples."""

from collections.abc import Iterator, Sequence

import cardcore as cc
from bench.compiled import ROLLOUTS, MeanReturns
from bench.deals import positions
from bench.versus import peer
from bench.versus.timing import Comparison, Workload

EACH = 1000


def rollouts(mean_returns: MeanReturns, states: Sequence[cc.State]) -> Workload:
    seeds = iter(range(2**63))

    def run() -> float:
        # A repeated seed would let the branch predictor learn the rollouts.
        for state in states:
            mean_returns(state, EACH, next(seeds))
        return len(states) * EACH

    return run


def comparisons() -> Iterator[Comparison]:
    dealt = positions(cc.Hearts.preset("openspiel", passing=False))
    for compiler, build in ROLLOUTS.items():
        yield Comparison(
            f"Hearts rollouts with a policy of one's own, in {compiler}",
            "playouts",
            rollouts(build(), dealt),
            peer.ROLLOUTS,
            peer.rollouts(dealt),
            15,
        )
