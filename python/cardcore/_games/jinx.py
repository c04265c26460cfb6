"""Jinx Hearts: its options and bounds."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from cardcore._bindings.cardset import CardSet, card_set
from cardcore._bindings.state import State
from cardcore._games.base import FOLLOW_SUIT, Game, check_hands
from cardcore._games.options import choice, flag, number, some_cards
from cardcore._games.positions.jinx import JinxReader
from cardcore.errors import OptionError

_PICKS = 2
_DECK = "jinx37"


class JinxHearts(Game):
    """Jinx Hearts for two to six, with 36 cards in three suits.

    Each heart counts 1 and the Jinx 6, and points are bad. `JinxHearts.preset` knows "tiny".
    """

    __slots__ = ()

    name = "jinx"
    title = "Jinx Hearts"
    _folder = "jinx"
    _position_reader = JinxReader
    _deck_family = "jinx"
    _suit_names: ClassVar = {"C": "clovers", "D": "diamonds", "H": "hearts"}
    _presets: ClassVar = {
        "tiny": {"players": 2, "deck": "5C 6C 7C 1D 1H 2H", "hand_size": 2, "passing": False}
    }
    _newer_options = ("deck", "hand_size")

    players: int = number(4, 2, 6, "The number of seats.")
    jinx: str = choice(("6C", "6D", "extra"), "Which card is the Jinx.", C6="6C", D6="6D")
    passing: bool = flag(True, "Whether each seat passes two cards to its left.")
    deck: str | None = some_cards(_DECK, "The cards to play with. By default, all.")
    hand_size: int | None = number(
        None, 1, 18, "The cards dealt to each seat. By default, as many as go round."
    )

    @property
    def max_length(self) -> int:
        """A bound on the number of moves in one deal."""
        return self.players * (self._hand_size + self._picks)

    @classmethod
    def _table_codes(cls, options: Mapping[str, Any]) -> dict[str, int]:
        players, given, has_extra = options["players"], options["deck"], options["jinx"] == "extra"
        deck = card_set(_DECK, 2 ** (36 + has_extra) - 1 if given is None else given)
        if "6*" in deck and not has_extra:
            raise OptionError("deck can have 6* only with jinx='extra'")
        hand_size = options["hand_size"] or len(deck) // players
        check_hands(len(deck), players, hand_size, _PICKS * options["passing"])
        return {"deck": int(deck), "hand_size": hand_size}

    def _return_bounds(self) -> tuple[float, float]:
        points = self._points_in(self.cards(self._deck_mask))
        return -points * (self.players - 1) / self.players, points / self.players

    def _rules_summary(self) -> list[str]:
        name = "6*, a suit by itself" if self.jinx == "extra" else self.jinx
        has_jinx = any(map(self._is_special, self.cards(self._deck_mask)))
        jinx = f", and the Jinx ({name}) is 6" if has_jinx else ""
        return [
            FOLLOW_SUIT,
            *self._deck_lines(),
            f"Points are bad: each heart is 1{jinx}.",
            "Any cards that were not dealt go with the first trick.",
        ]

    def _is_special(self, card: int) -> bool:
        return self.card_name(card) in (self.jinx, "6*")

    def _points_in(self, cards: CardSet) -> int:
        return sum(6 if self._is_special(c) else self.card_name(c).endswith("H") for c in cards)

    def _taker_of_face_down(self, end: State, trick_winners: Sequence[int]) -> int | None:
        return trick_winners[0]
