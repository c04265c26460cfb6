# cython: language_level=3
"""The constants of Jinx Hearts, and its position."""

from libc.stdint cimport int8_t, uint8_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport Turn

cdef enum:
    FEWEST_PLAYERS = 2
    SUIT_SIZE = 12
    PICKS_PER_SEAT = 2
    SIX_OF_CLOVERS = 5
    SIX_OF_DIAMONDS = 17
    EXTRA_JINX = 36
    JINX_POINTS = 6
    FULL_DECK_POINTS = SUIT_SIZE + JINX_POINTS

cdef extern from *:
    const Mask CLOVERS "(0xFFFULL)"
    const Mask HEARTS "(0xFFFULL << 24)"
    const Mask SUIT_STARTS "(1ULL | 1ULL << 12 | 1ULL << 24 | 1ULL << 36)"

# The most that any options give, for games/limits.pxd.in.
cdef enum:
    MOST_PLAYERS = 6
    MOST_CARDS = EXTRA_JINX + 1
    MOST_DEALT = 3 * SUIT_SIZE
    MOST_MOVES = MOST_CARDS
    LONGEST_DEAL = MOST_DEALT + MOST_PLAYERS * PICKS_PER_SEAT

cdef struct JinxOptions:
    uint8_t jinx  # the card
    uint8_t passing

# The seats are `turn.players`, and the deck is `deck_of(&tricks)`, which need not hold the Jinx.
cdef struct JinxPosition:
    Turn turn
    uint8_t hand_size  # as dealt, and so the number of tricks
    uint8_t all_points  # of the deck
    Tricks tricks
    Passing passing
    JinxOptions options
    uint8_t points[MAX_SEATS]  # from tricks alone
    int8_t first_winner  # who gets the face-down cards, or NOBODY
