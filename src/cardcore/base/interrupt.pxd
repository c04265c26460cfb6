# cython: language_level=3
"""Lets a long loop that runs without the GIL answer Ctrl-C."""

from cpython.exc cimport PyErr_CheckSignals

cdef enum:
    STEPS_BETWEEN_CHECKS = 1 << 20


cdef inline int check_interrupt() except -1 nogil:
    with gil:
        PyErr_CheckSignals()
    return 0


cdef inline int count_step(int* steps) except -1 nogil:
    """Call for each small step of work, with a counter that starts at 0."""
    steps[0] += 1
    if steps[0] < STEPS_BETWEEN_CHECKS:
        return 0
    steps[0] = 0
    return check_interrupt()
