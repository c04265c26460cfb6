"""Seeds from the system's entropy, fetched many at a time.

One system call costs several times as much as drawing a world. Each word is used once.
"""

import os

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

cdef enum:
    POOL_SIZE = 64

# The GIL guards these.
cdef uint64_t pool[POOL_SIZE]
cdef int unused = 0


cpdef uint64_t fresh_seed() except? 0:
    """Return 64 bits of fresh entropy."""
    global unused
    cdef bytes entropy
    if unused == 0:
        entropy = os.urandom(sizeof(pool))
        memcpy(pool, <const char*>entropy, min(<size_t>len(entropy), sizeof(pool)))
        unused = POOL_SIZE
    unused -= 1
    return pool[unused]


def _empty_pool():
    global unused
    unused = 0


# Or a forked worker would draw the same seeds as its parent.
os.register_at_fork(after_in_child=_empty_pool)
