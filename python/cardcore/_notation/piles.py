"""Reads the piles that a caller gives to `View.world`, and says why they do not fit."""

from collections.abc import Iterable
from itertools import combinations, islice
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import is_list
from cardcore._notation.vocabulary import Cards, Vocabulary
from cardcore.errors import NotationError


class ViewLike(Protocol):
    """What is needed here of a `View`, whose module imports this one."""

    @property
    def game(self) -> Vocabulary: ...
    @property
    def seat(self) -> int: ...
    def marginals(self) -> NDArray[np.float64]: ...


def read_piles(game: Vocabulary, piles: Iterable[Cards]) -> list[int]:
    """Return a mask for each hand, and one for the face-down cards."""
    wanted = f"{game.players + 1} piles (the hands, then the face-down cards)"
    if not is_list(piles):
        raise TypeError(f"masks must be a list of {wanted}, not {type(piles).__name__}")
    given = list(islice(piles, game.players + 2))
    if len(given) != game.players + 1:
        count = "more" if len(given) > game.players else len(given)
        raise ValueError(f"there must be {wanted}, not {count}")
    masks: list[int] = []
    try:
        for pile in given:
            masks.append(int(game.cards(pile)))
    except (NotationError, TypeError) as error:
        raise type(error)(f"{pile_name(game, len(masks))}: {error}") from None
    return masks


def explain_misfit(view: ViewLike, masks: list[int]) -> str:
    """Say why no world has these piles."""
    game = view.game
    for (pile, mask), (other, other_mask) in combinations(enumerate(masks), 2):
        if twice := game.cards(mask & other_mask):
            return f"{twice} cannot be in both {pile_name(game, pile)} and {pile_name(game, other)}"
    for pile, (mask, chances) in enumerate(zip(masks, view.marginals(), strict=True)):
        name, cards = pile_name(game, pile), game.cards(mask)
        if ruled_out := game.cards([card for card in cards if chances[card] == 0]):
            return f"{name} cannot hold {ruled_out}, after what seat {view.seat} has seen"
        if len(cards) != (size := round(chances.sum())):
            return f"{name} must have {size} cards, not {len(cards)}"
    return (
        "no deal leaves these piles: the cards that are missing must be those played, "
        "and a seat gives up the cards of a rank in the order H, C, D, S"
    )


def pile_name(game: Vocabulary, pile: int) -> str:
    return f"seat {pile}'s hand" if pile < game.players else "the face-down pile"
