"""A run of training: the schedule, the limits, the learning curve and the record."""

import json
import math
import time
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.network import SECOND_LAYER, WEIGHT_SCALE
from cardcore._bindings.trainer import Trainer
from cardcore._games.base import Game
from cardcore._learning.policy import Policy, policy_from
from cardcore._learning.policy_file import Contents, Weights

CURVE_POINTS = 8
# Each point of the curve is measured on this share of the run's deals, within bounds.
CURVE_SHARE, FEWEST_CURVE_DEALS, MOST_CURVE_DEALS = 1 / 200, 64, 20_000
# From nothing the rate is high, and the first gradients say little.
WARM_UP_STEPS = 8


class Run:
    """What all kinds of training share. Each deal is under the options of one of `games`.

    A subclass says who moves, and what the target is.
    """

    # Only self-play teaches a critic what a deal is worth. Other runs hand on the start's.
    trains_critic: ClassVar[bool] = False

    def __init__(
        self, games: Sequence[Game], seed: int, start: Policy | None, threads: SupportsIndex
    ) -> None:
        self.trainer = Trainer(games, seed, threads)
        self.games = games
        self.seed = seed
        self.start = start
        self.threads = threads
        self.generator = np.random.default_rng(seed)
        self.deals = self.updates = 0
        self.seconds = 0.0
        self.notes: dict[str, object] = {}
        self.snapshots: list[tuple[int, Policy]] = []
        if start is not None:
            start._check_game(games[0])
            self.trainer.policy[:] = start._weights / WEIGHT_SCALE
            self.trainer.critic[:] = start._critic / WEIGHT_SCALE
        for table in self.trainer.policy, self.trainer.critic:
            # A start may come without a critic, and a network of zeros has no gradient.
            if start is None or not table.any():
                randomize(table, self.generator)

    def _deals_per_step(self) -> int:
        raise NotImplementedError

    def _learn(self, count: int, share_done: float) -> None:
        """Learn from the next `count` deals."""
        raise NotImplementedError

    def _describe(self) -> dict[str, object]:
        """The record's "method", and whatever else it says of this kind of run."""
        raise NotImplementedError

    def _leads(self, snapshot: Policy, final: Policy, deals: int) -> NDArray[np.float64]:
        """By how much a snapshot does better than the finished policy, in each of so many deals."""
        return self.trainer.leads(snapshot, final, deals)

    def go(
        self, deals: int | None, seconds: float | None, progress: Callable[[int], object] | None
    ) -> None:
        """Train until either limit is reached, or Ctrl-C comes."""
        most_deals, most_seconds = deals or MAX_COUNT, seconds or math.inf
        began = time.monotonic()
        try:
            while (share := max(self.deals / most_deals, self.seconds / most_seconds)) < 1:
                count = min(self._deals_per_step(), most_deals - self.deals)
                self._step(count, share)
                if progress is not None:
                    progress(count)
                self.seconds = time.monotonic() - began
        except KeyboardInterrupt:
            self.notes["interrupted"] = True
        # Without a limit on them they have no bearing, and equal runs should give equal files.
        if seconds is not None:
            self.notes["seconds"] = round(self.seconds, 1)

    def _step(self, count: int, share_done: float) -> None:
        if share_done * CURVE_POINTS >= len(self.snapshots):
            self.snapshots.append((self.deals, self.policy([])))
        self._learn(count, share_done)
        self.deals += count

    def _climb(self, rate: tuple[float, float], share_done: float) -> None:
        self.updates += 1
        warmth = min(1, self.updates / WARM_UP_STEPS) if self.start is None else 1
        self.trainer.climb(warmth * between(rate, share_done))

    def policy(self, runs: list[dict[str, Any]]) -> Policy:
        weights, critic = _rounded(self.trainer.policy), _rounded(self.trainer.critic)
        if self.start is None and self.deals:
            # Rows that never came up still hold their first noise, which would not compress.
            is_unseen = self.trainer.steps == 0
            weights[is_unseen[: len(weights)]] = 0
            critic[is_unseen[len(weights) :]] = 0
        if not self.trains_critic:
            critic = np.zeros_like(critic) if self.start is None else self.start._critic
        return policy_from(Contents(self.games[0].name, weights, critic, json.dumps(runs)))

    def finish(self) -> Policy:
        curve: list[dict[str, float]] = []
        try:
            self._measure(curve)
        except KeyboardInterrupt:
            self.notes["interrupted"] = True
        return self._recorded(curve, self.notes)

    def checkpoint(self) -> Policy:
        """The policy so far, recorded as a run that was cut short. Training can go on."""
        return self._recorded([], {"interrupted": True})

    def _recorded(self, curve: list[dict[str, float]], notes: dict[str, object]) -> Policy:
        record = {
            "games": [game._stored_options() for game in self.games],
            "deals": self.deals,
            "seed": self.seed,
            **self._describe(),
            **({} if self.trains_critic else {"critic": False}),
            "curve": curve,
            **notes,
        }
        return self.policy([*(self.start.training if self.start else ()), record])

    def _measure(self, curve: list[dict[str, float]]) -> None:
        """Self-play has no score that rises, so the yardstick is the finished policy."""
        final = self.policy([])
        duels = int(min(max(self.deals * CURVE_SHARE, FEWEST_CURVE_DEALS), MOST_CURVE_DEALS))
        for deals, snapshot in self.snapshots:
            leads = self._leads(snapshot, final, duels)
            lead, error = float(leads.mean()), float(leads.std(ddof=1)) / math.sqrt(duels)
            curve.append({"deals": deals, "lead": round(lead, 3), "error": round(error, 3)})


def randomize(table: NDArray[np.float32], generator: np.random.Generator) -> None:
    """The rows are in the order of base/units.pxd."""
    table[:] = generator.uniform(-0.05, 0.05, table.shape)
    table[:SECOND_LAYER] *= 40 / math.sqrt(table.shape[1])
    table[SECOND_LAYER + 1] *= 3


def between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share


def _rounded(table: NDArray[np.float32]) -> Weights:
    limit = np.iinfo(np.int16).max
    return np.rint(table * WEIGHT_SCALE).clip(-limit, limit).astype(np.int16)
