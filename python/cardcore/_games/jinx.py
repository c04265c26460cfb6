"""Jinx Hearts: its options and bounds."""

from collections.abc import Sequence
from typing import ClassVar

from cardcore._bindings.cardset import CardSet
from cardcore._bindings.state import State
from cardcore._games.base import FOLLOW_SUIT, Game
from cardcore._games.options import choice, flag, number
from cardcore._games.positions.jinx import JinxReader

_ALL_POINTS = 18


class JinxHearts(Game):
    """Jinx Hearts for two to six, with 36 cards in three suits.

    Each heart counts 1 and the Jinx 6, and points are bad.
    """

    __slots__ = ()

    name = "jinx"
    title = "Jinx Hearts"
    _folder = "jinx"
    _position_reader = JinxReader
    _deck_family = "jinx"
    _suit_names: ClassVar = {"C": "clovers", "D": "diamonds", "H": "hearts"}

    players: int = number(4, 2, 6, "The number of seats.")
    jinx: str = choice(("6C", "6D", "extra"), "Which card is the Jinx.", C6="6C", D6="6D")
    passing: bool = flag(True, "Whether each seat passes two cards to its left.")

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        return self.players * (self._hand_size + (2 if self.passing else 0))

    def _return_bounds(self) -> tuple[float, float]:
        return -_ALL_POINTS * (self.players - 1) / self.players, _ALL_POINTS / self.players

    def _briefing(self) -> list[str]:
        jinx = "6*, a suit by itself" if self.jinx == "extra" else self.jinx
        return [
            FOLLOW_SUIT,
            f"Points are bad: each heart is 1, and the Jinx ({jinx}) is 6.",
            "Any cards that were not dealt go with the first trick.",
        ]

    def _is_special(self, card: int) -> bool:
        return self.card_name(card) in (self.jinx, "6*")

    def _points_in(self, cards: CardSet) -> int:
        return sum(6 if self._is_special(c) else self.card_name(c).endswith("H") for c in cards)

    def _taker_of_face_down(self, end: State, trick_winners: Sequence[int]) -> int | None:
        return trick_winners[0]
