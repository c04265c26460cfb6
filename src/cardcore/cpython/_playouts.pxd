from libc.stdint cimport uint64_t

from cardcore.games.position cimport AnyPosition
from cardcore.games.table cimport PlayoutKernel


cdef object run_playouts(
    PlayoutKernel kernel, AnyPosition position, uint64_t first, n, seed, threads, out
)
