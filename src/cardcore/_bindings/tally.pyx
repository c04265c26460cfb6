"""Counts scores. NumPy's bincount would take a good part of the time that playing them takes."""

import numpy as np

from libc.stdint cimport int16_t, int64_t

from cardcore._bindings.arguments cimport Output, open_output

cdef enum:
    LOWEST = -32768
    VALUES = 65536

LOWEST_SCORE = LOWEST
SCORE_VALUES = VALUES


def count_scores(scores not None, counts not None):
    """Add 1 to `counts[seat, score - LOWEST_SCORE]` for each score of a (deals, seats) array."""
    cdef Py_ssize_t deals, seats, deal, seat
    deals, seats = np.shape(scores)
    cdef Output source = open_output(scores, (deals, seats), np.int16)
    cdef Output target = open_output(counts, (seats, VALUES), np.int64)
    cdef const int16_t* score = <const int16_t*>source.data
    cdef int64_t* count_of = <int64_t*>target.data - LOWEST
    if seats == 0:
        return
    with nogil:
        for deal in range(deals):
            for seat in range(seats):
                count_of[seat * VALUES + score[deal * seats + seat]] += 1
