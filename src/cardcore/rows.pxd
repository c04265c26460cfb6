# cython: language_level=3
"""A batch's rows, and what the kernel `batch` does with them. The calls check nothing."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from cardcore.cpython._threads cimport Job
from cardcore.cpython._public_state cimport Course
from cardcore.observe.trail cimport Trail
from cardcore.rules.generic cimport AnyPosition

cdef struct Row:
    Trail trail
    Course course

# The context of every job: the batch, and the arrays of the call in hand.
cdef struct Rows:
    AnyPosition options  # first, so that a pointer to the context tells the kernel's game
    Row* rows
    uint64_t seed
    int target
    int tensor_size
    bint auto_reset
    void* out
    const int64_t* moves
    uint8_t* done

cdef struct RowJobs:
    Job deal  # row i gets deal number i
    Job trace  # makes the trails of rows that have only their course
    Job step  # makes legal `moves`, and writes the returns (doubles) to `out`, and `done`
    # These write `out`, as the members of Batch with their names describe it.
    Job players
    Job legal
    Job observe
    Job hands
