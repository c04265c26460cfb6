# cython: language_level=3
"""What the kernel `dealing` offers. It serves every game, so there is one vtable."""

from libc.stdint cimport uint64_t

from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport MAX_SEATS
from cardcore.dealing.table cimport Layer

cdef enum:
    DEALS_PER_BLOCK = 256

# A counted table that has a deal. Its pile p is column `columns[p]` of a row of masks. The piles
# without a constraint are one pile there, the last, from which each of `pooled` then takes its own.
cdef struct DealingJob:
    const Layer* layers
    int num_layers
    int columns[MAX_SEATS + 1]
    int pooled[MAX_SEATS + 1]
    int num_pooled
    int sizes[MAX_SEATS + 1]  # by column
    int width
    uint64_t seed
    Mask* out

cdef struct Dealing:
    # A job for threads, over a `DealingJob`: writes at most DEALS_PER_BLOCK rows.
    void (*sample_block)(void* sampling, uint64_t first, uint64_t count) noexcept nogil
