"""What `pimc` and `expert` share: they try moves in the same worlds, and drop the worse ones."""

import math
import time
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import MAX_COUNT
from cardcore._bindings.reading import Reading
from cardcore._bindings.search import FlatSearch
from cardcore._bindings.threads import call_on_large_stack
from cardcore._bindings.view import View, holder_of_sampler
from cardcore.bots._search import Beliefs, Estimate, SearchBot
from cardcore.errors import SearchLimit

# The budget is spent in this many parts, with a cut after each.
STAGES = 5
# A move that the policy finds e times less likely must lead by so many standard errors.
TRUST = 0.25
LEAST_CHANCE = 1e-5
# Good players keep closer to a policy's best move than its training did.
PLAYOUT_TEMPERATURE = 0.6
# About as many nodes of the solver as take the time of one playout, or of one second.
NODES_PER_SIMULATION = 100
NODES_PER_SECOND = 10_000_000
# What it costs to draw a world and hand it over, in nodes.
NODES_PER_WORLD = 100
# A world that takes more than this share of the budget is too large to solve.
FEWEST_WORLDS = 8
# With more than two sides the solver's values are too gloomy to play by.
SOLVE_CARDS_WITH_TWO_SIDES = 12


class Budget:
    """One move's playouts or time. Its clock starts when it is made."""

    def __init__(self, simulations: int | None, seconds: float | None) -> None:
        self.simulations, self.seconds = simulations, seconds
        self._end = time.monotonic() + (seconds or 0)
        self._done = 0

    def scaled(self, per_simulation: float, per_second: float) -> float:
        """The whole budget in other units of work."""
        return (self.simulations or 0) * per_simulation + (self.seconds or 0) * per_second

    def share(self, parts: float) -> tuple[int, int]:
        """One of so many parts of what is left, as playouts and nanoseconds. 0 is no time limit."""
        if self.simulations is not None:
            return -int((self._done - self.simulations) // parts), 0
        left = self._end - time.monotonic()
        return MAX_COUNT if left > 0 else 0, max(1, round(1e9 * left / parts) + 1)

    def count(self, playouts: int) -> None:
        self._done += playouts


class Trial:
    """A search in progress, and what it has found."""

    def __init__(self, view: View, search: FlatSearch, budget: Budget) -> None:
        self.view, self.search, self.budget = view, search, budget

    def play_out(self, moves: list[int], parts: int) -> None:
        """Spend one of so many parts of what is left. The first world is played in any case."""
        playouts, nanoseconds = self.budget.share(parts)
        before = self.search.drawn
        if playouts > 0 or before == 0:
            self.search.play_out(moves, max(playouts, 1), nanoseconds)
        self.budget.count((self.search.drawn - before) * len(moves))

    def solve(self) -> bool:
        """Solve worlds until the budget is gone, and say whether they were small enough."""
        nodes = int(self.budget.scaled(NODES_PER_SIMULATION, NODES_PER_SECOND))
        is_open = self.view.count_worlds() == 1
        fewest = 1 if is_open else FEWEST_WORLDS
        spent = 0
        while spent < nodes if self.budget.seconds is None else self.budget.share(1)[0]:
            try:
                spent += self.search.solve_world(nodes // max(fewest, 2)) + NODES_PER_WORLD
            except SearchLimit:
                break
            if is_open:
                break
        if self.search.drawn < fewest:
            self.search.forget()
        return self.search.drawn > 0

    def race(self, chances: dict[int, float]) -> dict[int, Estimate]:
        """Spend the budget on these moves, with cuts. Return what was found of each."""
        moves = list(chances)
        found: dict[int, Estimate] = {}
        # The choice is the move tried most, so a playout is kept back to set it apart.
        kept_back = int(self.budget.simulations != 1)
        self.budget.count(kept_back)
        for parts_left in range(STAGES, 0, -1):
            self.play_out(moves, parts_left)
            found |= self.estimates(moves)
            moves = _best_first(self, chances, moves)[: len(moves) // 2 + 1]
        if kept_back:
            self.search.play_out(moves[:1], 1, 0)
        return found | self.estimates(moves[:1])

    def estimates(self, moves: Iterable[int]) -> dict[int, Estimate]:
        """Of moves that were tried in every world so far."""
        sums, worlds = self.search.totals().sum(axis=1).tolist(), self.search.drawn
        scale = worlds * self.view.game.players
        return {move: Estimate(worlds, sums[move] / scale) for move in moves}

    def by_group(self, moves: list[int]) -> NDArray[np.float64]:
        """For each move a row of mean returns, in groups of the same worlds."""
        totals, worlds = self.search.totals()[moves], self.search.drawn
        groups = totals.shape[1]
        sizes = (worlds + groups - 1 - np.arange(min(groups, worlds))) // groups
        means: NDArray[np.float64] = totals[:, : len(sizes)] / (sizes * self.view.game.players)
        return means


class FlatBot(SearchBot):
    """A player that searches without a tree."""

    def _open(self, view: View, horizon: int = 0, needs_errors: bool = False) -> Trial:
        budget = Budget(self._simulations, self._seconds)
        policy = self._playout_policy(view.game)
        beliefs = self._beliefs_within(budget, view, needs_errors)
        search = FlatSearch(view, self._seed, policy, beliefs, PLAYOUT_TEMPERATURE, horizon)
        return Trial(view, search, budget)

    def _beliefs_within(
        self, budget: Budget, view: View, needs_errors: bool
    ) -> Beliefs | Reading | None:
        """With `needs_errors` the worlds must be independent, or the errors would be too small."""
        return self._beliefs

    def _solves(self, view: View) -> bool:
        return view.game._sides == 2 and sum(view.hand_sizes) <= SOLVE_CARDS_WITH_TWO_SIDES

    def _values(
        self, view: View, moves: Iterable[int] | None = None
    ) -> dict[int, NDArray[np.float64]]:
        """Each move's mean returns in independent groups of the same worlds, with no cuts."""
        tried = self._moves_of(view) if moves is None else list(moves)
        return call_on_large_stack(self._try_evenly, holder_of_sampler(view), tried)

    def _try_evenly(self, view: View, tried: list[int]) -> dict[int, NDArray[np.float64]]:
        trial = self._open(view, needs_errors=True)
        if not (self._solves(view) and trial.solve()):
            trial.play_out(tried, parts=1)
        return dict(zip(tried, trial.by_group(tried), strict=True))


def _best_first(trial: Trial, chances: dict[int, float], moves: list[int]) -> list[int]:
    """Order by the lead over the likeliest move, less a handicap that shrinks with its error."""
    likeliest, *others = sorted(moves, key=chances.__getitem__, reverse=True)
    means = trial.by_group([likeliest, *others]).tolist()
    groups = len(means[0])
    merits = {likeliest: 0.0}
    for move, row in zip(others, means[1:], strict=True):
        leads = [own - other for own, other in zip(row, means[0], strict=True)]
        lead = math.fsum(leads) / groups
        squares = math.fsum((each - lead) ** 2 for each in leads)
        error = math.sqrt(squares / (groups * (groups - 1))) if groups > 1 else abs(lead)
        odds = chances[likeliest] / max(chances[move], LEAST_CHANCE)
        merits[move] = lead - TRUST * error * math.log(max(odds, 1))
    return sorted(merits, key=merits.__getitem__, reverse=True)
