"""Positions of Hearts."""

from typing import Any

import numpy as np

from cardcore._bindings.state import State
from cardcore._games.positions.penalties import PenaltyReader
from cardcore._games.positions.reader import NOBODY, Facts, Setup
from cardcore.errors import quote


class HeartsReader(PenaltyReader):
    game: Any  # a Hearts, whose module imports this one

    def read(
        self, *, jack_taker: object = None, hearts_broken: object = None, **more: Any
    ) -> State:
        self._jack_taker = None if jack_taker is None else self.seat(jack_taker, "jack_taker")
        state = super().read(**more)
        if not isinstance(hearts_broken, bool | np.bool_ | None):
            raise TypeError(f"hearts_broken must be True or False, not {quote(hearts_broken)}")
        if hearts_broken not in (None, state.hearts_broken):
            raise ValueError(
                f"hearts_broken cannot be {hearts_broken}: "
                f"{'a' if state.hearts_broken else 'no'} card that breaks them has been played"
            )
        return state

    @classmethod
    def facts(cls, start: State, setup: Setup) -> Facts:
        jack = {} if setup.details[0] == NOBODY else {"jack_taker": setup.details[0]}
        return super().facts(start, setup) | jack

    def check_first_leader(self) -> None:
        card = self.game._lowest_card
        holder = next(seat for seat, hand in enumerate(self.hands_before_trick()) if card in hand)
        if holder != self.leader:
            raise ValueError(
                f"seat {holder} has {card}, so it leads the first trick, not seat {self.leader}"
            )

    def settle(self, points: list[int] | None) -> tuple[list[int], list[int], list[int]]:
        lowest = self.game._lowest_card
        openers = self.game.cards("...AKQJT98765432" if self.game.open_any_club else lowest)
        if self.finished and not openers & self.in_finished_tricks:
            opener = "a club" if self.game.open_any_club else lowest
            raise ValueError(f"{opener} must be gone, since it led the first trick")
        points = self.share_points(points, "QS", 13)
        jack_taker = self._find_jack_taker()
        won = self.share_tricks(
            points,
            more_cards=self.all_to(jack_taker, 1),
            at_least=self.all_to(NOBODY, 0),
            none_matters=self.game.no_trick_bonus != 0,
        )
        return won, points, [jack_taker]

    def _find_jack_taker(self) -> int:
        """NOBODY unless JD scores."""
        taker = self._jack_taker
        if "JD" not in self.in_finished_tricks:
            if taker is not None:
                raise ValueError(f"seat {taker} cannot have taken JD: no finished trick had it")
            return NOBODY
        for seat, cards in enumerate(self.taken or ()):
            if "JD" in cards:
                if taker not in (None, seat):
                    raise ValueError(f"jack_taker is seat {taker}, but taken[{seat}] has JD")
                taker = seat
        if not self.game.jack_of_diamonds:
            return NOBODY
        if taker is None and (taker := self.sole_winner()) is None:
            raise ValueError("who took JD? Put it in taken, or give jack_taker")
        return taker
