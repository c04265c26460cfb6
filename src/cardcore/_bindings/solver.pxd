cimport cython
from libc.stdint cimport int64_t

from cardcore._bindings.arguments cimport Output
from cardcore.batch.vtable cimport BatchCall
from cardcore.games.position cimport AnyPosition
from cardcore.solver.vtable cimport Query


@cython.final
cdef class BatchSolve:
    cdef Output seats
    cdef Query query

    cdef tuple run(self, const BatchCall* batch, int threads)


cdef Query solve_moves(
    const AnyPosition* position, int hero, int64_t max_nodes, int* move_values
) except *
