# cython: language_level=3, cdivision=True
"""How long a bot may search: a number of simulations, and a time. Either may be all but endless."""

from libc.stdint cimport int64_t

from cardcore.base.clock cimport clock_now
from cardcore.base.interrupt cimport check_interrupt

cdef enum:
    SIMULATIONS_BETWEEN_CLOCKS = 16
    SIMULATIONS_BETWEEN_INTERRUPTS = 1 << 10

cdef struct Quota:
    int64_t simulations
    int64_t nanoseconds
    int64_t started
    int64_t done  # simulations so far
    int64_t elapsed  # when the clock was last read; always 0 if there is no time limit


cdef inline Quota start_quota(int64_t simulations, int64_t nanoseconds) noexcept nogil:
    """With 0 nanoseconds the clock plays no part, so that the search repeats exactly."""
    return Quota(simulations, nanoseconds, clock_now(), 0, 0)


cdef inline void read_clock(Quota* quota) noexcept nogil:
    if quota.nanoseconds:
        quota.elapsed = clock_now() - quota.started


cdef inline int count_simulation(Quota* quota) except -1 nogil:
    quota.done += 1
    if quota.done % SIMULATIONS_BETWEEN_CLOCKS == 0:
        read_clock(quota)
    if quota.done % SIMULATIONS_BETWEEN_INTERRUPTS == 0:
        check_interrupt()
    return 0


cdef inline bint has_spent(const Quota* quota, int parts, int whole) noexcept nogil:
    """Whether `parts / whole` of the quota is gone."""
    if quota.nanoseconds and quota.elapsed * whole >= quota.nanoseconds * parts:
        return True
    return quota.done * whole >= quota.simulations * parts
