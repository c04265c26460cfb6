# cython: language_level=3, cdivision=True
"""Exactly uniform choices: of a large number, and of some cards among others."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask, bit, count_bits, nth_bit
from cardcore.base.rng cimport Rng, random_below, random_word

cdef extern from *:
    # Cython is told only that this is some unsigned integer.
    ctypedef unsigned long long Wide "__uint128_t"


cdef inline uint64_t random_index(Rng* rng, uint64_t bound) noexcept nogil:
    """`random_below` for a bound of up to 64 bits."""
    cdef Wide product = <Wide>random_word(rng) * bound
    while <uint64_t>product < bound and <uint64_t>product < (0 - bound) % bound:
        product = <Wide>random_word(rng) * bound
    return <uint64_t>(product >> 64)


cdef inline int random_set_bit(Rng* rng, Mask mask) noexcept nogil:
    return nth_bit(mask, random_below(rng, count_bits(mask)))


cdef inline Mask random_subset(Rng* rng, Mask cards, int wanted) noexcept nogil:
    """Toss a coin for each card at once, then add or drop random cards until the number is right.

    No step favours any card, so all subsets of that size are equally likely.
    """
    cdef int size = count_bits(cards)
    cdef int fewer = min(wanted, size - wanted)
    cdef Mask flip = cards if fewer != wanted else 0
    cdef Mask chosen, pool, card
    cdef int surplus, pool_size
    if fewer == 0:
        return flip
    # One card in two, or one in four if that comes nearer.
    chosen = cards & random_word(rng)
    chosen &= random_word(rng) | -<Mask>(8 * fewer > 3 * size)
    surplus = count_bits(chosen) - fewer
    pool = chosen if surplus > 0 else cards ^ chosen
    pool_size = count_bits(pool)
    for _ in range(max(surplus, -surplus)):
        card = bit(nth_bit(pool, random_below(rng, pool_size)))
        chosen ^= card
        pool ^= card
        pool_size -= 1
    return chosen ^ flip
