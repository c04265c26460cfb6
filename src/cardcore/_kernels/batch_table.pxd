# cython: language_level=3
"""A batch's rows, and what the kernel `batch` does with them. The calls check nothing."""

from libc.stdint cimport int64_t, uint64_t, uint8_t

from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition
from cardcore.parts.facts cimport PublicFacts

cdef struct Row:
    PublicFacts facts
    History history

# The batch, and the arrays of the call in hand.
cdef struct BatchCall:
    AnyPosition options
    Row* rows
    uint64_t seed
    int target
    int tensor_size
    bint auto_reset
    void* out
    const int64_t* moves
    uint8_t* done

# Rows first ... first + count - 1.
cdef struct Span:
    uint64_t first
    uint64_t count

ctypedef void (*RowJob)(
    const AnyPosition* options, const BatchCall* batch, Span span
) noexcept nogil

cdef struct RowJobs:
    # Row i gets deal number i.
    void (*deal)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Makes the facts of rows that have only their history.
    void (*trace)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # Makes legal `moves`, and writes the returns (doubles) to `out`, and `done`.
    void (*step)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    # These write `out`, as the members of Batch with their names describe it.
    void (*players)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*legal)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*observe)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
    void (*hands)(const AnyPosition* options, const BatchCall* batch, Span span) noexcept nogil
