# cython: language_level=3, cdivision=True
"""Exactly uniform random numbers in lanes.

What a lane draws depends on the seed, its row and its own bounds alone, and not on the width of
the vectors. So every lane must take part in every draw: never skip one for what other lanes hold.
"""

from libc.stdint cimport uint16_t, uint64_t

from cardcore.base.bits cimport Mask, pop_lowest_bit
from cardcore.base.compiler cimport unlikely
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.rng cimport Purpose, Rng, hash_in, seed_rng
from cardcore.base.shorts cimport flagged_lanes, is_value
from cardcore.base.vector cimport (
    LANES,
    Lanes,
    Shorts,
    Words,
    any_nonzero,
    excess,
    multiply_high,
)

cdef enum:
    ROWS_PER_STREAM = 8

# The generator of base/rng.pxd, once for every eight lanes.
cdef struct LaneRng:
    Words words[4]


cdef inline void seed_lanes(
    LaneRng* rng, uint64_t seed, Purpose purpose, uint64_t first_row
) noexcept nogil:
    cdef Words words[4]
    cdef Rng scalar
    cdef int stream, index
    for stream in range(LANES // ROWS_PER_STREAM):
        seed_rng(&scalar, seed, purpose, first_row // ROWS_PER_STREAM + stream)
        for index in range(4):
            (<uint64_t*>&words[index])[stream] = scalar.words[index]
    for index in range(4):
        rng.words[index] = words[index]


cdef inline Shorts random_shorts(LaneRng* rng) noexcept nogil:
    cdef Words total = rng.words[0] + rng.words[3]
    cdef Words result = (total << 23 | total >> 41) + rng.words[0]
    cdef Words shifted = rng.words[1] << 17
    rng.words[2] ^= rng.words[0]
    rng.words[3] ^= rng.words[1]
    rng.words[1] ^= rng.words[2]
    rng.words[0] ^= rng.words[3]
    rng.words[2] ^= shifted
    rng.words[3] = rng.words[3] << 45 | rng.words[3] >> 19
    return <Shorts>result


cdef inline bint is_surplus(uint16_t fraction, unsigned outcomes) noexcept nogil:
    """Lemire's test: without these fractions, each outcome has equally many."""
    cdef unsigned rest = fraction * outcomes & 0xFFFF
    return rest < outcomes and rest < 0x10000u % outcomes


cdef inline Shorts without_surplus(
    Shorts fractions, Shorts outcomes, Words keys, int half
) noexcept nogil:
    """Redraw from a hash of the generator's state, which leaves the other lanes as they are."""
    cdef uint16_t* fraction = <uint16_t*>&fractions
    cdef Mask suspects = flagged_lanes(~is_value(excess(outcomes, fractions * outcomes), 0))
    cdef uint64_t spare
    cdef unsigned index, lane
    while suspects:
        index = pop_lowest_bit(&suspects)
        lane = 2 * index + half
        spare = (<uint64_t*>&keys)[lane // ROWS_PER_STREAM]
        while is_surplus(fraction[index], (<uint16_t*>&outcomes)[index]):
            spare = hash_in(spare, lane % ROWS_PER_STREAM)
            fraction[index] = <uint16_t>spare
    return fractions


cdef inline void roll_several(
    LaneRng* rng, const Lanes* bounds, int count, Lanes* rolls
) noexcept nogil:
    """Draw each of `rolls` from range(its bound). The product of the bounds must fit 16 bits.

    A random 16-bit fraction times the first bound has the first roll as its whole part, and what
    is left is the fraction for the next. The even and the odd lanes are widened apart.
    """
    cdef Shorts even_bounds[MAX_SEATS]
    cdef Shorts odd_bounds[MAX_SEATS]
    cdef Shorts even = random_shorts(rng)
    cdef Shorts odd = random_shorts(rng)
    cdef Shorts even_outcomes, odd_outcomes
    cdef int index
    for index in range(count):
        even_bounds[index] = <Shorts>bounds[index] & 0xFF
        odd_bounds[index] = <Shorts>bounds[index] >> 8
    even_outcomes, odd_outcomes = even_bounds[0], odd_bounds[0]
    for index in range(1, count):
        even_outcomes *= even_bounds[index]
        odd_outcomes *= odd_bounds[index]
    if unlikely(any_nonzero(
        excess(even_outcomes, even * even_outcomes) | excess(odd_outcomes, odd * odd_outcomes)
    )):
        even = without_surplus(even, even_outcomes, rng.words[0], 0)
        odd = without_surplus(odd, odd_outcomes, rng.words[0], 1)
    for index in range(count):
        rolls[index] = <Lanes>(
            multiply_high(even, even_bounds[index]) | multiply_high(odd, odd_bounds[index]) << 8
        )
        even *= even_bounds[index]
        odd *= odd_bounds[index]


cdef inline Lanes roll(LaneRng* rng, Lanes bound) noexcept nogil:
    cdef Lanes result
    roll_several(rng, &bound, 1, &result)
    return result
