"""The returns of a run's finished deals, and the rule that stops it at a standard error."""

from array import array
from collections.abc import Iterable

import numpy as np

from cardcore._arena.result import ArenaResult, count_of
from cardcore._arena.settings import Settings

MAX_DEALS = 10**9
# An error from fewer deals is itself so unsure that a run could stop on a lucky start.
LEAST_DEALS = 100
# Ties say nothing of the size of a lead: players that seldom differ would stop at 0 +/- 0.
LEAST_UNTIED_DEALS = 30
# Equal players always tie, so a run with no limit of its own needs this one.
MOST_DEALS_OF_TIES = 10_000
_ROUNDING = 1e-9


class RunningStats:
    """Holds the first so many of `deals`, where None is a run that only `error` stops."""

    def __init__(self, settings: Settings, deals: range | None, error: float | None) -> None:
        self.numbers = range(MAX_DEALS) if deals is None else deals
        self._settings, self._error, self._has_limit = settings, error, deals is not None
        self._players, self._cycle = len(settings.players), len(settings.cycle)
        self._returns = array("d")
        # Each player's sum of returns, sum of squares and untied deals, in the first `_summed`.
        self._sums = np.zeros((3, self._players))
        self._summed = 0

    def __len__(self) -> int:
        return len(self._returns) // self._players

    def add(self, returns: Iterable[float]) -> None:
        """Add the returns of a deal, in a step that Ctrl-C cannot split."""
        self._returns.extend(returns)

    @property
    def stops_early(self) -> bool:
        return self._error is not None and (self._is_precise(self._error) or bool(self.warning))

    @property
    def warning(self) -> str:
        """What to tell the user if the run stops here for too many ties, or ""."""
        if self._has_limit or len(self) != MOST_DEALS_OF_TIES:
            return ""
        if (untied := int(self._current_sums()[2].min())) >= LEAST_UNTIED_DEALS:
            return ""
        return (
            f"stopped after {count_of(len(self), self._settings.matches)}, of which all but "
            f"{untied} were ties: a standard error needs {LEAST_UNTIED_DEALS} that are not, so do "
            "not trust this one. To play on, give a number of deals"
        )

    def _current_sums(self) -> np.ndarray:
        new = np.reshape(self._returns[self._summed * self._players :], (-1, self._players))
        self._sums += np.sum([new, np.square(new), np.abs(new) > _ROUNDING], axis=1)
        self._summed = len(self)
        return self._sums

    def _is_precise(self, error: float) -> bool:
        if (count := len(self)) < LEAST_DEALS or count % self._cycle:
            return False
        sums, squares, untied = self._current_sums()
        # Returns add up to zero, so a lead over the others is a multiple of the player's return.
        spread = (squares - sums**2 / count).max()
        variance = spread / (count - 1) / count * (self._players / (self._players - 1)) ** 2
        if untied.min() < LEAST_UNTIED_DEALS or variance > error * error * (1 + 1e-6):
            return False
        # Sums round, so the last word is with the figures that the user will see.
        result = self.result()
        return all(result.margin(place)[1] <= error for place in range(self._players))

    def result(self) -> ArenaResult:
        settings, numbers = self._settings, self.numbers
        return ArenaResult(
            settings.game,
            settings.names,
            settings.seed,
            np.array(self._returns),
            numbers=numbers.start + numbers.step * np.arange(len(self)),
            seating=settings.seating,
            matches=settings.matches,
            _digests=settings.digests,
        )
