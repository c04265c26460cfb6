# cython: language_level=3
"""What a set-up tells of Hearts. Its one detail is the seat that took JD."""

from cardcore.base.deck cimport Setup
from cardcore.games.hearts.position cimport MOST_PLAYERS, HeartsPosition
from cardcore.games.hearts.rules cimport breaking_cards
from cardcore.parts.setup cimport in_finished_tricks


cdef inline void set_up(HeartsPosition* position, const Setup* setup) noexcept nogil:
    cdef int seat
    for seat in range(MOST_PLAYERS):
        position.points[seat] = setup.points[seat]
    position.jack_taker = setup.details[0]
    position.hearts_broken = in_finished_tricks(setup) & breaking_cards(&position.options) != 0
