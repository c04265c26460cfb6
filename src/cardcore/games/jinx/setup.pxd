# cython: language_level=3
"""What a set-up tells of Jinx Hearts. Its one detail is the seat that won the first trick."""

from cardcore.base.deck cimport MAX_SEATS, Setup
from cardcore.games.jinx.position cimport JinxPosition


cdef inline void set_up(JinxPosition* position, const Setup* setup) noexcept nogil:
    cdef int seat
    for seat in range(<int>MAX_SEATS):
        position.points[seat] = setup.points[seat]
    position.first_winner = setup.details[0]
