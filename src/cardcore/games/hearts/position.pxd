# cython: language_level=3
"""The constants of Hearts, and its position."""

from libc.stdint cimport int8_t, uint8_t

from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport Turn

cdef enum:
    FEWEST_PLAYERS = 3
    USUAL_PLAYERS = 4
    NUM_CARDS = 52
    PICKS_PER_SEAT = 3
    TWO_OF_CLUBS = 0
    JACK_OF_DIAMONDS = 22
    QUEEN_OF_SPADES = 49
    QUEEN_POINTS = 13
    LARGEST_BONUS = 26

cdef enum Moon:
    MOON_OTHERS
    MOON_SHOOTER
    MOON_OFF

cdef enum PassOrder:
    NEVER_PASS
    LEFT_ACROSS_RIGHT
    LEFT_RIGHT_ACROSS

# The most that any options give, for games/limits.pxd.in.
cdef enum:
    MOST_PLAYERS = 5
    MOST_CARDS = NUM_CARDS
    MOST_DEALT = NUM_CARDS
    MOST_MOVES = NUM_CARDS
    LONGEST_DEAL = NUM_CARDS + MOST_PLAYERS * PICKS_PER_SEAT

cdef struct HeartsOptions:
    uint8_t pass_order
    uint8_t clean_first_trick
    uint8_t open_any_club
    uint8_t must_break_hearts
    uint8_t queen_breaks_hearts
    uint8_t hearts_before_queen
    int8_t jack_of_diamonds  # 0 if the deck has no JD
    int8_t no_trick_bonus
    uint8_t moon

# The seats are `turn.players`, the deck is `deck_of(&tricks)`, whose lowest card opens, and a moon
# is worth `all_points`. The struct has no byte to spare.
cdef struct HeartsPosition:
    Turn turn
    uint8_t hand_size  # as dealt, and so the number of tricks
    uint8_t all_points  # of the deck's hearts and queen
    int8_t jack_taker  # or NOBODY
    uint8_t hearts_broken
    Tricks tricks
    Passing passing
    HeartsOptions options
    uint8_t points[MOST_PLAYERS]  # from hearts and the queen alone
