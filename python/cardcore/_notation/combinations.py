"""The names of 4A4's moves, in the order of the table in rules/holding.pxd."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from cardcore._notation.decks import plain, words
from cardcore.errors import NotationError, quote

RANKS = (*"456789TJQKA23", "BJ", "RJ")
_SUITED_RANKS = RANKS[:13]
_DRAGON_RANKS = RANKS[:11]


def _dragons(longest: int, copies: int) -> Iterator[tuple[str, ...]]:
    for length in range(3, longest + 1):
        for low in range(len(_DRAGON_RANKS) - length + 1):
            yield tuple(rank for rank in _DRAGON_RANKS[low : low + length] for _ in range(copies))


_COMBINATIONS = (
    *((rank,) for rank in RANKS),
    *((rank,) * 2 for rank in _SUITED_RANKS),
    *_dragons(longest=11, copies=1),
    *_dragons(longest=7, copies=2),
    *((rank,) * 3 for rank in _SUITED_RANKS),
    *((rank,) * 4 for rank in _SUITED_RANKS),
    ("BJ", "RJ"),
    ("A", "4", "4"),
)
MOVE_NAMES = ("pass", *map("".join, _COMBINATIONS), "fork", "hook")

_BY_NAME = {name.upper(): move for move, name in enumerate(MOVE_NAMES)}
_BY_RANKS = {tuple(sorted(ranks)): move for move, ranks in enumerate(_COMBINATIONS, start=1)}
_MOST_CARDS = 14
_JOKER = "(?P<joker>[BR]J)"
_RANK = "(?P<rank>10|[2-9TJQKA])"
_SUIT = "(?P<suit>[CDHS]?)"
_CARD_PATTERNS = (re.compile(f"{_JOKER}|{_RANK}{_SUIT}"), re.compile(f"{_JOKER}|{_SUIT}{_RANK}"))


def rank_of(card_name: str) -> str:
    return card_name if card_name in RANKS else card_name[0]


def parse_combination(text: str) -> int:
    """Read a move whose cards come in any order, with or without spaces and suits."""
    name = plain(text)
    if name in _BY_NAME:
        return _BY_NAME[name]
    cards = list(islice(_cards_in(words(name), text), _MOST_CARDS + 1))
    suited = [rank + suit for rank, suit in cards if suit]
    for card in suited:
        if suited.count(card) > 1:
            raise NotationError(f"{quote(text)} has {card} twice")
    move = _BY_RANKS.get(tuple(sorted(rank for rank, _ in cards)))
    if move is None:
        raise NotationError(
            f"{quote(text)} is no combination: play a single, a pair, a dragon like 456, "
            "a double dragon like 445566, a bomb like 777, BJRJ or A44"
        )
    return move


def _cards_in(parts: Iterable[str], text: str) -> Iterator[tuple[str, str]]:
    for part in parts:
        # No combination is spelt longer than this, so the cut hides nothing that could be read.
        part = part[: 3 * (_MOST_CARDS + 1)]
        readings = (list(pattern.finditer(part)) for pattern in _CARD_PATTERNS)
        whole = next((found for found in readings if "".join(m[0] for m in found) == part), None)
        if whole is None:
            raise NotationError(
                f"cannot read {quote(text)} as a move: write ranks like 7, 77 or TJQ, "
                "the jokers as BJ and RJ, or pass, fork or hook"
            )
        for card in whole:
            yield card["joker"] or card["rank"].replace("10", "T"), card["suit"] or ""
