"""The decks, and the names of their cards as people type them."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import SupportsIndex, TypeGuard

import numpy as np

from cardcore._notation import pbn
from cardcore.errors import NotationError, quote

_SUIT_SYMBOLS = {"C": "♣♧☘🍀", "D": "♦♢", "H": "♥♡❤", "S": "♠♤", "*": "★☆⭐"}
_TO_PLAIN: dict[int, str | None] = {
    ord(symbol): letter for letter, symbols in _SUIT_SYMBOLS.items() for symbol in symbols
}
# These selectors only choose between a symbol's text and emoji looks.
_TO_PLAIN |= {0xFE0E: None, 0xFE0F: None}
_WORD = re.compile(r"[^\s,]+")
_BOOLS = (bool, np.bool_)  # NumPy 1's have an __index__ too


def plain(text: str) -> str:
    """Bring a name to upper case, with letters for suit symbols and no outer spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TO_PLAIN)
    return text.upper().strip()


def words(text: str) -> Iterator[str]:
    """Split at spaces and commas, lazily, so that a huge text fails at its first wrong word."""
    return (match.group() for match in _WORD.finditer(text))


def is_integer(value: object) -> TypeGuard[SupportsIndex]:
    # isinstance(value, SupportsIndex) takes microseconds.
    return hasattr(type(value), "__index__") and not isinstance(value, _BOOLS)


def _is_collection(value: object) -> TypeGuard[Iterable[object]]:
    return type(value) is list or (
        isinstance(value, Iterable) and not isinstance(value, bytes | bytearray | Mapping)
    )


def _spellings(name: str) -> Iterator[str]:
    rank, suit = name[:-1], name[-1]
    if name in ("BJ", "RJ"):
        yield name
        return
    for spelt in ("T", "10") if rank in ("T", "10") else (rank,):
        yield from (spelt + suit, suit + spelt, f"{spelt} {suit}", f"{suit} {spelt}")


class Deck:
    """The first `size` cards of a family. Decks of one family give a card the same id."""

    def __init__(self, family: str, size: int, **nicknames: str) -> None:
        self.family = family
        self.size = size
        self.name = f"{family}{size}"
        self.names = _NAMES[family][:size]
        self._ids = {
            spelling: card for card, name in enumerate(self.names) for spelling in _spellings(name)
        }
        self._ids |= {nickname: self._ids[name] for nickname, name in nicknames.items()}

    def __str__(self) -> str:
        return f"the {self.size}-card {'Jinx ' if self.family == 'jinx' else ''}deck"

    def card(self, card: object) -> int:
        """Return the id of a card that is given by id or by name."""
        if isinstance(card, str):
            card_id = self._ids.get(card)
            return self._parse(card) if card_id is None else card_id
        if not is_integer(card):
            raise TypeError(f"a card must be an int or a name, not {type(card).__name__}")
        card_id = operator.index(card)
        if not 0 <= card_id < self.size:
            raise NotationError(
                f"there is no card {quote(card_id)} in {self}: the ids are 0 to {self.size - 1}"
            )
        return card_id

    def mask(self, cards: object) -> int:
        """Return the mask of a string of names, of a list of names or ids, or of a mask."""
        if isinstance(cards, str):
            return self._mask_of_each(self._names_in_pbn(cards) if "." in cards else words(cards))
        if type(cards) is not int and _is_collection(cards):
            return self._mask_of_each(cards)
        if not is_integer(cards):
            raise TypeError(
                f"cards must be a string, a list, a CardSet or a mask, not {type(cards).__name__}"
            )
        mask = operator.index(cards)
        if not 0 <= mask < 1 << self.size:
            raise NotationError(f"the mask {quote(mask)} has cards that are not in {self}")
        return mask

    def spell(self, mask: int) -> str:
        """Return the names of a mask's cards, with spaces between."""
        return " ".join(name for card, name in enumerate(self.names) if mask >> card & 1)

    def _names_in_pbn(self, text: str) -> Iterator[str]:
        if self.family != "standard" and any(map(pbn.is_hand, islice(words(text), self.size))):
            raise NotationError(f"PBN cannot name the cards of {self}: write them like 1C 10D 12H")
        if pbn.is_deal(text):
            raise NotationError(f"{quote(text)} is not one hand: give a whole deal to from_hands")
        return pbn.names_in(words(text))

    def _mask_of_each(self, cards: Iterable[object]) -> int:
        mask = 0
        for card in map(self.card, cards):
            if mask >> card & 1:
                raise NotationError(f"{self.names[card]} is repeated")
            mask |= 1 << card
        return mask

    def _parse(self, text: str) -> int:
        card = self._ids.get(plain(text))
        if card is not None:
            return card
        if any(plain(text) in deck._ids for deck in _DECKS.values()):
            raise NotationError(f"{quote(text)} is not in {self}")
        examples = "1C, 10D or 12H" if self.family == "jinx" else "2C, TD or QS"
        raise NotationError(f"cannot read {quote(text)} as a card: write it like {examples}")


_NAMES = {
    "standard": (*(rank + suit for suit in "CDHS" for rank in "23456789TJQKA"), "BJ", "RJ"),
    "jinx": (*(f"{rank}{suit}" for suit in "CDH" for rank in range(1, 13)), "6*"),
}
_DECKS = {
    deck.name: deck
    for deck in (
        Deck("standard", 52),
        Deck("standard", 53, JOKER="BJ"),
        Deck("standard", 54),
        Deck("jinx", 36),
        Deck("jinx", 37, JINX="6*"),
    )
}


def deck_named(name: str) -> Deck:
    """Return a deck by the name that pickles know it by."""
    if not isinstance(name, str) or name not in _DECKS:
        raise ValueError(f"there is no deck {quote(name)}")
    return _DECKS[name]
