# cython: language_level=3
"""The constants of Quinto, and its position."""

from libc.stdint cimport int16_t, int32_t, int8_t, uint8_t

from cardcore.base.deck cimport SMALL_JOKER
from cardcore.parts.trick cimport Tricks
from cardcore.parts.turn cimport Turn

cdef enum:
    PLAYERS = 4
    TEAMS = 2
    NUM_TRICKS = 12
    JOKER = SMALL_JOKER
    PASS = 53
    DOUBLE = 54
    REDOUBLE = 55
    NUM_MOVES = 56
    PLAIN_TRICK_VALUE = 5
    JOKER_POINTS = 25
    # All points are multiples of this. Lanes and tensors count in such units, to fit a byte.
    POINT_UNIT = 5
    # More than all the quints of a deal are worth.
    OUT_OF_REACH = 180

# How far each rank lies above the two.
cdef enum:
    THREE = 1
    FOUR = 2
    FIVE = 3
    ACE = 12

# The most that any options give, for games/limits.pxd.in.
cdef enum:
    MOST_PLAYERS = PLAYERS
    MOST_CARDS = JOKER + 1
    MOST_DEALT = PLAYERS * NUM_TRICKS
    MOST_MOVES = NUM_MOVES
    LONGEST_DEAL = MOST_DEALT + PLAYERS

cdef struct QuintoOptions:
    int32_t target
    uint8_t joker
    uint8_t free_joker
    uint8_t fives
    uint8_t doubling

cdef struct QuintoPosition:
    Turn turn
    Tricks tricks
    QuintoOptions options
    int16_t points[2]  # by team: quints, and at the end the tricks too
    uint8_t needed[2]  # by team: the quint points that end the deal; a multiple of 5, at least 5
    uint8_t trick_value
    int8_t doubler  # or NOBODY
