"""Reads the numbers given for each pile and card, and says what is wrong with them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardcore._bindings.arguments import as_array
from cardcore._notation.piles import ViewLike, pile_name
from cardcore._notation.vocabulary import Vocabulary


def read_by_pile(given: ArrayLike, name: str, shape: tuple[int, int]) -> NDArray[np.float64]:
    """Return a copy as floats. Its values are not checked."""
    try:
        array = as_array(given, name, shape[0] * shape[1])
    except ValueError as error:
        raise ValueError(f"{name} must be an array of shape {shape}: {error}") from None
    if array.dtype.kind not in "biuf":
        found = f"of {array.dtype}" if array.ndim else type(given).__name__
        raise TypeError(f"{name} must be an array of real numbers, not {found}")
    if array.shape != shape:
        raise ValueError(
            f"{name} must have shape {shape}, a row for each hand and one for the face-down cards, "
            f"not {array.shape}"
        )
    return np.array(array, np.float64, order="C")


def explain_bad_number(game: Vocabulary, name: str, index: int, number: float) -> str:
    """Say which entry, by its flat index, is negative or not finite."""
    pile, card = divmod(index, game.num_cards)
    return (
        f"{name} must be finite and not negative, but {name}[{pile}, {card}], "
        f"for {game.card_name(card)} in {pile_name(game, pile)}, is {number}"
    )


def explain_no_weight(view: ViewLike, weights: NDArray[np.float64]) -> str:
    """Say why the zeros among some weights rule out every world."""
    return f"no world has any weight: {_cause_of_no_weight(view, weights)}"


def _cause_of_no_weight(view: ViewLike, weights: NDArray[np.float64]) -> str:
    game, chances = view.game, view.marginals()
    chances[view.seat] = 0
    allowed = (chances > 0) & (weights > 0)
    is_held = chances.sum(axis=0) > 1 - 1e-9
    if homeless := game.cards(np.flatnonzero(is_held & ~allowed.any(axis=0)).tolist()):
        return f"the weight of {homeless} is 0 in every pile that could hold it"
    for pile, size in enumerate(chances.sum(axis=1).round().astype(int)):
        if (count := allowed[pile].sum()) < size:
            return (
                f"{pile_name(game, pile)} has {size} cards, "
                f"but only {count} of those that it could hold have a weight above 0"
            )
    return "each way to fill the piles puts some card where its weight is 0"
