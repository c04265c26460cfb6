"""A match: deal after deal, with the score sheet."""

from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

from cardcore._basics.arguments import MAX_COUNT, MAX_STALLED_DEALS, STALLED_MATCH, Seed
from cardcore._bindings.arguments import read_int, read_seed
from cardcore._bindings.state import State
from cardcore._games.base import Game, check_game
from cardcore.errors import OptionError, quote


class MatchProgress(NamedTuple):
    """Each seat's highest total so far, to tell a match whose totals sink for ever."""

    highs: tuple[int, ...]
    stalled_deals: int = 0  # since a total last reached a new high

    def after(self, totals: Sequence[int]) -> "MatchProgress":
        """Count a deal that left these totals and no winner. Raises if the match has stalled."""
        highs = tuple(map(max, self.highs, totals))
        stalled_deals = self.stalled_deals + 1 if highs == self.highs else 0
        if stalled_deals >= MAX_STALLED_DEALS:
            raise OptionError(STALLED_MATCH)
        return MatchProgress(highs, stalled_deals)


class Match:
    """Deals 0, 1, 2, ... of a game, until its rules name a winner.

    Play `state` to its end, then call `next_deal()`. With `deals`, exactly that many are played
    and ties are shared; only Quinto's target ends such a match sooner.
    """

    def __init__(
        self, game: Game, seed: Seed | None = None, deals: SupportsIndex | None = None
    ) -> None:
        check_game(game)
        self._seed = read_seed(seed)
        self._deals = None if deals is None else read_int(deals, "deals", 1, MAX_COUNT)
        self._state = game.deal(self._seed)
        self._progress = MatchProgress(self._state.totals)

    @property
    def game(self) -> Game:
        """The game, with its options."""
        return self._state.game

    @property
    def seed(self) -> int:
        """The seed of the deals: the int that was given, or the one drawn."""
        return self._seed

    @property
    def state(self) -> State:
        """The deal in play."""
        return self._state

    @property
    def totals(self) -> tuple[int, ...]:
        """Each seat's score over the finished deals, the current one too once it is over."""
        state = self._state
        if not state.is_over:
            return state.totals
        return tuple(a + b for a, b in zip(state.totals, state.scores(), strict=True))

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that won the match, or () until it is over."""
        state = self._state
        if self._deals is None:
            return state.match_winners
        if state.is_over and state.number + 1 >= self._deals:
            return self.game._leaders(self.totals)
        return state.match_winners if self.game._target_cuts_play_short else ()

    @property
    def is_over(self) -> bool:
        """Whether the match is over."""
        return bool(self.winners)

    def next_deal(self) -> State:
        """Start the next deal and return it.

        Raises `ValueError` if the current deal is unfinished or the match is over, and
        without `deals` once no total has reached a new high for 1,000 deals.
        """
        if not self._state.is_over:
            raise ValueError(f"deal {self._state.number} is not finished")
        if self.is_over:
            raise ValueError("the match is over")
        if self._deals is None:
            self._progress = self._progress.after(self.totals)
        self._state = self.game.deal(self._seed, self._state.number + 1, self.totals)
        return self._state

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_match, (self._state.clone(), self._seed, self._deals, tuple(self._progress))

    def __repr__(self) -> str:
        return f"<Match of {self.game!r}: deal {self._state.number}, totals {self.totals}>"


def restore_match(
    state: State, seed: int, deals: int | None, progress: tuple[Any, ...] = ()
) -> Match:
    """Pickles name this function."""
    if not isinstance(state, State):
        raise TypeError(f"a match needs a State, not {quote(state)}")
    match = Match(state.game, seed, deals)
    match._state = state
    match._progress = MatchProgress(*progress or (state.totals,))
    return match
