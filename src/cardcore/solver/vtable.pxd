# cython: language_level=3
"""What the kernel `solver` offers for one game. It never touches Python."""

from libc.stdint cimport uint64_t

from cardcore.games.position cimport AnyPosition

cdef enum Failure:
    NO_FAILURE
    OUT_OF_NODES
    OUT_OF_MEMORY
    CANCELLED

ctypedef bint (*CancelPoll)(void* context) noexcept nogil

cdef struct Query:
    int hero
    # Returns. The solver replaces this window, where low < high, with bounds on the hero's value.
    double low
    double high
    uint64_t max_nodes
    # NULL, or room for the exact value of each legal move, as a return times the number of seats.
    # Then the window is ignored, and a failure leaves no result.
    int* move_values
    CancelPoll is_cancelled  # or NULL. It is called about once a millisecond
    void* context
    # Set by the solver.
    uint64_t nodes
    Failure failure

cdef struct Solving:
    void (*solve)(const AnyPosition* position, Query* query) noexcept nogil


cdef inline Query new_query(int hero, double low, double high, uint64_t max_nodes) noexcept nogil:
    return Query(hero, low, high, max_nodes, NULL, NULL, NULL, 0, NO_FAILURE)
