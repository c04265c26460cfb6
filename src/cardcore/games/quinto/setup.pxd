# cython: language_level=3
"""What a set-up tells of Quinto."""

from cardcore.base.deck cimport Setup
from cardcore.games.quinto.position cimport TEAMS, QuintoPosition
from cardcore.parts.facts cimport PublicFacts

# The places in `Setup.details`.
cdef enum:
    TRICK_VALUE
    DOUBLER
    REDOUBLER


cdef inline void set_up(QuintoPosition* position, const Setup* setup) noexcept nogil:
    cdef int team
    for team in range(<int>TEAMS):
        position.points[team] = setup.points[team]
    position.trick_value = setup.details[<int>TRICK_VALUE]
    position.doubler = setup.details[<int>DOUBLER]


cdef inline void record_setup(PublicFacts* facts, const Setup* setup) noexcept nogil:
    facts.marked_seat = setup.details[<int>REDOUBLER]
