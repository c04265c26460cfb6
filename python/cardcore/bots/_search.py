"""What the search bots share: a seed, a budget, and the checks on a view."""

import math
import numbers
from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, SupportsIndex

from cardcore._arguments import read_int, read_seed
from cardcore._limits import MAX_COUNT
from cardcore._view import View
from cardcore.errors import quote

DEFAULT_SIMULATIONS = 5_000
MAX_SECONDS = 10**6


class Estimate(NamedTuple):
    """What a search found for one move: how often it was tried, and the seat's mean return."""

    simulations: int
    mean: float


def read_amount(value: object, name: str, most: int) -> float:
    """Return a real number above 0."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if value <= 0 or not value <= most:
        raise ValueError(f"{name} must be above 0 and at most {most:,}, not {quote(value)}")
    return float(value)


def rebuilt(kind: type["SearchBot"], settings: dict[str, Any]) -> "SearchBot":
    """Make a bot again, with all its checks. Pickles name this function."""
    return kind(**settings)


class SearchBot(ABC):
    """A player that searches sampled worlds. It never changes, so threads can share it."""

    name: ClassVar[str]

    def __init__(
        self,
        seed: SupportsIndex | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
    ) -> None:
        if simulations is not None and seconds is not None:
            raise ValueError("give either simulations or seconds for each move, not both")
        if simulations is None and seconds is None:
            simulations = DEFAULT_SIMULATIONS
        count = None if simulations is None else read_int(simulations, "simulations", 1, MAX_COUNT)
        time = None if seconds is None else read_amount(seconds, "seconds", MAX_SECONDS)
        self._seed, self._simulations, self._seconds = read_seed(seed), count, time

    @property
    def seed(self) -> int:
        """The seed that was given, or the one drawn in place of None."""
        return self._seed

    @property
    def simulations(self) -> int | None:
        """The simulations for each move, or None if the budget is a time."""
        return self._simulations

    @property
    def seconds(self) -> float | None:
        """The time for each move, or None if the budget is a number of simulations."""
        return self._seconds

    def __call__(self, view: View) -> int:
        """Return the move that the search likes best. A forced move takes no search."""
        moves = self._moves_of(view)
        if len(moves) == 1:
            return moves[0]
        estimates = self._search(view)
        # The move tried most is the one that stood up best; a higher mean may be luck.
        return max(estimates, key=estimates.__getitem__)

    def analyse(self, view: View) -> dict[int, Estimate]:
        """Search, and return each move's `(simulations, mean)`. The greatest pair is the choice.

        A move may be left out if it is the same as a lower one in every world, as touching cards
        are, or if the budget is too small to try it.
        """
        self._moves_of(view)
        return self._search(view)

    @abstractmethod
    def _search(self, view: View) -> dict[int, Estimate]: ...

    def _limits(self) -> tuple[int, int]:
        """Simulations and nanoseconds, as the kernels take them."""
        return self._simulations or MAX_COUNT, math.ceil((self._seconds or 0) * 1e9)

    def _settings(self) -> dict[str, Any]:
        settings = {"seed": self._seed, "simulations": self._simulations, "seconds": self._seconds}
        return {name: value for name, value in settings.items() if value is not None}

    def _moves_of(self, view: View) -> list[int]:
        if not isinstance(view, View):
            raise TypeError(
                f"{self.name} takes a View, such as state.view(state.player), not {quote(view)}"
            )
        if view.is_over:
            raise ValueError(f"{self.name} has no move to make: the deal is over")
        if view.player != view.seat:
            raise ValueError(
                f"{self.name} has no move to make: this is seat {view.seat}'s view, "
                f"and seat {view.player} is to move"
            )
        return view.legal_moves()

    def __reduce__(self) -> tuple[Any, ...]:
        return rebuilt, (type(self), self._settings())

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self._settings().items())
        return f"{type(self).__name__}({settings})"
