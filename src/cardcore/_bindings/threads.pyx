"""Runs a long job without the GIL, in chunks that threads take in turn.

The threads live for one call, so there is no pool to shut down or to lose in a fork.
"""

import os

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free, malloc

from cardcore.base.clock cimport clock_now
from cardcore.base.compiler cimport fetch_and_add
from cardcore.base.interrupt cimport check_interrupt

cdef extern from "cardcore/_bindings/pthreads.h" nogil:
    ctypedef struct Thread "cardcore_thread":
        pass
    bint stack_is_short "cardcore_stack_is_short"()
    int start_thread "cardcore_start_thread"(Thread*, void* (*)(void*) noexcept nogil, void*)
    void join_thread "cardcore_join_thread"(Thread*)

# Taking the GIL can mean a wait of 5 ms, so Ctrl-C is not looked for after every chunk.
cdef int64_t NANOSECONDS_BETWEEN_CHECKS = 50_000_000

cdef struct ChunkQueue:
    Job job
    void* context
    uint64_t total
    uint64_t chunk
    uint64_t taken


cdef bint do_next_chunk(ChunkQueue* work) noexcept nogil:
    cdef uint64_t first = fetch_and_add(&work.taken, work.chunk)
    if first >= work.total:
        return False
    work.job(work.context, first, min(work.chunk, work.total - first))
    return True


cdef void* help_with(void* work) noexcept nogil:
    while do_next_chunk(<ChunkQueue*>work):
        pass
    return NULL


cdef int lead(ChunkQueue* work, bint interruptible) except -1 nogil:
    cdef int64_t last_check = clock_now()
    while do_next_chunk(work):
        if interruptible and clock_now() - last_check > NANOSECONDS_BETWEEN_CHECKS:
            check_interrupt()
            last_check = clock_now()
    return 0


cdef int run_on_new_stack(void* (*run)(void*) noexcept nogil, void* argument) except -1 nogil:
    cdef Thread thread
    if start_thread(&thread, run, argument) != 0:
        with gil:
            raise MemoryError("this thread's stack is too small, and no other thread can start")
    join_thread(&thread)
    return 0


cdef void* make_call(void* errand) noexcept nogil:
    with gil:
        (<object>errand)()
    return NULL


def call_on_large_stack(function, *arguments):
    """Call a function that recurses in C, on another thread if this one's stack is short."""
    if not stack_is_short():
        return function(*arguments)
    results, errors = [], []

    def errand():
        try:
            results.append(function(*arguments))
        except BaseException as error:
            errors.append(error)

    cdef void* address = <void*>errand
    with nogil:
        run_on_new_stack(make_call, address)
    if errors:
        raise errors.pop()
    return results[0]


cpdef int usable_cpus() except -1:
    """Return how many CPUs this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


cdef int run_in_chunks(
    Job job, void* context, uint64_t total, uint64_t chunk, int threads, bint interruptible=True
) except -1:
    """Do items 0 ... total - 1. No thread touches `context` after the return, on Ctrl-C too."""
    cdef ChunkQueue work = ChunkQueue(job, context, total, chunk, taken=0)
    cdef int wanted = min(<uint64_t>threads, (total + chunk - 1) // chunk) - 1
    cdef Thread* helpers = NULL
    cdef int started = 0
    cdef int index
    # More threads would only keep the one that answers Ctrl-C waiting for its turn.
    if wanted > 0:
        wanted = min(wanted, usable_cpus() - 1)
    with nogil:
        if wanted > 0:
            helpers = <Thread*>malloc(wanted * sizeof(Thread))
        # If the system has no more threads to give, fewer do the same work.
        while helpers != NULL and started < wanted:
            if start_thread(&helpers[started], help_with, &work) != 0:
                break
            started += 1
        try:
            if stack_is_short():
                run_on_new_stack(help_with, &work)
            else:
                lead(&work, interruptible)
        finally:
            fetch_and_add(&work.taken, total)
            for index in range(started):
                join_thread(&helpers[index])
            free(helpers)
    return 0
