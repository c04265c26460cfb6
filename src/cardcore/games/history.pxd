# cython: language_level=3
"""A deal so far, in its two forms. Each is a plain value that a copy takes whole."""

from libc.stdint cimport uint8_t

from cardcore.base.deck cimport Deal
from cardcore.base.moveset cimport MAX_LENGTH, MoveSet
from cardcore.games.position cimport AnyPosition
from cardcore.parts.facts cimport PublicFacts

# With its moves. The position follows from the deal and the moves, and `legal` from the position.
cdef struct History:
    AnyPosition position
    MoveSet legal
    Deal deal
    uint8_t length
    uint8_t moves[MAX_LENGTH]

# Without its moves, but with all that a tensor or a policy reads.
cdef struct World:
    AnyPosition position
    PublicFacts facts
    Deal deal
    int target  # the total that ends a match, or 0 if there is none
