"""What is printed on a card."""

import re
from typing import NamedTuple

from cardcore._notation.vocabulary import Vocabulary

_JOKERS = ("BJ", "RJ")


class Face(NamedTuple):
    """A joker has no suit, nor has a card that 4A4 knows only by its rank. The back has nothing."""

    rank: str = ""
    suit: str = ""
    is_jinx: bool = False

    @property
    def key(self) -> str:
        """One key means one look in every game, since pictures on one page share their ids."""
        return f"{self.rank}{self.suit}{'-jinx' * self.is_jinx}" or "back"


BACK = Face()


def face_of(game: Vocabulary, card: int) -> Face:
    name = game.card_name(card)
    if name in _JOKERS:
        return Face(name)
    if name == "6*":
        return Face("6", "star", is_jinx=True)
    return Face(name[:-1].replace("T", "10"), name[-1], game._is_special(card))


def faces_of_combination(name: str) -> list[Face]:
    return [Face(rank.replace("T", "10")) for rank in re.findall("[BR]J|.", name)]
