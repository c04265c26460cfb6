from libc.stdint cimport uint64_t

# Does items first ... first + count - 1 of some work. Several threads may run it at once.
ctypedef void (*Job)(void* context, uint64_t first, uint64_t count) noexcept nogil

cpdef int usable_cpus() except -1
cdef int run_in_chunks(
    Job job, void* context, uint64_t total, uint64_t chunk, int threads, bint interruptible=*
) except -1
