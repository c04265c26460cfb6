# cython: language_level=3, cdivision=True
"""The standard deck's masks, and the shuffle."""

from libc.stdint cimport int32_t, int8_t, uint64_t, uint8_t

from cardcore.base.bits cimport Mask, bit, count_bits, pop_lowest_bit
from cardcore.base.compiler cimport unlikely
from cardcore.base.rng cimport Rng, random_below

cdef enum:
    MAX_SEATS = 6
    MAX_CARDS = 54
    SUITS = 4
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

# What earlier play decided, for a deal that starts from a position. Every seat knows all of it.
# It is all zeros in an ordinary deal, and has no padding, so its bytes can be compared and hashed.
cdef struct Setup:
    Mask gone  # all cards that have been played, those of `trick` too
    uint8_t is_given
    uint8_t leader  # of the trick in play; in a game without tricks, the seat to move
    uint8_t trick_size
    uint8_t trick[MAX_SEATS - 1]
    uint8_t won[MAX_SEATS]  # finished tricks
    uint8_t points[MAX_SEATS]
    int8_t details[4]  # the game's setup.pxd says what these mean

# All that a deal starts from. Cards that are in no hand and not gone lie face down.
cdef struct Deal:
    Mask hands[MAX_SEATS]
    uint64_t number
    int32_t totals[MAX_SEATS]
    Setup setup


cdef inline bint is_given(const Setup* setup) noexcept nogil:
    """The hint keeps the code for set-ups out of the way of ordinary deals."""
    return unlikely(setup.is_given)


cdef inline Mask suit_of(int card) noexcept nogil:
    """The suit of a card that is no joker."""
    return CLUBS << (<unsigned>card // SUIT_SIZE * SUIT_SIZE)


cdef inline int dealer_of(const Deal* deal, int players) noexcept nogil:
    return deal.number % <unsigned>players


cdef inline void shuffle_hands(
    Deal* deal, Rng* rng, Mask deck, int players, int hand_size
) noexcept nogil:
    """Give each seat `hand_size` cards, by Fisher and Yates's shuffle."""
    cdef uint8_t cards[MAX_CARDS]
    cdef int remaining = count_bits(deck)
    cdef Rng local = rng[0]  # so that it can stay in registers
    cdef int card, seat, place
    cdef Mask hand
    for card in range(<int>MAX_CARDS):
        cards[card] = card
    if deck & (deck + 1):  # it has gaps
        for place in range(remaining):
            cards[place] = pop_lowest_bit(&deck)
    for seat in range(players):
        hand = 0
        for _ in range(hand_size):
            place = random_below(&local, remaining)
            remaining -= 1
            hand |= bit(cards[place])
            cards[place] = cards[remaining]
        deal.hands[seat] = hand
    rng[0] = local
