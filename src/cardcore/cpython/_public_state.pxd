cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t

from cardcore.cpython._engine cimport Engine
from cardcore.deck cimport Deal
from cardcore.moveset cimport MoveSet
from cardcore.rules.generic cimport MAX_LENGTH, AnyPosition
from cardcore.rules.passing cimport Passing

# A deal so far. The position follows from the deal and the moves, and `legal` from the position.
cdef struct Course:
    AnyPosition position
    MoveSet legal
    Deal deal
    uint8_t length
    uint8_t moves[MAX_LENGTH]


@cython.no_gc
cdef class PublicState:
    cdef Engine engine
    # State's `is_over`: True or False, borrowed. It is here since the freelist needs a State to be
    # no larger than a PublicState.
    cdef PyObject* over_slot
    cdef Course course


cdef const Passing* passing_of(PublicState scene, str member) except NULL
