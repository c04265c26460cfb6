cimport cython
from libc.stdint cimport uint8_t

from cardcore.cpython._engine cimport Engine
from cardcore.cpython._public_state cimport Course, PublicState
from cardcore.deck cimport Deal
from cardcore.moveset cimport MoveSet


@cython.final
@cython.no_gc
cdef class State(PublicState):
    pass


cdef State new_state(Engine game, const Deal* deal, const uint8_t* moves, int length)
cdef State state_from_course(Engine game, const Course* course)
cdef list list_of_moves(MoveSet moves)
