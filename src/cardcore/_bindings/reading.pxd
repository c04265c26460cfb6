"""What a seat reads from the others' moves, for compiled code."""

cimport cython

from cardcore._bindings.view cimport View, Worlds
from cardcore.base.rng cimport Rng
from cardcore.belief.source cimport WorldSource
from cardcore.inference.reading cimport Inference
from cardcore.inference.sifting cimport Sifting
from cardcore.inference.swapping cimport Swapping
from cardcore.search.quota cimport Quota


cdef class Reading:
    cdef View view
    cdef Worlds worlds
    cdef object policy  # keeps the chooser's network alive

    cdef int begin(self, Inference* inference, View view, object policy) except -1
    # It is valid while this object and `room` live. One that changes is kept in `room`.
    cdef const WorldSource* open_source(self, Swapping* room) except NULL


@cython.final
cdef class SwapReading(Reading):
    cdef Inference inference


@cython.final
cdef class SiftReading(Reading):
    cdef Sifting sifting
    cdef object table  # of the weights

    cdef int allow_redoing_passes(self) except -1
    cdef int fit_weights(self, Quota* quota, Rng* rng) except -1
    cdef int set_bar(self, Quota* quota, Rng* rng) except -1


cdef Quota read_quota(object count, object nanoseconds) except *
