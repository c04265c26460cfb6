# cython: language_level=3
"""What the opaque types of cardcore.h hold."""

from cpython.ref cimport PyObject
from libc.stdint cimport uintptr_t

from cardcore.base.moveset cimport MoveSet
from cardcore.belief.sampler cimport Sampler
from cardcore.games.position cimport AnyPosition

# What a cardcore_position holds.
cdef struct Slot:
    AnyPosition position  # first, so that it has the slot's address
    MoveSet legal
    const void* mark  # the address of the table, which tells it from a buffer never filled in

# What a cardcore_sampler is.
cdef struct Handle:
    const void* mark  # its own address, which tells it from a copy that could outlive the view
    const Sampler* sampler
    PyObject* view


cdef inline bint is_aligned(const void* pointer, size_t alignment) noexcept nogil:
    return pointer != NULL and <uintptr_t>pointer % alignment == 0


cdef inline bint is_open(const Handle* handle) noexcept nogil:
    return is_aligned(handle, 8) and handle.mark == <const void*>handle
