cimport cython
from libc.stdint cimport uint8_t

from cardcore._bindings.engine cimport Engine
from cardcore._bindings.public_state cimport PublicState
from cardcore.base.deck cimport Deal
from cardcore.base.moveset cimport MoveSet
from cardcore.games.history cimport History


@cython.final
@cython.no_gc
cdef class State(PublicState):
    pass


cdef State new_state(Engine game, const Deal* deal, const uint8_t* moves, int length)
cdef State state_from_history(Engine game, const History* history)
cdef list list_of_moves(MoveSet moves)
