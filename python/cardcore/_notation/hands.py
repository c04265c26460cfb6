"""Reads the hands of a deal, and says what is wrong with them."""

from functools import reduce
from itertools import islice
from operator import or_
from typing import TypeVar

from cardcore._basics.arguments import is_list
from cardcore._bindings.cardset import card_set, plain_deal
from cardcore._notation import pbn
from cardcore._notation.decks import Deck
from cardcore.errors import NotationError

_Cards = TypeVar("_Cards")


def read_hands(
    hands: object, deck: Deck, in_use: int, players: int, hand_size: int, long_hands: int
) -> list[int]:
    """Return one mask for each seat, of the cards `in_use`.

    `long_hands` of the seats hold one card more than the rest.
    """
    sizes_wanted = [hand_size] * (players - long_hands) + [hand_size + 1] * long_hands
    if masks := plain_deal(hands, deck._ids, in_use, sizes_wanted):
        return masks
    all_are_dealt = sum(sizes_wanted) == in_use.bit_count()
    masks = _read_each(hands, deck, players, in_use if all_are_dealt else None)
    faults = _misplaced_cards(masks, deck, in_use)
    sizes = [mask.bit_count() for mask in masks]
    if sorted(sizes) != sizes_wanted:
        faults += _wrong_sizes(sizes, hand_size, long_hands)
    if not faults:
        return masks
    if missing := deck.spell(in_use & ~reduce(or_, masks)):
        faults.append(f"{'missing' if all_are_dealt else 'in no hand'}: {missing}")
    raise ValueError("; ".join(faults))


def read_hands_left(hands: object, deck: Deck, in_use: int, players: int) -> list[int]:
    """Return one mask for each seat, of any size."""
    masks = _read_each(hands, deck, players, dealt=None)
    if faults := _misplaced_cards(masks, deck, in_use):
        raise ValueError("; ".join(faults))
    return masks


def own_hand(cards: _Cards, seat: int, players: int) -> _Cards | str:
    """The seat's hand if the cards are a whole deal in PBN, and else the cards."""
    if not (isinstance(cards, str) and pbn.is_deal(cards)):
        return cards
    if (hand := pbn.hands_in(cards, players)[seat]) is None:
        raise ValueError(f"this deal in PBN does not give seat {seat}'s hand: North is seat 0")
    return hand


def _read_each(hands: object, deck: Deck, players: int, dealt: int | None) -> list[int]:
    if isinstance(hands, str) and pbn.is_deal(hands):
        return _read_pbn(hands, deck, players, dealt)
    if not is_list(hands):
        raise TypeError(
            f"hands must be a list of {players} hands or a deal in PBN, not {type(hands).__name__}"
        )
    given = list(islice(hands, players + 1))
    if len(given) != players:
        count = "more" if len(given) > players else len(given)
        raise ValueError(f"there must be {players} hands, not {count}")
    return [_read_hand(hand, seat, deck) for seat, hand in enumerate(given)]


def _read_pbn(text: str, deck: Deck, players: int, dealt: int | None) -> list[int]:
    """Where the cards `dealt` are known, one hand may be left open, and gets the rest."""
    if deck.family != "standard":
        raise NotationError(f"PBN cannot name the cards of {deck}: give a list of hands")
    hands = pbn.hands_in(text, players)
    masks = [_read_hand(hand or "", seat, deck) for seat, hand in enumerate(hands)]
    if None in hands:
        seat = hands.index(None)
        if hands.count(None) > 1 or dealt is None:
            raise ValueError(
                f"seat {seat}'s hand is left open with '-', but the others do not tell it "
                "(a hand with no cards is '...')"
            )
        masks[seat] = dealt & ~reduce(or_, masks)
    return masks


def _misplaced_cards(masks: list[int], deck: Deck, in_use: int) -> list[str]:
    absent = [
        f"seat {seat} has {deck.spell(mask & ~in_use)}, which this game's deck lacks"
        for seat, mask in enumerate(masks)
        if mask & ~in_use
    ]
    return absent + [
        f"{deck.spell(mask & other)} dealt to both seat {other_seat} and seat {seat}"
        for seat, mask in enumerate(masks)
        for other_seat, other in enumerate(masks[:seat])
        if mask & other
    ]


def _read_hand(hand: object, seat: int, deck: Deck) -> int:
    try:
        return int(card_set(deck.name, hand))
    except (NotationError, TypeError) as error:
        kind = NotationError if isinstance(error, NotationError) else TypeError
        raise kind(f"seat {seat}'s hand: {error}") from None


def _wrong_sizes(sizes: list[int], hand_size: int, long_hands: int) -> list[str]:
    if long_hands:
        return [
            f"the hands have {', '.join(map(str, sizes))} cards, but {long_hands} must have "
            f"{hand_size + 1} and the others {hand_size}"
        ]
    return [
        f"seat {seat} has {size} cards, not {hand_size}"
        for seat, size in enumerate(sizes)
        if size != hand_size
    ]
