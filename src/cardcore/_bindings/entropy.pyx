"""Seeds from the system's entropy, fetched many at a time.

One system call costs several times as much as drawing a world. Each word is used once.
"""

import os

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

# Where no GIL guards the pool, each thread has its own.
cdef extern from *:
    """
    #ifdef Py_GIL_DISABLED
    #define CARDCORE_PER_THREAD __thread
    #else
    #define CARDCORE_PER_THREAD
    #endif
    static CARDCORE_PER_THREAD uint64_t cardcore_pool[64];
    static CARDCORE_PER_THREAD int cardcore_unused;
    """
    uint64_t pool "cardcore_pool"[64]
    int unused "cardcore_unused"


cpdef uint64_t fresh_seed() except? 0:
    """Return 64 bits of fresh entropy."""
    global unused
    cdef bytes entropy
    if unused == 0:
        entropy = os.urandom(sizeof(pool))
        memcpy(pool, <const char*>entropy, min(<size_t>len(entropy), sizeof(pool)))
        unused = sizeof(pool) // sizeof(uint64_t)
    unused -= 1
    return pool[unused]


def _empty_pool():
    global unused
    unused = 0


# Or a forked worker would draw the same seeds as its parent.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_empty_pool)
