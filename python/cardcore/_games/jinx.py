"""Jinx Hearts: its options and bounds."""

from typing import ClassVar

from cardcore._games.base import Game
from cardcore._games.options import choice, flag, number

_ALL_POINTS = 18


class JinxHearts(Game):
    """Jinx Hearts for two to six, with 36 cards in three suits.

    Each heart counts 1 and the Jinx 6, and points are bad.
    """

    __slots__ = ()

    name = "jinx"
    title = "Jinx Hearts"
    _folder = "jinx"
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
