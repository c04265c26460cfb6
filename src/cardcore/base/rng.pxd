# cython: language_level=3, cdivision=True
"""Random numbers and hashing: Blackman and Vigna's xoshiro256++, seeded through SplitMix64.

Seeded deals depend on every constant here, and must be the same in every release.
"""

from libc.stdint cimport uint32_t, uint64_t

from cardcore.base.compiler cimport unlikely

cdef extern from *:
    const uint64_t GOLDEN_GAMMA "0x9E3779B97F4A7C15ULL"

cdef struct Rng:
    uint64_t words[4]

# Keeps apart the streams that one seed gives to different jobs.
cdef enum Purpose:
    FOR_DEAL = 1
    FOR_PLAYOUTS = 2
    FOR_SIMULATE = 3
    FOR_CUT = 4
    FOR_WORLDS = 5
    FOR_BATCH = 6
    FOR_SEARCH = 7


cdef inline uint64_t scramble(uint64_t word) noexcept nogil:
    """A bijection in which each input bit flips about half of the output."""
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ULL
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBULL
    return word ^ (word >> 31)


cdef inline uint64_t hash_in(uint64_t digest, uint64_t word) noexcept nogil:
    return scramble((digest + GOLDEN_GAMMA) ^ word)


cdef inline void seed_rng(Rng* rng, uint64_t seed, Purpose purpose, uint64_t stream) noexcept nogil:
    """Start the generator for (seed, stream). For one purpose, no two pairs start alike."""
    rng.words[0] = scramble(seed + GOLDEN_GAMMA * <uint64_t>purpose)
    rng.words[1] = hash_in(rng.words[0], stream)
    rng.words[2] = hash_in(rng.words[1], 2)
    rng.words[3] = hash_in(rng.words[1], 3)


cdef inline uint64_t rotate_left(uint64_t word, int places) noexcept nogil:
    return (word << places) | (word >> (64 - places))


cdef inline uint64_t random_word(Rng* rng) noexcept nogil:
    cdef uint64_t result = rotate_left(rng.words[0] + rng.words[3], 23) + rng.words[0]
    cdef uint64_t shifted = rng.words[1] << 17
    rng.words[2] ^= rng.words[0]
    rng.words[3] ^= rng.words[1]
    rng.words[1] ^= rng.words[2]
    rng.words[0] ^= rng.words[3]
    rng.words[2] ^= shifted
    rng.words[3] = rotate_left(rng.words[3], 45)
    return result


cdef inline double random_fraction(Rng* rng) noexcept nogil:
    return (random_word(rng) >> 11) / 2.0 ** 53


cdef inline uint32_t random_below(Rng* rng, uint32_t bound) noexcept nogil:
    """Exactly uniform in range(bound), by Lemire's multiply-and-reject."""
    cdef uint64_t product = (random_word(rng) >> 32) * bound
    if unlikely(<uint32_t>product < bound):
        while <uint32_t>product < <uint32_t>(0 - bound) % bound:
            product = (random_word(rng) >> 32) * bound
    return product >> 32
