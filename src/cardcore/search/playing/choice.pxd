# cython: language_level=3, cdivision=True
"""Keeps the best of the moves that a playout weighs, with a little chance mixed in."""

from libc.stdint cimport INT32_MIN, uint64_t

from cardcore.base.rng cimport rotate_left

cdef struct Choice:
    int best  # 256 times the merit, plus the move
    uint64_t noise


cdef inline Choice new_choice(uint64_t noise) noexcept nogil:
    return Choice(INT32_MIN, noise)


cdef inline void weigh(Choice* choice, int move, int merit) noexcept nogil:
    """Chance adds 0 to 15 to the merit, which sets the scale of every game's weights."""
    choice.noise = rotate_left(choice.noise, 5)
    choice.best = max(choice.best, 256 * (merit + <int>(choice.noise & 15)) + move)


cdef inline int chosen(const Choice* choice) noexcept nogil:
    return choice.best & 255
