"""What a seat reads from the others' moves, for compiled code."""

cimport cython

from cardcore._view cimport View, Worlds
from cardcore.base.rng cimport Rng
from cardcore.search.quota cimport Quota
from cardcore.search.sifting cimport Sifting


@cython.final
cdef class Reading:
    cdef Sifting sifting  # its source is valid while this object lives, and never changes
    cdef View view
    cdef Worlds worlds
    cdef object policy  # keeps the chooser's network alive
    cdef object table  # of the weights

    cdef int allow_redoing_passes(self) except -1
    cdef int fit_weights(self, Quota* quota, Rng* rng) except -1
    cdef int set_bar(self, Quota* quota, Rng* rng) except -1


cdef Quota read_quota(object count, object nanoseconds) except *
