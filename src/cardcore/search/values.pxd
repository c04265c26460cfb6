# cython: language_level=3, cdivision=True
"""Searches count in ints: a *value* is a return times the number of seats."""

from libc.stdint cimport int16_t

cimport cardcore.games.rules as rules
from cardcore.base.deck cimport MAX_SEATS
from cardcore.games.position cimport Position


cdef inline void final_values(const Position* position, int* values) noexcept nogil:
    cdef int16_t points[MAX_SEATS]
    cdef int players = rules.num_players(position)
    cdef int total = 0
    cdef int seat
    rules.scores(position, points)
    for seat in range(players):
        total += points[seat]
    for seat in range(players):
        values[seat] = rules.shape(position).score_sign * (players * points[seat] - total)


cdef inline int final_value(const Position* position, int seat) noexcept nogil:
    cdef int values[MAX_SEATS]
    final_values(position, values)
    return values[seat]
