# cython: language_level=3, cdivision=True
"""The features of all cards of a hand at once, with one card in each 16-bit SIMD lane.

A suit fits a lane, so each lane sees only the part of a set of cards that lies in its own suit.
Each card gets a column of active rows, and the columns of the candidates are then read.
"""

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from cardcore.base.bits cimport Mask, gather_bits, pop_lowest_bit
from cardcore.base.moveset cimport MoveSet, moves_from_mask
from cardcore.base.shorts cimport SHORT_LANES, count_bits as count_each, equal
from cardcore.base.vector cimport Shorts, multiply_high
from cardcore.parts.features.active cimport Groups
from cardcore.parts.features.categorical cimport (
    CardFeature,
    RowList,
    activate,
    categories,
    each,
    times,
)

cdef extern from "cardcore/parts/features/intrinsics.h" nogil:
    Shorts each_bit "shorts_bit"(Shorts index) noexcept
    Shorts each_field "shorts_field"(Mask word, int size, bint fifth, Shorts index) noexcept

cdef enum:
    MOST_LISTED = 32  # whole vectors for the largest hand, with the picks passed to it
    MOST_AROUND = 11  # cards below or above one, as far as they are told apart

cdef struct CardList:
    uint16_t cards[MOST_LISTED]

cdef struct Cards:
    Shorts card
    Shorts suit
    Shorts bit  # within the suit
    int suit_size
    bint has_fifth_suit

# A card is known by the rivals' cards around it, since ranks mean less as a suit is played out.
cdef struct Standing:
    Shorts theirs  # in its suit
    Shorts length  # of those
    Shorts below
    Shorts above


cdef inline void list_cards(CardList* listed, Mask cards) noexcept nogil:
    """Call it early, since a vector cannot be loaded until these stores are done."""
    cdef uint16_t* place = listed.cards
    cdef Shorts zeros = each(0)
    cdef int first
    for first from 0 <= first < MOST_LISTED by SHORT_LANES:
        memcpy(&listed.cards[first], &zeros, sizeof(Shorts))
    while cards:
        place[0] = pop_lowest_bit(&cards)
        place += 1


cdef inline Cards cards_in_lanes(Shorts card, int suit_size, bint has_fifth_suit) noexcept nogil:
    cdef Cards cards
    cards.card = card
    cards.suit = multiply_high(card, each(65536 // suit_size + 1))
    cards.bit = each_bit(card - times(cards.suit, suit_size))
    cards.suit_size = suit_size
    cards.has_fifth_suit = has_fifth_suit
    return cards


cdef inline Shorts load_cards(const CardList* listed, int first) noexcept nogil:
    cdef Shorts card
    memcpy(&card, &listed.cards[first], sizeof(Shorts))
    return card


cdef inline Shorts in_suit(const Cards* cards, Mask members) noexcept nogil:
    return each_field(members, cards.suit_size, cards.has_fifth_suit, cards.suit)


cdef inline Shorts is_zero(Shorts values) noexcept nogil:
    return equal(values, each(0))


cdef inline Shorts is_among(const Cards* cards, Mask members) noexcept nogil:
    return equal(in_suit(cards, members) & cards.bit, cards.bit)


cdef inline Shorts lower_cards(const Cards* cards, Shorts members) noexcept nogil:
    return members & (cards.bit - each(1))


cdef inline Shorts up_to_highest(Shorts members) noexcept nogil:
    """The highest member, and all bits below it."""
    members |= members >> 1
    members |= members >> 2
    members |= members >> 4
    return members | members >> 8


cdef inline CardFeature how_many_each(Shorts members, size_t span) noexcept nogil:
    return categories(count_each(members), span)


cdef inline Standing standing_of(const Cards* cards, Mask theirs) noexcept nogil:
    cdef Standing standing
    standing.theirs = in_suit(cards, theirs)
    standing.length = count_each(standing.theirs)
    standing.below = count_each(lower_cards(cards, standing.theirs))
    standing.above = standing.length - standing.below
    return standing


cdef inline void activate_hand(
    RowList* rows, int block, CardFeature feature, int cards_left
) noexcept nogil:
    """Add one row for each card to a plain list. All cards share one block."""
    cdef RowList lanes = RowList(rows.next, max(min(cards_left, <int>SHORT_LANES), 0))
    activate(&lanes, block, feature)
    rows.next = lanes.next


cdef inline MoveSet columns_of(const Groups* groups, Mask listed) noexcept nogil:
    """The lowest card of each group stands for the group."""
    return moves_from_mask(gather_bits(groups.lowest.words[0], listed))
