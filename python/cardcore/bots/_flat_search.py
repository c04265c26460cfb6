"""Flat Monte Carlo search over determinizations: the search of `pimc` and `expert`.

Each move is played out in the same worlds with common random numbers, and sequential halving drops
the worse moves. It uses only cardcore's public names, so it can be copied and changed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardcore as cc
from cardcore.bots._budget import Budget, OutOfTime
from cardcore.bots._match_odds import totals_matter, winning_chances
from cardcore.bots._tally import Floats, Tally


@dataclass(frozen=True)
class Tunables:
    """The defaults are the expert's."""

    # Whether worlds are drawn by how likely the other seats' moves are in them.
    infers: bool = True
    # This share of the worlds ignores the evidence, in case the rivals are unlike any model.
    uninformed_share: float = 0.25
    # Inference costs far more than a playout, so each world is played out so many times.
    playouts_per_world: int = 2
    # Inferring fewer worlds costs as much as this many, so small rounds share one call's worlds.
    least_inferred: int = 60
    # The policy's likeliest moves that are tried, with any within so many nats of its best.
    candidates: int = 5
    close_nats: float = 0.5
    # With so few worlds, all moves are tried to the end, so that what is certain is found.
    few_worlds: int = 2000
    # After so many moves the critic values a playout, with less time and noise than its end takes.
    horizons: Mapping[str, int] = field(
        default_factory=lambda: {"hearts": 17, "quinto": 10, "4a4": 28}
    )
    # Of the playouts. Good players keep closer to a policy's best move than its training did.
    temperature: float = 0.6
    # The budget is spent in so many stages, and nearly half of the moves go after each.
    stages: int = 3
    # A move replaces the policy's favourite only if it still leads after so many made-up playouts
    # in which it trails by its typical gap, and so many more for each nat that it is less likely.
    pseudo_count: float = 3.0
    pseudo_count_per_nat: float = 3.0
    # With two sides, worlds are solved double dummy from so many cards on. With more, the solver
    # would let all other seats gang up.
    solve_cards: int = 12
    solves_any_game: bool = False
    # The same where nothing is hidden, so that one exact solution is all it takes.
    solve_cards_in_the_open: int = 26
    most_solved_worlds: int = 200
    # Near the end of a match, moves are ranked by the chance of winning it.
    plays_for_match: bool = True
    # A point then adds this to the chance, so that a seat without hope still plays well.
    worth_of_a_point: float = 0.0002
    # A standard error needs so many groups of worlds. If the budget pays for fewer, one more
    # round gives each group a single world.
    fewest_groups: int = 4


class FlatSearch:
    """One decision. `policy` is a `Policy`, a model or "uniform"."""

    def __init__(
        self,
        view: cc.View,
        policy: Any,
        budget: Budget,
        seed: int,
        tunables: Tunables,
        weights: Any = None,
        sampler: Callable[[cc.View, int, int], Any] | None = None,
    ) -> None:
        self.view, self.policy, self.budget, self.tunables = view, policy, budget, tunables
        self.weights, self.sampler = weights, sampler
        self.seed = [seed, view.key()]
        self.rng = np.random.default_rng(self.seed)
        self.is_model = callable(policy) and not isinstance(policy, cc.Policy)
        self.num_worlds = view.count_worlds()
        self.for_match = tunables.plays_for_match and totals_matter(view)
        self.is_exhaustive = self.for_match or self.num_worlds <= tunables.few_worlds
        has_critic = isinstance(policy, cc.Policy) and policy.can_value(view)
        stops_early = has_critic and not self.is_exhaustive
        self.horizon = tunables.horizons.get(view.game.name) if stops_early else None
        self.spare_worlds: cc.Batch | None = None

    def trials(
        self, moves: list[int], n: int, rng: np.random.Generator, copies: int = 1
    ) -> Iterator[tuple[cc.Batch, NDArray[np.int64]]]:
        """Make each move in n worlds. Yield batches, with the number of each row's world."""
        view, tunables = self.view, self.tunables
        infers = tunables.infers and self.weights is None and self.policy != "uniform"
        inferred = n - int(n * tunables.uninformed_share) if infers and self.num_worlds > 1 else 0
        if self.sampler is not None or view.phase == "pass":
            inferred = n
        for count, is_inferred in (inferred, True), (n - inferred, False):
            if count:
                distinct = max(-(-count // copies), min(count, tunables.least_inferred))
                worlds = self.sample(distinct, int(rng.integers(2**63)), is_inferred)
                streams = np.repeat(np.arange(count), len(moves))
                trial = worlds.take(streams % len(worlds))
                trial.step(np.tile(moves, count))
                yield trial, streams

    def sample(self, n: int, seed: int, is_inferred: bool) -> cc.Batch:
        view = self.view
        if self.sampler is not None:
            return worlds_from(self.sampler, view, n, seed, self.timed_policy())
        if is_inferred:
            return self.infer(n, seed)
        return cc.Batch.from_worlds(view, view.sample_hands(n, seed, weights=self.weights), seed)

    def infer(self, n: int, seed: int) -> cc.Batch:
        view, worlds = self.view, self.spare_worlds
        if view.phase == "pass":  # there is no evidence yet, only the earlier seats' picks to make
            return view.infer(self.timed_policy(), n, seed, weights=self.weights)
        if worlds is None or len(worlds) < n:
            # A model would take too long to weigh the evidence.
            policy = cc.Policy.default(view.game) if self.is_model else self.policy
            worlds = view.infer(policy, max(n, self.tunables.least_inferred), seed)
        self.spare_worlds = None
        if len(worlds) == n:
            return worlds
        rows = np.random.default_rng(seed).permutation(len(worlds))
        self.spare_worlds = worlds.take(rows[n:])
        return worlds.take(rows[:n])

    def timed_policy(self) -> Any:
        return self.budget.timed(self.policy) if self.is_model else self.policy

    def play_out(self, tally: Tally, n: int) -> None:
        """Try the tally's moves in n more worlds."""
        for each in self.playouts(tally.moves, n, self.tunables.playouts_per_world):
            tally.add(*each)

    def playouts(self, moves: list[int], n: int, copies: int) -> Iterator[tuple[Floats, Floats]]:
        """Yield returns and their worth. The moves in a row have common random numbers."""
        policy = self.timed_policy()
        tunables, seat, shape = self.tunables, self.view.seat, (-1, len(moves))
        for trial, streams in self.trials(moves, n, self.rng, copies):
            trial.play_out(
                policy, horizon=self.horizon, streams=streams, temperature=tunables.temperature
            )
            returns = worth = trial.values(policy)[:, seat]
            if self.for_match:
                worth = winning_chances(trial.game, trial.totals() + trial.scores())[:, seat]
                worth = worth + tunables.worth_of_a_point * returns
            yield returns.reshape(shape), worth.reshape(shape)

    def solve(self, moves: list[int], stream: int = 0, share: float = 1) -> Floats | None:
        """Return double-dummy returns, with a row for each world, or None if out of reach."""
        view, tunables, is_open = self.view, self.tunables, self.num_worlds == 1
        most_cards = max(tunables.solve_cards, tunables.solve_cards_in_the_open * is_open)
        has_two_sides = len(view.game.teams) == 2 or tunables.solves_any_game
        if not has_two_sides or sum(view.hand_sizes) > most_cards or view.phase == "pass":
            return None
        nodes = int(share * self.budget.nodes / len(moves))
        n = 1 if is_open else min(max(nodes // 500, 8), tunables.most_solved_worlds)
        trials = self.trials(moves, n, np.random.default_rng([*self.seed, 1, stream]))
        low, high = np.hstack([each.solve(view.seat, max_nodes=nodes // n) for each, _ in trials])
        return low.reshape(n, -1) if np.array_equal(low, high) else None

    def log_priors(self) -> dict[int, float]:
        """The policy's log probability of each distinct move, from the likeliest on."""
        logits = cc.Batch.from_states([self.view.sample(0)], 0).logits(self.policy)[0]
        moves = self.view.distinct_moves()
        best_alike = np.maximum(np.maximum.reduceat(logits, moves), -12).tolist()
        return dict(sorted(zip(moves, best_alike, strict=True), key=lambda pair: -pair[1]))

    def run(self) -> dict[int, tuple[int, float]]:
        """Return each move's playouts and mean return. The greatest pair is the choice."""
        view, tunables = self.view, self.tunables
        log_priors = self.log_priors()
        moves = list(log_priors)
        # Double-dummy values often tie. The first such move is chosen, so the likeliest go first.
        legal = list(dict.fromkeys([*moves, *view.legal_moves()]))
        if not self.for_match and (solved := self.solve(legal)) is not None:
            means = zip(legal, solved.mean(axis=0).tolist(), strict=True)
            return {move: (len(solved), mean) for move, mean in means}
        if not self.is_exhaustive:
            close = sum(log_priors[moves[0]] - log_priors[m] < tunables.close_nats for m in moves)
            moves = moves[: max(tunables.candidates, close)]
        tally = Tally(moves)
        self.budget.refund(len(moves) - 1)  # the playouts that `estimates` leaves out
        with suppress(OutOfTime):
            for stage in range(1, tunables.stages + 1):
                while n := self.budget.next_round(len(tally.moves), stage / tunables.stages):
                    self.play_out(tally, n)
                if stage < tunables.stages:
                    ranked = self.rank(tally, log_priors)
                    tally.keep(ranked[: len(ranked) // 2 + 1])
        return tally.estimates(choice=self.rank(tally, log_priors)[0])

    def rank(self, tally: Tally, log_priors: dict[int, float]) -> list[int]:
        """Order the moves by their lead over the policy's favourite, less a prior penalty."""
        favourite = max(tally.moves, key=log_priors.__getitem__)
        scores = {favourite: 0.0}
        for move, (total, rms) in tally.leads_over(favourite).items():
            nats = log_priors[favourite] - log_priors[move]
            losses = self.tunables.pseudo_count + self.tunables.pseudo_count_per_nat * nats
            scores.setdefault(move, total - losses * rms)
        return sorted(scores, key=scores.__getitem__, reverse=True)

    def group_means(self, moves: list[int], groups: int) -> Floats:
        """Try all moves evenly. Return mean returns, with a row for each independent group."""
        means = []
        if self.num_worlds == 1 and (solved := self.solve(moves)) is not None:
            return solved
        for group in range(1, groups + 1):
            tally, self.spare_worlds = Tally(moves), None  # groups share no inference
            if (solved := self.solve(moves, group, 1 / groups)) is not None:
                tally.add(solved, solved)
            with suppress(OutOfTime):
                while solved is None and (n := self.budget.next_round(len(moves), group / groups)):
                    self.play_out(tally, n)
            means += [tally.mean_returns()] if tally.count else []
        if len(means) >= self.tunables.fewest_groups:
            return np.array(means)
        self.budget = Budget(groups, None)  # a value needs an error, even if the time is up
        return np.vstack([returns for returns, _ in self.playouts(moves, groups, 1)])


def worlds_from(
    sampler: Callable[[cc.View, int, int], Any], view: cc.View, n: int, seed: int, policy: Any
) -> cc.Batch:
    """A checked copy of the n worlds that the user's sampler gives."""
    given = sampler(view, n, seed)
    try:
        worlds = cc.Batch.from_worlds(view, given, seed)
    except (TypeError, ValueError) as error:
        raise type(error)(f"the sampler's worlds: {error}") from None
    if len(worlds) != n:
        raise ValueError(f"the sampler was asked for {n:,} worlds, and gave {len(worlds):,}")
    if view.phase == "pass" and not isinstance(given, cc.Batch):
        # Masks leave the earlier seats' picks open, so the policy makes them.
        earlier = len(worlds.state(0).history()) - len(view.passed)
        worlds = cc.Batch.from_hands(view.game, given, seed, number=view.number, totals=view.totals)
        worlds.play_out(policy, horizon=earlier)
        for card in view.passed:
            worlds.step(np.full(n, card))
    return worlds
