"""Self-play mixed with play against a pool of rivals, to which best responses are added."""

from collections.abc import Sequence
from typing import NamedTuple, SupportsIndex

import numpy as np

import cardcore as cc
from cardcore._learning.policy import policy_from
from cardcore._learning.reinforcement import FixedPolicy, Method, RivalRun, SelfPlay

CLONING_DEALS = 2000
RESPONDING = Method(
    (0.002, 0.0002), (0.006, 0.004), trace_decay=0.97, deals_per_step=1024, match_share=0
)
# Small steps, little exploration and many deals find the most against a finished policy.
EXPLOITING = Method(
    (0.0012, 0.00003), (0.002, 0.0005), trace_decay=0.97, deals_per_step=4096, match_share=0
)


def best_response(
    game: cc.Game,
    policy: cc.Policy,
    start: cc.Policy | None,
    method: Method,
    deals: int,
    seed: int,
    threads: SupportsIndex = 1,
) -> cc.Policy:
    """Train from `start` against the policy's best moves."""
    run = RivalRun(game, seed, start, threads, cc.bots.make("policy", policy=policy))
    run.method = method
    run.go(deals, None, None)
    if "interrupted" in run.notes:
        raise KeyboardInterrupt
    return run.policy([])


def average_with_response(policy: cc.Policy, game: cc.Game, deals: int, seed: int) -> cc.Policy:
    """Move the weights halfway to those of a best response, which start from them."""
    response = best_response(game, policy, policy, EXPLOITING, deals, seed)
    weights = np.rint((policy._weights.astype(float) + response._weights) / 2).astype(np.int16)
    return policy_from(policy._contents._replace(weights=weights))


class Pool(NamedTuple):
    """So many best responses are trained, at even intervals, each to the policy of the moment."""

    responses: int
    deals_per_response: int


class League(SelfPlay):
    """In every other step one side is a rival: a best response, or a copy of `heuristic`."""

    def __init__(
        self,
        games: Sequence[cc.Game],
        seed: int,
        start: cc.Policy | None,
        threads: int,
        method: Method,
        pool: Pool,
    ) -> None:
        super().__init__(games, seed, start, threads, method)
        self.pool = pool
        self.responses: list[FixedPolicy] = []
        teacher = cc.bots.make("heuristic", seed)
        self.heuristic_clone = cc.train(
            games[0], CLONING_DEALS, seed=seed, start=start, teacher=teacher
        )

    def _learn(self, count: int, share_done: float) -> None:
        if share_done * self.pool.responses >= len(self.responses):
            self.responses.append((self._best_response(), 0))
        if self.updates % 2 == 0:
            self.rivals = ()
            return super()._learn(count, share_done)
        game, rival = self.games[0], self._draw_rival()
        self.rivals = tuple(
            rival if seat in game.teams[0] else None for seat in range(game.players)
        )
        # Search reads the critic as the value of self-play, so rivals must not teach it.
        critic = self.trainer.critic.copy()
        super()._learn(count, share_done)
        self.trainer.critic[:] = critic

    def _draw_rival(self) -> FixedPolicy:
        """The latest response has half of the draws, and the clone of `heuristic` an eighth."""
        draw = self.generator.random()
        if draw < 1 / 8:
            return self.heuristic_clone, 0
        return self.responses[-1 if draw < 5 / 8 else self.generator.integers(len(self.responses))]

    def _best_response(self) -> cc.Policy:
        """It goes on from the last one, so that the weaknesses found so far are not lost."""
        policy = self.policy([])
        start = self.responses[-1][0] if self.responses else policy
        seed = int(self.generator.integers(2**63))
        deals = self.pool.deals_per_response
        return best_response(self.games[0], policy, start, RESPONDING, deals, seed, self.threads)

    def _describe(self) -> dict[str, object]:
        return super()._describe() | {"pool": self.pool._asdict()}
