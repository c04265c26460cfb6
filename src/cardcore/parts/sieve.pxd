# cython: language_level=3
"""Narrows a set of moves rule by rule, and records which rule removed a suspect move.

So one piece of code gives both the legal moves and the reason for a refusal. With no suspect,
the compiler drops the recording.
"""

from cardcore.base.bits cimport Mask
from cardcore.parts.turn cimport ALLOWED, Refusal

cdef struct Sieve:
    Mask moves
    Mask suspect
    Refusal refusal


cdef inline Sieve new_sieve(Mask suspect) noexcept nogil:
    return Sieve(~(<Mask>0), suspect, ALLOWED)


cdef inline void require(Sieve* sieve, Mask moves, Refusal rule) noexcept nogil:
    if sieve.suspect & sieve.moves & ~moves:
        sieve.refusal = rule
    sieve.moves &= moves


cdef inline void require_if_able(Sieve* sieve, Mask moves, Refusal rule) noexcept nogil:
    """Keep only `moves`, unless that would leave none."""
    require(sieve, moves | -<Mask>(sieve.moves & moves == 0), rule)
