# cython: language_level=3, cdivision=True
"""How long a bot may search: a number of simulations, and a time. Either may be all but endless."""

from libc.stdint cimport int64_t

from cardcore.base.clock cimport clock_now
from cardcore.base.interrupt cimport check_interrupt

cdef enum:
    SIMULATIONS_BETWEEN_CLOCKS = 16
    SIMULATIONS_BETWEEN_INTERRUPTS = 1 << 10

cdef struct Budget:
    int64_t simulations
    int64_t nanoseconds
    int64_t started
    int64_t done  # simulations so far
    int64_t elapsed  # when the clock was last read; always 0 if there is no time limit


cdef inline Budget start_budget(int64_t simulations, int64_t nanoseconds) noexcept nogil:
    """With 0 nanoseconds the clock plays no part, so that the search repeats exactly."""
    return Budget(simulations, nanoseconds, clock_now(), 0, 0)


cdef inline void read_clock(Budget* budget) noexcept nogil:
    if budget.nanoseconds:
        budget.elapsed = clock_now() - budget.started


cdef inline int count_simulation(Budget* budget) except -1 nogil:
    budget.done += 1
    if budget.done % SIMULATIONS_BETWEEN_CLOCKS == 0:
        read_clock(budget)
    if budget.done % SIMULATIONS_BETWEEN_INTERRUPTS == 0:
        check_interrupt()
    return 0


cdef inline bint has_spent(const Budget* budget, int parts, int whole) noexcept nogil:
    """Whether `parts / whole` of the budget is gone."""
    if budget.nanoseconds and budget.elapsed * whole >= budget.nanoseconds * parts:
        return True
    return budget.done * whole >= budget.simulations * parts
