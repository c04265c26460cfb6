from libc.stdint cimport int64_t

from cardcore._bindings.engine cimport Engine
from cardcore.batch.vtable cimport BatchCall, Player, RowJobs


# A `ResolvedPlayer`, or None for the caller.
cdef object read_player(Engine game, object player)
cdef list read_opponents(Engine game, object opponents)
# It is valid while the resolved player lives. Only a bare `Policy` heeds the temperature.
cdef int make_native(Engine game, object player, double temperature, Player* native) except -1
# Makes the moves of the opponents that are called through Python.
cdef int ask_opponents(
    Engine game, list players, const RowJobs* jobs, const BatchCall* batch, int size
) except -1
# Deals with what the kernel's `choose` wrote in place of moves.
cdef int complete_choice(
    Engine game, object player, const BatchCall* batch, int64_t* moves, int size
) except -1
