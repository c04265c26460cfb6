"""The set of cards that Python sees in place of a raw mask."""

cimport cython

from cardcore._bindings.sealed cimport seal
from cardcore.base.bits cimport Mask, count_bits, has_bit, pop_lowest_bit

from cardcore._notation.decks import deck_named


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class CardSet:
    """An immutable set of cards from one deck. `game.cards("QS 2C")` makes one.

    It has `len`, `in` (by id or name), iteration over ids from low to high, the operators
    `& | - ^ <= < >= >`, `int()` for its mask and `str()` for its names.
    """

    def __len__(self):
        return count_bits(self.mask)

    def __bool__(self):
        return self.mask != 0

    def __int__(self):
        return self.mask

    def __iter__(self):
        cdef Mask rest = self.mask
        return iter([pop_lowest_bit(&rest) for _ in range(count_bits(self.mask))])

    def __contains__(self, card):
        return has_bit(self.mask, self._deck.card(card))

    def __and__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return new_card_set(common_deck(self, other), self.mask & (<CardSet>other).mask)

    def __or__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return new_card_set(common_deck(self, other), self.mask | (<CardSet>other).mask)

    def __sub__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return new_card_set(common_deck(self, other), self.mask & ~(<CardSet>other).mask)

    def __xor__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return new_card_set(common_deck(self, other), self.mask ^ (<CardSet>other).mask)

    def __eq__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return self.mask == (<CardSet>other).mask and self._deck.family == other._deck.family

    def __le__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return not self - other

    def __lt__(self, other):
        if not isinstance(other, CardSet):
            return NotImplemented
        return self <= other and self != other

    def __ge__(self, other):
        return other <= self if isinstance(other, CardSet) else NotImplemented

    def __gt__(self, other):
        return other < self if isinstance(other, CardSet) else NotImplemented

    def __hash__(self):
        return hash(self.mask)

    def __str__(self):
        return " ".join(self.names())

    def __repr__(self):
        return f"<CardSet {str(self) or 'of no cards'}>"

    def __reduce__(self):
        return card_set, (self._deck.name, self.mask)

    def names(self):
        """Return the cards' names, from low id to high."""
        return [self._deck.names[card] for card in self]


seal(CardSet)


cdef object common_deck(CardSet first, CardSet second):
    """Decks that differ only by extra cards, such as jokers, share their ids."""
    if first._deck is second._deck:
        return first._deck
    if first._deck.family != second._deck.family:
        raise ValueError(f"cannot mix cards of {first._deck} with cards of {second._deck}")
    return first._deck if first._deck.size > second._deck.size else second._deck


cdef CardSet new_card_set(object deck, Mask mask):
    cdef CardSet cards = CardSet.__new__(CardSet)
    cards._deck = deck
    cards.mask = mask
    return cards


def card_set(deck_name, cards):
    """Read cards in any form that `Game.cards` takes. Pickles name this function."""
    deck = deck_named(deck_name)
    if isinstance(cards, CardSet):
        common_deck(new_card_set(deck, 0), cards)
        # By name, a card that this deck lacks is named in the error.
        cards = cards.names() if int(cards) >> deck.size else int(cards)
    return new_card_set(deck, deck.mask(cards))


def plain_deal(hands, dict ids not None, Mask in_use, list sizes_wanted not None):
    """Return the hands' masks, or None unless they are strings of names that make a right deal.

    This is the quick way through a record that has only canonical names.
    """
    cdef Mask dealt = 0, mask
    cdef unsigned int card
    cdef list masks = [], sizes = []
    if type(hands) is not list or len(hands) != len(sizes_wanted):
        return None
    for hand in <list>hands:
        if type(hand) is not str:
            return None
        mask = 0
        for name in (<str>hand).split(None, len(ids)):
            card = ids.get(name, 64)
            if card >= 64 or dealt >> card & 1:
                return None
            mask |= <Mask>1 << card
            dealt |= mask
        masks.append(mask)
        sizes.append(count_bits(mask))
    sizes.sort()
    return masks if sizes == sizes_wanted and not dealt & ~in_use else None
