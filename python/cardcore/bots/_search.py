"""What the search bots share: a budget, and how a search becomes a move."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple, SupportsIndex

from cardcore._basics.arguments import MAX_COUNT, Seed, read_amount
from cardcore._basics.players import ResolvedPlayer
from cardcore._bindings.arguments import read_int
from cardcore._bindings.threads import call_on_large_stack
from cardcore._bindings.view import View, holder_of_sampler
from cardcore._model_search import Beliefs as Beliefs
from cardcore._model_search import Sampler as Sampler
from cardcore._model_search import check_worlds
from cardcore.bots._bot import Bot
from cardcore.bots._policy import PolicyOption, read_policy

MAX_SECONDS = 10**6


def read_solve_cards(cards: object) -> int:
    return read_int(cards, "solve_cards", 0, 54)


class Estimate(NamedTuple):
    """What a search found for one move: how often it was tried, and the seat's mean return."""

    simulations: int
    mean: float


class SearchBot(Bot, ABC):
    """A player that searches sampled worlds."""

    _default_simulations: ClassVar[int] = 5_000

    def __init__(
        self,
        seed: Seed | None = None,
        *,
        simulations: SupportsIndex | None = None,
        seconds: float | None = None,
        policy: PolicyOption = None,
        beliefs: Beliefs | None = None,
        sampler: Sampler | None = None,
    ) -> None:
        if simulations is not None and seconds is not None:
            raise ValueError("give either simulations or seconds for each move, not both")
        if simulations is None and seconds is None:
            simulations = self._default_simulations
        count = None if simulations is None else read_int(simulations, "simulations", 1, MAX_COUNT)
        time = None if seconds is None else read_amount(seconds, "seconds", MAX_SECONDS)
        check_worlds(beliefs, sampler)
        super().__init__(seed)
        self._policy = read_policy(policy)
        self._beliefs, self._sampler = beliefs, sampler
        self._simulations, self._seconds = count, time

    @property
    def simulations(self) -> int | None:
        """The simulations for each move, or None if the budget is a time."""
        return self._simulations

    @property
    def seconds(self) -> float | None:
        """The time for each move, or None if the budget is a number of simulations."""
        return self._seconds

    def _cardcore_resolve(self, game: object) -> ResolvedPlayer:
        return ResolvedPlayer(self, self._moves_for)

    def _moves_for(self, views: list[View], streams: list[int]) -> list[int]:
        return [self._reseeded(stream)(view) for view, stream in zip(views, streams, strict=True)]

    def __call__(self, view: View) -> int:
        """Return the move that the search likes best. A forced move takes no search."""
        moves = self._moves_of(view)
        if len(moves) == 1:
            return moves[0]
        estimates = call_on_large_stack(self._search, holder_of_sampler(view))
        # The move tried most is the one that stood up best; a higher mean may be luck.
        return max(estimates, key=estimates.__getitem__)

    def analyse(self, view: View) -> dict[int, Estimate]:
        """Search, and return each move's `(simulations, mean)`. The greatest pair is the choice.

        A move may be left out if it is the same as a lower one in every world, as touching cards
        are, or if the budget is too small to try it.
        """
        self._moves_of(view)
        return call_on_large_stack(self._search, holder_of_sampler(view))

    @abstractmethod
    def _search(self, view: View) -> dict[int, Estimate]: ...

    def _settings(self) -> dict[str, Any]:
        given = {
            "simulations": self._simulations,
            "seconds": self._seconds,
            "policy": self._policy,
            "beliefs": self._beliefs,
            "sampler": self._sampler,
        }
        return super()._settings() | {name: it for name, it in given.items() if it is not None}
