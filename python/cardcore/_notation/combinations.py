"""The names of 4A4's moves, in the order of the table in games/four_a_four/holding.pxd."""

import re
from collections.abc import Iterator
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
_BY_NAME |= {"JOKERS": _BY_NAME["BJRJ"], "ROCKET": _BY_NAME["A44"]}
# Only here is the ace a 1.
_ROCKET_IN_DIGITS = ("144", "414", "441")
_BY_RANKS = {tuple(sorted(ranks)): move for move, ranks in enumerate(_COMBINATIONS, start=1)}
_MOST_CARDS = 14
# Between two cards only: "-5" is more likely a wrong id than a five.
_LINK = re.compile(r"(?<=\w)\s?[-–—+/]\s?(?=\w)")
_JOKER = "(?P<joker>[BR])J?"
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
    if "".join(islice(words(_LINK.sub(" ", name)), 4)) in _ROCKET_IN_DIGITS:
        return _BY_NAME["A44"]
    cards = list(islice(cards_in(text, "a move"), _MOST_CARDS + 1))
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


def cards_in(text: str, what: str) -> Iterator[tuple[str, str]]:
    """Yield the rank of each card, and its suit or ""."""
    for part in words(_LINK.sub(" ", plain(text))):
        # No hand is spelt longer than this, so the cut hides nothing that could be read.
        part = part[: 3 * (_MOST_CARDS + 1)]
        readings = (list(pattern.finditer(part)) for pattern in _CARD_PATTERNS)
        whole = next((found for found in readings if "".join(m[0] for m in found) == part), None)
        if whole is None:
            raise NotationError(
                f"cannot read {quote(text)} as {what}: write ranks like 7, 77 or TJQ, "
                "and the jokers as BJ and RJ; the other moves are pass, fork and hook"
            )
        for card in whole:
            rank = card["joker"] + "J" if card["joker"] else card["rank"].replace("10", "T")
            yield rank, card["suit"] or ""
