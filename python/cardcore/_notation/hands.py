"""Reads the hands of a deal, and says what is wrong with them."""

from itertools import islice

from cardcore._basics.lists import is_list
from cardcore._cardset import card_set
from cardcore._notation.decks import Deck
from cardcore.cpython._plain_deal import plain_deal
from cardcore.errors import NotationError


def read_hands(
    hands: object, deck: Deck, players: int, hand_size: int, long_hands: int
) -> list[int]:
    """Return one mask for each seat. `long_hands` of the seats hold one card more than the rest."""
    sizes_wanted = [hand_size] * (players - long_hands) + [hand_size + 1] * long_hands
    if masks := plain_deal(hands, deck._ids, sizes_wanted):
        return masks
    if not is_list(hands):
        raise TypeError(f"hands must be a list of {players} hands, not {type(hands).__name__}")
    given = list(islice(hands, players + 1))
    if len(given) != players:
        count = "more" if len(given) > players else len(given)
        raise ValueError(f"there must be {players} hands, not {count}")
    masks = [_read_hand(hand, seat, deck) for seat, hand in enumerate(given)]

    dealt = 0
    faults = []
    for seat, mask in enumerate(masks):
        if mask & dealt:
            faults += [
                f"{deck.spell(mask & other)} dealt to both seat {other_seat} and seat {seat}"
                for other_seat, other in enumerate(masks[:seat])
                if mask & other
            ]
        dealt |= mask
    sizes = [mask.bit_count() for mask in masks]
    if sorted(sizes) != sizes_wanted:
        faults += _wrong_sizes(sizes, hand_size, long_hands)
    if not faults:
        return masks
    if missing := deck.spell(~dealt):
        all_are_dealt = players * hand_size + long_hands == deck.size
        faults.append(f"{'missing' if all_are_dealt else 'in no hand'}: {missing}")
    raise ValueError("; ".join(faults))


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
