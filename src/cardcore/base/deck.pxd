# cython: language_level=3, cdivision=True
"""The standard deck's masks, and the shuffle."""

from libc.stdint cimport int32_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit
from cardcore.base.rng cimport Rng, random_below

cdef enum:
    MAX_SEATS = 6
    MAX_CARDS = 54
    SUIT_SIZE = 13
    SMALL_JOKER = 52
    BIG_JOKER = 53

# Cython's enums would cut these to 32 bits.
cdef extern from *:
    const Mask CLUBS "(0x1FFFULL)"
    const Mask DIAMONDS "(0x1FFFULL << 13)"
    const Mask HEARTS "(0x1FFFULL << 26)"
    const Mask SPADES "(0x1FFFULL << 39)"
    const Mask TWOS "(1ULL | 1ULL << 13 | 1ULL << 26 | 1ULL << 39)"
    const Mask ANY_CARD "(~0ULL)"

# All that a deal starts from. Cards in no hand lie face down.
cdef struct Deal:
    Mask hands[MAX_SEATS]
    uint64_t number
    int32_t totals[MAX_SEATS]


cdef inline Mask suit_of(int card) noexcept nogil:
    """The suit of a card that is no joker."""
    return CLUBS << (<unsigned>card // SUIT_SIZE * SUIT_SIZE)


cdef inline int dealer_of(const Deal* deal, int players) noexcept nogil:
    return deal.number % <unsigned>players


cdef inline void shuffle_hands(
    Deal* deal, Rng* rng, int num_cards, int players, int hand_size
) noexcept nogil:
    """Give each seat `hand_size` cards, by Fisher and Yates's shuffle."""
    cdef uint8_t cards[MAX_CARDS]
    cdef int remaining = num_cards
    cdef int card, seat, place
    cdef Mask hand
    for card in range(num_cards):
        cards[card] = card
    for seat in range(players):
        hand = 0
        for _ in range(hand_size):
            place = random_below(rng, remaining)
            remaining -= 1
            hand |= bit(cards[place])
            cards[place] = cards[remaining]
        deal.hands[seat] = hand
