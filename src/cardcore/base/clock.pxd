# cython: language_level=3
"""The time in nanoseconds, on a clock that never goes back."""

from cpython.time cimport perf_counter_ns
from libc.stdint cimport int64_t


cdef inline int64_t clock_now() noexcept nogil:
    # On Windows, `monotonic_ns` moves in steps of 16 ms until Python 3.13.
    return perf_counter_ns()
