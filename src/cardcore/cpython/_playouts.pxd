from libc.stdint cimport uint64_t

from cardcore.rules.generic cimport AnyPosition
from cardcore.table cimport PlayoutKernel


cdef object run_playouts(
    PlayoutKernel kernel, AnyPosition position, uint64_t first, n, seed, threads, out
)
