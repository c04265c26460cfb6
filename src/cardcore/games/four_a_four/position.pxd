# cython: language_level=3
"""The constants of 4A4, and its position."""

from libc.stdint cimport uint8_t

from cardcore.base.bits cimport Mask
from cardcore.base.moveset cimport MoveSet
from cardcore.games.four_a_four.holding cimport NUM_MOVES, PASS, Holding
from cardcore.parts.turn cimport Turn

cdef enum:
    PLAYERS = 4
    NUM_CARDS = 54
    SHORT_HAND = 13
    THREE_OF_HEARTS = 27
    # The value of `to_beat` when the mover leads.
    NOTHING = PASS

cdef enum Settlement:
    SETTLE_ALL
    SETTLE_WITH_WINNER

# The most that any options give, for games/limits.pxd.in.
cdef enum:
    MOST_PLAYERS = PLAYERS
    MOST_CARDS = NUM_CARDS
    MOST_MOVES = NUM_MOVES
    LONGEST_DEAL = 227  # 51 plays, three passes after all but the last, two refused forks a rank

cdef struct FourAFourOptions:
    uint8_t settlement
    uint8_t forks

cdef struct FourAFourPosition:
    Turn turn
    Holding holdings[PLAYERS]
    Mask dealt[PLAYERS]  # only to tell which suits are left
    MoveSet answers  # the moves that beat `to_beat`
    FourAFourOptions options
    uint8_t to_beat  # while a seat is asked to fork or hook, the single
    uint8_t last_player  # who played it, or forked it
    uint8_t passes  # in a row since then
    uint8_t has_played  # a bit for each seat
