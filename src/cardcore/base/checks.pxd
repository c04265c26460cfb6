# cython: language_level=3
"""Checks that the C compiler makes."""

cdef extern from * nogil:
    """
    #define cardcore_must_hold(condition) do { _Static_assert(condition, #condition); } while (0)
    """
    # Stops the build unless a constant condition is true.
    void must_hold "cardcore_must_hold"(bint condition) noexcept
