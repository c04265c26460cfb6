# cython: language_level=3
"""Tells the C compiler which way a branch mostly goes. Cython's own C defines these."""

cdef extern from * nogil:
    bint likely(bint condition) noexcept
    bint unlikely(bint condition) noexcept

cdef extern from * nogil:
    void unreachable "__builtin_unreachable"() noexcept
