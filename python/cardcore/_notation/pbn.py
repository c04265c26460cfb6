"""Hands and deals in Portable Bridge Notation: `AK32..QJT98.7654`, and `N:` before several such.

The suits run spades, hearts, diamonds, clubs. PBN has no jokers. Here they are a fifth group, or
words after the hand.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from cardcore.errors import NotationError, quote

_SEATS = "NESW"
_SUITS = "SHDC"
_UNKNOWN = "-"
_TAG = re.compile(r'\[\s*deal\s*"([^"]*)"\s*\]', re.IGNORECASE)
# A comment runs from ; to the end of the line, or from { to the next }, and % in the first column
# escapes a line. None of them counts inside a string, which is the first group.
_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\r\n]|\\.)*+"?)|(?:;|(?<![^\r\n])%)[^\r\n]*|\{[^}]*\}?')
_FIRST_SEAT = re.compile(r"\s*([^\s:]{1,9})\s*:")
_WORD = re.compile(r"[^\s,]+")
_RANK = re.compile("10|.")
_JOKER = re.compile("JOKER|..?")
# Four hands and two jokers, or five hands and one too many.
_MOST_WORDS = 6


def is_hand(word: str) -> bool:
    """A full stop after a card is only a slip."""
    return "." in word[:-1]


def is_deal(text: str) -> bool:
    """Whether a text is meant as a whole deal, though it may be a wrong one."""
    bare = _without_comments(text)
    return bool(_FIRST_SEAT.match(bare) or _TAG.search(text)) or bare.count(".") > 8


def names_in(words: Iterable[str]) -> Iterator[str]:
    """The names of cards, among words of which one may be a hand in PBN."""
    has_hand = False
    for word in words:
        if not is_hand(word):
            yield word
        elif has_hand:
            raise NotationError(f"{quote(word)} is a second hand: give a whole deal to from_hands")
        else:
            has_hand = True
            yield from _names_in_hand(word)


def hands_in(text: str, players: int) -> list[str | None]:
    """Split a deal into the seats' hands, North first. One that is left open is None."""
    bare = _without_comments(text)
    tags = [tag[1] for tag in islice(_TAG.finditer(bare), 2)]
    if len(tags) > 1:
        raise NotationError("the text has more than one Deal tag: give one deal at a time")
    deal = tags[0] if tags else bare
    first = _FIRST_SEAT.match(deal)
    if not (tags or first) and _TAG.search(text):
        raise NotationError("the text has a Deal tag only in a comment: after ; or %, or inside {")
    seat = first[1].upper() if first else "N"
    if seat not in tuple(_SEATS[:players]):
        *starts, last = (f"{letter}:" for letter in _SEATS[:players])
        raise NotationError(
            f"a deal in PBN starts with {', '.join(starts)} or {last}, not {quote(seat + ':')}"
        )
    hands: list[str] = []
    for word in islice(_WORD.finditer(deal, first.end() if first else 0), _MOST_WORDS + 1):
        if not hands or word[0] == _UNKNOWN or "." in word[0]:
            hands.append(word[0])
        else:
            hands[-1] += f" {word[0]}"
    if len(hands) != players:
        count = "more" if len(hands) > players else len(hands)
        raise NotationError(
            f"a deal in PBN has {players} hands with spaces between them, not {count}"
        )
    turn = -_SEATS.index(seat)
    return [None if hand == _UNKNOWN else hand for hand in hands[turn:] + hands[:turn]]


def _without_comments(text: str) -> str:
    """Byte-order marks go too: joined files have them in the middle."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or " ", text.replace("\ufeff", ""))


def _names_in_hand(hand: str) -> Iterator[str]:
    groups = hand.removeprefix("\ufeff").upper().split(".", 5)
    if len(groups) not in (4, 5):
        raise NotationError(
            f"cannot read {quote(hand)} as a hand in PBN: write spades, hearts, diamonds and clubs "
            "with three dots between them, like AK32..QJT98.7654"
        )
    for suit, group in zip(_SUITS, groups, strict=False):
        for rank in _RANK.finditer("" if group == _UNKNOWN else group):
            if rank[0] not in (*"AKQJT98765432", "10"):
                raise NotationError(f"{quote(hand)} has {quote(rank[0])}, which is no rank")
            yield rank[0] + suit
    if len(groups) == 5 and groups[4] != _UNKNOWN:
        for joker in _JOKER.finditer(groups[4]):
            if joker[0] not in ("BJ", "RJ", "JOKER"):
                raise NotationError(f"{quote(hand)} has a fifth group, which is only for BJ and RJ")
            yield joker[0]
