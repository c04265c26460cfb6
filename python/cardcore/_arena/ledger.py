"""Keeps the returns of a run's finished deals, and knows when they are enough."""

from array import array
from collections.abc import Iterable

import numpy as np

from cardcore._arena.result import ArenaResult
from cardcore._arena.runner import Contest

# An error from fewer deals is itself so unsure that a run could stop on a lucky start.
LEAST_DEALS = 100


class Ledger:
    """The first so many of `numbers`. With `error`, it is full once all margins are that sure."""

    def __init__(self, contest: Contest, numbers: range, error: float | None) -> None:
        self._contest, self._numbers, self._error = contest, numbers, error
        self._players, self._cycle = len(contest.players), len(contest.cycle)
        self._returns = array("d")
        # The sums of the returns and of their squares, over the first `_summed` deals.
        self._sums = np.zeros((2, self._players))
        self._summed = 0

    def __len__(self) -> int:
        return len(self._returns) // self._players

    def add(self, returns: Iterable[float]) -> None:
        """Add the returns of a deal, in a step that Ctrl-C cannot split."""
        self._returns.extend(returns)

    @property
    def rest(self) -> range:
        """The deals that may be left to play."""
        return range(0) if self.is_precise else self._numbers[len(self) :]

    @property
    def is_precise(self) -> bool:
        if self._error is None or (count := len(self)) < LEAST_DEALS or count % self._cycle:
            return False
        new = np.reshape(self._returns[self._summed * self._players :], (-1, self._players))
        self._sums += new.sum(axis=0), np.square(new).sum(axis=0)
        self._summed = count
        # Returns add up to zero, so a lead over the others is a multiple of the player's return.
        spread = (self._sums[1] - self._sums[0] ** 2 / count).max()
        variance = spread / (count - 1) / count * (self._players / (self._players - 1)) ** 2
        if variance > self._error * self._error * (1 + 1e-6):
            return False
        # Sums round, so the last word is with the figures that the user will see.
        result = self.result()
        return all(result.margin(place)[1] <= self._error for place in range(self._players))

    def result(self) -> ArenaResult:
        contest, numbers = self._contest, self._numbers
        return ArenaResult(
            contest.game,
            contest.names,
            contest.seed,
            np.array(self._returns),
            numbers=numbers.start + numbers.step * np.arange(len(self)),
            seating=contest.seating,
            matches=contest.matches,
        )
