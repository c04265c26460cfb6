"""The order in which a person holds cards."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from cardcore._notation.combinations import RANKS, rank_of

if TYPE_CHECKING:
    from cardcore._games.base import Game


def grouped(game: Game, cards: Iterable[int]) -> list[list[int]]:
    """Sort cards from low to high, into a list for each suit, or in 4A4 for each rank."""

    def group(card: int) -> int:
        if game.name == "4a4":
            return RANKS.index(rank_of(game.card_name(card)))
        if game.name == "quinto" and card < 52:
            return (card // 13 + 1) % 4  # spades are its lowest suit
        return card // (12 if game.name == "jinx" else 13)

    return [list(members) for _, members in groupby(sorted(sorted(cards), key=group), group)]
