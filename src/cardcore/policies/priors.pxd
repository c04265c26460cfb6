# cython: language_level=3, cdivision=True
"""What a policy or a model thinks of the mover's choice."""

from libc.stdint cimport uint8_t

from cardcore.base.moveset cimport MAX_MOVES
from cardcore.base.rng cimport Rng, random_word

# Moves in ascending order, with chances that add up to 1.
cdef struct Priors:
    int count
    uint8_t moves[MAX_MOVES]
    float chances[MAX_MOVES]


cdef inline int draw_index(const Priors* priors, Rng* rng) noexcept nogil:
    """The place of a move that is drawn by its chance. Rounding never gives one that has none."""
    cdef float left = <float>(random_word(rng) >> 40) / (1 << 24)
    cdef int drawn = 0
    cdef int index
    for index in range(priors.count):
        drawn = index if left >= 0 and priors.chances[index] > 0 else drawn
        left -= priors.chances[index]
    return drawn
