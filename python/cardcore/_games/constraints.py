"""Reads the constraints on a deal, and chooses the order in which its table deals the cards."""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import prod
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardcore._basics.arguments import MAX_COUNT, Seed, is_list
from cardcore._bindings.arguments import read_count, read_int, read_seed
from cardcore._bindings.dealing import DealTable
from cardcore._bindings.state import shuffled
from cardcore._notation.decks import plain
from cardcore._notation.piles import pile_name
from cardcore._notation.vocabulary import Cards, Vocabulary
from cardcore.errors import NotationError, quote

# A count is an int or a range. Type checkers see `object` in a list that has both.
Where = Iterable[tuple[SupportsIndex, Cards, Any]]

MAX_CONSTRAINTS = 500


class Constraint(NamedTuple):
    """Bit k of `allowed` says that the pile may be dealt k of the cards."""

    pile: int
    cards: int
    allowed: int


def count_deals(game: Vocabulary, where: Where, number: SupportsIndex) -> int:
    sizes = _pile_sizes(game, number)
    return _table(game, sizes, _read_where(game, where)).count


def sample_hands(
    game: Vocabulary, n: SupportsIndex, seed: Seed | None, where: Where, number: SupportsIndex
) -> NDArray[np.int64]:
    count, sizes, constraints = read_count(n), _pile_sizes(game, number), _read_where(game, where)
    for index, (pile, cards, allowed) in enumerate(constraints):
        if not allowed:
            raise ValueError(
                f"no deal fits where[{index}]: its count allows no number from 0 to "
                f"{game.num_cards}. A range leaves out its end"
            )
        possible = _possible_counts(game, sizes[pile], cards)
        if not any(allowed >> k & 1 for k in possible):
            span = " to ".join(map(str, sorted({possible[0], possible[-1]})))
            raise ValueError(
                f"no deal fits where[{index}]: the deck has {cards.bit_count()} of those cards, "
                f"and {pile_name(game, pile)} can have only {span} of them"
            )
    return _table(game, sizes, constraints).sample(count, read_seed(seed))


def _pile_sizes(game: Vocabulary, number: SupportsIndex) -> list[int]:
    state = shuffled(game, 0, number, None)
    return [*state.hand_sizes, len(state.face_down)]


def _read_where(game: Vocabulary, where: object) -> list[Constraint]:
    if not (is_list(where) or isinstance(where, set | frozenset)):
        raise TypeError(f"where must be a list of (pile, cards, count), not {quote(where)}")
    constraints = []
    for index, entry in enumerate(islice(where, MAX_CONSTRAINTS + 1)):
        try:
            constraints.append(_read_constraint(game, entry))
        except (TypeError, ValueError) as error:
            kinds = (NotationError, TypeError, ValueError)
            kind = next(kind for kind in kinds if isinstance(error, kind))
            raise kind(f"where[{index}]: {error}") from None
    if len(constraints) > MAX_CONSTRAINTS:
        raise ValueError(f"where can have at most {MAX_CONSTRAINTS} constraints")
    return constraints


def _read_constraint(game: Vocabulary, entry: object) -> Constraint:
    if not is_list(entry) or len(fields := list(islice(entry, 4))) != 3:
        raise TypeError(f"a constraint must be (pile, cards, count), not {quote(entry)}")
    pile, cards, count = fields
    pile = read_int(pile, "pile", 0, game.players)
    if isinstance(cards, str) and (suit := plain(cards)) in game._suit_names:
        cards = [name for name in game._deck.names if name.endswith(suit)]
    if not isinstance(count, range):
        if not isinstance(count, SupportsIndex):
            raise TypeError(f"count must be an int or a range, not {quote(count)}")
        count = [read_int(count, "count", 0, MAX_COUNT)]
    allowed = sum(1 << k for k in range(game.num_cards + 1) if k in count)
    return Constraint(pile, int(game.cards(cards)) & game._deck_mask, allowed)


def _possible_counts(game: Vocabulary, size: int, cards: int) -> range:
    """How many of the cards a pile of this size can have, under no other constraint."""
    others = (game._deck_mask & ~cards).bit_count()
    return range(max(0, size - others), min(size, cards.bit_count()) + 1)


def _table(game: Vocabulary, sizes: list[int], given: Sequence[Constraint]) -> DealTable:
    merged: dict[tuple[int, int], int] = {}
    for pile, cards, allowed in given:
        merged[pile, cards] = merged.get((pile, cards), allowed) & allowed
    constraints = []
    for (pile, cards), allowed in sorted(merged.items()):
        fits = [allowed >> k & 1 for k in _possible_counts(game, sizes[pile], cards)]
        if not any(fits):  # the first layer then has no edge
            return DealTable(sizes, [Constraint(0, game._deck_mask, 0)], [game._deck_mask])
        if not all(fits):
            constraints.append(Constraint(pile, cards, allowed & (2 << sizes[pile]) - 1))
    return DealTable(sizes, constraints, _classes(game._deck_mask, constraints))


def _classes(deck: int, constraints: list[Constraint]) -> list[int]:
    """The sets of cards that no constraint tells apart, in an order that keeps the table small.

    A constraint is open while only part of its set is dealt, and multiplies the nodes by the counts
    that it can have. The next class is the one that leaves the least product. The cards in no set
    come last, when they only fill the piles.
    """
    classes, constrained = [deck], 0
    for _, cards, _ in constraints:
        classes = [part for each in classes for part in (each & cards, each & ~cards) if part]
        constrained |= cards
    waiting = [each for each in classes if each & constrained]
    ordered, dealt = [], 0
    while waiting:
        best = min(waiting, key=lambda each: _open_counts(constraints, dealt | each))
        waiting.remove(best)
        ordered.append(best)
        dealt |= best
    return ordered + [each for each in classes if not each & constrained]


def _open_counts(constraints: list[Constraint], dealt: int) -> int:
    return prod(
        min((cards & dealt).bit_count() + 1, (cards & ~dealt).bit_count() + 1, allowed.bit_length())
        for _, cards, allowed in constraints
    )
