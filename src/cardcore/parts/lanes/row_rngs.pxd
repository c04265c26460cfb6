# cython: language_level=3, cdivision=True
"""A generator for each 16-bit lane, which chooses just what `random_below` would."""

from libc.stdint cimport uint64_t

from cardcore.base.rng cimport Rng
from cardcore.base.shorts cimport each, keep_in_memory, set_lane
from cardcore.base.vector cimport Shorts, Words, excess, multiply_high
from cardcore.parts.lanes.rng cimport LaneRng, random_shorts

cdef enum:
    LANES_PER_WORD = 4

cdef struct RowRngs:
    LaneRng by_place[LANES_PER_WORD]  # of the lane in its 64-bit word
    Shorts fractions  # the last that were drawn
    Shorts doubts  # not 0 where a draw may have differed from `random_below`'s


cdef inline void load_rng(RowRngs* rngs, unsigned lane, const Rng* rng) noexcept nogil:
    cdef LaneRng* shared = &rngs.by_place[lane % LANES_PER_WORD]
    cdef int index
    for index in range(4):
        (<uint64_t*>&shared.words[index])[lane // LANES_PER_WORD] = rng.words[index]
    set_lane(&rngs.doubts, lane, 0)


cdef inline void draw_fractions(RowRngs* rngs) noexcept nogil:
    """The top 16 of the 32 bits that `random_below` uses."""
    cdef Words tops = <Words>each(0)
    cdef int place
    for place in range(<int>LANES_PER_WORD):
        tops = tops >> 16 | <Words>random_shorts(&rngs.by_place[place]) >> 48 << 48
    rngs.fractions = <Shorts>tops
    keep_in_memory(rngs)


cdef inline Shorts choose_below(RowRngs* rngs, Shorts bounds) noexcept nogil:
    """The other 16 bits could carry into the result, or have the draw rejected.

    That is so for `bound` fractions in 65,536, and those lanes are marked in `doubts`.
    """
    rngs.doubts |= excess(bounds, rngs.fractions * bounds + bounds - each(1))
    return multiply_high(rngs.fractions, bounds)
