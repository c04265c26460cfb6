cimport cython

from cardcore._bindings.arguments cimport Output
from cardcore.batch.vtable cimport BatchCall
from cardcore.solver.vtable cimport Query


@cython.final
cdef class BatchSolve:
    cdef Output seats
    cdef Query query

    cdef tuple run(self, const BatchCall* batch, int threads)
