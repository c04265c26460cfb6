# cython: language_level=3
"""What the kernel `solver` offers for one game. A value is a return times the number of seats."""

from libc.stdint cimport uint64_t

from cardcore.base.moveset cimport MAX_MOVES
from cardcore.games.position cimport AnyPosition

cdef struct Solution:
    uint64_t max_nodes  # set by the caller
    uint64_t nodes
    int value
    int move_values[MAX_MOVES]  # of the legal moves alone

cdef struct Solving:
    # Raises `SearchLimit`, `MemoryError` or what Ctrl-C does.
    int (*solve)(const AnyPosition* position, int hero, Solution* solution) except -1 nogil
