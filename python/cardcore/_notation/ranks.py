"""Reads a hand of 4A4 whose suits are left out, as they are at a table."""

from collections.abc import Iterable
from itertools import islice

from cardcore._notation.combinations import cards_in
from cardcore._notation.decks import Deck
from cardcore.errors import NotationError

_OPENING_CARD = "3H"


def hand_of_ranks(items: Iterable[object], deck: Deck, leads: bool | None) -> list[int]:
    """Return the cards, with suits made up where there are none.

    Suits decide only who leads, so the hand gets 3H just if it `leads` or has all the threes.
    """
    cards: list[int] = []
    bare = []
    for item in islice(items, deck.size + 1):
        if not isinstance(item, str):
            cards.append(deck.card(item))
            continue
        for rank, suit in islice(cards_in(item, "a hand"), deck.size + 1):
            if suit or rank in deck.names:
                cards.append(deck.card(rank + suit))
            else:
                bare.append(rank)
    held = {deck.names[card] for card in cards}
    threes = bare.count("3") + sum(name[0] == "3" for name in held)
    if leads is None and "3" in bare and threes < 4 and _OPENING_CARD not in held:
        raise ValueError("leader is needed before the first move, or the suits of the threes")
    for rank in bare:
        names = (rank + suit for suit in ("HCDS" if leads else "CDSH"))
        name = next((name for name in names if name not in held), None)
        if name is None:
            raise NotationError(f"a hand cannot have more than four of the rank {rank}")
        held.add(name)
        cards.append(deck.card(name))
    return cards
