"""Self-play mixed with play against a pool of rivals, to which best responses are added."""

from collections.abc import Sequence
from typing import NamedTuple

import cardcore as cc
from cardcore._learning.reinforcement import FixedPolicy, Method, RivalRun, SelfPlay

COPY_DEALS = 2000
RESPONDING = Method(
    (0.002, 0.0002), (0.006, 0.004), trace_decay=0.97, deals_per_step=1024, match_share=0
)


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
        self.stranger = cc.train(games[0], COPY_DEALS, seed=seed, start=start, teacher=teacher)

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
        """The latest response has half of the draws, and the stranger an eighth."""
        draw = self.generator.random()
        if draw < 1 / 8:
            return self.stranger, 0
        return self.responses[-1 if draw < 5 / 8 else self.generator.integers(len(self.responses))]

    def _best_response(self) -> cc.Policy:
        """It goes on from the last one, so that the weaknesses found so far are not lost."""
        policy = self.policy([])
        start = self.responses[-1][0] if self.responses else policy
        seed = int(self.generator.integers(2**63))
        rival = cc.bots.make("policy", policy=policy)
        run = RivalRun(self.games[0], seed, start, self.threads, rival)
        run.method = RESPONDING
        run.go(self.pool.deals_per_response, None, None)
        if "interrupted" in run.notes:
            raise KeyboardInterrupt
        return run.policy([])

    def _describe(self) -> dict[str, object]:
        return super()._describe() | {"pool": self.pool._asdict()}
