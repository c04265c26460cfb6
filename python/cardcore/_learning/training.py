"""Training by self-play: the schedule, the limits of a run, and its record."""

import json
import math
import numbers
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import MAX_COUNT, Seed
from cardcore._bindings.arguments import read_int, read_seed
from cardcore._bindings.network import SECOND_LAYER, WEIGHT_SCALE
from cardcore._bindings.trainer import Trainer
from cardcore._games.base import Game
from cardcore._learning.policy import Policy, policy_from
from cardcore._learning.policy_file import Contents, Weights
from cardcore.errors import quote

CURVE_POINTS = 8
# Each point of the curve is measured on this share of the run's deals, within bounds.
CURVE_SHARE, FEWEST_CURVE_DEALS, MOST_CURVE_DEALS = 1 / 200, 64, 20_000
# From nothing the rate is high, and the first gradients say little.
WARM_UP_STEPS = 8


class Method(NamedTuple):
    """Each pair runs evenly from its first value to its last over the run."""

    rate: tuple[float, float] = (0.01, 0.0001)
    entropy_bonus: tuple[float, float] = (0.03, 0.008)
    pull: float = 0.1  # as a share of the entropy bonus
    trace_decay: float = 0.8
    least_slope: float = 0.02
    deals_per_step: int = 256
    match_share: float = 0.2  # of the deals, in a game whose policy sees the totals


FROM_NOTHING = Method()
# A policy that is already good learns more from how deals end than from its critic's guesses.
GOING_ON = Method(rate=(0.002, 0.0001), entropy_bonus=(0.012, 0.008), trace_decay=0.95)


def train(
    game: Game,
    deals: SupportsIndex | None = None,
    seconds: float | None = None,
    seed: Seed | None = None,
    start: Policy | None = None,
    threads: SupportsIndex = 1,
    progress: Callable[[int], object] | None = None,
) -> Policy:
    """Return a new policy, learned by self-play under exactly this game's options.

    Training starts from nothing, or from the policy `start`, and ends after so many `deals` or
    `seconds`, whichever comes first. `seconds` is wall-clock time, not CPU time, and the learning
    curve is measured after it. Ctrl-C ends training too, and what was learned is returned.
    With `deals` alone, a seed gives the same policy on one machine with any number of threads.
    `progress(n)` is called after every n deals.
    """
    if deals is None and seconds is None:
        raise ValueError("say how long to train: give deals or seconds")
    if progress is not None and not callable(progress):
        raise TypeError(f"progress must be callable, not {quote(progress)}")
    if start is not None and not isinstance(start, Policy):
        raise TypeError(f"start must be None or a cardcore.Policy, not {quote(start)}")
    most_deals = None if deals is None else read_int(deals, "deals", 1, MAX_COUNT)
    most_seconds = None if seconds is None else _checked_seconds(seconds)
    run = Run([game], read_seed(seed), start, threads)
    run.go(most_deals, most_seconds, progress)
    return run.finish()


def _checked_seconds(seconds: object) -> float:
    if isinstance(seconds, bool) or not isinstance(seconds, numbers.Real):
        raise TypeError(f"seconds must be a number, not {quote(seconds)}")
    if seconds <= 0 or not seconds <= sys.float_info.max:
        raise ValueError(f"seconds must be above 0 and finite, not {quote(seconds)}")
    return float(seconds)


class Run:
    """One run of training. Each deal is under the options of one of `games`, drawn at random."""

    def __init__(
        self,
        games: Sequence[Game],
        seed: int,
        start: Policy | None,
        threads: SupportsIndex,
        method: Method | None = None,
    ) -> None:
        self.trainer = Trainer(games, seed, threads)
        self.games = games
        self.seed = seed
        self.start = start
        self.method = method or (FROM_NOTHING if start is None else GOING_ON)
        self.deals = 0
        self.seconds = 0.0
        self.notes: dict[str, object] = {}
        self.snapshots: list[tuple[int, Policy]] = []
        if start is None:
            generator = np.random.default_rng(seed)
            randomize(self.trainer.policy, generator)
            randomize(self.trainer.critic, generator)
        else:
            start._check_game(games[0])
            self.trainer.policy[:] = start._weights / WEIGHT_SCALE
            self.trainer.critic[:] = start._critic / WEIGHT_SCALE

    def go(
        self, deals: int | None, seconds: float | None, progress: Callable[[int], object] | None
    ) -> None:
        """Train until either limit is reached, or Ctrl-C comes."""
        most_deals, most_seconds = deals or MAX_COUNT, seconds or math.inf
        began = time.monotonic()
        try:
            while (share := max(self.deals / most_deals, self.seconds / most_seconds)) < 1:
                count = min(self.method.deals_per_step, most_deals - self.deals)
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
        method = self.method
        if share_done * CURVE_POINTS >= len(self.snapshots):
            self.snapshots.append((self.deals, self.policy([])))
        entropy_bonus = _between(method.entropy_bonus, share_done)
        self.trainer.play(
            self.deals,
            count,
            entropy_bonus=entropy_bonus,
            pull=method.pull * entropy_bonus,
            trace_decay=method.trace_decay,
            least_slope=method.least_slope,
            match_share=method.match_share,
        )
        steps = self.deals / method.deals_per_step + 1
        warmth = min(1, steps / WARM_UP_STEPS) if self.start is None else 1
        self.trainer.climb(warmth * _between(method.rate, share_done))
        self.deals += count

    def policy(self, runs: list[dict[str, Any]]) -> Policy:
        weights, critic = _rounded(self.trainer.policy), _rounded(self.trainer.critic)
        if self.start is None and self.deals:
            # Rows that never came up still hold their first noise, which would not compress.
            is_unseen = self.trainer.steps == 0
            weights[is_unseen[: len(weights)]] = 0
            critic[is_unseen[len(weights) :]] = 0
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
            "method": self.method._asdict(),
            "curve": curve,
            **notes,
        }
        return self.policy([*(self.start.training if self.start else ()), record])

    def _measure(self, curve: list[dict[str, float]]) -> None:
        """Self-play has no score that rises, so each snapshot plays the finished policy."""
        final = self.policy([])
        duels = int(min(max(self.deals * CURVE_SHARE, FEWEST_CURVE_DEALS), MOST_CURVE_DEALS))
        for deals, snapshot in self.snapshots:
            leads = self.trainer.leads(snapshot, final, duels)
            lead, error = float(leads.mean()), float(leads.std(ddof=1)) / math.sqrt(duels)
            curve.append({"deals": deals, "lead": round(lead, 3), "error": round(error, 3)})


def randomize(table: NDArray[np.float32], generator: np.random.Generator) -> None:
    """The rows are in the order of base/units.pxd."""
    table[:] = generator.uniform(-0.05, 0.05, table.shape)
    table[:SECOND_LAYER] *= 40 / math.sqrt(table.shape[1])
    table[SECOND_LAYER + 1] *= 3


def _between(ends: tuple[float, float], share: float) -> float:
    return ends[0] + (ends[1] - ends[0]) * share


def _rounded(table: NDArray[np.float32]) -> Weights:
    limit = np.iinfo(np.int16).max
    return np.rint(table * WEIGHT_SCALE).clip(-limit, limit).astype(np.int16)
