# cython: language_level=3
"""The constants of Hearts, and its position."""

from libc.stdint cimport int8_t, uint8_t

from cardcore.parts.passing cimport Passing
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport Turn

cdef enum:
    PLAYERS = 4
    NUM_CARDS = 52
    NUM_TRICKS = 13
    PICKS_PER_SEAT = 3
    TWO_OF_CLUBS = 0
    JACK_OF_DIAMONDS = 22
    QUEEN_OF_SPADES = 49
    QUEEN_POINTS = 13
    ALL_POINTS = 26

cdef enum Moon:
    MOON_OTHERS
    MOON_SHOOTER
    MOON_OFF

# The most that any options give, for games/limits.pxd.in.
cdef enum:
    MOST_PLAYERS = PLAYERS
    MOST_CARDS = NUM_CARDS
    MOST_DEALT = NUM_CARDS
    MOST_MOVES = NUM_CARDS
    LONGEST_DEAL = NUM_CARDS + PLAYERS * PICKS_PER_SEAT

cdef struct HeartsOptions:
    uint8_t passing
    uint8_t clean_first_trick
    uint8_t open_any_club
    uint8_t must_break_hearts
    uint8_t queen_breaks_hearts
    uint8_t hearts_before_queen
    int8_t jack_of_diamonds
    int8_t no_trick_bonus
    uint8_t moon
    uint8_t right_before_across

cdef struct HeartsPosition:
    Turn turn
    Tricks tricks
    Passing passing
    HeartsOptions options
    uint8_t points[PLAYERS]  # from hearts and the queen alone
    int8_t jack_taker  # or NOBODY
    uint8_t hearts_broken
