"""How a game's cards and moves are named and read."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, SupportsIndex

from cardcore._bindings.arguments import read_int
from cardcore._bindings.cardset import CardSet, card_set
from cardcore._bindings.engine import Engine

Cards = str | CardSet | SupportsIndex | Iterable[str | SupportsIndex]
History = Sequence[tuple[int, int]]


class Vocabulary(Engine):
    """The part of `Game` that readers of input need. By default a move is a card."""

    __slots__ = ()

    _suit_names: ClassVar = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}

    def cards(self, cards: Cards = "") -> CardSet:
        """Return a `CardSet` from names, a hand in PBN, a list of names or ids, or a mask."""
        return card_set(self._deck.name, cards)

    def card_name(self, card: SupportsIndex | str) -> str:
        """Return the canonical name of a card."""
        return self._deck.names[self._deck.card(card)]

    def parse_card(self, text: str) -> int:
        """Return the id of a card that is named as people type it."""
        return self._deck.card(_as_name(text))

    def move_name(self, move: SupportsIndex | str) -> str:
        """Return the canonical name of a move."""
        if isinstance(move, str):
            move = self.parse_move(move)
        return self._move_names[read_int(move, "move", 0, self.num_moves - 1)]

    def parse_move(self, text: str) -> int:
        """Return the id of a move that is named as people type it, or raise `NotationError`."""
        return self._parse_move(_as_name(text))

    @property
    def _lowest_card(self) -> str:
        """The name of the deck's lowest card. In Hearts it is the club that opens."""
        return self.card_name(min(self.cards(self._deck_mask)))

    @property
    def _face_down_size(self) -> int:
        """How many cards of a trick game are dealt to no hand."""
        return self._deck_mask.bit_count() - self.players * self._hand_size

    # What each game may do in its own way.

    def _is_special(self, card: int) -> bool:
        """Whether a card is marked at a real table, though it has a suit."""
        return False

    @property
    def _move_names(self) -> Sequence[str]:
        return self._deck.names

    def _parse_move(self, text: str) -> int:
        return self._deck.card(text)

    def _move_meant(self, named: int, mover: int | None, history: History) -> int:
        """The move that a seat means by a name, which may depend on the moves before it."""
        return named

    def _read_dealt(self, cards: Cards, leads: bool | None) -> CardSet:
        """A seat's own hand. `leads` says whether it has the first lead, if that is known."""
        return self.cards(cards)

    def _place_in_hand(self, card: int) -> tuple[int, int]:
        """The group that a card is shown in, and its order there."""
        suits, suit = list(self._suit_names), self._deck.names[card][-1]
        return suits.index(suit) if suit in suits else len(suits), card


def _as_name(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"a name must be a string, not {type(text).__name__}")
    return text
