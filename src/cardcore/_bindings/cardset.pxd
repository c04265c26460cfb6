cimport cython

from cardcore.base.bits cimport Mask


@cython.final
@cython.no_gc
cdef class CardSet:
    cdef Mask mask
    cdef readonly object _deck


cdef CardSet new_card_set(object deck, Mask mask)
