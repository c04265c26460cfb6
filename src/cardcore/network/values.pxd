# cython: language_level=3, cdivision=True
"""Turns a critic's scores into the values of the seats, in the game's units of return."""

from libc.stdint cimport int16_t

from cardcore.base.deck cimport MAX_SEATS
from cardcore.games.history cimport World
from cardcore.games.vtable cimport Rules
from cardcore.parts.turn cimport Shape


cdef inline void center_by_side(const Shape* shape, float* values) noexcept nogil:
    """Partners have equal returns, and all returns add up to 0. This is its own derivative."""
    cdef float mean = 0
    cdef int seat
    for seat in range(shape.players):
        mean += values[seat]
    mean /= shape.players
    for seat in range(shape.sides, shape.players):
        values[seat % shape.sides] += values[seat]
    for seat in range(shape.sides):
        values[seat] = values[seat] * shape.sides / shape.players - mean
    for seat in range(shape.sides, shape.players):
        values[seat] = values[seat % shape.sides]


cdef inline void add_scores(
    const Rules* rules, const World* world, const Shape* shape, float per_point, float* values
) noexcept nogil:
    """The critic foretells only the points that are still to be taken."""
    cdef int16_t points[MAX_SEATS]
    cdef int seat
    rules.scores(&world.position, points)
    for seat in range(shape.players):
        values[seat] += points[seat] * per_point
    center_by_side(shape, values)
